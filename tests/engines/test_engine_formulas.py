"""Engine layers against each engine's published formula, in its own units."""
from types import SimpleNamespace

import numpy as np
import pytest

import stage
from support.geometry import to_linear, to_srgb, unit

SUN_DIRECTION, SUN_INTENSITY = [0.3, -0.25, 1], 0.6
LIGHTS = [{"direction": SUN_DIRECTION, "intensity": SUN_INTENSITY}]
PALE = [0.8, 0.7, 0.6]
FAR = 1e7  # metres; stands for the sky


@pytest.fixture(scope="module")
def view(service):
    """Per pixel, with a last axis for colour: the ray, what it hits, and how far away."""
    forward = unit(np.subtract(stage.TARGET, stage.POSITION))
    right = unit(np.cross(forward, [0, 1, 0]))
    rows, columns = np.mgrid[:stage.HEIGHT, :stage.WIDTH][..., None] + 0.5
    focal = stage.HEIGHT / 2 / np.tan(np.radians(stage.FOV / 2))
    ray = unit(forward * focal + right * (columns - stage.WIDTH / 2)
               + np.cross(forward, right) * (rows - stage.HEIGHT / 2))
    distance = service.render(stage.scene([], channel="distance", format="npy"))[..., None]
    sky = np.isinf(distance)
    distance = np.where(sky, FAR, distance).astype(float)
    return SimpleNamespace(
        sky=sky, d=distance, z=distance * (ray @ forward)[..., None], rise=ray[..., 1:2],
        y=stage.POSITION[1] + distance * ray[..., 1:2],
        sun=np.maximum(ray @ -unit(SUN_DIRECTION), 0)[..., None],
        surface=to_linear(service.render(stage.scene([]))[..., :3] / 255))


def mix(surface, color, opacity):
    return surface * (1 - opacity) + color * opacity


def exp(power):
    return np.exp(np.minimum(power, 80))


def trio(mode, x, density, start, end):
    return {"Linear": 1 - np.clip((end - x) / (end - start), 0, 1),
            "Exponential": 1 - np.exp(-density * x),
            "ExponentialSquared": 1 - np.exp(-(density * x) ** 2)}[mode]


def unity(view, fogMode="ExponentialSquared", fogColor=(0.5, 0.5, 0.5), fogDensity=0.01,
          fogStartDistance=0, fogEndDistance=300, colorSpace="Linear", nearClipPlane=0.3):
    depth = np.maximum(view.z - nearClipPlane, 0)
    opacity = trio(fogMode, depth, fogDensity, fogStartDistance, fogEndDistance) * ~view.sky
    if colorSpace == "Gamma":
        return to_linear(mix(to_srgb(view.surface), np.array(fogColor), opacity))
    return mix(view.surface, to_linear(fogColor), opacity)


def unity_urp(view, **settings):
    return unity(view, **settings)


def unity_hdrp(view, color, meanFreePath=400, baseHeight=0, maximumHeight=50, maxFogDistance=5000):
    length = np.where(view.sky, maxFogDistance, view.d)
    heights = stage.POSITION[1] + view.rise * length * (np.arange(500) + 0.5) / 500
    scale_height = 0.144765 * (maximumHeight - baseHeight)
    mean = np.exp(-np.maximum(heights - baseHeight, 0) / scale_height).mean(-1, keepdims=True)
    return mix(view.surface, np.array(color), 1 - np.exp(-mean * length / meanFreePath))


