"""The march at default quality, on seeded scenes of the kinds that are hardest for it."""
import json

import numpy as np
import pytest

from optics.compare import at, once_per_scene, some_pixels
from optics.reference.tracer import Tracer
from optics.scenes import output, random_color, stage, unlit
from support.geometry import psnr
from support.service import ROOT

# These compile many programs, and test_fog_marched.py runs the same shaders on the other back end.
pytestmark = pytest.mark.parametrize("backend", ["osmesa"], indirect=True, scope="package")


def between(random, low, high):
    return np.round(random.uniform(low, high), 3).tolist()


def room(size, thickness, window=None):
    """Six walls around the origin. The one towards −X may have a window: (y, z, height, width)."""
    walls = []
    for axis in range(3):
        for side in (-1, 1):
            position, scale = np.zeros(3), np.array(size) + 2 * thickness
            position[axis], scale[axis] = side * (size[axis] + thickness) / 2, thickness
            shifts = [[0, 0, 0]]
            if window and (axis, side) == (0, -1):
                y, z, height, width = window
                shifts = [[0, y + way * (size[1] + height) / 2, 0] for way in (-1, 1)]
                shifts += [[0, 0, z + way * (size[2] + width) / 2] for way in (-1, 1)]
            walls += [unlit("box", "#000000", position=(position + shift).tolist(),
                            scale=scale.tolist()) for shift in shifts]
    return walls


def sun(direction, intensity):
    return {"type": "directional", "direction": direction, "intensity": intensity, "shadows": True}


def interior(random):
    size = between(random, [5, 3, 8], [12, 5, 16])
    window = between(random, [0, -3, 0.8, 1], [0.5, -1, 1.6, 2.5])
    post = unlit("box", "#303030", position=between(random, [-2, 0, -2], [1, 0, 0]),
                 scale=[0.3, size[1], 0.3])
    fog = {"mode": "exp", "density": between(random, 0.02, 0.1), "color": "#101010",
           "sun": {"shafts": True, "anisotropy": between(random, 0, 0.7)}}
    return stage([*room(size, 0.2, window), post], between(random, [0, -1, 2], [2, 0.5, 3.5]),
                 between(random, [-3, -1, -4], [0, 1, -2]), fog=fog,
                 lights=[sun(between(random, [1, -0.7, -0.4], [1, -0.2, 0.4]), 14)])


def aerial(random):
    fog = {"mode": "ground", "density": between(random, 0.1, 0.6), "bottom": 0.2,
           "top": between(random, 0.8, 3), "color": "#e8ecf0",
           "noise": {"scale": between(random, 1.5, 5), "strength": 0.9}}
    return stage([unlit("plane", "#204020", scale=[2000, 1, 2000])],
                 between(random, [-20, 25, 20], [20, 60, 40]), [0, 0, 0], fog=fog)


def mixed_scales(random):
    haze = {"mode": "height", "visibility": between(random, 300, 3000), "color": "#d0d8e0",
            "noise": {"scale": between(random, 50, 300)}}
    puffs = [{"mode": "volume", "shape": shape, "color": random_color(random), "scale": size,
              "position": between(random, [-3, 1, -3], [3, 3, 3]), "density": 4 / size,
              "noise": {"scale": size / 5, "strength": 1}}
             for shape, size in (("sphere", between(random, 2, 4)),
                                 ("box", between(random, 0.3, 1)))]
    return stage([unlit("plane", "#204020", scale=[4000, 1, 4000])], [0, 3, 9], [0, 1.5, 0],
                 fog=[haze, *puffs])


@once_per_scene
def converged(scene):
    pixels = some_pixels(scene, 300)
    pixels = pixels[Tracer(scene).interior(pixels)]
    return pixels, Tracer(scene, steps=640).color(pixels)[:, :3]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kind", [interior, aerial, mixed_scales])
def test_reaches_40_db(brume, kind, seed):
    scene = output(kind(np.random.default_rng(seed)), width=960, height=540)
    pixels, expected = converged(scene)
    assert psnr(at(brume.render(scene), pixels), expected) >= 40


