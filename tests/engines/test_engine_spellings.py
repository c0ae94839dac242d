"""Fog as each engine's code, editor and scene files write it."""
import jsonschema
import pytest

TEAL = [0.2, 0.4, 0.6]
RGB = dict(zip(["red", "green", "blue"], TEAL))


def resolve(service, engine, fields):
    return service.fog_layers({"engine": engine, **fields})


@pytest.mark.parametrize("engine, written, plain", [
    ("three", {"type": "Fog", "name": "", "color": 0x336699}, {"color": "#369"}),
    ("three", {"type": "THREE.FogExp2", "color": "0x336699"},
     {"density": 0.00025, "color": "#369"}),
    ("three", {"color": {"isColor": True, **dict.fromkeys("rgb", 0.6038273388553378)}},
     {"color": "#ccc"}),
    ("babylon", {"fogEnabled": True, "fogMode": 2, "fogStart": 0, "fogEnd": 1000},
     {"fogMode": "FOGMODE_EXP2"}),
    ("opengl", {"GL_FOG_MODE": 0x2601, "GL_FOG_START": 2, "GL_FOG_END": 9, "GL_FOG_DENSITY": 1,
                "GL_FOG_COLOR": [*TEAL, 1]},
     {"mode": "linear", "start": 2, "end": 9, "color": TEAL}),
    ("unity", {"m_Fog": 1, "m_FogColor": dict(zip("rgba", [*TEAL, 1])), "m_FogMode": 1,
               "m_FogDensity": 0.01, "m_LinearFogStart": 3, "m_LinearFogEnd": 80},
     {"fogMode": "FogMode.Linear", "fogColor": TEAL, "fogStartDistance": 3, "fogEndDistance": 80}),
    ("unity", {"m_Fog": 0}, {"fog": False}),
    ("unity_hdrp", {"Fog Attenuation Distance": 50, "Base Height": 2, "enableVolumetricFog": 0},
     {"meanFreePath": 50, "baseHeight": 2}),
    ("unreal", {"fog_density": 0.1, "second_fog_data": {"fog_density": 0.3},
                "bEnableVolumetricFog": False},
     {"FogDensity": 0.1, "SecondFogData": {"FogDensity": 0.3}}),
    ("unreal", {"FogInscatteringLuminance": "(R=0.200000,G=0.400000,B=0.600000,A=1.000000)"},
     {"FogInscatteringColor": TEAL}),
    ("godot", {"fog_light_color": "Color(0.2, 0.4, 0.6, 1)", "fog_aerial_perspective": 0.0,
               "volumetric_fog_enabled": False}, {"fog_light_color": TEAL}),
    ("godot", {"fog_light_color": "336699ff"}, {"fog_light_color": "#369"}),
    ("filament", {"cutOffDistance": 3.4028235e38, "fogColorFromIbl": False, "enabled": True},
     {"cutOffDistance": 3.4028235e38}),
    ("bevy", {"color": {"Srgba": {**RGB, "alpha": 0.2}}}, {"color": "#33669933"}),
    ("bevy", {"color": {"LinearRgba": dict.fromkeys(RGB, 0.21586050011389926)}}, {"color": "gray"}),
])
def test_same_translation(service, engine, written, plain):
    assert resolve(service, engine, written) == resolve(service, engine, plain)


def test_own_fields_go_on_top(service):
    own = {"sky": 0.5, "max_opacity": 0.8, "space": "linear", "noise": {"seed": 3}}
    [layer] = resolve(service, "three", own)
    assert (layer["sky"], layer["max_opacity"], layer["noise"]["seed"]) == (0.5, 0.8, 3)
    assert layer.get("space", "linear") == "linear" and layer["distance"] == "planar"
    jsonschema.validate({"fog": {"engine": "three", **own}}, service.get("/v1/schema").json())
