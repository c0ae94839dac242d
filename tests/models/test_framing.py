"""The camera that a scene without one gets."""
import numpy as np
import pytest

from models.gltf import square, turn

OUTPUT = {"width": 240, "height": 160, "channel": "id", "format": "npy"}
LENS = {"fx": 200, "fy": 210, "cx": 90, "cy": 100}


def margins(drawn):
    """Left and right, then top and bottom, as shares of the picture."""
    return np.array([[np.argmax(line), np.argmax(line[::-1])] for line in
                     (drawn.any(0), drawn.any(1))]) / [[drawn.shape[1]], [drawn.shape[0]]]


def lopsided(seed):
    chance = np.random.default_rng(seed)
    corners = chance.normal(size=(4, 3)) * chance.uniform(1, 4, 3) + 100
    return {"mesh": {"positions": corners.tolist(), "indices": [0, 1, 2, 0, 1, 3, 0, 2, 3]}}


@pytest.mark.parametrize("camera", [{}, {"fov": 70}, {"projection": "orthographic"},
                                    {"intrinsics": LENS}])
def test_the_outline_is_centred_and_fills_the_picture(service, camera):
    objects = [lopsided(seed) for seed in range(6)]
    objects += [{"shape": shape, "scale": [3, 1, 2], "rotation": [20, 30, 40]}
                for shape in ("box", "sphere", "cone", "cylinder", "plane")]
    for thing in objects:
        ids = service.render({"output": OUTPUT, "camera": camera, "objects": [thing]})
        found = margins(ids > 0)
        assert np.abs(found[:, 0] - found[:, 1]).max() / 2 < 0.02, thing
        assert 0.03 < found.min() < 0.06, thing


@pytest.mark.parametrize("camera", [{"target": [100, 100, 100]}, {"turn": 70},
                                    {"target": [100, 100, 100], "intrinsics": LENS}])
def test_a_given_target_and_a_turntable_keep_all_in_view(service, camera):
    for seed in range(4):
        ids = service.render({"output": OUTPUT, "camera": camera, "objects": [lopsided(seed)]})
        assert ids.any() and margins(ids > 0).min() > 0.02


@pytest.mark.parametrize("mirror", [1, -1])
@pytest.mark.parametrize("degrees, axis", [(180, (0, 1, 0)), (90, (1, 0, 0)), (-90, (0, 1, 0)),
                                           (90, (0, 1, 0)), (-135, (0, 1, 0))])
def test_a_one_sided_model_is_seen_from_the_side_that_shows(service, degrees, axis, mirror):
    gltf = square(node={"rotation": turn(degrees, axis), "scale": [mirror, 1, 1]})
    gltf.square(node={"rotation": turn(degrees, axis), "scale": [0.5, 1.2, 1]})
    ids = service.render({"output": OUTPUT, "objects": [{"model": "m"}]}, {"m": gltf.glb()})
    assert (ids > 0).mean() > 0.15
