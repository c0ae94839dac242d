"""Boxes and spheres of fog."""
import numpy as np
import pytest

from optics.compare import assert_color_matches, assert_fog_matches
from optics.scenes import output, random_layer, random_scene, stage


def volume(shape, color, position, scale, density, **fields):
    return {"mode": "volume", "shape": shape, "color": color, "position": position, "scale": scale,
            "density": density, **fields}


@pytest.mark.parametrize("softness", [0, 0.3, 1])
@pytest.mark.parametrize("shape", ["box", "sphere"])
def test_from_outside_and_inside(brume, shape, softness):
    scene = random_scene(20)
    for position in ([0, 2, 0], np.add(scene["camera"]["position"], [1, 0, -3]).tolist()):
        fog = volume(shape, "#f0e0c0", position, [11, 8, 15], 0.15, softness=softness,
                     rotation=[10, 35, -20])
        assert_fog_matches(brume, {**scene, "fog": fog})


def test_a_red_bank_in_front_of_a_blue_one_looks_red(brume):
    fog = [volume("box", "#0000ff", [0, 1, -6], [30, 30, 4], 2),
           volume("box", "#ff0000", [0, 1, 0], [30, 30, 4], 2)]
    assert list(brume.render(stage([], fog=fog))[32, 48]) == pytest.approx([255, 0, 0], abs=2)


@pytest.mark.parametrize("softness", [0, 0.5])
def test_overlapping_colours(brume, softness):
    fog = [volume("sphere", "#ff3020", [-2, 2, 2], 9, 0.3, softness=softness),
           volume("box", "#2040ff", [2, 2, -1], 8, 0.4, softness=softness, rotation=[0, 30, 0]),
           volume("sphere", "#30e040", [0, 3, 9], 14, 0.05, softness=softness)]
    assert_fog_matches(brume, random_scene(21, fog=fog))


def test_volumes_inside_other_fog(brume):
    fog = [random_layer(seed, mode) for seed, mode in enumerate(["exp", "ground", "volume"])]
    assert_fog_matches(brume, random_scene(22, fog=fog))
    assert_color_matches(brume, output(random_scene(22, "orthographic", fog=fog), samples=4))


@pytest.mark.parametrize("count, colors", [(32, None), (64, "#d0d8e0")])
def test_many_volumes(brume, count, colors):
    random = np.random.default_rng(count)
    fog = [{**random_layer(seed, "volume"), "scale": random.uniform(2, 6, 3).tolist(),
            "position": random.uniform([-12, 0, -14], [12, 7, 9]).tolist(),
            **({"color": colors} if colors else {})} for seed in range(count)]
    assert_color_matches(brume, random_scene(23, fog=fog))


def test_work_past_the_rasterisers_loop_limit_is_refused(brume):
    banks = [volume("sphere", "#ffffff", [0, 1, 0], 4 + i / 9, 0.01, noise={}) for i in range(64)]
    reply = brume.request({**stage([], fog=banks), "quality": {"fog_steps": 256}})
    assert reply.status_code == 422 and "fog_steps" in reply.json()["detail"]


def test_a_layer_kept_off_the_sky_leaves_a_volumes_noise_on_it(brume):
    bank = volume("sphere", "#ffffff", [0, 1, 0], 8, 0.2, noise={"scale": 2, "strength": 1})
    haze = {"mode": "exp", "density": 0.05, "sky": 0, "noise": {}}
    alone, beside = (brume.render({**stage([], fog=fog), "background": "#000000"}).astype(int)
                     for fog in ([bank], [bank, haze]))
    assert np.abs(alone - beside).mean() < 1 < alone.std()