def test_the_glow_behind_an_object_has_no_bands(brume):
    lamp = {"type": "point", "position": [0, 2, -10], "intensity": 200, "shadows": True}
    fog = {"mode": "exp", "visibility": 80, "scattering": {"anisotropy": 0.85}}
    scene = output(stage([unlit("box", "#000000", position=[0, 1.2, 0], scale=2.4)], [0, 1.7, 12],
                         [0, 2, 0], background="#000000", lights=[lamp], fog=fog),
                   width=320, height=200)
    fine = brume.render({**scene, "quality": {"fog_steps": 256}}).astype(int)
    assert np.percentile(np.abs(brume.render(scene) - fine), 99.9) <= 3


def test_the_edges_of_shafts_have_no_steps(brume):
    """Beside a grid of rays so fine that its cells cannot show."""
    hall = output(json.loads((ROOT / "docs/examples/hall.json").read_text()), width=960, height=540)
    fine = brume.render({**hall, "quality": {"fog_columns": 400}}).astype(int)
    assert np.percentile(np.abs(brume.render({**hall, "quality": {}}) - fine), 99.9) <= 4


PAINTED = {"mode": "exp", "density": 0.06, "color": "#000000", "sun": {"shafts": True}, "lamps": {}}
REAL = {"mode": "volume", "scale": 40, "density": 0.1, "scattering": {}}
FOGS = {"painted": PAINTED, "real": REAL, "multiple": {**REAL, "scattering": {"multiple": True}}}


@pytest.mark.parametrize("fog", FOGS)
@pytest.mark.parametrize("thickness", [0.2, 0.001])
def test_no_light_gets_into_a_sealed_room(brume, thickness, fog):
    lamp = {"type": "point", "position": [6, 1, -2], "intensity": 200, "shadows": True}
    scene = stage(room([10, 6, 10], thickness), [1, 0, 4], [0, 0, -5], fog=FOGS[fog],
                  lights=[sun([1, -0.6, 0.15], 14), lamp])
    assert not brume.render(output(scene, width=320, height=200)).any()


@pytest.mark.parametrize("fog", FOGS)
@pytest.mark.parametrize("kind, size", [("point", 0.2), ("point", 4), ("spot", 1)])
def test_no_light_gets_out_of_a_sealed_box(brume, kind, size, fog):
    lamp = {"type": kind, "position": [0.03, 0.02, 0], "intensity": 200}
    if kind == "spot":
        lamp.update(direction=[3, 2, 9], intensity=2000)
    ground = {"shape": "plane", "position": [0, -3, 0], "scale": 50}
    leaking, sealed = (brume.render(output(stage(
        [*room([size] * 3, 0.01), ground], [3, 2, 9], [0, 0, 0], background="#000000",
        fog=FOGS[fog], lights=[{**lamp, "shadows": shadows}]), width=160, height=100))
        for shadows in (False, True))
    assert leaking.mean() > 50 and not sealed.any()


@pytest.mark.parametrize("sun_shadows", [False, True])
@pytest.mark.parametrize("lighting", [
    {"scattering": {"multiple": True}}, {"scattering": {}},
    {"color": "#404040", "sun": {"start_distance": 1}, "lamps": {"dim": True}}], ids=str)
def test_a_lone_layer_with_every_feature_looks_as_among_others(brume, lighting, sun_shadows):
    """A lone layer's numbers reach the shader by another way, which has room for only so many."""
    layer = {"mode": "volume", "scale": 6, "softness": 0.3, "density": 0.4, "noise": {"scale": 2},
             "extinction": [1, 0.9, 0.8], "start_distance": 1, "end_distance": 50, **lighting}
    lights = [{**sun([1, -0.6, 0.15], 3), "shadows": sun_shadows}, {"type": "environment"},
              {"type": "spot", "position": [0, 2, 0], "intensity": 20, "shadows": True}]
    next_to_nothing = {"mode": "exp", "density": 1e-9, "end_distance": 100}
    alone, among = (brume.render(stage([unlit("box", "#303030")], [3, 2, 9], [0, 0, 0], fog=fog,
                                       lights=lights))
                    for fog in ([layer], [layer, next_to_nothing]))
    assert psnr(alone, among) >= 45
