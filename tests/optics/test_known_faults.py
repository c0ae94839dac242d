"""Faults that users report of fog in other renderers."""
import numpy as np
import pytest

from optics.compare import (assert_color_matches, assert_fog_matches, assert_geometry_matches,
                            channel, largest_difference)
from optics.scenes import camera, output, random_layer, random_scene, stage, unlit
from support.geometry import to_linear

FLOOR = unlit("plane", "#203018", scale=[20000, 1, 20000])


def test_a_point_keeps_its_fog_as_the_camera_turns(brume):
    found = []
    for x in (0, 4, 9):
        scene = stage([unlit("sphere", "#000000", position=[0, 0, -20], scale=10)], [0, 0, 0],
                      [x, 0, -20], fog={"mode": "exp", "density": 0.05})
        found.append(channel(brume, scene, "transmittance").max())
    assert found == pytest.approx([np.exp(-0.75)] * 3, abs=0.002)


@pytest.mark.parametrize("lit", [False, True])
def test_a_wholly_fogged_object_leaves_no_fringe(brume, lit):
    scene = random_scene(40, lit=lit, fog={"mode": "linear", "start": 0, "end": 2,
                                           "color": "#8090a0"})
    assert (brume.render(output(scene, samples=4)) == [0x80, 0x90, 0xa0]).all()


def test_each_sample_is_fogged_before_they_are_averaged(brume):
    near = unlit("box", "#000000", position=[0, 1, 5], rotation=[0, 0, 20], scale=1.5)
    far = unlit("box", "#ff0000", position=[0, 0, -45], scale=[400, 400, 1])
    scene = stage([near, far], fog={"mode": "linear", "start": 20, "end": 50, "color": "#ffffff",
                                    "sky": 0})  # the blue background must not show
    quarters = 4 * to_linear(brume.render(output(scene, samples=4)) / 255)
    assert abs(quarters - quarters[..., :1].round()).max() < 0.03
    assert set(quarters.round().ravel()) == {0, 1, 2, 3, 4}


def test_far_fog_is_not_painted_over_near_glass(brume):
    pane = {"shape": "box", "position": [0, 1.5, 7], "scale": [2, 1.5, 0.1],
            "material": {"color": "#ff0000", "unlit": True, "opacity": 0.5}}
    scene = stage([pane], fog={"mode": "linear", "start": 5, "end": 30, "color": "#0000ff"})
    assert list(brume.render(scene)[32, 48]) == pytest.approx([188, 0, 188], abs=1)


@pytest.mark.parametrize("space", ["linear", "srgb"])
@pytest.mark.parametrize("color", ["#dfe4ea", "#010305", "#7f8081"])
def test_fog_and_an_equal_background_give_equal_bytes(brume, color, space):
    fog = {"mode": "exp", "density": 0.05, "color": color, "sky": 0.5, "space": space}
    picture = brume.render(stage([unlit("sphere", color, scale=4)], background=color, fog=fog))
    assert (picture == list(bytes.fromhex(color[1:]))).all()


@pytest.mark.parametrize("fields", [
    {}, {"falloff": 0}, {"falloff": 1e-7}, {"falloff": -1e-7}, {"base": 500, "falloff": 2},
    {"base": -500, "falloff": 2}, {"base": 500, "falloff": 2, "density": 0}, {"falloff": 40},
], ids=str)
def test_height_fog_is_finite_at_its_limits(brume, fields):
    """With an odd height, the middle row of pixels looks exactly along the horizon."""
    fog = {"mode": "height", "density": 0.03, "falloff": 0.3, "color": "#e0d0c0", **fields}
    scene = output(stage([unlit("plane", "#203018", scale=30)], [0, 2, 10], [0, 2, 0], fog=fog),
                   height=65)
    assert_fog_matches(brume, scene)
    assert np.isfinite(channel(brume, scene, "transmittance")).all()
    assert brume.render(scene).min() >= 0x18


@pytest.mark.parametrize("mode", ["height", "ground"])
def test_level_rays_through_layered_fog(brume, mode):
    wall = unlit("box", "#000000", scale=[40, 40, 1])
    scene = camera(stage([wall], [0, 2, 10], [0, 2, 0], fog=random_layer(1, mode)),
                   projection="orthographic", height=8)
    assert_fog_matches(brume, scene)


def test_high_above_thin_height_fog(brume):
    fog = {"mode": "height", "density": 0.2, "falloff": 0.5}
    assert_fog_matches(brume, stage([FLOOR], [0, 900, 300], [0, 0, 0], fog=fog))


