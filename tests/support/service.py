"""The real program, as tests and benchmarks drive it."""
import io
import json
import os
import re
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import requests
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
BRUME = Path(os.environ.get("BRUME_BUILD", ROOT / "build")).resolve() / "brume"


def decode(body):
    """The pixels of a PNG, JPEG, WebP or NPY file, top row first."""
    if body.startswith(b"\x93NUMPY"):
        return np.load(io.BytesIO(body))
    return np.asarray(Image.open(io.BytesIO(body)))


def run(*arguments, **options):
    """Runs a brume command to its end."""
    return subprocess.run([BRUME, *map(str, arguments)], capture_output=True, **options)


class Service:
    """`brume serve` on a free loopback port, as a context manager. Later flags override ours."""

    def __init__(self, *flags, env=None, program=BRUME):
        self.folder = tempfile.TemporaryDirectory(prefix="brume-test-")
        self.data_dir = Path(self.folder.name) / "data"
        self.log_path = Path(self.folder.name) / "log"
        self.http = requests.Session()
        self.http.trust_env = False
        command = [program, "serve", "--port", "0", "--data-dir", self.data_dir, *flags]
        with self.log_path.open("wb") as log:
            self.process = subprocess.Popen([str(word) for word in command], stdout=log,
                                            stderr=log, env={**os.environ, **(env or {})})

    def __enter__(self):
        deadline = time.monotonic() + 180
        while self.process.poll() is None and time.monotonic() < deadline:
            if found := re.search(r"http://[^\s\"/]+:(\d+)", self.log()):
                self.port = int(found[1])
                self.url = f"http://127.0.0.1:{self.port}"
                if self.get("/readyz").ok:
                    return self
            time.sleep(0.01)
        self.process.kill()
        raise RuntimeError(f"the server did not become ready:\n{self.log()}")

    def __exit__(self, *_):
        self.http.close()
        self.process.terminate()
        try:
            self.process.wait(60)
        finally:
            self.process.kill()
        log = self.log()
        self.folder.cleanup()
        assert "Sanitizer" not in log and "runtime error:" not in log, log

    def log(self):
        return self.log_path.read_text(errors="replace")

    def get(self, path, **options):
        return self.http.get(self.url + path, **options)

    def post(self, path, **options):
        return self.http.post(self.url + path, **options)

    def request(self, scene, files=None):
        """The reply to a render. `files` maps the names in the scene to their bytes."""
        if files:
            return self.post("/v1/render", files={"scene": json.dumps(scene), **files})
        return self.post("/v1/render", data=json.dumps(scene))

    def render(self, scene, files=None):
        """The pixels of a render that must succeed."""
        reply = self.request(scene, files)
        assert reply.status_code == 200, reply.text
        return decode(reply.content)

    def fog_layers(self, fog, **fields):
        """Brume's own layers that a scene's `fog` comes to, from the report."""
        output = {"format": "json", "width": 8, "height": 8}
        reply = self.request({"output": output, "fog": fog, **fields})
        assert reply.ok, f"{fog}: {reply.text}"
        return reply.json()["fog"]

    def upload(self, content):
        """The id of a stored asset."""
        reply = self.post("/v1/assets", data=content)
        assert reply.ok, reply.text
        return reply.json()["id"]

    def metric(self, name):
        return float(re.search(rf"^{re.escape(name)} (\S+)$", self.get("/metrics").text, re.M)[1])
