"""Photos as NPY arrays, in and out."""
import numpy as np
import pytest

from support.photos import (FOG, ask, channel, cv_file, fogged, npy_file, pixels_of, refusal,
                            street, transmittance)

COLOR, DEPTH = street(width=97)
EXPECTED = fogged(COLOR, transmittance(DEPTH, FOG["visibility"])) / 255


@pytest.mark.parametrize("dtype, white, tolerance", [
    ("uint8", 255, 0.6 / 255), ("uint16", 65535, 2e-4), ("float32", 1, 2e-4)])
def test_each_type_goes_in_and_comes_out(service, dtype, white, tolerance):
    photo = (COLOR * (white / 255)).astype(dtype)
    output = {"format": "npy", "dtype": dtype}
    foggy = pixels_of(ask(service, npy_file(photo), DEPTH, fog=FOG, output=output))
    assert foggy.dtype == dtype and np.abs(foggy / white - EXPECTED).max() < tolerance
    depth = pixels_of(ask(service, npy_file(photo), DEPTH, output={**output, "channel": "depth"}))
    assert np.array_equal(depth, DEPTH)


def test_the_overshoot_of_resizing_is_clipped(service):
    photo = np.linspace(-0.2, 1.2, COLOR.size).reshape(COLOR.shape)
    clear = channel(service, "clear", npy_file(photo), DEPTH)
    assert np.abs(clear - photo.clip(0, 1)).max() < 1e-4


@pytest.mark.parametrize("file, words", [
    (npy_file(np.float32(COLOR)), "divide by 255"),
    (npy_file((COLOR / 255 - 0.45) / 0.22), "normalised"),
    (npy_file(np.where(COLOR > 200, np.nan, 0.5)), "NaN"),
    (npy_file(np.int64(COLOR)), "uint8"),
    (cv_file(np.float32(COLOR / 255), ".pfm"), "16-bit"),
], ids=["levels", "normalised", "nan", "int64", "linear"])
def test_other_numbers_are_not_taken_for_a_photo(service, file, words):
    reply = ask(service, file, DEPTH)
    assert words in refusal(reply) and reply.json()["pointer"] == "/photo/color"


@pytest.mark.parametrize("width, height", [(1, 1), (1, 7), (3, 5), (128, 2), (257, 3),
                                           (16383, 33)])
def test_bytes_agree_with_floats_at_any_size(service, width, height):
    """Bytes are drawn four pixels at a time, across the ends of rows, and floats one by one."""
    generator = np.random.default_rng(0)
    photo = generator.integers(0, 256, (height, width, 4), np.uint8)
    depth = generator.uniform(1, 9, (height, width)).astype(np.float32)
    scene = {"fog": {**FOG, "mode": "height"}, "camera": {"fov": 100 if width < 999 else 2}}
    levels, floats = (pixels_of(ask(service, npy_file(photo), depth, **scene,
                                    output={"format": "npy", "dtype": dtype}))
                      for dtype in ("uint8", "float32"))
    assert np.abs(levels - floats * 255).max() < 0.6


@pytest.mark.parametrize("fields", [
    {}, {"distance": "planar"}, {"start_distance": 4}, {"end_distance": 5}, {"cutoff_distance": 9},
    {"sky_distance": 9}, {"opacity": 0.5}, {"max_opacity": 0.5}, {"sky": 0.5}], ids=str)
def test_bytes_agree_with_floats_whatever_the_layer_has(service, fields):
    depth = np.where(DEPTH > 16, np.inf, DEPTH)
    levels, floats = (pixels_of(ask(service, COLOR, depth, fog={**FOG, **fields},
                                    output={"format": "npy", "dtype": dtype}))
                      for dtype in ("uint8", "float32"))
    assert np.isinf(depth).any() and np.abs(levels - floats * 255).max() < 0.6
