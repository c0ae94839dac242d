"""Engine layers against three.js, Babylon.js and OpenGL themselves."""
import base64
import json
import subprocess
from pathlib import Path

import pytest

import fixed_function
import stage
from support.service import decode

PALE = [0.8, 0.82, 0.88]

IN_BROWSER = [
    {"engine": "three", "type": "Fog", "color": "#ccc", "near": 1, "far": 40},
    {"engine": "three", "type": "Fog", "color": 0x802010, "near": 30, "far": 90},
    {"engine": "three", "type": "FogExp2", "color": "lightblue", "density": 0.02},
    {"engine": "three", "type": "FogExp2", "color": {"r": 0.6038, "g": 0.2, "b": 0.05},
     "density": 0.03},
    {"engine": "three", "type": "Fog", "color": [0.1, 0.3, 0.6], "near": 1, "far": 40},
    {"engine": "babylon", "fogMode": "FOGMODE_EXP"},
    {"engine": "babylon", "fogMode": "FOGMODE_EXP2", "fogDensity": 0.02, "fogColor": PALE},
    {"engine": "babylon", "fogMode": "FOGMODE_LINEAR", "fogStart": 10, "fogEnd": 70,
     "fogColor": PALE},
    {"engine": "babylon", "fogMode": "FOGMODE_EXP", "fogDensity": 0.01, "fogColor": PALE,
     "material": "PBRMaterial"},
    {"engine": "babylon", "fogMode": "FOGMODE_LINEAR", "fogStart": 10, "fogEnd": 90,
     "fogColor": PALE, "material": "PBRMaterial"},
]

IN_OSMESA = [
    {"density": 0.03},
    {"mode": "GL_EXP2", "density": 0.02, "color": [*PALE, 1]},
    {"mode": "GL_LINEAR", "start": 8, "end": 60, "color": [0.9, 0.5, 0.2, 1]},
]


@pytest.fixture(scope="module")
def browser_pictures():
    job = json.dumps({"stage": stage.scene([]), "layers": IN_BROWSER})
    output = subprocess.run(["node", Path(__file__).with_name("browser_engines.mjs")], input=job,
                            stdout=subprocess.PIPE, text=True, check=True).stdout
    return [decode(base64.b64decode(url.split(",")[1]))[..., :3] for url in json.loads(output)]


@pytest.mark.parametrize("index", range(len(IN_BROWSER)),
                         ids=[fog["engine"] for fog in IN_BROWSER])
def test_browser_engine(service, browser_pictures, index):
    stage.assert_close(service, IN_BROWSER[index], browser_pictures[index])


@pytest.mark.parametrize("fog", IN_OSMESA)
def test_opengl(service, fog):
    stage.assert_close(service, {"engine": "opengl", **fog}, fixed_function.draw(fog))
