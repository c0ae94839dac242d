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
