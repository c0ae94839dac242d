"""How soon a server with an empty shader cache is ready, and how often it compiles after that."""
import json
import random
import re
import tempfile
import time

import psutil

from bench import public_models
from support.service import ROOT, Service

REQUESTS = 286
COMPILES = "brume_program_compiles_total"
MODES = [{"mode": mode} for mode in ("smoothstep", "linear", "exp", "exp2", "height", "ground")]
FOGS = [[], *MODES, [MODES[2], MODES[4]], [MODES[2], MODES[5]], "mist", "haze", "ground_fog"]
SUN, SKY, AMBIENT = {"type": "directional"}, {"type": "environment"}, {"type": "ambient"}
LIGHTS = [[AMBIENT, SUN], [SKY, {**SUN, "shadows": True}], [SKY, SUN, {"type": "point"}],
          [AMBIENT, {"type": "spot", "position": [0, 5, 0]}]]
CHANNELS = ["color"] * 5 + ["clear", "depth", "transmittance", "normal", "id"]


def documented_scenes():
    """Those of the examples and of the manual's pages that name no file."""
    texts = [path.read_text() for path in sorted(ROOT.glob("docs/examples/*.json"))]
    for page in sorted(ROOT.glob("docs/*.md")):
        texts += re.findall(r"^```json\n(.*?)^```", page.read_text(), re.M | re.S)
    for text in texts:
        scene = json.loads(text)
        keys = set(scene) if isinstance(scene, dict) else set()
        if keys & {"objects", "fog"} and not re.search(r'\.\w{3,4}"|sha256|"variants"', text):
            yield scene


def mix(service):
    """Each scene in turn. Half the time it gets another fog, and half the time other lights."""
    corpus = public_models.folder()
    files = [path for pattern in ("*.glb", "*.ply", "*.stl") if corpus
             for path in sorted((corpus / "models").glob(pattern))]
    scenes = [*documented_scenes(),
              *({"objects": [{"model": service.upload(path.read_bytes())}]} for path in files)]
    draw = random.Random(1)
    for index in range(REQUESTS):
        scene = dict(scenes[index % len(scenes)])
        for key, choices in (("fog", FOGS), ("lights", LIGHTS)):
            if draw.random() < 0.5:
                scene[key] = draw.choice(choices)
        scene["output"] = {**scene.get("output", {}), "width": 160, "height": 90, "format": "png",
                           "channel": draw.choice(CHANNELS)}
        yield scene


def wait_until_idle(service):
    workers = psutil.Process(service.process.pid).children()
    while max(worker.cpu_percent(0.3) for worker in workers) > 0:
        pass


def measure(**_):
    with tempfile.TemporaryDirectory() as cache:
        start = time.perf_counter()
        with Service(env={"XDG_CACHE_HOME": cache}) as service:
            figures = {"ready": time.perf_counter() - start, "requests": 0, "compiling": 0}
            wait_until_idle(service)
            figures["warm"] = time.perf_counter() - start
            for scene in mix(service):
                before = service.metric(COMPILES)
                figures["requests"] += service.request(scene).ok
                figures["compiling"] += service.metric(COMPILES) > before
    return figures
