"""The reference against values worked out by hand, so that agreeing with it means something."""
import numpy as np
import pytest

from optics.reference.tracer import Tracer
from optics.scenes import output, stage, unlit

CENTRE = np.zeros((1, 2))


def one_ray(objects, position, target, **fields):
    return Tracer(output(stage(objects, position, target, **fields), width=1, height=1))


@pytest.mark.parametrize("layer, depth", [
    ({"mode": "linear", "start": 0, "end": 20}, np.log(2)),
    ({"mode": "smoothstep"}, np.log(2)),
    ({"mode": "exp", "visibility": 10}, np.log(20)),
    ({"mode": "exp2", "density": 0.15}, 2.25),
    ({"mode": "height", "density": 0.2, "falloff": 0.5}, 0.2 * -np.expm1(-3) / (0.5 * 0.6)),
    ({"mode": "ground", "density": 0.1, "bottom": 1, "top": 3}, 0.1 * 2 / 0.6),
    ({"mode": "ramp", "bottom": -1, "top": 3}, np.log(4)),
    ({"mode": "volume", "density": 0.3, "scale": 4}, 0.3 * 2.5),
    ({"mode": "volume", "shape": "sphere", "density": 0.3, "scale": 4, "softness": 1}, 0.4),
])
def test_optical_depth_of_ten_metres_down_to_a_floor(layer, depth):
    tracer = one_ray([unlit("plane", "#000000")], [0, 6, 8], [0, 0, 0], fog=layer)
    assert tracer.data(CENTRE)["transmittance"] == pytest.approx(np.exp(-depth), abs=2e-4)


def test_mingled_layers_share_their_colours_by_density():
    fog = [{"mode": "exp", "density": 0.3, "color": "#ff0000"},
           {"mode": "exp", "density": 0.1, "color": "#0000ff"}]
    light, = one_ray([], [0, 0, 0], [0, 0, -1], fog=fog).light(CENTRE)
    assert light == pytest.approx([0.75, 0, 0.25, 1], abs=1e-6)


def test_a_lamp_in_thin_fog_glows_by_the_angle_that_the_ray_subtends():
    lamp = {"type": "point", "position": [2, 0, 0], "intensity": 1000}
    fog = {"mode": "exp", "density": 1e-5, "color": "#000000", "lamps": {"anisotropy": 0}}
    light, = one_ray([], [0, 0, 0], [0, 0, -1], fog=fog, lights=[lamp]).light(CENTRE)
    assert light[0] == pytest.approx(1000 * 1e-5 / (4 * np.pi) * (np.pi / 2) / 2, rel=0.005)


@pytest.mark.parametrize("shape, radius, normal", [
    ("box", 0.5, [0, 0, 1]),
    ("cylinder", 0.5, [0, 0, 1]),
    ("sphere", 0.4, [0, 0.6, 0.8]),
    ("cone", 0.1, np.divide([0, 1, 2], 5 ** 0.5)),
    ("torus", 0.475, np.divide([0, 3, 16], 265 ** 0.5)),
])
def test_shapes_at_three_tenths_above_their_middle(shape, radius, normal):
    data = one_ray([{"shape": shape}], [0, 0.3, 5], [0, 0.3, 0]).data(CENTRE)
    assert data["distance"][0] == pytest.approx(5 - radius, abs=1e-6)
    assert data["normal"][0] == pytest.approx(normal, abs=1e-5)
