"""Fog on photos against the formula in NumPy."""
import json

import cv2
import numpy as np
import pytest

from support.photos import (FOG, ask, assert_within_a_level, channel, cv_file, cv_pixels, fogged,
                            pixels_of, rays, refusal, street, transmittance)

COLOR, DEPTH = street()
LENS = {"fx": 70, "fy": 75, "cx": 40.5, "cy": 35}


@pytest.mark.parametrize("space", ["linear", "srgb"])
@pytest.mark.parametrize("name", ["corridor", "middlebury-motorcycle", "skatepark-night",
                                  "tum-office"])
def test_real_pairs_match_the_formula(service, corpus, name, space):
    folder = corpus / "rgbd" / name
    facts = json.loads((folder / "camera.json").read_text())
    color, depth = ((folder / facts[key]).read_bytes() for key in ("photo", "depth"))
    actual = pixels_of(ask(service, color, depth, {"depth_scale": facts["metres_per_unit"]},
                           camera={"intrinsics": facts["intrinsics"]},
                           fog={**FOG, "visibility": 8, "space": space}))
    metres = cv_pixels(depth) * float(facts["metres_per_unit"])
    clearness = transmittance(metres, 8, facts["intrinsics"])
    expected = fogged(cv_pixels(color)[..., :3], clearness, space=space)
    assert_within_a_level(actual[metres > 0], expected[metres > 0])


def test_middlebury_disparity_gives_its_depth(service, corpus):
    folder = corpus / "rgbd" / "middlebury-motorcycle"
    lens = json.loads((folder / "camera.json").read_text())["intrinsics"]
    photo = {"preset": "middlebury", "baseline": 0.193001, "disparity_offset": 31.086}
    actual = channel(service, "depth", (folder / "color.png").read_bytes(),
                     (folder / "disparity.npy").read_bytes(), photo, camera={"intrinsics": lens})
    expected = cv_pixels((folder / "depth.pfm").read_bytes())
    assert np.allclose(actual[expected > 0], expected[expected > 0], rtol=1e-5)
    assert 2.1 < actual.min() and actual.max() < 5.02


@pytest.mark.parametrize("lens", [None, LENS])
@pytest.mark.parametrize("space", ["linear", "srgb"])
def test_exp_fog(service, lens, space):
    camera = {"intrinsics": lens} if lens else {}
    actual = pixels_of(ask(service, COLOR, DEPTH, camera=camera, fog={**FOG, "space": space}))
    assert_within_a_level(actual, fogged(COLOR, transmittance(DEPTH, 20, lens), space=space))


@pytest.mark.parametrize("photo", [{}, {"refine": {}}])
@pytest.mark.parametrize("space", ["linear", "srgb"])
@pytest.mark.parametrize("bits", [8, 16])
def test_zero_density_gives_the_photo_back(service, bits, space, photo):
    color = np.random.default_rng(3).integers(0, 1 << bits, (64, 96, 3), f"u{bits // 8}")
    depth = np.where(DEPTH > 16, np.inf, np.where(DEPTH == 6, 0, DEPTH))
    reply = ask(service, cv_file(color[..., ::-1], ".png"), depth, photo,
                fog={"mode": "exp", "density": 0, "space": space}, output={"bit_depth": bits})
    assert np.array_equal(pixels_of(reply), color)


@pytest.mark.parametrize("height, pitch", [(1.5, 0), (4, -25), (0.5, 15)])
def test_height_fog_follows_the_camera(service, height, pitch):
    fog = {"mode": "height", "density": 0.1, "base": 1, "falloff": 0.3}
    actual = channel(service, "transmittance", COLOR, DEPTH,
                     {"camera_height": height, "camera_pitch": pitch},
                     camera={"intrinsics": LENS}, fog=fog)
    points = rays(DEPTH.shape, LENS) * DEPTH[..., None]
    rise = points @ [0, -np.cos(np.radians(pitch)), np.sin(np.radians(pitch))]
    heights = height + rise[..., None] * (np.arange(400) + 0.5) / 400
    depth = (0.1 * np.exp(-0.3 * (heights - 1))).mean(axis=2) * np.linalg.norm(points, axis=2)
    assert np.abs(actual - np.exp(-depth)).max() < 0.002


def guided_filter(guide, values, radius, epsilon):
    def total(plane):
        return cv2.boxFilter(plane, -1, (2 * radius + 1,) * 2, normalize=False,
                             borderType=cv2.BORDER_CONSTANT)

    def mean(planes):
        flat = planes.reshape(*values.shape, -1)
        return (np.dstack([total(flat[..., i].copy()) for i in range(flat.shape[2])])
                / total(np.ones(values.shape))[..., None]).reshape(planes.shape)

    color, level = mean(guide), mean(values)
    variance = (mean(guide[..., :, None] * guide[..., None, :])
                - color[..., :, None] * color[..., None, :] + epsilon * np.eye(3))
    covariance = mean(guide * values[..., None]) - color * level[..., None]
    slope = np.linalg.solve(variance, covariance[..., None])[..., 0]
    return (mean(slope) * guide).sum(axis=2) + mean(level - (slope * color).sum(axis=2))


@pytest.mark.parametrize("refine", [{}, {"radius": 3, "epsilon": 0.05}, {"radius": 256}])
def test_refinement_is_the_guided_filter(service, refine):
    color, depth = street(90, 300)
    depth = np.roll(depth, 2, axis=1)
    rough = transmittance(depth, 20)
    expected = guided_filter(color / 255, rough, refine.get("radius", 20),
                             refine.get("epsilon", 0.001)).clip(0, 1)
    assert np.abs(expected - rough).max() > 0.1
    actual = channel(service, "transmittance", color, depth, {"refine": refine}, fog=FOG)
    assert np.abs(actual - expected).max() < 1e-4
    picture = pixels_of(ask(service, color, depth, {"refine": refine}, fog=FOG))
    assert_within_a_level(picture, fogged(color, expected))


def test_airlight_is_the_haze_and_not_a_lamp(service):
    color = COLOR.copy()
    color[:20, 50:90] = haze = np.array([200, 205, 190])
    color[40:48, 5:13] = 255
    actual = pixels_of(ask(service, color, DEPTH, fog={**FOG, "color": "auto"}))
    assert_within_a_level(actual, fogged(color, transmittance(DEPTH, 20), haze))


def test_what_a_scene_may_keep_beside_a_photo(service):
    output = {"width": 96, "height": 64, "samples": 4}
    kept = ask(service, COLOR, DEPTH, output=output, objects=[], background="transparent")
    assert np.array_equal(pixels_of(kept), COLOR)
    assert "96×64" in refusal(ask(service, COLOR, DEPTH, output={"height": 32}))
