"""The fields that change a layer, in the order that the manual applies them."""
import pytest

from optics.compare import assert_fog_matches
from optics.scenes import SUN, output, random_layer, random_scene

SURFACE_NOISE = {"kind": "surface", "scale": 9, "strength": 0.7, "seed": 5, "wind": [1, 0.2, -2]}
CASES = [
    ("exp", {"max_opacity": 0.55}),
    ("exp", {"sky": 0.4}),
    ("height", {"sky": 0}),
    ("exp", {"opacity": 0.7, "brightness": 1.6}),
    ("smoothstep", {"curve": 2.5, "opacity": 0.9, "max_opacity": 0.8, "sky": 0.5}),
    ("height", {"curve": 0.6}),
    ("height", {"constant_below": True, "base": 2.2}),
    ("height", {"constant_below": True, "base": 7, "density": 0.03}),
    ("height", {"falloff": -0.2, "density": 0.02}),
    ("ground", {"bottom": 6, "top": 9, "density": 0.04}),
    ("linear", {"start": -10}),
    *[(mode, {"start_distance": 9}) for mode in ("linear", "exp2", "height", "ground", "volume")],
    *[(mode, {"end_distance": 15}) for mode in ("smoothstep", "exp", "height", "ground", "volume")],
    ("exp", {"start_distance": 6, "end_distance": 20, "distance": "planar"}),
    ("height", {"start_distance": 8, "start_rule": "scale"}),
    ("exp2", {"start_distance": 8, "start_rule": "scale"}),
    ("exp", {"cutoff_distance": 22}),
    ("exp", {"sky_distance": 18}),
    ("height", {"sky_distance": 30, "cutoff_distance": 35}),
    ("exp", {"extinction": [0.4, 1, 2.2]}),
    ("height", {"extinction": [2, 1, 0]}),
    ("volume", {"extinction": [0.4, 1, 2.2]}),
    ("exp", {"extinction": [0.4, 1, 2.2], "inscattering": [1.5, 0.5, 0.8]}),
    ("exp", {"density": 0.01, "pool": {"height": 2.5, "density": 0.4}, "sky": 0.6}),
    ("exp", {"density": 0.01, "pool": {"height": 1, "density": -0.5}, "max_opacity": 0.7}),
    ("ramp", {"max_opacity": 0.5, "curve": 2}),
    *[(mode, {"noise": SURFACE_NOISE}) for mode in ("exp", "height", "ramp")],
    ("linear", {"noise": {**SURFACE_NOISE, "octaves": 1, "strength": 0.3}}),
    ("exp", {"sun": {}}),
    ("height", {"sun": {"strength": 0.6, "anisotropy": -0.4, "color": "#ff9050"}}),
    ("exp", {"sun": {"phase": "power", "exponent": 12, "strength": 0.2}}),
    ("height", {"sun": {"start_distance": 14}}),
    ("volume", {"sun": {"anisotropy": 0.8}}),
    ("exp", {"sun": {"strength": 0.5}, "space": "srgb"}),
]


@pytest.mark.parametrize("seed", range(len(CASES)),
                         ids=[f"{mode}-{'-'.join(fields)}" for mode, fields in CASES])
def test_field(brume, seed):
    mode, fields = CASES[seed]
    fog = {**random_layer(seed, mode), **fields}
    assert_fog_matches(brume, random_scene(100 + seed, fog=fog, lights=[SUN], time=3.5))


def test_limited_layers_of_different_colours(brume):
    fog = [{"mode": "exp", "density": 0.1, "color": "#e04020", "end_distance": 8},
           {"mode": "exp", "density": 0.1, "color": "#2040e0", "start_distance": 12,
            "max_opacity": 0.6}]
    assert_fog_matches(brume, random_scene(9, fog=fog))


@pytest.mark.parametrize("samples", [1, 4])
def test_objects_and_groups_opt_out(brume, samples):
    scene = random_scene(10, fog={"mode": "exp", "density": 0.1})
    floor, first, *others = scene["objects"]
    scene["objects"] = [floor, {**first, "fog": False}, {"children": others[:3], "fog": False},
                        *others[3:]]
    assert_fog_matches(brume, output(scene, samples=samples))
