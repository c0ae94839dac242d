"""Groups, instances, scattering, terrain and inline meshes."""
import numpy as np
import pytest

from optics.compare import assert_color_matches, assert_geometry_matches, channel
from optics.scenes import AMBIENT, SUN, camera, output, stage, unlit

LIGHTS = [AMBIENT, {**SUN, "direction": [-1, -1.5, -0.7], "intensity": 2}]


def from_above(objects):
    """Four pixels a metre, over 40 metres a side."""
    scene = camera(stage(objects, [0, 50, 0], [0, 0, 0]), projection="orthographic", height=40,
                   up=[0, 0, -1])
    return output(scene, width=160, height=160)


def test_nested_groups_with_shear_mirrors_and_instances(brume):
    pair = {"rotation": [0, 0, 25], "scale": [1.5, 0.8, 1], "material": {"color": "#3070c0"},
            "children": [{"shape": "box", "rotation": [10, 40, 30], "scale": 1.5},
                         {"shape": "box", "position": [0, 2, 0], "scale": [-1, 1, 1.5],
                          "material": {"color": "#d05030"}}],
            "instances": [{"position": [-3, 0, 0]}, {"rotation": [30, 90, 0], "scale": 1.3},
                          {"position": [3.5, 0, 0], "scale": [1, 1, -1]}]}
    scene = stage([{"children": [pair], "rotation": [0, 20, 0], "material": {"roughness": 0.6}},
                   {"shape": "plane", "position": [0, -2, 0], "scale": 20}], lights=LIGHTS)
    assert_geometry_matches(brume, scene)
    assert_color_matches(brume, scene)


def test_an_empty_list_of_instances_draws_nothing(brume):
    assert not channel(brume, stage([{"shape": "box", "instances": []}]), "id").any()


def test_scattering_keeps_to_its_area_clearing_and_scales(brume):
    scatter = {"count": 150, "size": [30, 20], "center": [2, 0, -4], "clearing": 5, "scale": [1, 3]}
    post = unlit("box", "#ffffff", position=[0, 0.5, 0], scale=[0.25, 1, 0.25], scatter=scatter)
    depth = channel(brume, from_above([post]), "depth")
    z, x = (np.argwhere(np.isfinite(depth)).T + 0.5) / 4 - 20 - [[-4], [2]]
    heights = np.unique(50 - depth[np.isfinite(depth)].round(3))
    assert 14 < abs(x).max() < 15.6 and 9 < abs(z).max() < 10.6
    assert 4.4 < np.hypot(x, z).min() < 6
    assert 125 < len(heights) <= 150 and 1 <= heights[0] < 1.1 and 2.9 < heights[-1] <= 3
    post["scatter"] = {**scatter, "seed": 1}
    assert not np.array_equal(depth, channel(brume, from_above([post]), "depth"))


def test_scattered_copies_stand_on_their_terrain(brume):
    hills = {"name": "hills", "terrain": {"resolution": 64, "octaves": 2}, "scale": [40, 6, 40]}
    post = unlit("box", "#ffffff", position=[0, 1, 0], scale=[0.25, 2, 0.25],
                 scatter={"count": 60, "size": [36, 36], "on": "hills"})
    bare, planted = (channel(brume, from_above(objects), "depth")
                     for objects in ([hills], [hills, post]))
    heights = (bare - planted)[bare - planted > 0.01]
    assert np.ptp(bare) > 2 and len(heights) > 40
    assert heights == pytest.approx(2, abs=0.2)


def test_an_inline_mesh_is_drawn_as_the_shape_that_it_describes(brume):
    square = {"positions": [[-0.5, 0, -0.5], [-0.5, 0, 0.5], [0.5, 0, 0.5], [0.5, 0, -0.5]],
              "indices": [0, 1, 2, 0, 2, 3]}
    placement = {"scale": [6, 1, 4], "rotation": [40, 20, 0]}
    mesh, plane = (brume.render(stage([{**kind, **placement}], lights=LIGHTS))
                   for kind in ({"mesh": square}, {"shape": "plane"}))
    assert mesh == pytest.approx(plane.astype(float), abs=1) and len(np.unique(mesh)) > 3


def test_more_copies_than_can_be_drawn_are_refused(brume):
    hills = {"terrain": {"resolution": 100}, "scatter": {"count": 20000, "size": [1, 1]}}
    reply = brume.request({**stage([hills]), "quality": {"detail": "full"}})
    assert reply.status_code == 422 and "triangles" in reply.json()["detail"]


def test_a_texture_without_coordinates_is_reported(brume):
    triangle = {"mesh": {"positions": [0, 0, 0, 1, 0, 0, 0, 1, 0]}, "material": {"texture": "t"}}
    reply = brume.request(stage([triangle]), {"t": brume.request(stage([])).content})
    assert "texture coordinates" in reply.headers["Brume-Warning"]


def test_a_sheet_is_not_framed_edge_on(brume):
    x, z = np.sin(np.radians(32)), np.cos(np.radians(32))  # along the usual line of sight
    sheet = {"mesh": {"positions": [-x, 0, -z, x, 0, z, 0, 2, 0]}}
    ids = brume.render({"objects": [sheet], "output": {"width": 64, "height": 64,
                                                       "channel": "id", "format": "npy"}})
    assert (ids > 0).mean() > 0.1
