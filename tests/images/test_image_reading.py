"""Files from PIL, OpenCV and NumPy go in as photos or depth maps, and must come out the same."""
import io
import struct
import zlib

import cv2
import numpy as np
import pytest
from PIL import Image

from support.photos import (ask, channel, cv_file, cv_pixels, npy_file, pil_file, pixels_of,
                            refusal, street)

COLOR, DEPTH = street(37, 23)
NOISE = np.random.default_rng(1).integers(1, 65536, (23, 37, 4), dtype=np.uint16)


def as_photo(service, file, bit_depth=8):
    flat = np.ones(cv_pixels(file).shape[:2] if file[1:4] == b"PNG" else DEPTH.shape, np.float32)
    return pixels_of(ask(service, file, flat, output={"bit_depth": bit_depth}))


def as_depth(service, file, **photo):
    return channel(service, "depth", COLOR, file, photo)


def png_chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def png_of_rows(rows, bits, color_type, trailing=b""):
    """Filtered rows as they are, in many small chunks."""
    data = zlib.compress(rows + trailing)
    return (b"\x89PNG\r\n\x1a\n"
            + png_chunk(b"IHDR", struct.pack(">IIBBBBB", 37, 23, bits, color_type, 0, 0, 0))
            + b"".join(png_chunk(b"IDAT", data[i:i + 100]) for i in range(0, len(data), 100))
            + png_chunk(b"IEND", b""))


