"""Real media and shadows from every light, against closed forms. tests/cycles has the rest."""
import numpy as np
import pytest

from optics.compare import at, channel, some_pixels
from optics.reference.camera import rays_through
from optics.reference.fog import henyey_greenstein
from optics.reference.world import cast, flatten
from optics.reference.endless_fog import spot_light
from optics.scenes import output, stage, unlit
from support.exr import render_light
from support.geometry import unit

WHITE = {"color": "#ffffff", "roughness": 1}
FLOOR = {"shape": "plane", "scale": 60, "material": WHITE}
DOWN = {"type": "directional", "direction": [0.6, -0.8, 0], "intensity": 2}
SLAB = {"mode": "ground", "density": 0.3, "bottom": 2, "top": 4}  # an optical depth of 0.9


@pytest.mark.parametrize("layer", [
    {"mode": "volume", "shape": "sphere", "scale": 5, "density": 4},
    {"mode": "volume", "scale": 4, "density": 2, "noise": {"scale": 1, "strength": 1}},
    {"mode": "height", "density": 0.3},
], ids=["ball", "noisy box", "height"])
def test_fog_that_absorbs_nothing_vanishes_in_the_white_furnace(brume, layer):
    scattering = {"albedo": 1, "anisotropy": 0.7, "multiple": True}
    scene = stage([], background="#ffffff", lights=[{"type": "ambient", "intensity": np.pi}],
                  fog={**layer, "scattering": scattering})
    assert channel(brume, scene, "transmittance").min() < 0.05
    assert np.abs(render_light(brume, scene) - 1).max() < 0.02


def test_a_slab_scatters_sunlight_once_as_the_closed_form_says(brume):
    scene = stage([unlit("plane", "#000000", scale=400)], [0, 12, 10], [0, 0, 0], lights=[DOWN],
                  fog={**SLAB, "scattering": {"albedo": [0.9, 0.5, 0.2], "anisotropy": 0.5}})
    pixels = some_pixels(scene, 200)
    directions = rays_through(scene, pixels).directions
    view, sun = -directions[:, 1], 0.8
    phase = henyey_greenstein(directions @ -unit(DOWN["direction"]), 0.5)
    once = 2 * phase * sun / (sun + view) * (1 - np.exp(-0.9 * (1 / sun + 1 / view)))
    expected = once[:, None] * [0.9, 0.5, 0.2]
    assert np.allclose(at(render_light(brume, scene), pixels), expected, rtol=0.02)


def test_a_very_thick_cloud_reflects_about_as_a_white_ball_does(brume):
    sun = {"type": "directional", "direction": [0, 0, -1], "intensity": np.pi}
    cloud = {"mode": "volume", "shape": "sphere", "scale": 6, "density": 300,
             "scattering": {"albedo": 1, "anisotropy": 0.3, "multiple": True}}
    scene = stage([], [0, 0, 30], [0, 0, 0], lights=[sun], fog=cloud)
    assert 0.8 < render_light(brume, scene)[30:34, 46:50].mean() < 1.2


def test_level_fog_stays_lit_up_to_the_horizon(brume):
    scene = stage([], [0, 100, 0], [0, 90, -1000], lights=[DOWN],
                  fog={**SLAB, "scattering": {"anisotropy": 0}})
    scene["camera"]["fov"] = 1
    column = render_light(brume, scene)[:, 48, 0]
    assert column == pytest.approx(0.95 * 2 / (4 * np.pi), rel=0.05)


def random_spot(random):
    outer = random.uniform(15, 60)
    return {"type": "spot", "position": random.uniform([-4, 0, -13], [4, 3, -6]).tolist(),
            "direction": random.normal([0, -0.7, 0], [1, 0.5, 1]).tolist(), "intensity": 100,
            "inner_angle": outer * random.uniform(0.2, 0.8), "outer_angle": outer}


def test_fog_spreads_the_light_of_spots_as_monte_carlo_does(brume):
    random, errors = np.random.default_rng(7), []
    for g in (0.3, 0.6, 0.7, 0.8, 0.85, 0.85):
        lamp, density, albedo = random_spot(random), *random.uniform([0.06, 0.8], [0.4, 0.99])
        fog = {"mode": "exp", "density": density,
               "scattering": {"albedo": albedo, "anisotropy": g, "multiple": True}}
        scene = stage([], [0, 0, 0], [0, 0, -1], lights=[lamp], fog=fog, background="#000000")
        light = render_light(brume, scene, width=160, height=100)[..., 0]
        expected = spot_light(lamp, density, albedo, g)
        errors.append(np.abs(light.reshape(5, 20, 8, 20).mean((1, 3)) - expected).mean()
                      / expected.mean())
    assert np.mean(errors) <= 0.18 and max(errors) <= 0.3, errors


