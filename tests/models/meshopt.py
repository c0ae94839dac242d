"""Writes random but valid attribute streams in version 1 of KHR_meshopt_compression."""
import random

import numpy as np


def group(chance, bits):
    packed = chance.randbytes(2 * bits)
    if bits in (0, 8):
        return packed
    full, number = (1 << bits) - 1, int.from_bytes(packed, "little")
    return packed + chance.randbytes(sum(number >> bits * i & full == full for i in range(16)))


def deltas(chance, control, count):
    if control >= 2:
        return chance.randbytes(count if control == 3 else 0)
    modes = [chance.randrange(4) for _ in range(-(-count // 16))]
    return packed_pairs(modes) + b"".join(group(chance, (0, 1, 2, 4, 8)[control + mode])
                                          for mode in modes)


def packed_pairs(values):
    number = sum(value << 2 * index for index, value in enumerate(values))
    return number.to_bytes(-(-len(values) // 4), "little")


def random_stream(seed, count, stride):
    chance = random.Random(seed)
    stream, most = b"\xa1", min(8192 // stride & ~15, 256)
    for first in range(0, count, most):
        controls = [chance.randrange(4) for _ in range(stride)]
        stream += packed_pairs(controls) + b"".join(
            deltas(chance, control, min(most, count - first)) for control in controls)
    channels = [(0, 1, 2 | chance.randrange(8) << 4)[(seed + i) % 3] for i in range(stride // 4)]
    return stream + (chance.randbytes(stride) + bytes(channels)).rjust(24, b"\0")


def literal_stream(elements):
    """Holds up to 256 elements, given as rows of bytes."""
    stride = elements.shape[1]
    steps = np.diff(elements, axis=0, prepend=elements[:1]).astype("i1")
    zigzag = (steps << 1 ^ steps >> 7).astype("u1")
    tail = elements[0].tobytes() + bytes(stride // 4)
    return b"\xa1" + b"\xff" * (stride // 4) + zigzag.T.tobytes() + tail.rjust(24, b"\0")