def exr_part(channels, tile, label, display):
    """A part's header, and its blocks of pixels."""
    height, width = DEPTH.shape
    names = sorted(channels)
    window = struct.pack("<4i", 0, 0, width - 1, height - 1)
    listed = b"".join(name.encode() + b"\0" + struct.pack("<4i", 2, 0, 1, 1) for name in names)
    fields = [("channels", "chlist", listed + b"\0"), ("compression", "compression", b"\0"),
              ("dataWindow", "box2i", window),
              ("displayWindow", "box2i", struct.pack("<4i", *display) if display else window),
              ("lineOrder", "lineOrder", b"\0"), ("pixelAspectRatio", "float", b"\0\0\x80\x3f"),
              ("screenWindowCenter", "v2f", bytes(8)),
              ("screenWindowWidth", "float", b"\0\0\x80\x3f")]
    if tile:
        fields.append(("tiles", "tiledesc", struct.pack("<IIB", tile, tile, 0)))
    if label:
        fields += [("name", "string", label), ("type", "string", b"scanlineimage"),
                   ("chunkCount", "int", struct.pack("<i", height))]
    header = b"".join(
        f"{name}\0{kind}\0".encode() + struct.pack("<I", len(value)) + value
        for name, kind, value in fields) + b"\0"
    rows = np.stack([channels[name] for name in names], axis=1).astype("<f4")
    tall, wide = (tile, tile) if tile else (1, width)
    blocks = []
    for y in range(0, height, tall):
        for x in range(0, width, wide):
            data = rows[y:y + tall, :, x:x + wide].tobytes()
            place = struct.pack("<4i", x // tile, y // tile, 0, 0) if tile else struct.pack("<i", y)
            blocks.append(place + struct.pack("<I", len(data)) + data)
    return header, blocks


def exr_file(*parts, tile=None, display=None):
    """For each part, uncompressed float channels by name, in scan lines or square tiles."""
    several = len(parts) > 1
    header, blocks = b"v/1\x01" + struct.pack("<I", 0x1002 if several else 0x202 if tile else 2), []
    for i, channels in enumerate(parts):
        own, pixels = exr_part(channels, tile, b"part %d" % i * several, display)
        header += own
        blocks += [struct.pack("<i", i) * several + block for block in pixels]
    header += b"\0" * several
    offsets = len(header) + 8 * len(blocks) + np.cumsum([0] + [len(b) for b in blocks[:-1]])
    return header + offsets.astype("<u8").tobytes() + b"".join(blocks)


def npz_file(save, *arrays, **named):
    file = io.BytesIO()
    save(file, *arrays, **named)
    return file.getvalue()


def tiled_tiff(planes, photometric):
    """Big-endian, with each plane in its own tiles of 16 pixels a side."""
    padded = np.pad(planes, [(0, 0), (0, 9), (0, 11)]).astype(planes.dtype)
    tiles = [plane[y:y + 16, x:x + 16].tobytes()
             for plane in padded for y in (0, 16) for x in (0, 16, 32)]
    count, size = len(tiles), len(tiles[0])
    lists = struct.pack(f">{2 * count}I", *range(8, 8 + count * size, size), *[size] * count)
    end = 8 + count * size
    tags = [(256, 1, 37), (257, 1, 23), (258, 1, 8 * planes.itemsize), (262, 1, photometric),
            (277, 1, len(planes)), (284, 1, 2), (322, 1, 16), (323, 1, 16), (324, count, end),
            (325, count, end + 4 * count), (339, 1, 3 if planes.dtype.kind == "f" else 1)]
    return (b"MM\0*" + struct.pack(">I", end + len(lists)) + b"".join(tiles) + lists
            + struct.pack(">H", len(tags))
            + b"".join(struct.pack(">HHII", tag, 4, n, value) for tag, n, value in tags) + bytes(4))


def assert_same_png(service, file):
    expected = cv_pixels(file)
    actual = as_photo(service, file, 8 * expected.itemsize)
    expected = np.dstack([expected] * 3) if expected.ndim == 2 else expected
    shown = actual[..., 3] > 0 if actual.shape[2] == 4 else np.ones(actual.shape[:2], bool)
    assert np.array_equal(actual[shown][:, :3], expected[shown][:, :3])
    if expected.shape[2] == 4 and expected[..., 3].min() < np.iinfo(expected.dtype).max:
        assert np.array_equal(actual[..., 3], expected[..., 3])


def test_pngsuite(service, corpus):
    files = sorted((corpus / "pngsuite").rglob("*.png"))
    assert len(files) > 30
    for path in files:
        assert_same_png(service, path.read_bytes())


@pytest.mark.parametrize("bits", [8, 16])
@pytest.mark.parametrize("color_type, channels", [(0, 1), (4, 2), (2, 3), (6, 4)])
def test_every_png_filter_at_every_pixel_size(service, bits, color_type, channels):
    rows = np.random.default_rng(2).integers(0, 256, (23, 1 + 37 * channels * bits // 8), np.uint8)
    rows[:, 0] = (np.arange(23) + 4) % 5
    assert_same_png(service, png_of_rows(rows.tobytes(), bits, color_type))


def test_png_with_surplus_rows_is_read_as_viewers_read_it(service):
    rows = np.insert(COLOR.reshape(23, -1), 0, 0, axis=1).tobytes()
    assert np.array_equal(as_photo(service, png_of_rows(rows, 8, 2, bytes(112))), COLOR)


@pytest.mark.parametrize("mode, kind, options", [
    ("RGB", "JPEG", {}), ("RGB", "JPEG", {"progressive": True}), ("L", "JPEG", {}),
    ("RGB", "JPEG", {"subsampling": 0}), ("CMYK", "JPEG", {}), ("RGB", "WEBP", {}),
    ("RGB", "WEBP", {"lossless": True}), ("P", "PNG", {}), ("1", "PNG", {}), ("RGB", "BMP", {}),
    ("P", "BMP", {}), ("RGB", "TGA", {}), ("RGB", "TGA", {"compression": "tga_rle"}),
    ("L", "TGA", {}), ("P", "GIF", {}), ("RGB", "PPM", {}), ("L", "PPM", {}),
    ("RGB", "TIFF", {}), ("RGB", "TIFF", {"compression": "tiff_lzw"}), ("L", "TIFF", {}),
    ("RGB", "TIFF", {"compression": "jpeg"}), ("P", "TIFF", {}), ("1", "TIFF", {}),
    ("CMYK", "TIFF", {"compression": "tiff_adobe_deflate"})])
def test_photo_formats(service, mode, kind, options):
    file = pil_file(Image.fromarray(COLOR).convert(mode), kind, **options)
    expected = np.asarray(Image.open(io.BytesIO(file)).convert("RGB"), int)
    assert np.abs(as_photo(service, file) - expected).max() <= (mode == "CMYK")


def test_jpeg_with_stray_bytes_between_markers(service):
    file = pil_file(COLOR, "JPEG")
    strayed = file.replace(b"\xff\xdb", b"\0\0\0\xff\xdb", 1) + b"trailer"
    assert np.array_equal(as_photo(service, strayed), as_photo(service, file))


@pytest.mark.parametrize("dtype", ["<f2", "<f4", ">f4", "<f8", ">f8", "u1", "i1", "<u2", ">u2",
                                   "<i2", "<u4", ">i4", "<i8", "<u8"])
@pytest.mark.parametrize("order", "CF")
def test_npy_types_and_orders(service, dtype, order):
    stored = np.asarray(DEPTH * 7, dtype, order=order)
    assert np.allclose(as_depth(service, npy_file(stored), depth_scale=1), stored, rtol=1e-6)


@pytest.mark.parametrize("shape", [(23, 37, 1), (1, 23, 37), (1, 1, 23, 37), (1, 23, 37, 1)])
@pytest.mark.parametrize("order", "CF")
def test_npy_shapes(service, shape, order):
    assert np.allclose(as_depth(service, np.asarray(DEPTH.reshape(shape), order=order)), DEPTH)


DEPTH_FILES = {
    "pfm": lambda: cv_file(DEPTH, ".pfm"),
    "pfm in three channels": lambda: cv_file(np.dstack([DEPTH] * 3), ".pfm"),
    "pfm, big-endian": lambda: b"Pf\n37 23\n1.0\n" + DEPTH[::-1].astype(">f4").tobytes(),
    "pfm from Windows": lambda: b"Pf\r\n37 23\r\n-1\r\n" + DEPTH[::-1].astype("<f4").tobytes(),
    "exr": lambda: cv_file(DEPTH, ".exr"),
    "exr in three channels": lambda: cv_file(np.dstack([DEPTH] * 3), ".exr"),
    "exr with PIZ": lambda: cv_file(DEPTH, ".exr", cv2.IMWRITE_EXR_COMPRESSION, 4),
    "exr with RLE": lambda: cv_file(DEPTH, ".exr", cv2.IMWRITE_EXR_COMPRESSION, 1),
    "exr in tiles": lambda: exr_file({"V": DEPTH}, tile=16),
    "exr in red": lambda: exr_file({"R": DEPTH, "G": DEPTH * 0, "B": DEPTH * 0}),
    "exr from Blender": lambda: exr_file({"Layer.Depth.Z": DEPTH, **{
        f"Layer.Combined.{name}": COLOR[..., i] for i, name in enumerate("RGB")}}),
    "exr in parts": lambda: exr_file({f"Layer.Normal.{axis}": DEPTH * 0 for axis in "XYZ"},
                                     {"Layer.Depth.Z": DEPTH}),
    "exr with depth as a value": lambda: exr_file({"Depth.V": DEPTH, "Mist.V": DEPTH * 0}),
    "exr with Z beside vectors": lambda: exr_file({"Z": DEPTH, **{
        name: DEPTH * 0 + 1 for name in "R G B N.X N.Y N.Z P.X P.Y P.Z".split()}}),
    "exr with Z in a layer": lambda: exr_file({"main.Z": DEPTH, **{
        name: DEPTH * 0 + 1 for name in "N.X N.Y N.Z".split()}}),
    "npz": lambda: npz_file(np.savez, DEPTH),
    "npz by name": lambda: npz_file(np.savez_compressed, image=np.float64(COLOR), depth=DEPTH),
    "npz by size": lambda: npz_file(np.savez_compressed, focal=500.0, metres=DEPTH),
    "tiff": lambda: pil_file(DEPTH, "TIFF"),
    "tiff with LZW": lambda: pil_file(DEPTH, "TIFF", compression="tiff_lzw"),
    "tiff of doubles": lambda: cv_file(np.float64(DEPTH), ".tiff"),
    "tiff in big-endian tiles": lambda: tiled_tiff(DEPTH[None].astype(">f4"), 1),
}


@pytest.mark.parametrize("name", DEPTH_FILES)
def test_float_depth_formats(service, name):
    assert np.allclose(as_depth(service, DEPTH_FILES[name]()), DEPTH, rtol=1e-6)


def test_tiff_in_planes_and_with_16_bits(service):
    assert np.array_equal(as_photo(service, tiled_tiff(COLOR.transpose(2, 0, 1), 2)), COLOR)
    file = cv_file(NOISE, ".tiff")
    assert np.array_equal(as_photo(service, file, 16), NOISE[..., [2, 1, 0, 3]])


@pytest.mark.parametrize("name", ["tiff with LZW", "tiff in big-endian tiles", "npz by name"])
def test_a_damaged_byte_gives_a_depth_map_or_a_refusal(service, name):
    file = DEPTH_FILES[name]()
    for at in [*range(0, 40, 3), *range(len(file) - 160, len(file), 2)]:
        assert ask(service, COLOR, flipped(file, at)).status_code in (200, 422), at


def test_exr_is_its_display_window(service):
    overscan = exr_file({"Z": DEPTH}, display=(2, 3, 33, 20))
    assert np.allclose(channel(service, "depth", COLOR[3:21, 2:34], overscan), DEPTH[3:21, 2:34])
    border = exr_file({"Z": DEPTH}, display=(-5, -1, 39, 25))
    margins = [(1, 3), (5, 3)]
    depth = channel(service, "depth", np.pad(COLOR, margins + [(0, 0)]), border, {"holes": "far"})
    assert np.allclose(depth, np.pad(DEPTH, margins, constant_values=np.inf))


def test_half_floats_and_radiance(service):
    half = cv_file(DEPTH, ".exr", cv2.IMWRITE_EXR_TYPE, cv2.IMWRITE_EXR_TYPE_HALF)
    assert np.allclose(as_depth(service, half), DEPTH.astype(np.float16), rtol=1e-6)
    radiance = cv_file(np.dstack([DEPTH] * 3), ".hdr")
    assert np.allclose(as_depth(service, radiance), cv_pixels(radiance)[..., 0], rtol=1e-6)


@pytest.mark.parametrize("extension", [".png", ".pgm"])
def test_16_bit_depth_ignores_gamma(service, extension):
    file = cv_file(NOISE[..., 0], extension)
    if extension == ".png":
        file = file[:33] + png_chunk(b"gAMA", struct.pack(">I", 45455)) + file[33:]
    assert np.allclose(as_depth(service, file, depth_scale=0.001), NOISE[..., 0] / 1000, rtol=1e-6)


@pytest.mark.parametrize("name", ["PNG", "JPEG", "WEBP", "BMP", "TGA", "PPM", "TIFF",
                                  ".pfm", ".exr", ".hdr"])
@pytest.mark.parametrize("share", [0.5, 0.95])
def test_truncated_files_say_so(service, name, share):
    file = cv_file(np.float32(COLOR), name) if name[0] == "." else pil_file(COLOR, name)
    reply = ask(service, COLOR, file[:int(len(file) * share)])
    assert "truncated" in refusal(reply)
    assert reply.json()["pointer"] == "/photo/depth"


def flipped(file, at):
    return file[:at] + bytes([file[at] ^ 1]) + file[at + 1:]


@pytest.mark.parametrize("file, cause", [
    (flipped(pil_file(COLOR), 500), "damaged"),
    (flipped(npz_file(np.savez, DEPTH), 500), "damaged"),
    (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
    (b"PK\x03\x04" + bytes(40), "NPZ"),
    (npy_file(DEPTH.astype(complex)), "dtype"),
    (npy_file(DEPTH.ravel()), "(851,)"),
    (npy_file(np.ones((8, 23, 37))), "(8, 23, 37)"),
    (cv_file(np.ones((99, 99), "f4"), ".exr", cv2.IMWRITE_EXR_COMPRESSION, 9), "DWA"),
    (b"Pf\n16000 16000\n-1\n", "limit"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_bad_files_name_the_cause(service, file, cause):
    assert cause in refusal(ask(service, COLOR, file))
