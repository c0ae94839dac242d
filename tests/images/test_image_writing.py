"""What Brume writes, as PIL, OpenCV and NumPy read it."""
import io

import numpy as np
import pytest
from PIL import Image, ImageSequence

from support.photos import FOG, ask, channel, pil_file, pixels_of, refusal, street

COLOR, DEPTH = street(331, 250)
SCENE = {"camera": {"position": [2, 2, 4], "target": [0, 0, 0]}, "fog": FOG,
         "objects": [{"shape": "box"}, {"shape": "sphere", "position": [1, 0, 0]}]}


def draw(service, **output):
    return service.request({**SCENE, "output": {"width": 80, "height": 60, **output}})


def test_png_is_lossless_and_marked_srgb(service):
    # Noise above flat colour: the bands are compressed in different ways.
    color = np.concatenate([COLOR, COLOR * 0 + 77, COLOR])
    sizes = {}
    for compression in "fast", "small":
        reply = ask(service, color, np.ones(color.shape[:2]), output={"compression": compression})
        image = Image.open(io.BytesIO(reply.content))
        assert image.mode == "RGB" and "srgb" in image.info
        assert np.array_equal(image, color)
        sizes[compression] = len(reply.content)
    assert sizes["small"] < sizes["fast"] < 1.25 * len(pil_file(color))


def test_16_bits_and_floats_keep_what_8_bits_round_away(service):
    floats = channel(service, "color", COLOR, DEPTH, fog=FOG)
    assert floats.dtype == np.float32 and floats.shape == COLOR.shape
    deep = pixels_of(ask(service, COLOR, DEPTH, fog=FOG, output={"bit_depth": 16}))
    assert np.abs(deep - floats * 65535).max() <= 0.51
    assert len(np.unique(deep)) > 1000
    assert np.abs(pixels_of(ask(service, COLOR, DEPTH, fog=FOG)) - floats * 255).max() < 1


@pytest.mark.parametrize("kind", ["jpeg", "webp"])
def test_quality_trades_size_for_error(service, kind):
    replies = [ask(service, COLOR, DEPTH, output={"format": kind, "quality": q}) for q in (20, 95)]
    errors = [np.abs(pixels_of(reply) - COLOR.astype(int)).mean() for reply in replies]
    assert errors[1] < errors[0] < 8
    assert len(replies[0].content) < len(replies[1].content) / 2


@pytest.mark.parametrize("output", [{"format": "png"}, {"format": "webp", "quality": 100}])
def test_alpha_is_kept_exactly(service, output):
    rgba = np.dstack([COLOR, np.uint8(DEPTH * 15)])
    assert np.array_equal(pixels_of(ask(service, rgba, DEPTH, output=output)), rgba)
    assert "JPEG" in refusal(ask(service, rgba, DEPTH, output={"format": "jpeg"}))


@pytest.mark.parametrize("name", ["depth", "distance", "transmittance", "normal", "id"])
def test_data_png_holds_the_floats_at_its_stated_scale(service, name):
    floats = pixels_of(draw(service, channel=name, format="npy"))
    reply = draw(service, channel=name)
    scale = float(reply.headers["Brume-Scale"])
    info = Image.open(io.BytesIO(reply.content)).info
    assert float(info["Brume-Scale"]) == pytest.approx(scale)
    assert "srgb" not in info and "gamma" not in info
    stored = pixels_of(reply)
    assert stored.dtype == np.uint16 and len(np.unique(stored)) > 2
    hit = np.isfinite(floats)
    assert not stored[~hit].any()
    assert np.abs(stored * scale - (name == "normal") - floats)[hit].max() <= 0.51 * scale


def test_a_chosen_depth_scale_is_used_or_refused(service):
    output = {"channel": "depth", "depth_scale": 0.001}
    assert np.abs(pixels_of(ask(service, COLOR, DEPTH, output=output)) - DEPTH * 1e3).max() <= 0.51
    assert "65.535 m" in refusal(ask(service, COLOR, DEPTH * 10, output=output))


@pytest.mark.parametrize("background", ["#88aacc", "transparent"])
@pytest.mark.parametrize("kind, output", [("apng", {}),
                                          ("webp", {"format": "webp", "quality": 100})])
def test_animation_frames_are_the_stills(service, kind, output, background):
    scene = {**SCENE, "background": background, "output": {"width": 81, "height": 61, **output}}
    variants = [{"camera": {"turn": turn}} for turn in (0, 60, 120)]
    reply = service.post("/v1/batch",
                         json={"scene": scene, "variants": variants, "format": kind, "fps": 8})
    assert reply.status_code == 200, reply.text
    animation = Image.open(io.BytesIO(reply.content))
    assert animation.n_frames == 3 and animation.info["loop"] == 0
    for frame, variant in zip(ImageSequence.Iterator(animation), variants):
        still = service.render({**scene, "camera": {**scene["camera"], **variant["camera"]}})
        assert np.array_equal(frame.convert("RGBA"), Image.fromarray(still).convert("RGBA"))
        assert frame.info["duration"] == 125
