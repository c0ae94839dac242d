"""Which surface each sample sees: glass in order, faces that coincide, vast shapes and crowds."""
import io
import itertools
import os

import numpy as np
import psutil
import pytest
from PIL import Image

from bench.meshes import Glb, merge, shape
from bench.models import boulder
from optics.compare import channel, largest_difference
from optics.scenes import AMBIENT, SUN, output, random_scene, stage, unlit
from support.geometry import linear_color, psnr, to_linear, to_srgb, unit
from support.service import Service


def glass(shape_name, color, opacity, **fields):
    item = unlit(shape_name, color, **fields)
    item["material"]["opacity"] = opacity
    return item


def over(*layers):
    """The bytes of (colour, opacity) layers, nearest first."""
    light, passed = np.zeros(3), 1
    for color, opacity in layers:
        light, passed = light + passed * opacity * linear_color(color), passed * (1 - opacity)
    return 255 * to_srgb(light)


def rays(scene):
    """A unit vector through each pixel's centre."""
    width, height = scene["output"]["width"], scene["output"]["height"]
    forward = unit(np.subtract(scene["camera"]["target"], scene["camera"]["position"]))
    right = unit(np.cross(forward, [0, 1, 0]))
    y, x = (np.mgrid[:height, :width].T - [(height - 1) / 2, (width - 1) / 2]).T
    step = 2 * np.tan(np.radians(45 / 2)) / height
    return unit(forward + step * (x[..., None] * right + y[..., None] * np.cross(forward, right)))


def png(pixels):
    file = io.BytesIO()
    Image.fromarray(np.uint8(pixels)).save(file, "png")
    return file.getvalue()


@pytest.mark.parametrize("samples", [1, 4])
def test_panes_that_cross_are_ordered_on_each_side(brume, samples):
    panes = [glass("plane", color, 0.6, position=[0, 1, 0], rotation=[90, turn, 0], scale=8)
             for color, turn in (("#ff0000", 40), ("#0000ff", -40))]
    for objects in (panes, panes[::-1]):
        picture = brume.render(output(stage(objects, background="#00ff00"), samples=samples))
        red, blue, behind = ("#ff0000", 0.6), ("#0000ff", 0.6), ("#00ff00", 1)
        assert picture[32, 40] == pytest.approx(over(red, blue, behind), abs=1)
        assert picture[32, 56] == pytest.approx(over(blue, red, behind), abs=1)


def test_a_ball_above_wide_water_lies_before_it(brume):
    scene = stage([glass("plane", "#0000ff", 0.9, scale=60),
                   glass("sphere", "#ff0000", 0.9, position=[0, 1.2, -3], scale=2)],
                  [0, 3, 9], [0, 1.2, -3], background="#ffffff")
    assert brume.render(scene)[32, 48] == pytest.approx(
        over(("#ff0000", 0.9), ("#0000ff", 0.9), ("#ffffff", 1)), abs=1)


def test_a_nearly_opaque_torus_hides_its_own_back(brume):
    def torus(opacity):
        ring = {"shape": "torus", "scale": [6, 1.5, 6], "position": [0, 1, 0],
                "material": {"color": "#e08020", "opacity": opacity}}
        return brume.render(output(stage([ring], lights=[AMBIENT, SUN]), samples=4))

    assert largest_difference(torus(0.998), torus(1)) <= 3


def test_each_pane_is_fogged_at_its_own_depth(brume):
    depths, colors = [2, 9, 30], ["#ff0000", "#00ff00", "#0000ff"]
    panes = [glass("plane", color, 0.5, position=[0, 0, -depth], rotation=[90, 0, 0], scale=99)
             for depth, color in zip(depths, colors)]
    fog = {"mode": "exp", "density": 0.06, "distance": "planar", "color": "#ffffff"}
    passed = np.exp(-0.06 * np.array(depths))
    light = 0.125 + sum(weight * (linear_color(color) * t + 1 - t)
                        for weight, color, t in zip([0.5, 0.25, 0.125], colors, passed))
    for order in itertools.permutations(panes):
        picture = brume.render(stage(list(order), [0, 0, 0], [0, 0, -1], fog=fog))
        assert largest_difference(picture, 255 * to_srgb(light)) <= 1


def stack(count, opacity):
    pane = glass("plane", "#ff8000", opacity, rotation=[90, 0, 0], scale=99,
                 instances=[{"position": [0, 0, -1 - index / 100]} for index in range(count)])
    return output(stage([pane], [0, 0, 0], [0, 0, -1], background="#0000ff"), width=64)


