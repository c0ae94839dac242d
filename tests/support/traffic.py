"""Small requests whose right answers follow from a formula, and loops that send them.

No two renders are alike, so a reply that is stale, or meant for another client, is a wrong one.
"""
import hashlib
import http.client
import io
import json
import random
import socket
import threading
import time
import zipfile
from collections import Counter
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import closing, contextmanager

import numpy as np
from PIL import Image

from support.geometry import to_srgb
from support.service import decode

WALL_OBJ = b"v -99 -99 0\nv 99 -99 0\nv 99 99 0\nv -99 99 0\nf 1 2 3 4\n"


class Refused(Exception):
    """A well-formed error reply."""

    def __init__(self, status, problem):
        super().__init__(status, problem)
        self.status = status


def asset_id(content):
    return "sha256:" + hashlib.sha256(content).hexdigest()


def wall(rng, size=32, model=None, **output):
    """A black wall across the whole view, in white fog. `model` names a copy of WALL_OBJ."""
    body = {"model": model} if model else {"shape": "plane", "rotation": [90, 0, 0], "scale": 200}
    return {"output": {"width": size, "height": size, **output},
            "camera": {"position": [0, 0, rng.uniform(2, 20)], "target": [0, 0, 0]},
            "objects": [{**body, "material": {"color": "#000", "unlit": True}}],
            "fog": {"mode": "exp", "distance": "planar", "density": rng.uniform(0.01, 0.2)}}


def transmittance(scene):
    return np.exp(-scene["fog"]["density"] * scene["camera"]["position"][2])


def assert_picture(body, scene):
    pixels = decode(body)
    assert pixels.shape[:2] == (scene["output"]["height"], scene["output"]["width"])
    expected = 255 * to_srgb(1 - transmittance(scene))
    least, most = pixels[..., :3].min(), pixels[..., :3].max()
    assert expected - 2 <= least and most <= expected + 2, (least, most, expected, scene)


class Client:
    """One keep-alive connection to a loopback port. Each method checks the reply that it gets."""

    def __init__(self, port, seed):
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=120)
        self.rng = random.Random(seed)

    def close(self):
        self.connection.close()

    def call(self, method, path, body=None, headers=None):
        self.connection.request(method, path, body, headers or {})
        reply = self.connection.getresponse()
        content = reply.read()
        if reply.status >= 400:
            assert json.loads(content)["detail"]
            assert reply.status != 429 or reply.headers["Retry-After"]
            raise Refused(reply.status, content)
        return content

    def render(self, scene):
        return self.call("POST", "/v1/render", json.dumps(scene).encode())

    def picture(self, **options):
        scene = wall(self.rng, **{"size": self.rng.randint(8, 64),
                                  "samples": self.rng.choice([1, 4]),
                                  "format": self.rng.choice(["png", "png", "jpeg"]), **options})
        assert_picture(self.render(scene), scene)

    def channel(self):
        scene = wall(self.rng, format="npy", channel="transmittance")
        assert np.abs(decode(self.render(scene)) - transmittance(scene)).max() < 0.002

    def new_model(self):
        """Uploads a model that no cache has seen, renders it and deletes it."""
        content = b"# %d\n" % self.rng.getrandbits(64) + WALL_OBJ
        assert json.loads(self.call("POST", "/v1/assets", content))["id"] == asset_id(content)
        scene = wall(self.rng, model=asset_id(content))
        assert_picture(self.render(scene), scene)
        self.call("DELETE", f"/v1/assets/{asset_id(content)}")

    def photo(self):
        scene = wall(self.rng)
        color, depth = io.BytesIO(), io.BytesIO()
        Image.new("RGB", (32, 32)).save(color, "PNG")
        np.save(depth, np.full((32, 32), scene["camera"]["position"][2], np.float32))
        text = json.dumps({"photo": {"color": "color", "depth": "depth"}, "fog": scene["fog"]})
        parts = {b"scene": text.encode(), b"color": color.getvalue(), b"depth": depth.getvalue()}
        body = b"".join(b'--edge\r\nContent-Disposition: form-data; name="%s"\r\n\r\n%s\r\n' % part
                        for part in parts.items()) + b"--edge--\r\n"
        headers = {"Content-Type": "multipart/form-data; boundary=edge"}
        assert_picture(self.call("POST", "/v1/render", body, headers), scene)

    def batch(self):
        scenes = [wall(self.rng) for _ in range(3)]
        body = json.dumps({"scene": {}, "variants": scenes}).encode()
        archive = zipfile.ZipFile(io.BytesIO(self.call("POST", "/v1/batch", body)))
        for number, scene in enumerate(scenes):
            assert_picture(archive.read(f"{number:04}.png"), scene)

    def mistake(self):
        path, body, status = self.rng.choice([
            ("/v1/render", b'{"fog": ', 400), ("/v1/render", b'{"fgo": {}}', 422),
            ("/v1/render", b'{"objects": [{"model": "data:,glTF"}]}', 422), ("/v1/no", b"", 404)])
        try:
            self.call("POST", path, body)
        except Refused as refusal:
            assert refusal.status == status
        else:
            raise AssertionError(f"accepted {body}")

    def departure(self):
        """Hangs up on a render or an upload, after all or part of the body."""
        body = json.dumps(wall(self.rng)).encode()
        path, sent = self.rng.choice([(b"render", None), (b"render", 20), (b"assets", 20)])
        with socket.create_connection(("127.0.0.1", self.connection.port)) as leaver:
            leaver.sendall(b"POST /v1/%s HTTP/1.1\r\nHost: 127.0.0.1\r\n" % path +
                           b"Content-Length: %d\r\n\r\n" % len(body) + body[:sent])

    def metrics(self):
        assert b"brume_program_compiles_total" in self.call("GET", "/metrics")

    def anything(self):
        weights = {self.picture: 50, self.channel: 10, self.new_model: 5, self.photo: 10,
                   self.batch: 5, self.mistake: 10, self.departure: 5, self.metrics: 5}
        self.rng.choices(list(weights), list(weights.values()))[0]()


@contextmanager
def clients(port, count, action, each, seed=0, finish=True):
    """Runs `count` clients, which each do `action` up to `each` times, and gives a live tally.

    At the end of the block they finish their share, or without `finish` only what they have begun.
    """
    tally, lock, stop = Counter(), threading.Lock(), threading.Event()

    def run(number):
        with closing(Client(port, f"{seed} {number}")) as client:
            for _ in range(each):
                if stop.is_set():
                    break
                try:
                    action(client)
                    status = 200
                except Refused as refusal:
                    status = refusal.status
                with lock:
                    tally[status] += 1

    with ThreadPoolExecutor(count) as pool:
        runs = [pool.submit(run, number) for number in range(count)]
        try:
            yield tally
            if finish:
                wait(runs, return_when=FIRST_EXCEPTION)
        finally:
            stop.set()
            for done in runs:
                done.result()


def wait_until(condition, seconds=120):
    """The condition's first true result."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.02)
    return result
