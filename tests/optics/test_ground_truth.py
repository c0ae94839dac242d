"""Outlines, data channels, cameras and the report."""
import numpy as np
import pytest

from optics.compare import (assert_color_matches, assert_fog_matches, assert_geometry_matches,
                            at, channel, largest_difference)
from optics.reference.camera import camera_to_world, intrinsics
from optics.reference.tracer import Tracer
from optics.scenes import SHAPES, camera, glazed, output, random_layer, random_scene, stage, unlit

LENS = {"fx": 80, "fy": 95, "cx": 40.25, "cy": 36.5}


def assert_depth_is(expected, brume, scene):
    np.testing.assert_allclose(channel(brume, scene, "depth"), expected, rtol=1e-4)


@pytest.mark.parametrize("scale, distance", [(1, 30), (1, 2.2), (30, 28)])
@pytest.mark.parametrize("shape", SHAPES)
def test_outlines_are_within_half_a_pixel(brume, shape, scale, distance):
    item = unlit(shape, "#ffffff", rotation=[50, 20, 10], scale=[scale, 0.6 * scale, scale])
    scene = output(stage([item], [0, 0, distance], [0.3 * scale, 0, 0], background="#000000"),
                   width=400, height=300)
    drawn = brume.render(scene)[..., 0] > 0
    padded = np.pad(drawn, 1, "edge")
    edge = np.any([padded[y:y + 300, x:x + 400] != drawn for y, x in np.ndindex(3, 3)], 0)
    assert edge.any()
    pixels, tracer = np.argwhere(edge)[:, ::-1], Tracer(scene)
    turns = np.exp(2j * np.pi * np.arange(16) / 16)
    offsets = [(0, 0), *zip(turns.real / 2, turns.imag / 2)]
    assert np.any([(tracer.regions(pixels + offset)[:, 0] == 0) == drawn[edge]
                   for offset in offsets], 0).all()


@pytest.mark.parametrize("projection", ["perspective", "orthographic"])
@pytest.mark.parametrize("seed", [70, 71, 72])
def test_data_channels(brume, projection, seed):
    assert_geometry_matches(brume, random_scene(seed, projection))


@pytest.mark.parametrize("shape", SHAPES)
def test_data_channels_close_to_a_shape_and_inside_it(brume, shape):
    item = unlit(shape, "#ffffff", rotation=[40, 20, 10], scale=[4, 3, 5])
    assert_geometry_matches(brume, stage([item], [0, 0, 5], [0, 0, 0]))
    if shape != "torus":
        assert_geometry_matches(brume, stage([item], [0, 0, 0], [1, 0, 1]))


@pytest.mark.parametrize("height", [0.1, 2])
@pytest.mark.parametrize("side", [1e6, 1e8])
@pytest.mark.parametrize("shape, middle", [("plane", 0), ("box", -0.5)])
def test_a_vast_floor_seen_from_close_by(brume, shape, middle, side, height):
    floor = unlit(shape, "#ffffff", position=[0, middle, 0], scale=[side, 1, side])
    assert_geometry_matches(brume, stage([floor], [3, height, 10], [0, -1, 0]))


@pytest.mark.parametrize("name", ["depth", "distance", "transmittance", "normal", "id"])
def test_data_is_never_averaged_or_dithered(brume, name):
    scene = random_scene(73, fog=random_layer(1, "exp"))
    plain = channel(brume, scene, name)
    assert plain.dtype == np.float32
    assert np.array_equal(plain, channel(brume, output(scene, samples=4), name))


def test_glass_counts_as_a_surface_from_half_opacity(brume):
    panes = [{"shape": "box", "position": [x, 1, 0], "scale": 3, "material": {"opacity": opacity}}
             for x, opacity in ((-2, 0.4), (2, 0.6))]
    scene = stage(panes, fog=random_layer(2, "exp"))
    assert set(channel(brume, scene, "id").ravel()) == {0, 2}
    assert_geometry_matches(brume, scene)


def test_intrinsics(brume):
    scene = random_scene(74, fog=[random_layer(3, "height")])
    del scene["camera"]["fov"]
    assert_geometry_matches(brume, camera(scene, intrinsics=LENS))
    assert_fog_matches(brume, camera(scene, intrinsics=LENS))


