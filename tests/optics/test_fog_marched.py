"""3D noise, light shafts and lamps, at default quality and at a size where rays are shared."""
import numpy as np
import pytest

from optics.compare import at, channel, once_per_scene, some_pixels
from optics.reference.tracer import Tracer
from optics.scenes import AMBIENT, SUN, camera, glazed, output, random_scene, stage, unlit
from support.geometry import psnr

NOISE = {"kind": "3d", "scale": 8, "strength": 0.8, "seed": 3, "wind": [1.5, 0, 0.5]}
LAMPS = [{"type": "point", "position": [-3, 3, 2], "color": "#ffc070", "intensity": 60},
         {"type": "spot", "position": [4, 6, 0], "direction": [-0.3, -1, 0.1], "intensity": 300,
          "inner_angle": 15, "outer_angle": 30, "range": 14}]
MIST = {"mode": "exp", "density": 0.04, "color": "#707880"}
NIGHT = {"mode": "exp", "density": 0.05, "color": "#101420", "lamps": {}}
BANK = {"mode": "volume", "shape": "sphere", "position": [0, 2, 0], "scale": [16, 9, 14],
        "softness": 0.5, "density": 0.25}
SHAFTS = {"sun": {"shafts": True}}


def large(scene):
    return output(scene, width=480, height=270)


def foggy(fog, lights=(SUN,), projection="perspective", lit=False):
    scene = random_scene(30, projection, lit, ["box"])
    return large({**scene, "fog": fog, "lights": list(lights), "time": 2, "background": "#203858"})


def colonnade(fog):
    """Near posts before a far wall and the sky, with the sun behind them."""
    posts = [unlit("box", "#202020", position=[x, 4, 2 - x % 3], scale=[0.5, 8, 0.5])
             for x in range(-6, 7, 2)]
    wall = unlit("box", "#405060", position=[-15, 3, -30], scale=[30, 6, 1])
    floor = unlit("plane", "#304030", scale=[70, 1, 70])
    return large(stage([*posts, wall, floor], [0.4, 2, 10], [0, 3, 0], fog=fog, lights=[SUN]))


SCENES = {
    "noise in exp fog": foggy({**MIST, "color": "#e0e4e8", "noise": NOISE}),
    "noise in smoothstep fog": foggy({"start": 5, "end": 40, "noise": NOISE}),
    "noise in height fog": foggy({"mode": "height", "density": 0.12, "falloff": 0.4,
                                  "noise": NOISE}),
    "dry ice": foggy({"mode": "ground", "density": 0.5, "bottom": 0.2, "top": 1.2,
                      "noise": {**NOISE, "scale": 4}}),
    "noise in a volume": foggy({**BANK, "noise": NOISE}),
    "noise, orthographic": foggy({**MIST, "noise": NOISE}, projection="orthographic"),
    "noise beside plain fog": foggy([{**MIST, "color": "#4060c0", "density": 0.015},
                                     {**BANK, "color": "#f0c080", "noise": NOISE}]),
    "noise behind glass": glazed(foggy({**MIST, "color": "#e0e4e8", "noise": NOISE})),
    "shafts": foggy({**MIST, **SHAFTS}),
    "shafts between posts": colonnade({**MIST, **SHAFTS}),
    "shafts under a raft": large(stage([unlit("plane", "#402010", scale=6)], [0, 2, 8], [0, -1, 0],
                                       fog={**MIST, "density": 0.1, **SHAFTS}, lights=[SUN])),
    "shafts under water": colonnade({**MIST, **SHAFTS, "extinction": [4, 1, 0.5]}),
    "shafts, orthographic": foggy({**MIST, **SHAFTS}, projection="orthographic"),
    "shafts and noise": foggy({"mode": "height", "density": 0.08, "color": "#707880",
                               "noise": NOISE, **SHAFTS}),
    "a point light": foggy(NIGHT, LAMPS[:1]),
    "a spot light": foggy(NIGHT, LAMPS[1:]),
    "lamps undimmed": foggy({**NIGHT, "lamps": {"dim": False, "anisotropy": 0.7, "strength": 0.5}},
                            LAMPS),
    "lamps in height fog": foggy({**NIGHT, "mode": "height", "density": 0.15, "falloff": 0.3},
                                 [AMBIENT, *LAMPS], lit=True),
    "lamps in a volume": foggy({**NIGHT, **BANK}, LAMPS),
    "lamps under water": foggy({**NIGHT, "extinction": [3, 1, 0.6]}, LAMPS, lit=True),
    "lamps and noise": foggy({**NIGHT, "noise": NOISE}, LAMPS),
}


@once_per_scene
def anywhere(scene):
    pixels = some_pixels(scene, 600)
    pixels = pixels[Tracer(scene).interior(pixels)]
    return pixels, Tracer(scene, steps=320).color(pixels)[:, :3]


@once_per_scene
def beside_outlines(scene):
    """Pixels that lie wholly on one surface, with another at most two pixels away."""
    tracer, pixels = Tracer(scene, steps=320), some_pixels(scene, 8000)
    pixels = pixels[~tracer.interior(pixels, 2)]
    pixels = pixels[tracer.interior(pixels, 0.5)][:600]
    return pixels, tracer.color(pixels)[:, :3]


@pytest.mark.parametrize("name", SCENES)
def test_reaches_40_db(brume, name):
    pixels, expected = anywhere(SCENES[name])
    assert psnr(at(brume.render(SCENES[name]), pixels), expected) >= 40


@pytest.mark.parametrize("samples", [1, 4])
@pytest.mark.parametrize("feature", [{"noise": NOISE}, SHAFTS], ids=["noise", "shafts"])
def test_no_halos_at_depth_edges(brume, feature, samples):
    scene = colonnade({**MIST, **feature})
    pixels, expected = beside_outlines(scene)
    assert psnr(at(brume.render(output(scene, samples=samples)), pixels), expected) >= 40


def test_transmittance_follows_the_noise(brume):
    scene = SCENES["noise in exp fog"]
    pixels, _ = anywhere(scene)
    expected = Tracer(scene, steps=320).data(pixels)["transmittance"][:, 0]
    assert psnr(255 * at(channel(brume, scene, "transmittance"), pixels), 255 * expected) >= 40


@pytest.mark.parametrize("name", ["dry ice", "shafts and noise"])
def test_no_flicker_as_wind_blows_and_the_camera_moves(brume, name):
    """From frame to frame, the picture changes as the reference does, to one level in RMS."""
    scene = SCENES[name]
    start = np.array(scene["camera"]["position"])
    frames = [{**camera(scene, position=(start + [0.01 * step, 0, -0.04 * step]).tolist()),
               "time": 2 + step / 30} for step in range(3)]
    errors = []
    for frame in frames:
        pixels, expected = anywhere(frame)
        errors.append(dict(zip(map(tuple, pixels), at(brume.render(frame), pixels) - expected)))
    for before, after in zip(errors, errors[1:]):
        changes = [after[pixel] - before[pixel] for pixel in before.keys() & after.keys()]
        assert np.sqrt(np.mean(np.square(changes))) <= 1