@pytest.mark.parametrize("count, opacity", [(200, 0.01), (3000, 0.1)])
def test_a_deep_stack_of_glass_adds_up(brume, count, opacity):
    expected = over(("#ff8000", 1 - (1 - opacity) ** count), ("#0000ff", 1))
    assert largest_difference(brume.render(stack(count, opacity)), expected) <= 1


def test_too_many_layers_that_all_show_are_refused(brume):
    reply = brume.request(stack(600, 0.001))
    assert reply.status_code == 422 and "512 translucent surfaces" in reply.json()["detail"]


def model(mesh, **material):
    file = Glb()
    file.add(mesh, file.material("#c04020"))
    file.json["materials"][0].update(material)
    return file.bytes()


def drawn(brume, content):
    scene = stage([{"model": "part.glb"}], [3, 2, 4], [0, 0, 0], lights=[AMBIENT, SUN])
    return brume.render(output(scene, samples=4), {"part.glb": content})


def test_a_solid_that_is_marked_as_blended_is_drawn_solid(brume):
    boxes = merge([shape("box").placed(position=[0, 0, z]) for z in (0.8, -0.8)])
    assert np.array_equal(drawn(brume, model(boxes, alphaMode="BLEND", doubleSided=True)),
                          drawn(brume, model(boxes)))


@pytest.mark.parametrize("twin_first", [False, True])
def test_of_two_faces_that_coincide_the_one_towards_the_camera_wins(brume, twin_first):
    square = np.array([[-1, -1, 0], [1, -1, 0.3], [1, 1, 0.8], [-1, 1, 0.5]]) * 2

    def faces(indices, color):
        return {"mesh": {"positions": square.tolist(), "indices": indices},
                "material": {"color": color, "unlit": True}}

    front, back = faces([0, 1, 2, 0, 2, 3], "#ff0000"), faces([3, 1, 0, 3, 2, 1], "#0000ff")
    for eye, seen in (([3, 2, 6], front), ([1, -2, -6], back)):
        def picture(objects):
            return brume.render(output(stage(objects, eye, [0, 0, 0]), samples=4))

        assert np.array_equal(picture([back, front] if twin_first else [front, back]),
                              picture([seen]))


@pytest.mark.parametrize("lux", [1e-4, 99999, 1e8])
def test_light_is_not_clipped_before_exposure(brume, lux):
    def picture(intensity):
        scene = {**random_scene(3, lit=True), "background": "#000000",
                 "lights": [{**SUN, "intensity": intensity}]}
        return brume.render(output(scene, exposure=3 / intensity, samples=4))

    assert picture(3).std() > 10 and largest_difference(picture(lux), picture(3)) <= 1


def test_srgb_textures_are_decoded_before_they_are_filtered(brume):
    card = unlit("plane", "#ffffff", rotation=[90, 0, 0], scale=[6, 1, 4])
    card["material"]["texture"] = "pair.png"
    scene = stage([card], [0, 0, 5], [0, 0, 0])
    scene["camera"].update(projection="orthographic", height=4)
    row = brume.render(scene, {"pair.png": png([[0, 255]])})[32, 24:72, 0]
    assert to_linear(row / 255) == pytest.approx((np.arange(48) + 0.5) / 48, abs=0.006)


def test_every_byte_of_an_unlit_texture_comes_back(brume):
    texels = np.arange(96 * 64 * 3).reshape(64, 96, 3) % 256
    card = unlit("plane", "#ffffff", rotation=[90, 0, 0], scale=[6, 1, 4])
    card["material"]["texture"] = "all.png"
    scene = stage([card], [0, 0, 5], [0, 0, 0])
    scene["camera"].update(projection="orthographic", height=4)
    assert np.array_equal(brume.render(scene, {"all.png": png(texels)}), texels)


@pytest.mark.parametrize("name, radius", [("sphere", 5e4), ("sphere", 6371e3), ("cylinder", 1e6)])
def test_a_vast_round_shape_is_true_near_the_camera(brume, name, radius):
    globe = {"shape": name, "scale": 2 * radius, "position": [0, -radius, 0],
             "rotation": [0, 25, 90] if name == "cylinder" else [10, 20, 30]}
    scene = stage([globe], [0, 2, 0], [0, 0, -5])
    direction = rays(scene)
    if name == "cylinder":
        axis = np.array([np.cos(np.radians(25)), 0, -np.sin(np.radians(25))])
        globe["rotation"] = [0, 0, 90]
        scene["objects"] = [{"children": [globe], "rotation": [0, 25, 0]}]
        direction = direction - (direction @ axis)[..., None] * axis
    a, b, c = (direction ** 2).sum(-1), direction[..., 1] * (radius + 2), 4 * radius + 4
    expected = (c / (-b + np.sqrt(b * b - a * c)))[8:]  # the rows above graze the horizon
    slant = -direction[8:, :, 1]
    assert (abs(channel(brume, scene, "distance")[8:] / expected - 1) * slant).max() < 5e-5