@pytest.mark.parametrize("axes, signs", [("opencv", [1, 1, 1, 1]), ("opengl", [1, -1, -1, 1])])
def test_a_pose_matrix(brume, axes, signs):
    scene = random_scene(75, shapes=["box"])
    pose = camera_to_world(scene["camera"]) * signs
    posed = {**scene, "camera": {"pose": pose.tolist(), "pose_axes": axes,
                                 "intrinsics": intrinsics(scene)}}
    assert_depth_is(channel(brume, scene, "depth"), brume, posed)


def test_a_turn_carries_the_camera_about_its_target(brume):
    scene = stage(random_scene(76, shapes=["box"])["objects"], [1, 5, 20], [1, 1, 0])
    turned, moved = camera(scene, turn=90), camera(scene, position=[21, 5, 0])
    assert_depth_is(channel(brume, moved, "depth"), brume, turned)


def test_near_and_far_clip(brume):
    scene = stage([unlit("plane", "#ffffff", scale=200)])
    whole = channel(brume, scene, "depth")
    expected = np.where((whole > 6) & (whole < 20), whole, np.inf)
    assert_depth_is(expected, brume, camera(scene, near=6, far=20))


@pytest.mark.parametrize("size", [(96, 64), (40, 120)])
@pytest.mark.parametrize("lens", [{}, {"projection": "orthographic"}], ids=str)
@pytest.mark.parametrize("scale", [1e-3, 1e4])
def test_with_no_camera_the_scene_is_framed_whole(brume, scale, lens, size):
    group = {"children": random_scene(77)["objects"][1:], "scale": scale,
             "position": [50 * scale, 0, 0]}
    scene = output({**stage([group]), "camera": lens}, width=size[0], height=size[1])
    hit = channel(brume, scene, "id") > 0
    assert hit.sum() == hit[1:-1, 1:-1].sum()
    assert max(np.ptp(np.argwhere(hit), axis=0) / hit.shape) > 0.4


def test_the_report_agrees_with_the_reference(brume):
    scene = random_scene(78, shapes=["box"], fog={"mode": "exp", "visibility": 60})
    scene["objects"].append(unlit("box", "#ffffff", position=[0, 0, 90]))
    for index, item in enumerate(scene["objects"]):
        item["name"] = f"part {index}"
    report = brume.request(output(scene, format="json")).json()
    pose = camera_to_world(scene["camera"])
    assert report["camera"]["intrinsics"] == pytest.approx(intrinsics(scene))
    assert np.array(report["camera"]["camera_to_world"]) == pytest.approx(pose, abs=1e-6)
    assert report["camera"]["world_to_camera"] @ pose == pytest.approx(np.eye(4), abs=1e-6)
    assert report["fog"][0]["density"] == pytest.approx(np.log(20) / 60)
    assert report["bounds"]["max"][::2] == pytest.approx([30, 90.5])
    assert [item["name"] for item in report["objects"]] == [f"part {index}" for index in range(9)]
    tracer = Tracer(scene)
    pixels = tracer.all_pixels()
    data = tracer.data(pixels)
    for item in report["objects"]:
        own = data["id"] == item["id"]
        assert item["pixels"] == pytest.approx(own.sum(), abs=2)
        if own.any():
            assert item["box"] == pytest.approx([*pixels[own].min(0), *pixels[own].max(0)], abs=1)
            assert item["mean_transmittance"] == pytest.approx(data["transmittance"][own].mean(),
                                                               abs=0.002)
        else:
            assert item["box"] is None


@pytest.mark.parametrize("size", [(1, 700), (701, 1), (33, 27), (2100, 37)])
def test_odd_sizes(brume, size):
    scene = camera(random_scene(79, fog=random_layer(4, "height")), fov=45 * size[1] / max(size))
    assert_color_matches(brume, output(scene, width=size[0], height=size[1], samples=4))


def test_a_picture_drawn_in_bands_has_no_seams(brume):
    scene = output(glazed(random_scene(82, fog=random_layer(4, "height"))),
                   width=4200, height=2200, samples=4)
    tracer, column = Tracer(scene), np.column_stack([np.full(2200, 2000), np.arange(2200)])
    column = column[tracer.interior(column)]
    assert len(column) > 2100
    assert largest_difference(at(brume.render(scene), column), tracer.color(column)[:, :3]) <= 2