def unreal(view, FogDensity=0.02, FogHeightFalloff=0.2, FogHeight=0, StartDistance=0,
           FogInscatteringColor=(0.447, 0.638, 1), FogMaxOpacity=1, FogCutoffDistance=0,
           SecondFogData=None, DirectionalInscatteringColor=(0, 0, 0),
           DirectionalInscatteringExponent=4, DirectionalInscatteringStartDistance=10000):
    length = np.maximum(view.d * 100 - StartDistance, 1e-9)
    origin = stage.POSITION[1] * 100 + view.rise * StartDistance

    def per_centimetre(FogDensity, FogHeightFalloff, FogHeightOffset=0):
        falloff = FogHeightFalloff / 1000
        climb = np.maximum(falloff * view.rise * length, -127)
        at_origin = FogDensity / 1000 * 2 ** (-falloff * (origin - FogHeight - FogHeightOffset))
        return at_origin * -np.expm1(-climb * np.log(2)) / climb

    shared = per_centimetre(FogDensity, FogHeightFalloff)
    if SecondFogData:
        shared = shared + per_centimetre(**SecondFogData)
    opacity = np.minimum(1 - 2 ** -(shared * length), FogMaxOpacity)
    glow = (np.array(DirectionalInscatteringColor) * SUN_INTENSITY
            * view.sun ** DirectionalInscatteringExponent
            * (1 - 2 ** -(shared * np.maximum(length - DirectionalInscatteringStartDistance, 0))))
    fogged = mix(view.surface, np.array(FogInscatteringColor), opacity) + glow
    return np.where(view.d * 100 > (FogCutoffDistance or np.inf), view.surface, fogged)


def godot(view, fog_mode=0, fog_density=0.01, fog_light_color=(0.518, 0.553, 0.608),
          fog_light_energy=1, fog_sun_scatter=0, fog_sky_affect=1, fog_height=0,
          fog_height_density=0, fog_depth_begin=10, fog_depth_end=100, fog_depth_curve=1,
          far=4000):
    fog_depth_end = fog_depth_end or far
    fog_depth_begin = min(fog_depth_begin, fog_depth_end - 0.001)
    color = (to_linear(fog_light_color) * fog_light_energy
             + SUN_INTENSITY * view.sun ** 8 * fog_sun_scatter)
    t = np.clip((view.d - fog_depth_begin) / (fog_depth_end - fog_depth_begin), 0, 1)
    opacity = ((t * t * (3 - 2 * t)) ** fog_depth_curve * fog_density if fog_mode
               else 1 - np.exp(-view.d * fog_density))
    pooled = 1 - np.exp(np.minimum(0, (view.y - fog_height) * fog_height_density))
    return mix(view.surface, color, np.where(view.sky, fog_sky_affect, np.maximum(opacity, pooled)))


def filament(view, density=0.1, height=0, heightFalloff=1, color=(1, 1, 1), distance=0,
             cutOffDistance=np.inf, maximumOpacity=1, inScatteringStart=0, inScatteringSize=-1):
    climb = heightFalloff * view.rise * view.d
    per_metre = (density * np.exp(-heightFalloff * (stage.POSITION[1] - height))
                 * (1 - exp(-climb)) / climb)

    def opacity(start):
        return 1 - np.exp(-per_metre * np.maximum(view.d - start, 0))

    fogged = mix(view.surface, np.array(color), np.minimum(opacity(distance), maximumOpacity))
    if inScatteringSize > 0:
        fogged += SUN_INTENSITY * view.sun ** inScatteringSize * opacity(inScatteringStart)
    return np.where(view.d > cutOffDistance, view.surface, fogged)


def bevy(view, falloff=None, color=(1, 1, 1, 1), directional_light_color=(0, 0, 0, 0),
         directional_light_exponent=8):
    [(mode, fields)] = (falloff or {"Linear": {"start": 0, "end": 100}}).items()
    if mode == "Atmospheric":
        lost, gained = (1 - np.exp(-view.d * fields[key]) for key in ("extinction", "inscattering"))
    else:
        lost = gained = trio(mode, view.d, **{"density": 0, "start": 0, "end": 1, **fields})
    light = to_linear(color[:3]) + (
        to_linear(directional_light_color[:3]) * directional_light_color[3] * SUN_INTENSITY
        * view.sun ** directional_light_exponent)
    alpha = color[3] * ~view.sky
    return view.surface * (1 - lost * alpha) + light * gained * alpha


