"""The sky, panoramas, and the light that they give."""
import numpy as np
import pytest
from PIL import Image

from optics.compare import largest_difference
from optics.reference.camera import rays_through
from optics.reference.tracer import Tracer
from optics.scenes import camera, output, stage
from support.geometry import to_linear, to_srgb, unit
from support.photos import pil_file

SKY = {"type": "sky", "zenith": "#2050c0", "horizon": "#e0d0b0", "ground": "#403020"}


def panorama(pixels):
    image = Image.fromarray(np.asarray(pixels, np.uint8)).resize((128, 64), Image.NEAREST)
    return {"around.png": pil_file(image)}


def looking(direction, background, **fields):
    return output(stage([], [0, 0, 0], direction, background=background, **fields),
                  width=65, height=65)


def ball(**material):
    light = {"type": "environment", "panorama": "around.png"}
    return stage([{"shape": "sphere", "scale": 7, "material": material}], [0, 0, 10], [0, 0, 0],
                 lights=[light])


@pytest.mark.parametrize("part, direction", [
    ("zenith", [0, 1, 0]), ("horizon", [1, 0, 0]), ("ground", [0, -1, 0])])
def test_the_sky_has_its_three_colours(brume, part, direction):
    picture = brume.render(looking(direction, SKY))
    assert largest_difference(picture[32, 32], list(bytes.fromhex(SKY[part][1:]))) <= 2


def test_the_sun_stands_where_its_light_comes_from(brume):
    sun = {"type": "directional", "direction": [-0.2, -0.5, 1], "intensity": 3}
    scene = looking([0, 0.4, -1], {**SKY, "sun_size": 10}, lights=[sun])
    directions = rays_through(scene, Tracer(scene).all_pixels()).directions
    angles = np.degrees(np.arccos(directions @ -unit(sun["direction"])))
    darkest = brume.render(scene).min(-1).ravel()
    assert (darkest[angles < 4] == 255).all() and (darkest[angles > 6] < 255).all()


def test_the_sky_is_fogged_along_an_infinite_ray(brume):
    fog = {"mode": "height", "density": 0.05, "falloff": 0.2, "color": "#c08080"}
    scene = looking([0, 0.5, -1], SKY)
    clear = to_linear(brume.render(scene) / 255).reshape(-1, 3)
    tracer = Tracer({**scene, "background": "#000000", "fog": fog})
    pixels = tracer.all_pixels()
    expected = tracer.light(pixels)[:, :3] + clear * tracer.data(pixels)["transmittance"]
    foggy = brume.render({**scene, "fog": fog}).reshape(-1, 3)
    assert largest_difference(foggy, 255 * to_srgb(expected)) <= 2


def test_fog_takes_the_colour_of_the_horizon(brume):
    picture = brume.render(looking([0, 1, -1], SKY, fog={"mode": "exp", "color": "auto"}))
    assert (picture == [0xe0, 0xd0, 0xb0]).all()


def test_a_panorama_turns_about_y(brume):
    files = panorama([[[255, 0, 0], [0, 255, 0], [0, 0, 255], [90, 90, 90]]])

    def seen(direction, rotation):
        background = {"type": "panorama", "panorama": "around.png", "rotation": rotation}
        return tuple(brume.render(looking(direction, background), files)[32, 32])

    corners = [[1, 0, 1], [1, 0, -1], [-1, 0, -1], [-1, 0, 1]]  # each a quarter turn on
    colors = [seen(corner, 0) for corner in corners]
    assert set(colors) == {(255, 0, 0), (0, 255, 0), (0, 0, 255), (90, 90, 90)}
    assert [seen(corner, 90) for corner in corners] == colors[-1:] + colors[:-1]
    # From inside, the picture reads from left to right.
    assert colors[colors.index((255, 0, 0)) - 1] == (0, 255, 0)


def test_a_panorama_past_the_texture_limit_is_scaled_down_as_light(brume):
    pixels = np.zeros((1201, 11904, 3), np.uint8)  # as wide as a 360° camera's photo
    pixels[:600, :, 0] = pixels[600:, ::2] = 255
    files = {"around.png": pil_file(pixels, compress_level=1)}
    for direction, color in ([0, 1, -1], [255, 0, 0]), ([0, -3, -1], [188] * 3):
        picture = brume.render(looking(direction, {"panorama": "around.png"}), files)
        assert largest_difference(picture[32, 32], color) <= 1


@pytest.mark.parametrize("material", [
    {"metallic": 0, "roughness": 1}, {"metallic": 0, "roughness": 0.3},
    {"metallic": 1, "roughness": 0.1}, {"metallic": 1, "roughness": 0.8}], ids=str)
def test_a_white_ball_vanishes_in_even_light(brume, material):
    picture = brume.render(ball(color="#ffffff", **material), panorama([[[160, 160, 160]]]))
    assert largest_difference(picture[16:48, 32:64], 160) <= 4


def test_a_matte_ball_under_a_lit_hemisphere(brume):
    """A surface tilted by θ from the zenith receives (1 + cos θ) / 2 of the light."""
    scene = camera(ball(color="#ffffff", roughness=1), projection="orthographic", height=7)
    picture = brume.render(scene, panorama([[[255] * 3], [[0] * 3]]))
    cosines = 1 - (np.arange(64) + 0.5) / 32
    assert to_linear(picture[4:-4, 48, 0] / 255) == pytest.approx((1 + cosines[4:-4]) / 2, abs=0.04)


def test_a_mirror_shows_its_surroundings(brume):
    files = panorama([[[0, 0, 255]], [[255, 0, 0]]])
    picture = brume.render(ball(color="#ffffff", metallic=1, roughness=0), files)
    assert largest_difference(picture[[18, 46], 48], [[0, 0, 255], [255, 0, 0]]) <= 8
