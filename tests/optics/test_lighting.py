"""Lights, materials, shadows and glass."""
import numpy as np
import pytest

from optics.compare import assert_color_matches, largest_difference
from optics.scenes import AMBIENT, SUN, camera, output, random_layer, random_scene, stage, unlit
from support.geometry import to_linear

KEY = {"type": "directional", "direction": [-0.6, -1, -0.5], "color": "#fff0d8", "intensity": 2}
POINT = {"type": "point", "position": [-2, 7, 5], "color": "#ffc080", "intensity": 90, "range": 25}
SPOT = {"type": "spot", "position": [3, 9, 6], "direction": [-0.2, -1, -0.6], "intensity": 250,
        "inner_angle": 12, "outer_angle": 35}
LIGHTS = {"ambient": [AMBIENT], "sun": [AMBIENT, KEY], "point": [AMBIENT, POINT],
          "spot": [AMBIENT, SPOT], "all": [AMBIENT, KEY, SUN, POINT, SPOT]}


def floor(lights, **material):
    plane = {"shape": "plane", "scale": 40, "material": {"roughness": 1, **material}}
    return stage([plane], [0, 9, 9], [0, 0, 0], lights=lights)


def boxes(seed, **fields):
    return {**random_scene(seed, lit=True, shapes=["box"]), **fields}


@pytest.mark.parametrize("light", [
    {"type": "ambient", "intensity": np.pi},
    {"type": "directional", "direction": [0, -1, 0], "intensity": np.pi},
    {"type": "point", "position": [0, 100, 0], "intensity": np.pi * 100 ** 2},
    {"type": "spot", "position": [0, 100, 0], "intensity": np.pi * 100 ** 2},
], ids=lambda light: light["type"])
def test_units(brume, light):
    white = brume.render(floor([light], color="#ffffff"))[32, 48]
    half = brume.render(floor([{**light, "intensity": light["intensity"] / 2}], color="#ffffff"))
    assert list(white) == [255] * 3
    assert list(half[32, 48]) == pytest.approx([188] * 3, abs=2)


@pytest.mark.parametrize("name", LIGHTS)
def test_lights_on_flat_faces(brume, name):
    assert_color_matches(brume, boxes(50, lights=LIGHTS[name]))


@pytest.mark.parametrize("projection", ["perspective", "orthographic"])
@pytest.mark.parametrize("samples", [1, 4])
def test_lit_curved_shapes_in_fog(brume, projection, samples):
    scene = random_scene(51, projection, lit=True, fog=random_layer(1, "exp"))
    assert_color_matches(brume, output({**scene, "lights": LIGHTS["sun"]}, samples=samples,
                                       width=480, height=320))


@pytest.mark.parametrize("metallic", [0, 0.5, 1])
@pytest.mark.parametrize("roughness", [0.25, 0.6, 1])
def test_highlights(brume, roughness, metallic):
    sun = {**SUN, "direction": [0.1, -1, 1], "intensity": 1}
    assert_color_matches(brume, floor([sun], color="#b06030", roughness=roughness,
                                      metallic=metallic))


def test_light_beyond_white_shines_through_fog(brume):
    scene = floor([AMBIENT], color="#404040", emissive="#ff8020", emissive_intensity=6)
    assert_color_matches(brume, {**scene, "fog": {"mode": "exp", "density": 0.2,
                                                  "color": "#202020"}})


def test_a_plane_is_lit_from_either_side(brume):
    scene = floor([AMBIENT, {**KEY, "direction": [0.3, 1, 0]}], color="#80a0c0")
    assert_color_matches(brume, camera(scene, position=[0, -9, 9]))


@pytest.mark.parametrize("projection", ["perspective", "orthographic"])
def test_shadows_fall_where_rays_are_blocked(brume, projection):
    scene = random_scene(52, projection, lit=True, shapes=["box"], fog=random_layer(2, "exp"))
    scene["objects"][1]["cast_shadow"] = False
    scene["lights"] = [AMBIENT, {**KEY, "shadows": True}]
    assert_color_matches(brume, scene, margin=2)


def test_what_is_out_of_view_still_casts_its_shadow(brume):
    scene = floor([AMBIENT, {**KEY, "direction": [-1, -1, 0], "shadows": True}])
    scene["objects"].append({"shape": "box", "position": [60, 60, 0], "scale": 4})
    assert_color_matches(brume, scene, margin=2)


@pytest.mark.parametrize("elevation", [4, 25, 90])
@pytest.mark.parametrize("shape, scale", [("plane", 500), ("sphere", 7), ("box", 5)])
def test_a_convex_shape_does_not_shadow_itself(brume, shape, scale, elevation):
    angle = np.radians(elevation)
    sun = {**KEY, "direction": [-np.cos(angle), -np.sin(angle), -0.3 * np.cos(angle)]}
    lit, shadowed = (brume.render(stage([{"shape": shape, "scale": scale}], [4, 6, 10], [0, 0, 0],
                                        lights=[AMBIENT, {**sun, "shadows": shadows}]))
                     for shadows in (False, True))
    assert largest_difference(lit, shadowed) <= 2


@pytest.mark.parametrize("lens", [{}, {"projection": "orthographic", "height": 10}], ids=str)
@pytest.mark.parametrize("height", [240, 360, 595])
def test_a_ball_that_is_small_in_the_picture_does_not_shadow_itself(brume, lens, height):
    """Its shadow map is then much finer than the mesh that the camera sees."""
    sun = {**KEY, "direction": [-2, -3, -2]}
    scenes = (stage([{"shape": "sphere"}], [0, 3, 13], [0, 0, 0],
                    lights=[AMBIENT, {**sun, "shadows": shadows}]) for shadows in (False, True))
    lit, shadowed = (brume.render(output(camera(scene, **lens), height=height, samples=4))
                     for scene in scenes)
    assert largest_difference(lit, shadowed) <= 2


@pytest.mark.parametrize("samples", [1, 4])
@pytest.mark.parametrize("mode", ["exp", "height", "volume"])
def test_glass_is_sorted_and_fogged_at_its_own_depth(brume, mode, samples):
    scene = random_scene(53, fog=random_layer(3, mode))
    for z, color, opacity in ((3, "#20e040", 0.3), (-22, "#2040ff", 0.7), (7, "#ff3020", 0.5)):
        pane = unlit("box", color, position=[z / 6, 3, z], scale=[9 - z, 4, 0.2])
        pane["material"]["opacity"] = opacity
        scene["objects"].append(pane)
    assert_color_matches(brume, output(scene, samples=samples))


def test_lit_glass_on_a_transparent_background(brume):
    pane = {"shape": "box", "scale": 4, "rotation": [20, 30, 0],
            "material": {"color": "#40a0e0", "opacity": 0.4}}
    assert_color_matches(brume, stage([pane], lights=LIGHTS["sun"], background="transparent"))


def test_lamps_are_dimmed_on_their_way_to_surfaces(brume):
    fog = {"mode": "exp", "density": 0.08, "color": "#000000", "lamps": {"strength": 0}}
    assert_color_matches(brume, boxes(54, lights=[POINT, SPOT], fog=fog))


def test_default_daylight_shows_form_and_colour(brume):
    scene = stage([{"shape": "sphere", "scale": 7, "material": {"color": "#c04020"}}],
                  [0, 0, 10], [0, 0, 0])
    del scene["lights"]
    ball = to_linear(brume.render(scene)[16:48, 32:64] / 255)
    assert (ball[..., 0] > 2 * ball[..., 2]).all()
    assert 0.02 < ball[..., 0].min() < 0.7 * ball[..., 0].max()
