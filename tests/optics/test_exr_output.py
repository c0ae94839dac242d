"""EXR holds linear light, neither clipped nor tone mapped."""
import numpy as np
import pytest

from optics.compare import channel
from optics.scenes import random_layer, random_scene, stage
from support.exr import render_light
from support.geometry import linear_color, to_linear


@pytest.mark.parametrize("compression", ["fast", "small"])
def test_it_is_the_light_of_the_picture(brume, compression):
    scene = random_scene(3, lit=True, fog=random_layer(1, "exp"))
    light = render_light(brume, scene, compression=compression)
    assert np.abs(light.clip(0, 1) - to_linear(channel(brume, scene, "color"))).max() < 1e-3


@pytest.mark.parametrize("samples", [1, 4])
def test_light_above_white_is_kept_and_exposed(brume, samples):
    glow = {"color": "#000000", "emissive": "#ff8040", "emissive_intensity": 900}
    scene = stage([{"scale": 3, "material": glow}], [0, 0, 5], [0, 0, 0])
    light = render_light(brume, scene, samples=samples, tone_mapping="aces", exposure=2)
    assert np.allclose(light[32, 48], 1800 * linear_color("#ff8040"), rtol=1e-3)


def test_alpha_is_premultiplied(brume):
    fog = {"mode": "volume", "position": [0, 1, 0], "scale": 4, "density": 0.2, "color": "#ff8000"}
    light = render_light(brume, stage([], background="transparent", fog=fog))
    assert 0.4 < light[..., 3].max() < 0.7
    assert np.allclose(light[..., :3], light[..., 3:] * linear_color("#ff8000"), atol=1e-4)


@pytest.mark.parametrize("name", ["depth", "normal", "transmittance", "id"])
def test_data_channels_are_as_in_npy(brume, name):
    scene = random_scene(3, fog=random_layer(1, "exp"))
    assert np.array_equal(render_light(brume, scene, channel=name), channel(brume, scene, name))