CASES = [
    (unity, {}),
    (unity, {"fogMode": "Linear", "fogStartDistance": 10, "fogEndDistance": 70, "fogColor": PALE}),
    (unity, {"fogMode": "Exponential", "fogDensity": 0.03, "colorSpace": "Gamma"}),
    (unity, {"fogMode": "Linear", "fogEndDistance": 12}),
    (unity, {"fogMode": "Exponential", "fogDensity": 0.05, "nearClipPlane": 4}),
    (unity_urp, {"fogDensity": 0.04, "fogColor": PALE}),
    (unity_urp, {"fogMode": "Linear", "fogEndDistance": 40, "nearClipPlane": 4}),
    (unity_hdrp, {"color": [0.9, 0.9, 0.9]}),
    (unity_hdrp, {"color": PALE, "meanFreePath": 40, "baseHeight": 3, "maximumHeight": 30,
                  "maxFogDistance": 100}),
    (unreal, {}),
    (unreal, {"FogDensity": 0.6, "FogHeightFalloff": 1.5, "FogHeight": 200, "StartDistance": 1500,
              "FogMaxOpacity": 0.7, "FogInscatteringColor": [1.2, 0.6, 0.3]}),
    (unreal, {"FogDensity": 0.1, "FogHeight": 100, "FogCutoffDistance": 30000, "SecondFogData":
              {"FogDensity": 0.8, "FogHeightFalloff": 8, "FogHeightOffset": 100}}),
    (unreal, {"FogDensity": 0.3, "FogHeightFalloff": 1, "FogInscatteringColor": [0.2, 0.3, 0.4],
              "DirectionalInscatteringColor": [1.5, 0.8, 0.3],
              "DirectionalInscatteringStartDistance": 2000}),
    (unreal, {"FogDensity": 0.1, "FogHeightFalloff": 2, "FogMaxOpacity": 0.6, "SecondFogData":
              {"FogDensity": 0.2, "FogHeightFalloff": 2, "FogHeightOffset": -300}}),
    (unreal, {"FogDensity": 0, "FogMaxOpacity": 0.6, "SecondFogData":
              {"FogDensity": 0.5, "FogHeightFalloff": 3, "FogHeightOffset": 200}}),
    (godot, {}),
    (godot, {"fog_density": 0.03, "fog_sun_scatter": 0.7, "fog_light_energy": 1.3,
             "fog_sky_affect": 0.6}),
    (godot, {"fog_density": 0, "fog_height": 3, "fog_height_density": 0.3}),
    (godot, {"fog_density": 0.01, "fog_height": 4, "fog_height_density": -0.2}),
    (godot, {"fog_mode": 1, "fog_density": 0.7, "fog_depth_end": 60, "fog_depth_curve": 0.6,
             "fog_sky_affect": 0.9, "fog_light_color": PALE}),
    (godot, {"fog_mode": 1, "fog_density": 1, "fog_depth_end": 0, "fog_depth_curve": 0.1}),
    (godot, {"fog_mode": 1, "fog_density": 1, "fog_depth_end": 0, "far": 70}),
    (godot, {"fog_mode": 1, "fog_density": 0.5, "fog_depth_end": 1}),
    (filament, {}),
    (filament, {"density": 0.06, "height": 1, "heightFalloff": 0.2, "distance": 12,
                "maximumOpacity": 0.8, "cutOffDistance": 300, "color": PALE}),
    (filament, {"density": 0.04, "heightFalloff": 0.1, "color": [0.2, 0.3, 0.4],
                "inScatteringSize": 12, "inScatteringStart": 20}),
    (bevy, {}),
    (bevy, {"falloff": {"Exponential": {"density": 0.04}}, "color": [*PALE, 0.7]}),
    (bevy, {"falloff": {"ExponentialSquared": {"density": 0.03}}, "color": [0.4, 0.5, 0.6, 1],
            "directional_light_color": [1, 0.9, 0.6, 0.8], "directional_light_exponent": 20}),
    (bevy, {"falloff": {"Atmospheric": {"extinction": [0.04, 0.02, 0.01],
                                        "inscattering": [0.01, 0.015, 0.03]}},
            "color": [*PALE, 0.9]}),
]


@pytest.mark.parametrize("formula, fields", CASES, ids=[case[0].__name__ for case in CASES])
def test_formula(service, view, formula, fields):
    expected = to_srgb(np.minimum(formula(view, **fields), 1)) * 255
    stage.assert_close(service, {"engine": formula.__name__, **fields}, expected, LIGHTS)