def test_an_orthographic_ray_has_its_own_origin(brume):
    scene = stage([unlit("box", "#000000", scale=[900, 900, 2])], [0, 0, 11], [0, 0, 0],
                  fog={"mode": "exp", "density": 0.1})
    scene = camera(scene, projection="orthographic", height=500)
    assert channel(brume, scene, "transmittance") == pytest.approx(np.exp(-1), abs=0.002)


@pytest.mark.parametrize("mode", ["exp", "height", "ground"])
def test_no_line_between_fogged_ground_and_sky(brume, mode):
    fog = {"mode": mode, "density": 0.05, **({"top": 6} if mode == "ground" else {})}
    picture = brume.render(output(stage([FLOOR], [0, 2, 10], [0, 2, 0], fog=fog), height=256))
    assert (picture[126:130] >= 254).all()


def test_clip_planes_change_neither_fog_nor_depth(brume):
    scene = random_scene(41, fog=[random_layer(1, "exp"), random_layer(2, "height")])
    for near, far in ((1e-4, 1e7), (1, 100)):
        clipped = camera(scene, near=near, far=far)
        assert largest_difference(brume.render(clipped), brume.render(scene)) <= 1
        assert channel(brume, clipped, "depth") == pytest.approx(channel(brume, scene, "depth"),
                                                                 rel=1e-4)


def test_depth_has_no_steps_from_centimetres_to_kilometres(brume):
    speck = unlit("box", "#ff0000", position=[0, 100, -0.05], scale=0.01)
    scene = stage([FLOOR, speck], [0, 100, 0], [0, 80, -100], fog={"mode": "exp", "density": 5e-4})
    assert_geometry_matches(brume, scene)
    assert_fog_matches(brume, scene)


@pytest.mark.parametrize("up", [[1, 0.2, 0], [0, -1, 0]])
def test_height_fog_does_not_tilt_with_the_camera(brume, up):
    assert_fog_matches(brume, camera(random_scene(42, fog=random_layer(3, "height")), up=up))


def test_a_scene_100_km_from_the_origin(brume):
    shift = np.array([1e5, 3000, -1e5])
    layers = [random_layer(4, "height"), random_layer(5, "volume")]
    scene = random_scene(43, lit=True, fog=layers)
    moved = camera(scene, **{key: (scene["camera"][key] + shift).tolist()
                             for key in ("position", "target")})
    moved["objects"] = [{"children": scene["objects"], "position": shift.tolist()}]
    moved["fog"] = [{**layers[0], "base": layers[0]["base"] + shift[1]},
                    {**layers[1], "position": (layers[1]["position"] + shift).tolist()}]
    differences = abs(brume.render(moved).astype(int) - brume.render(scene))
    assert (differences > 1).any(-1).sum() <= 2  # a pixel's centre may lie on an outline


def test_a_dark_gradient_has_no_bands(brume):
    fog = {"mode": "linear", "start": 0, "end": 4000, "color": "#404040", "distance": "planar"}
    scene = output(stage([unlit("plane", "#000000", scale=9000)], [0, 1000, 0], [0, 0, -1500],
                         fog=fog), width=8, height=512, format="npy")
    steps = -np.diff(255 * brume.render(scene)[200:, 4, 0])
    assert 0 < steps.min() and steps.max() < 0.25


def test_a_transparent_background_has_straight_alpha(brume):
    scene = stage([unlit("sphere", "#f0c020", position=[0, 1, 0], scale=5)],
                  background="transparent")
    picture = brume.render(output(scene, samples=4))
    assert set(np.round(picture[..., 3].ravel() / 255 * 4)) == {0, 1, 2, 3, 4}
    assert largest_difference(picture[picture[..., 3] > 0][:, :3], [0xf0, 0xc0, 0x20]) <= 1


@pytest.mark.parametrize("mode", ["exp", "volume"])
def test_fog_on_a_transparent_background(brume, mode):
    scene = random_scene(44, background="transparent", fog=random_layer(7, mode))
    assert_color_matches(brume, scene)


def test_a_camera_on_its_target_is_refused(brume):
    reply = brume.request(stage([FLOOR], [1, 2, 3], [1, 2, 3]))
    assert reply.status_code == 422 and reply.json()["pointer"].startswith("/camera/")


@pytest.mark.parametrize("height", [10, -10])
def test_looking_straight_down_or_up(brume, height):
    scene = stage([FLOOR], [0, height, 0], [0, 0, 0])
    assert channel(brume, scene, "depth") == pytest.approx(10, rel=1e-4)
