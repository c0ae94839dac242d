"""Terrain and meshes that are written in the scene."""
import io

import numpy as np
import pytest
from PIL import Image

from models.viewing import QUARTERS, at, image, quartered, quarters

FROM_ABOVE = {"projection": "orthographic", "height": 4, "position": [0, 10, 0],
              "target": [0, 0, 0], "up": [0, 0, -1]}


def from_above(view, terrain, height_map=b"unused", files=None, channel="depth", **fields):
    scene = {"camera": FROM_ABOVE, "quality": {"detail": "full"},
             "objects": [{"terrain": terrain, "scale": [4, 2, 4], **fields}]}
    return view.picture(height_map, files, channel=channel, scene=scene)


def heights(view, terrain, *files):
    return (10 - from_above(view, terrain, *files)) / 2


def saved(array):
    file = io.BytesIO()
    if array.dtype.kind == "f":
        np.save(file, array)
    else:
        Image.fromarray(array).save(file, "PNG")
    return file.getvalue()


@pytest.mark.parametrize("dtype, low, top", [("u1", 0, 255), ("u2", 0, 65535), ("f4", 0, 1),
                                             ("f4", 300, 2100)])
def test_a_height_map_s_top_row_is_the_far_side(view, dtype, low, top):
    slope = (low + np.array([[0, 0.2], [0.8, 1]]) * (top - low)).astype(dtype)
    place = (np.arange(40) + 0.5) / 40
    expected = 0.8 * place[:, None] + 0.2 * place
    assert heights(view, {"height_map": "model"}, saved(slope)) == pytest.approx(expected, abs=1e-4)
    normals = from_above(view, {"height_map": "model"}, saved(slope), channel="normal")
    normal = np.array([-0.1, 1, -0.4])
    assert at(normals, 0, 0) == pytest.approx(normal / np.linalg.norm(normal), abs=2e-3)


def test_noise_fills_its_height_and_follows_its_seed(view):
    hills = heights(view, {"seed": 1})
    assert 0 <= hills.min() < 0.1 and 0.9 < hills.max() <= 1
    assert np.abs(hills - heights(view, {"seed": 2})).mean() > 0.05


def test_the_valley_runs_along_z(view):
    cut = heights(view, {"height_map": "model", "valley": 0.75}, image([[255]]))
    assert cut.min(axis=1) == pytest.approx(0.25, abs=0.01)
    assert cut[:, [0, -1]] == pytest.approx(1, abs=0.01)


def test_a_texture_lies_on_terrain_like_its_height_map(view):
    picture = from_above(view, {}, files={"map": quartered()}, channel="color",
                         material={"texture": "map"})
    assert quarters(picture) == QUARTERS


def test_a_damaged_height_map_is_pointed_at(view):
    scene = {"objects": [{"terrain": {"height_map": "model"}}]}
    assert view.refusal(quartered()[:50], scene=scene, pointer="terrain/height_map")


def test_a_mesh_in_the_scene(view):
    mesh = {"positions": [[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]],
            "indices": [0, 1, 2, 0, 2, 3], "uvs": [[0, 1], [1, 1], [1, 0], [0, 0]]}
    textured = {"objects": [{"mesh": mesh, "material": {"texture": "model"}}]}
    assert quarters(view.picture(quartered(), scene=textured)) == QUARTERS
    colored = {"objects": [{"mesh": {**mesh, "colors": [[1, 0.2, 0]] * 4}}]}
    assert at(view.picture(b"unused", scene=colored), 0, 0) == (255, 51, 0)
