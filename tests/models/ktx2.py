"""Writes KTX2 files. Most are random but valid, so that every path of a decoder is taken."""
import random
import struct
import zlib

import numpy as np
from PIL import Image

IDENTIFIER = b"\xabKTX 20\xbb\r\n\x1a\n"
LENGTH_ORDER = [17, 18, 19, 20, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15, 16]
# For each UASTC mode with partitions: its code, the code's length, its hint bits and its patterns.
PARTITIONED = [(0x1d, 5, 15, 30), (0x03, 5, 15, 11), (0x13, 5, 15, 30), (0x07, 5, 15, 19),
               (0x0f, 5, 23, 30), (0x15, 6, 23, 30)]


def container(width, height, level, model=0, channels=(), scheme=0, vk_format=0, unpacked=0,
              shared=b"", faces=1, smaller=(), srgb=False):
    """`smaller` has the further mipmap levels, without supercompression."""
    samples = b"".join(struct.pack("<HBB4xII", 64 * index, 63, channel, 0, 2 ** 32 - 1)
                       for index, channel in enumerate(channels))
    block = struct.pack("<IHH4B4B8B", 0, 2, 24 + len(samples), model, 1, 1 + srgb, 0, 3, 3, 0, 0,
                        16 * (model == 166), *bytes(7)) + samples
    descriptor = struct.pack("<I", 4 + len(block)) + block
    descriptor_at = 104 + 24 * len(smaller)
    shared_at = descriptor_at + len(descriptor) + -len(descriptor) % 8
    levels_at = shared_at + len(shared) + -(shared_at + len(shared)) % 16
    header = IDENTIFIER + struct.pack(
        "<13I2Q", vk_format, 1, width, height, 0, 0, faces, 1 + len(smaller), scheme, descriptor_at,
        len(descriptor), 0, 0, shared_at if shared else 0, len(shared))
    for index, data in enumerate([level, *smaller]):
        header += struct.pack("<3Q", levels_at + sum(map(len, smaller[index:])), len(data),
                              len(data) if index else unpacked)
    start = ((header + descriptor).ljust(shared_at, b"\0") + shared).ljust(levels_at, b"\0")
    return start + b"".join(reversed(smaller)) + level


