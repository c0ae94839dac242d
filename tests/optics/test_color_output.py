"""From light to bytes: exact colours, exposure, tone mapping, dither and 16 bits."""
import struct
import zlib

import numpy as np
import pytest

from optics.compare import largest_difference
from optics.scenes import camera, output, random_layer, random_scene, stage, unlit
from support.geometry import to_linear, to_srgb

LEVELS = np.arange(256)
PALETTE = np.stack([LEVELS, 255 - LEVELS, LEVELS * 7 % 256], 1)


def swatches(**fields):
    """Squares of four pixels a side, which between them have every level in every channel."""
    squares = [unlit("box", "#" + bytes(color.tolist()).hex(),
                     position=[index % 16 - 7.5, 7.5 - index // 16, 0])
               for index, color in enumerate(PALETTE)]
    scene = camera(stage(squares, [0, 0, 5], [0, 0, 0]), projection="orthographic", height=16)
    return output(scene, width=64, height=64, **fields)


def swatch_colors(picture):
    return picture[1::4, 1::4].reshape(256, -1)


@pytest.mark.parametrize("samples", [1, 4])
@pytest.mark.parametrize("fog", [[], {"mode": "exp", "density": 0},
                                 {"mode": "exp", "density": 0, "space": "srgb"}], ids=str)
def test_unlit_colours_come_out_as_they_went_in(brume, samples, fog):
    assert (swatch_colors(brume.render({**swatches(samples=samples), "fog": fog})) == PALETTE).all()


def test_background_and_fog_colours_come_out_as_they_went_in(brume):
    for color in PALETTE[::3]:
        text = "#" + bytes(color.tolist()).hex()
        for fields in ({"background": text}, {"fog": {"mode": "exp", "color": text}}):
            assert (brume.render(output(stage([], **fields), width=4, height=4)) == color).all()


def neutral(light):
    """Khronos PBR Neutral."""
    least = light.min(1, keepdims=True)
    light = light - np.where(least < 0.08, least - 6.25 * least ** 2, 0.04)
    peak = light.max(1, keepdims=True)
    new_peak = 1 - 0.24 ** 2 / (peak - 0.52)
    kept = 1 / (0.15 * (peak - new_peak) + 1)
    return np.where(peak < 0.76, light, light * new_peak / peak * kept + new_peak * (1 - kept))


def aces(light):
    """Stephen Hill's fit, brightened by 1 / 0.6 as in three.js."""
    into = [[0.59719, 0.35458, 0.04823], [0.076, 0.90834, 0.01566], [0.0284, 0.13383, 0.83777]]
    back = [[1.60475, -0.53108, -0.07367], [-0.10208, 1.10813, -0.00605],
            [-0.00327, -0.07276, 1.07602]]
    v = light / 0.6 @ np.transpose(into)
    fitted = (v * (v + 0.0245786) - 0.000090537) / (v * (0.983729 * v + 0.432951) + 0.238081)
    return fitted @ np.transpose(back)


@pytest.mark.parametrize("exposure", [0.5, 4])
@pytest.mark.parametrize("name, curve", [("none", np.asarray), ("neutral", neutral),
                                         ("aces", aces)])
def test_exposure_and_tone_mapping(brume, name, curve, exposure):
    expected = 255 * to_srgb(np.minimum(curve(exposure * to_linear(PALETTE / 255)), 1))
    picture = brume.render(swatches(tone_mapping=name, exposure=exposure))
    assert largest_difference(swatch_colors(picture), expected) <= 2


def test_dither_keeps_the_level_between_two_bytes(brume):
    scene = stage([], background=[100.3 / 255] * 3)
    assert (brume.render(scene) == 100).all()
    dithered = brume.render(output(scene, dither=True))
    assert largest_difference(dithered, 100.3) < 2
    assert dithered.reshape(4, 16, 6, 16, 3).mean((1, 3)) == pytest.approx(100.3, abs=0.12)


def read_16_bit_png(file):
    """Pillow keeps only the upper bytes of RGB, so this undoes the row filters itself."""
    width, height, depth, kind = struct.unpack(">IIBB", file[16:26])
    assert (depth, kind) == (16, 2)
    stream, place = b"", 8
    while place < len(file):
        size, name = struct.unpack_from(">I4s", file, place)
        stream += file[place + 8:place + 8 + size] * (name == b"IDAT")
        place += 12 + size
    rows = np.frombuffer(zlib.decompress(stream), np.uint8).reshape(height, -1)
    plain = np.zeros((height + 1, width + 1, 6), int)
    for y, x in np.ndindex(height, width):
        left, up, corner = around = plain[[y + 1, y, y], [x, x + 1, x]]
        paeth = np.choose(abs(left + up - corner - around).argmin(0), around)
        guess = [0, left, up, (left + up) // 2, paeth][rows[y, 0]]
        plain[y + 1, x + 1] = (rows[y, 1 + 6 * x:7 + 6 * x] + guess) % 256
    return 256 * plain[1:, 1:, ::2] + plain[1:, 1:, 1::2]


def test_16_bits_hold_the_levels_between_bytes(brume):
    fog = {"mode": "linear", "start": 0, "end": 10, "distance": "planar"}
    for distance in np.linspace(5, 5.02, 4):
        scene = stage([unlit("box", "#000000", scale=[50, 50, 2])], [0, 0, distance + 1],
                      [0, 0, 0], fog=fog)
        reply = brume.request(output(scene, bit_depth=16, width=8, height=8))
        expected = 65535 * to_srgb(distance / 10)
        assert largest_difference(read_16_bit_png(reply.content), expected) <= 16


def test_the_clear_channel_is_the_scene_without_fog(brume):
    scene = output(random_scene(60, lit=True), samples=4)
    clear = brume.render(output({**scene, "fog": random_layer(1, "exp")}, channel="clear"))
    assert (clear == brume.render(scene)).all()
