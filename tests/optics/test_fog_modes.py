"""Each mode, and layers together, against the numeric integral."""
import itertools

import pytest

from optics.compare import assert_color_matches, assert_fog_matches, largest_difference
from optics.scenes import output, random_layer, random_scene

DEPTH_MODES = ["smoothstep", "linear", "exp", "exp2"]
MODES = [*DEPTH_MODES, "height", "ground", "ramp", "volume"]


@pytest.mark.parametrize("samples", [1, 4])
@pytest.mark.parametrize("projection", ["perspective", "orthographic"])
@pytest.mark.parametrize("mode", MODES)
def test_mode_on_random_scenes(brume, mode, projection, samples):
    for index in range(2):
        seed = 10 * MODES.index(mode) + samples + index
        scene = random_scene(seed, projection, fog=random_layer(seed, mode))
        check = assert_fog_matches if samples == 1 else assert_color_matches
        check(brume, output(scene, samples=samples))


@pytest.mark.parametrize("mode", DEPTH_MODES)
def test_planar_distance(brume, mode):
    assert_fog_matches(brume, random_scene(1, fog={**random_layer(1, mode), "distance": "planar"}))


@pytest.mark.parametrize("mode", ["exp", "exp2", "height"])
def test_visibility(brume, mode):
    assert_fog_matches(brume, random_scene(2, fog={"mode": mode, "visibility": 45}))


def test_the_default_layer(brume):
    assert_fog_matches(brume, random_scene(3, fog={}))


@pytest.mark.parametrize("modes", [
    ("exp", "height"), ("exp", "ground"), ("smoothstep", "height"), ("linear", "exp2"),
    ("exp", "ramp"), ("ramp", "ramp"), ("height", "height", "ground", "linear"),
], ids="+".join)
def test_layers_of_different_colours(brume, modes):
    for seed in (4, 5):
        fog = [random_layer(10 * seed + index, mode) for index, mode in enumerate(modes)]
        assert_fog_matches(brume, random_scene(seed, fog=fog))


def test_eight_layers_of_one_colour(brume):
    modes = [*MODES[:7], "height"]
    fog = [{**random_layer(seed, mode), "color": "#c8d0dc", "max_opacity": 0.3}
           for seed, mode in enumerate(modes)]
    assert_fog_matches(brume, random_scene(6, fog=fog))


@pytest.mark.parametrize("samples", [1, 4])
@pytest.mark.parametrize("modes", [("exp",), ("exp", "height")], ids="+".join)
def test_mixing_encoded_values(brume, modes, samples):
    fog = [{**random_layer(seed, mode), "space": "srgb"} for seed, mode in enumerate(modes)]
    assert_color_matches(brume, output(random_scene(7, fog=fog), samples=samples))


def test_the_order_of_layers_does_not_matter(brume):
    layers = [random_layer(seed, mode) for seed, mode in enumerate(["exp", "ground", "volume"])]
    first, *others = (brume.render(random_scene(8, fog=fog))
                      for fog in itertools.permutations(layers))
    assert max(largest_difference(first, other) for other in others) <= 1
