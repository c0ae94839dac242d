"""Fitting fog to photos that were fogged here in NumPy, with noise and JPEG."""
import json

import numpy as np
import pytest

from support.photos import (ask, cv_pixels, fogged, npy_file, pil_file, pixels_of, refusal,
                            transmittance)
from support.street import Street, ask_with_points, matrix_of

COLOR = np.array([205, 212, 220])


@pytest.fixture(scope="module")
def street(service):
    return Street(service)


def as_a_camera_would(levels, seed=0):
    noisy = levels + np.random.default_rng(seed).normal(0, 2, levels.shape)
    return pil_file(np.uint8(noisy.round().clip(0, 255)), "JPEG", quality=85)


def ask_fit(service, photo, depth, lens, visibility, space, clear=None, fields=None):
    foggy = fogged(photo, transmittance(depth, visibility, lens), COLOR, space)
    files = {"a": as_a_camera_would(foggy), "b": npy_file(np.float32(depth)), "c": clear or b"-"}
    use = {"color": "a", "depth": "b", "fit": {"clear": "c"} if clear else True}
    if fields:
        files["b"] = fields.pop("points").tobytes()
        use |= {"depth": None, "points": "b", **fields}
    return service.request({"photo": use, "camera": {"intrinsics": lens},
                            "output": {"format": "json"}}, files)


def assert_fits(reply, visibility, tolerance):
    assert reply.ok, reply.text
    layer = reply.json()["fitted_fog"]
    assert layer["visibility"] == pytest.approx(visibility, rel=tolerance)
    assert np.abs(np.array(list(bytes.fromhex(layer["color"][1:]))) - COLOR).max() <= 4
    return layer


@pytest.mark.parametrize("visibility", [25, 90, 400])
@pytest.mark.parametrize("space", ["linear", "srgb"])
def test_a_pair_gives_a_layer_that_makes_the_same_fog(service, street, space, visibility):
    scene = street.photo, street.depth, street.lens, visibility, space
    layer = assert_fits(ask_fit(service, *scene, as_a_camera_would(street.photo, 1)), visibility,
                        0.05)
    assert layer["space"] == space
    again = pixels_of(ask(service, street.photo, street.depth, fog=layer,
                          camera={"intrinsics": street.lens}))
    expected = fogged(street.photo, transmittance(street.depth, visibility, street.lens), COLOR,
                      space)
    assert np.abs(again - expected).mean() < 1


def test_a_pair_may_differ_in_exposure_and_have_only_a_sweep(service, street):
    fields = {"points": street.sweep(), "projection": matrix_of(street.lens)}
    darker = as_a_camera_would(street.photo * 0.85, 1)
    assert_fits(ask_fit(service, street.photo, street.depth, street.lens, 70, "linear", darker,
                        fields), 70, 0.05)


def test_texture_as_fine_as_the_pixels(service):
    clear = np.random.default_rng(0).integers(0, 256, (120, 160, 3), np.uint8)
    depth = np.linspace(100, 5, 120)[:, None].repeat(160, 1)
    foggy = np.uint8(fogged(clear, transmittance(depth, 80), COLOR).round())
    scene = {"photo": {"color": "a", "depth": "b", "fit": {"clear": "c"}},
             "output": {"format": "json"}}
    files = {"a": pil_file(foggy), "b": npy_file(depth), "c": pil_file(clear)}
    assert_fits(service.request(scene, files), 80, 0.02)


@pytest.mark.parametrize("visibility", [40, 120])
@pytest.mark.parametrize("space", ["linear", "srgb"])
def test_a_single_photo(service, street, space, visibility):
    shadows = np.random.default_rng(2).random((30, 80)).repeat(8, 0).repeat(8, 1) < 0.04
    photo = np.where(shadows[..., None], 15, street.photo)
    reply = ask_fit(service, photo, street.depth, street.lens, visibility, space)
    assert_fits(reply, visibility, 0.25)
    assert not reply.json()["warnings"]


@pytest.mark.parametrize("name", ["kitti-raw-0009", "nuscenes-CAM_FRONT"])
def test_real_photos(service, corpus, name):
    folder = corpus / "outdoor"
    facts = json.loads((folder / "sky.json").read_text())["frames"][name]
    file, points = ((folder / facts[key]).read_bytes() for key in ("photo", "points"))
    depth = pixels_of(ask_with_points(service, file, points, facts["projection"]))
    for space, visibility in ("linear", 60), ("srgb", 150):
        scene = cv_pixels(file), depth, facts["intrinsics"], visibility, space
        assert_fits(ask_fit(service, *scene, file), visibility, 0.05)
        assert_fits(ask_fit(service, *scene), visibility, 0.25)


def assert_right_or_unsure(service, photo, depth, lens):
    for visibility in 12, 20, 150, 1500:
        for space in "linear", "srgb":
            report = ask_fit(service, photo, depth, lens, visibility, space).json()
            assert (report["fitted_fog"]["visibility"] == pytest.approx(visibility, rel=0.25)
                    or any("unsure" in warning for warning in report["warnings"]))


@pytest.mark.parametrize("top", [0, 135])
@pytest.mark.parametrize("gamma", [1, 0.6])
def test_a_single_photo_is_right_or_says_that_it_is_unsure(service, street, gamma, top):
    """Also with no dark things, and with nothing far in view."""
    assert_right_or_unsure(service, 255 * (street.photo[top:] / 255) ** gamma, street.depth[top:],
                           {**street.lens, "cy": street.lens["cy"] - top})


@pytest.mark.parametrize("name", ["nuscenes-CAM_FRONT", "nuscenes-CAM_BACK_LEFT"])
def test_a_real_single_photo_is_right_or_unsure(service, corpus, name):
    folder = corpus / "outdoor"
    facts = json.loads((folder / "sky.json").read_text())["frames"][name]
    file, points = ((folder / facts[key]).read_bytes() for key in ("photo", "points"))
    depth = pixels_of(ask_with_points(service, file, points, facts["projection"]))
    assert_right_or_unsure(service, cv_pixels(file)[::4, ::4], depth[::4, ::4],
                           {key: value / 4 for key, value in facts["intrinsics"].items()})


def test_what_cannot_be_fitted_is_said(service, street):
    scene = street.lens, 50, "linear"
    wall = np.full(street.depth.shape, 10.0)
    assert "one distance" in refusal(ask_fit(service, street.photo, wall, *scene))
    small = pil_file(street.photo[::2, ::2].copy())
    assert "320×120" in refusal(ask_fit(service, street.photo, street.depth, *scene, small))
    assert "json" in refusal(ask(service, street.photo, street.depth, {"fit": True}))
    thin = ask_fit(service, street.photo, street.depth, street.lens, 5000, "linear",
                   pil_file(street.photo))
    assert "unsure" in thin.json()["warnings"][0]
