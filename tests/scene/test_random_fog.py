"""Ranges and choices in a scene's fog."""
import io
import json
import math
import re
import zipfile

import jsonschema
import numpy as np
import pytest

REPORT = {"format": "json", "width": 8, "height": 8}
WIDE = {"mode": "exp", "visibility": {"range": [50, 600]}}


def draws(service, fog, count=300):
    """The layers of `count` items with different names."""
    batch = {"scene": {"output": REPORT, "fog": fog},
             "variants": [{"name": f"frame {i}"} for i in range(count)]}
    reply = service.post("/v1/batch", json=batch)
    assert reply.ok, reply.text
    archive = zipfile.ZipFile(io.BytesIO(reply.content))
    return [json.loads(archive.read(f"{i:04}.json"))["fog"] for i in range(count)]


def visibility(layer):
    return -math.log(0.05) / layer["density"]


def assert_even(shares):
    """Kolmogorov-Smirnov at the 0.1% level."""
    assert 0 <= min(shares) and max(shares) <= 1
    gap = np.abs(np.sort(shares) - (np.arange(len(shares)) + 0.5) / len(shares)).max()
    assert gap < 1.95 / math.sqrt(len(shares))


def test_ranges_are_even_and_independent(service):
    layers = [fog[0] for fog in draws(service, {
        "mode": "height", "visibility": {"range": [50, 600]}, "base": {"range": [-5, 15]},
        "falloff": {"range": [0.001, 1], "log": True}, "color": {"range": ["#808080", "white"]},
        "noise": {"octaves": {"range": [1, 3]}, "wind": {"range": [[0, 0, -1], [4, 0, 1]]}}})]
    shares = np.array([[math.log(visibility(layer) / 50, 12), (layer["base"] + 5) / 20,
                        math.log(layer["falloff"] / 0.001, 1000),
                        (int(layer["color"][1:3], 16) - 128) / 127, layer["noise"]["wind"][0] / 4,
                        (layer["noise"]["wind"][2] + 1) / 2] for layer in layers])
    for column in shares.T:
        assert_even(column)
    assert np.abs(np.corrcoef(shares.T) - np.eye(6)).max() < 0.2
    assert all(layer["color"][1:] == 3 * layer["color"][1:3] for layer in layers)
    octaves = np.bincount([layer["noise"]["octaves"] for layer in layers])
    assert len(octaves) == 4 and octaves[1:].min() > 70


def test_choices_follow_their_weights_and_nest(service):
    fogs = draws(service, {"choice": ["none", {"choice": [WIDE, {"mode": "linear"}]}],
                           "weights": [1, 4]})
    modes = [fog[0]["mode"] if fog else "none" for fog in fogs]
    assert [modes.count(mode) for mode in ("none", "exp", "linear")] == pytest.approx(
        [60, 120, 120], abs=25)
    assert_even([math.log(visibility(fog[0]) / 50, 12) for fog in fogs
                 if fog and fog[0]["mode"] == "exp"])


def test_a_draw_depends_on_the_seed_and_the_name_alone(service):
    def drawn(fog, seed=7, name="a.png", **fields):
        return visibility(service.fog_layers(fog, seed=seed, name=name, **fields)[0])

    # Stored data sets resume only while this value holds.
    assert drawn(WIDE) == pytest.approx(116.222, rel=1e-12)
    more = {"color": {"range": ["gray", "white"]}, **WIDE}
    assert drawn([more, WIDE], time=3) == drawn(WIDE)
    assert len({drawn(WIDE), drawn(WIDE, seed=8), drawn(WIDE, name="b.png")}) == 3
    assert drawn(WIDE, name=12) == drawn(WIDE, name="12")


def test_presets_and_engines_take_ranges(service):
    [mist] = service.fog_layers({"preset": "mist", "visibility": {"range": [10, 11]}})
    assert 10 <= visibility(mist) <= 11
    [layer] = service.fog_layers({"engine": "three", "type": "Fog", "far": {"range": [70, 80]},
                                  "color": {"range": ["#c00", "#c80"]}})
    assert 70 <= layer["end"] <= 80 and re.fullmatch("#cc..00", layer["color"])
    lists = {"color": {"range": [[0, 1, 0.3], [1, 0, 0.3]]}}
    red, green, blue = service.fog_layers(lists)[0]["color"]
    assert (red + green, blue) == pytest.approx((1, 0.3), abs=1e-5)


def test_the_schema_takes_random_fog_and_still_refuses_mistakes(service):
    validator = jsonschema.Draft202012Validator(service.get("/v1/schema").json())
    assert validator.is_valid({"seed": 3, "fog": [WIDE, {"choice": ["mist", "haze"]}]})
    assert not validator.is_valid({"fog": {"visibility": {"range": [1]}}})
    assert not validator.is_valid({"fog": {"visibility": {}}})


@pytest.mark.parametrize("fog, pointer, words", [
    ({"visibility": {"range": [0, 600]}}, "/fog/visibility", "above 0"),
    ({"end": {"range": [20]}}, "/fog/end", "[low, high]"),
    ({"end": {"range": [20, 30], "scale": "log"}}, "/fog/end", '"scale"'),
    ({"mode": {"range": ["exp", "exp2"]}}, "/fog/mode", '"choice"'),
    ({"color": {"range": ["white", "gry"]}}, "/fog/color", "did you mean"),
    ({"sky": {"range": [0, 1.0001]}}, "/fog/sky", "at most 1"),
    ({"start": {"range": [0, 20.001]}, "end": {"range": [20, 900]}}, "/fog/end", "less than"),
    ({"choice": []}, "/fog", "one or more"),
    ({"choice": ["mist", "haze"], "weights": [1]}, "/fog", "weights"),
    ({"choice": ["mist", "hase"], "weights": [1e6, 1]}, "/fog", "haze"),
    ({"choice": ["mist"] * 513}, "/fog", "512"),
    ({"choice": ["x" * 70000]}, "/fog", "64 KiB"),
])
def test_a_mistake_shows_whatever_is_drawn(service, fog, pointer, words):
    reply = service.request({"output": REPORT, "fog": fog})
    assert reply.status_code == 422
    assert reply.json()["pointer"] == pointer and words in reply.json()["detail"]


@pytest.mark.parametrize("draw, different", [("once", 1), ("each", 4)])
def test_a_batch_records_its_draws(service, draw, different):
    scene = {"output": REPORT, "fog": WIDE, "seed": 3}
    archive = zipfile.ZipFile(io.BytesIO(
        service.post("/v1/batch", json={"scene": scene, "frames": 4, "draw": draw}).content))
    entries = json.loads(archive.read("manifest.json"))["files"]
    recorded = [entry["fog"]["visibility"] for entry in entries]
    assert len(set(recorded)) == different
    assert recorded == pytest.approx([visibility(json.loads(archive.read(entry["file"]))["fog"][0])
                                      for entry in entries])