def test_a_medium_dims_the_sun_on_surfaces(brume):
    scene = stage([FLOOR], [0, 1.5, 1], [0, 0, 0], lights=[DOWN])
    fogged = {**scene, "fog": {**SLAB, "scattering": {"albedo": 0}}}
    dimmed = render_light(brume, fogged)[..., 0] / channel(brume, fogged, "transmittance")
    assert np.allclose(dimmed / render_light(brume, scene)[..., 0], np.exp(-0.9 / 0.8), rtol=0.005)


def test_an_endless_medium_is_lit_by_the_sun_and_the_sky(brume):
    scene = stage([], lights=[DOWN, {"type": "ambient", "intensity": 1}],
                  fog={"mode": "exp", "scattering": {"albedo": 0.8, "anisotropy": 0}})
    assert np.allclose(render_light(brume, scene), 0.8 * (2 / (4 * np.pi) + 1 / np.pi), rtol=0.01)


@pytest.mark.parametrize("studio", [False, True])
def test_even_fog_is_as_bright_as_the_two_sides_of_a_white_card(brume, studio):
    lights = [{"type": "environment", "studio": studio}]
    card = {"shape": "box", "scale": [40, 40, 0.1], "material": WHITE}
    sides = [render_light(brume, stage([card], [0, 0, z], [0, 0, 0], lights=lights)).mean()
             for z in (-5, 5)]
    fog = {"mode": "exp", "scattering": {"albedo": 1, "anisotropy": 0}}
    light = render_light(brume, stage([], [0, 0, 5], [0, 0, 0], lights=lights, fog=fog))
    assert light.mean() == pytest.approx(np.mean(sides), rel=0.1)


@pytest.mark.parametrize("light", [
    {"type": "point", "position": [0.5, 2.5, 0.3], "intensity": 30},
    {"type": "spot", "position": [1, 4.5, 2], "direction": [-0.2, -1, -0.4], "intensity": 100,
     "inner_angle": 40, "outer_angle": 55},
    {"type": "spot", "position": [0, 4, 0], "inner_angle": 70, "outer_angle": 85, "intensity": 50},
    {"type": "directional", "direction": [-1, -1, 0.4], "intensity": 2},
], ids=["point", "spot", "wide spot", "second sun"])
def test_a_light_reaches_what_it_can_see(brume, light):
    blocks = [{"shape": "box", "position": [3 * np.cos(turn), 1, 3 * np.sin(turn)],
               "rotation": [20, 50 * turn, 0], "scale": [1, 1.5, 1]} for turn in range(6)]
    first = {**DOWN, "intensity": 0}
    scene = output(stage([FLOOR, *blocks], [0, 14, 6], [0, 0, 0]), width=320, height=240)
    plain, shadowed = (render_light(brume, {**scene, "lights": [first, {**light, "shadows": on}]})
                       for on in (False, True))
    pixels, parts = some_pixels(scene, 3000), flatten(scene["objects"])
    rays = rays_through(scene, pixels)
    hits = cast(parts, *rays[:2])
    points = rays.at(hits.lengths) + 1e-4 * hits.normals
    towards = (light["position"] - points if "position" in light
               else np.tile(-1e3 * np.array(light["direction"]), (len(points), 1)))
    reached = cast(parts, points, unit(towards)).lengths > np.linalg.norm(towards, axis=1)
    lit = at(plain, pixels)[:, 0] > 0.002
    wrong = (at(shadowed, pixels)[:, 0] > 0.5 * at(plain, pixels)[:, 0]) != reached
    # Edges move by a texel or two, which is about a twentieth of these shadows.
    assert wrong[lit].sum() < 0.08 * (~reached)[lit].sum()


@pytest.mark.parametrize("fields, pointer", [
    ({"fog": {"mode": "exp", "space": "srgb", "scattering": {}}}, "/fog/space"),
    ({"fog": {"mode": "linear", "scattering": {}}}, "/fog/scattering"),
    ({"fog": {"mode": "exp", "scattering": {"albedo": 1.5}}}, "/fog/scattering/albedo"),
])
def test_what_cannot_be_drawn_is_refused(brume, fields, pointer):
    reply = brume.request({**stage([]), **fields})
    assert reply.status_code == 422 and reply.json()["pointer"] == pointer