def test_the_earth_has_its_horizon(brume):
    radius, height = 6371e3, 2000
    scene = stage([{"shape": "sphere", "scale": 2 * radius, "position": [0, -radius, 0]}],
                  [0, height, 0], [0, height, -1])
    scene = output(scene, width=64, height=640)
    below = -rays(scene)[..., 1] > np.sqrt(1 - (radius / (radius + height)) ** 2)
    assert ((channel(brume, scene, "id") == 1) != below).sum() <= 64
    assert below[:, 32].argmax() > 330


@pytest.mark.parametrize("ground", [
    lambda size: {"terrain": {"valley": 1}, "scale": [size, size / 30, size]},
    lambda size: {"children": [{"shape": "plane", "scale": size}, {"position": [size / 2, 0, 0]}]},
], ids=["terrain", "far apart"])
def test_near_objects_cast_shadows_however_large_the_world(brume, ground):
    def shadow(size):
        def picture(shadows):
            sun = {"direction": [-1, -1, -0.5], "intensity": 3, "shadows": shadows}
            scene = stage([ground(size), {"position": [0, 1, 0], "scale": 2}], [0, 3, 9],
                          lights=[AMBIENT, sun])
            return brume.render(output(scene, width=192, height=128))[48:, :, 1].astype(int)
        return picture(False) - picture(True) > 30

    small, vast = shadow(2e3), shadow(1e5)
    assert small.sum() > 200 and (small & vast).sum() > 0.9 * (small | vast).sum()


def test_the_picture_is_the_same_for_any_number_of_threads(backend):
    scene = random_scene(5, lit=True, fog={"mode": "height"}, background="sky")
    scene["objects"][2]["material"]["opacity"] = 0.4
    scene["lights"] = [AMBIENT, {**SUN, "shadows": True}]
    replies = set()
    for threads in (1, 2, 5):
        with Service("--backend", backend, "--workers", 1, "--threads", threads) as brume:
            replies.add(brume.request(output(scene, width=900, height=500, samples=4)).content)
    assert len(replies) == 1 and replies.pop().startswith(b"\x89PNG")


def test_a_picture_too_large_to_keep_is_the_same(brume, backend):
    scene = output(random_scene(6, lit=True, fog={"mode": "exp"}), width=1600, height=900)
    with Service("--backend", backend, "--workers", 1, "--worker-cache", "1M") as frugal:
        for _ in range(2):
            assert psnr(frugal.render(scene), brume.render(scene)) > 99


def test_a_change_of_fog_alone_draws_no_surface(brume):
    scene = output(random_scene(7, lit=True), samples=4)
    scene["objects"][2]["material"]["opacity"] = 0.4
    timings = [brume.request({**scene, "fog": {"mode": mode}}).headers["Server-Timing"]
               for mode in ("exp", "height")]
    assert ["reused" in each for each in timings] == [False, True]


@pytest.mark.skipif("BRUME_SANITIZED" in os.environ, reason="the sanitizers' memory would count")
@pytest.mark.parametrize("item, count, megabytes", [
    ({"shape": "sphere"}, 300000, 1000), ({"model": "rock.glb", "scale": 0.4}, 20000, 500),
], ids=["spheres", "models"])
def test_a_crowd_takes_little_memory(item, count, megabytes):
    scene = output(stage([{**item, "scatter": {"count": count}}], [0, 30, 90], [0, 0, 0],
                         lights=[AMBIENT, SUN]), width=1280, height=720, samples=4)
    with Service("--workers", 1) as brume:
        picture = brume.render(scene, {"rock.glb": boulder(64, 32)} if "model" in item else None)
        worker, = psutil.Process(brume.process.pid).children()
        with open(f"/proc/{worker.pid}/status") as status:
            peak = next(int(line.split()[1]) for line in status if line.startswith("VmHWM"))
    assert (picture[400] != picture[0]).any(-1).mean() > 0.5 and peak < 1000 * megabytes