def uastc_level(pixels):
    """In mode 1: each block is four steps from its least colour to its greatest."""
    side = max(len(pixels), 4)
    texels = np.resize(pixels, (side, side, 3)).astype(int).reshape(side // 4, 4, -1, 4, 3)
    texels = texels.swapaxes(1, 2).reshape(-1, 16, 3)
    low, high = texels.min(1), texels.max(1)
    steps = np.rint(3 * (texels.sum(2) - low.sum(1)[:, None])
                    / np.maximum((high - low).sum(1), 1)[:, None]).astype(int)
    flip = steps[:, :1] > 1  # the first texel's step has only one bit
    steps, ends = np.where(flip, 3 - steps, steps), np.where(flip, [high, low], [low, high])
    fields = [(0x35, 21), *((ends[end, :, c], 8) for c in range(3) for end in range(2)),
              *((steps[:, i], 2 - (i == 0)) for i in range(16)), (0, 28)]
    bits = [np.broadcast_to(value >> bit & 1, len(texels)).astype(np.uint8)
            for value, count in fields for bit in range(count)]
    return np.packbits(np.stack(bits, 1), axis=1, bitorder="little").tobytes()


def encoded(pixels):
    """A square sRGB picture whose side is a power of two, as UASTC with mipmaps."""
    side = len(pixels)
    levels = [uastc_level(np.asarray(Image.fromarray(pixels).reduce(1 << level)))
              for level in range(side.bit_length())]
    return container(side, side, levels[0], 166, [0], unpacked=len(levels[0]), smaller=levels[1:],
                     srgb=True)


def uastc_block(chance):
    bits = chance.getrandbits(128)
    bits ^= 0x40 if bits & 0x7f == 0x45 else 0  # the reserved mode
    for code, length, hints, patterns in PARTITIONED:
        if bits % (1 << length) == code:
            field = (1 << patterns.bit_length()) - 1
            bits = bits & ~(field << length + hints) | chance.randrange(patterns) << length + hints
    return bits.to_bytes(16, "little")


def random_uastc(seed, width, height, deflated=False):
    chance = random.Random(seed)
    blocks = b"".join(uastc_block(chance) for _ in range(-(-width // 4) * -(-height // 4)))
    return container(width, height, zlib.compress(blocks) if deflated else blocks, 166, [3],
                     scheme=3 * deflated, unpacked=len(blocks))


class Bits:
    def __init__(self):
        self.value = self.count = 0

    def put(self, value, count):
        self.value |= value << self.count
        self.count += count

    def put_count(self, value, width):
        while value >> width:
            self.put(value % (1 << width) | 1 << width, width + 1)
            value >>= width
        self.put(value, width + 1)

    def bytes(self):
        return self.value.to_bytes(self.count // 8 + 1, "little")


class Code:
    """A complete Huffman code over `count` symbols, with two lengths."""

    def __init__(self, count):
        long = (count - 1).bit_length()
        self.short = (1 << long) - count
        self.lengths = [long - 1] * self.short + [long] * (count - self.short)

    def put(self, bits, symbol):
        code = symbol if symbol < self.short else symbol + self.short
        length = self.lengths[symbol]
        bits.put(int(f"{code:0{length}b}"[::-1], 2), length)

    def describe(self, bits):
        small = Code(21)
        bits.put(len(self.lengths), 14)
        bits.put(21, 5)
        for symbol in LENGTH_ORDER:
            bits.put(small.lengths[symbol], 3)
        for length in sorted(set(self.lengths)):
            small.put(bits, length)
            left = self.lengths.count(length) - 1
            while left:
                symbol, least, width = (20, 7, 7) if left >= 7 else (19, 3, 2)
                run = min(left, least + (1 << width) - 1) if left >= 3 else 1
                small.put(bits, symbol if left >= 3 else length)
                if left >= 3:
                    bits.put(run - least, width)
                left -= run
        return self


def etc1s_codebooks(chance, endpoints, selectors):
    colors, grey = Bits(), chance.random() < 0.25
    deltas = [Code(count).describe(colors) for count in (32, 29, 23)]
    intensities = Code(8).describe(colors)
    colors.put(grey, 1)
    base = [16] * 3
    for _ in range(endpoints):
        intensities.put(colors, chance.randrange(8))
        for channel in range(1 if grey else 3):
            delta = chance.randrange(23)
            deltas[(base[channel] > 9) + (base[channel] > 21)].put(colors, delta)
            base[channel] = (base[channel] + delta) % 32
    patterns, raw = Bits(), chance.random() < 0.5
    patterns.put(raw << 2, 3)
    if not raw:
        Code(256).describe(patterns)
    patterns.put(chance.getrandbits(32 * selectors), 32 * selectors)
    return colors.bytes(), patterns.bytes()


def etc1s_slice(chance, columns, rows, codes):
    predictions, deltas, selectors, runs = codes
    bits, squares, repeats, selector_run, symbol = Bits(), {}, 0, 0, 255
    for y in range(rows):
        for x in range(columns):
            if x % 2 == 0 and y % 2 == 0:
                if repeats:
                    repeats -= 1
                elif y and 2 < x < columns - 6 and chance.random() < 0.2:
                    predictions.put(bits, 256)
                    bits.put_count(0, 4)
                    repeats = 2
                else:
                    symbol = chance.randrange(256) if x and y else 255
                    predictions.put(bits, symbol)
                squares[x // 2] = symbol
            if squares[x // 2] >> y % 2 * 4 + x % 2 * 2 & 3 == 3:
                deltas.put(bits, chance.randrange(len(deltas.lengths)))
            if selector_run:
                selector_run -= 1
            elif y < rows // 2 and chance.random() < 0.03:
                selectors.put(bits, len(selectors.lengths) - 1)
                long = chance.random() < 0.2
                selector_run = chance.randrange(rows * columns // 5 + 1 if long else 3)
                runs.put(bits, 63 if long else selector_run)
                if long:
                    bits.put_count(selector_run, 7)
                selector_run += 2
            else:
                selectors.put(bits, chance.randrange(len(selectors.lengths) - 1))
    return bits.bytes()


def random_etc1s(seed, width, height):
    """With alpha if the seed is odd."""
    chance = random.Random(seed)
    endpoints, selectors, history = 50, 40, 16
    colors, patterns = etc1s_codebooks(chance, endpoints, selectors)
    tables = Bits()
    codes = [Code(size).describe(tables) for size in (257, endpoints, selectors + history + 1, 64)]
    tables.put(history, 13)
    color, alpha = (etc1s_slice(chance, -(-width // 4), -(-height // 4), codes) for _ in range(2))
    alpha = alpha if seed % 2 else b""
    shared = struct.pack("<2H9I", endpoints, selectors, len(colors), len(patterns),
                         len(tables.bytes()), 0, 0, 0, len(color), len(alpha) and len(color),
                         len(alpha)) + colors + patterns + tables.bytes()
    return container(width, height, color + alpha, 163, [0, 15] if alpha else [0], scheme=1,
                     shared=shared)
