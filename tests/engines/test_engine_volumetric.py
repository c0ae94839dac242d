"""Engines' volumetric fog, against single scattering summed along a level ray."""
import numpy as np
import pytest

from support.exr import render_light
from support.service import Service

HEIGHT, WALL, SUN, AMBIENT = 3, 100, 2, 1.5
SCENE = {"output": {"width": 33, "height": 33}, "background": "#000000",
         "camera": {"position": [0, HEIGHT, 0], "target": [0, HEIGHT, -1]},
         "lights": [{"direction": [0, -0.6, 0.8], "intensity": SUN},
                    {"type": "ambient", "intensity": AMBIENT}],
         "objects": [{"position": [0, 0, -WALL - 0.5], "scale": [500, 500, 1],
                      "material": {"color": "#000000", "unlit": True}}]}
UNREAL = 0.05 / 10 * 2 ** (-0.2 * HEIGHT / 10)
HDRP = 1000 ** (-HEIGHT / 50) / 80


@pytest.fixture(scope="module")
def brume():
    with Service("--workers", 1) as running:
        yield running


# The medium's density, g, albedo, share of ambient light and reach; the density and colour beyond.
@pytest.mark.parametrize("fog, near, far", [
    ({"engine": "godot", "volumetric_fog_enabled": True, "volumetric_fog_density": 0.02},
     (0.02, 0.2, 1, 0, 64), (0, 0)),
    ({"engine": "godot", "volumetric_fog_enabled": True, "volumetric_fog_albedo": "#bcbcbc",
      "volumetric_fog_anisotropy": 0.6, "volumetric_fog_length": 20,
      "volumetric_fog_ambient_inject": 0.5}, (0.05, 0.6, 0.503, 0.5, 20), (0, 0)),
    ({"engine": "unity_hdrp", "enableVolumetricFog": 1, "meanFreePath": 80, "anisotropy": 0.4,
      "color": [0.7, 0.7, 0.7]}, (HDRP, 0.4, 1, 1, 64), (HDRP, 0.7)),
    ({"engine": "unreal", "bEnableVolumetricFog": True, "FogDensity": 0.05,
      "VolumetricFogExtinctionScale": 3, "FogInscatteringColor": [0.9, 0.9, 0.9]},
     (1.5 * UNREAL, 0.2, 1, 1, 60), (np.log(2) ** 2 * UNREAL, 0.9)),
], ids=["godot", "godot with ambient light", "hdrp", "unreal"])
def test_it_scatters_once_near_the_camera(brume, fog, near, far):
    density, g, albedo, ambient, reach = near
    phase = (1 - g * g) / (4 * np.pi * (1 + g * g - 2 * g * 0.8) ** 1.5)
    passed = np.exp(-density * reach)
    expected = ((1 - passed) * albedo * (SUN * phase + ambient * AMBIENT / np.pi) +
                passed * far[1] * (1 - np.exp(-far[0] * (WALL - reach))))
    assert render_light(brume, {**SCENE, "fog": fog})[16, 16] == pytest.approx(expected, rel=0.01)
