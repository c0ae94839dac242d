"""POST /v1/resolve: the values that are in force."""
import math

import pytest


def resolve(service, scene):
    reply = service.http.post(service.url + "/v1/resolve", json=scene)
    assert reply.status_code == 200, reply.text
    return reply.json()


@pytest.mark.parametrize("fog, expected", [
    ({"engine": "three.js", "density": 0.1},
     {"engine": "three", "type": "FogExp2", "density": 0.1, "near": None, "space": "srgb"}),
    ({"engine": "unity", "fogMode": "Exponential Squared", "m_FogDensity": 0.2},
     {"fogMode": "ExponentialSquared", "fogDensity": 0.2}),
    ({"engine": "hdrp", "color": {"r": 1, "g": 0.25, "b": 0}, "meanFreePath": 50},
     {"colorMode": "ConstantColor", "color": [1, 0.25, 0], "meanFreePath": 50}),
    ({"preset": "dense-fog", "visibility": 10},
     {"preset": "dense_fog", "mode": "exp", "density": pytest.approx(-math.log(0.05) / 10)}),
    ("Dry Ice", {"preset": "dry_ice", "mode": "ground", "start": None}),
    ({"mode": "exp", "density": {"choice": [0.3]}}, {"density": 0.3}),
])
def test_a_layer_is_worked_out(service, fog, expected):
    resolution = resolve(service, {"fog": fog})
    [layer] = resolution["values"]["fog"]
    assert {name: layer.get(name) for name in expected} == expected
    assert "problem" not in resolution


def test_defaults_that_follow_from_other_fields(service):
    values = resolve(service, {"lights": [{"type": "spot"}], "background": {"zenith": "red"},
                               "fog": "none"})["values"]
    assert values["lights"][0]["direction"] == [0, -1, 0]
    assert (values["background"]["type"], values["fog"]) == ("sky", [])
    photo = {"color": "a.png", "depth": "a.pfm", "preset": "middlebury"}
    values = resolve(service, {"photo": photo})["values"]
    assert values["photo"]["depth_kind"] == "disparity"
    assert [light["type"] for light in values["lights"]] == ["environment", "directional"]


def test_only_a_lone_model_has_the_studio_s_lights(service):
    def in_studio(**scene):
        return resolve(service, scene)["values"]["lights"][0]["studio"]
    model = {"model": "m.glb"}
    assert in_studio(objects=[model])
    assert not in_studio(objects=[model], background="sky")
    assert not in_studio(objects=[model, model]) and not in_studio(objects=[{"model": 3}])


def test_a_fault_is_named_and_the_rest_still_resolved(service):
    fog = [{"engine": "unity", "m_FogDensity": -1, "m_FogMode": 2}]
    resolution = resolve(service, {"fog": fog})
    assert resolution["problem"]["pointer"] == "/fog/0/m_FogDensity"
    assert resolution["aliases"] == {"m_FogDensity": "fogDensity", "m_FogMode": "fogMode"}
    layer = resolution["values"]["fog"][0]
    assert (layer["fogMode"], layer["fogDensity"]) == ("Exponential", -1)


@pytest.mark.parametrize("scene", [
    [], {"output": 3, "camera": "x", "fog": [None, 7, [1], "x"], "lights": [None], "photo": {}},
    {"fog": {"engine": "nope"}, "lights": {}, "background": 5, "photo": True},
    {"fog": {"engine": "unity", "fogDensity": 1, "m_FogDensity": 2, "noise": 3}},
    {"fog": [{"mode": "exp"}] * 1000, "camera": {"intrinsics": {"fx": "x"}, "pose": [1]}},
])
def test_a_scene_of_the_wrong_shape_gets_an_answer(service, scene):
    assert resolve(service, scene)["problem"]["detail"]


def test_text_that_is_not_json_is_refused(service):
    assert service.http.post(service.url + "/v1/resolve", data="{").status_code == 400
