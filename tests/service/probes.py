"""Small scenes, raw sockets and stopped workers, for testing the service around the renderer."""
import base64
import contextlib
import http.client
import io
import json
import os
import signal
import socket
import zlib

import numpy as np
from PIL import Image

from support.service import decode
from support.traffic import wait_until

SIZE = {"width": 32, "height": 24}
RED, BLUE = [255, 0, 0], [0, 0, 255]

# A square that fills the view of CAMERA, in the colour of its texture.
CAMERA = {"position": [0, 0, 1], "target": [0, 0, 0], "fov": 20}
SQUARE_OBJ = (b"mtllib square.mtl\nusemtl paint\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\n"
              b"vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n")
SQUARE_MTL = b"newmtl paint\nKd 1 1 1\nmap_Kd Maps/Paint.png\n"


def flat(color="#336699", **output):
    """A scene of one colour."""
    return {"output": {**SIZE, **output}, "background": color}


def wall(**changes):
    """A black wall 10 m ahead."""
    return {"output": SIZE, "camera": {"position": [0, 0, 10], "target": [0, 0, 0], "fov": 1},
            "objects": [{"shape": "box", "position": [0, 0, -0.5], "scale": [9, 9, 1],
                         "material": {"color": "#000", "unlit": True}}], **changes}


def textured(name):
    """A scene in the colour of the image `name`."""
    return {"output": SIZE, "camera": CAMERA, "objects": [
        {"shape": "box", "material": {"color": "#fff", "unlit": True, "texture": name}}]}


def png(color):
    file = io.BytesIO()
    Image.new("RGB", (4, 4), tuple(color)).save(file, "PNG")
    return file.getvalue()


def middle(body):
    pixels = decode(body)
    return pixels[pixels.shape[0] // 2, pixels.shape[1] // 2].tolist()


def hue(body):
    """Which of red, green and blue is strongest in the middle of a lit picture."""
    return "rgb"[np.argmax(middle(body)[:3])]


def url_argument(text):
    return base64.urlsafe_b64encode(zlib.compress(text.encode())).rstrip(b"=").decode()


def problem(reply, status):
    """The body of a reply that must be this problem."""
    assert reply.status_code == status, reply.text
    assert reply.headers["Content-Type"] == "application/problem+json"
    assert reply.json()["status"] == status
    return reply.json()


def events(service, name):
    lines = service.log().split("\n")[:-1]
    entries = [json.loads(line) for line in lines if line.startswith("{")]
    return [entry for entry in entries if entry["event"] == name]


def worker_pids(service):
    """Of the workers that are ready now."""
    def alive():
        pids = [entry["pid"] for entry in events(service, "worker ready")]
        pids = [pid for pid in pids if os.path.exists(f"/proc/{pid}")]
        return pids if len(pids) == events(service, "listening")[0]["workers"] else None
    return wait_until(alive)


@contextlib.contextmanager
def workers_stopped(service):
    """Makes every render take as long as the block does."""
    pids = worker_pids(service)
    for pid in pids:
        os.kill(pid, signal.SIGSTOP)
    try:
        yield pids
    finally:
        for pid in pids:
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGCONT)


def connect(service, data=b""):
    connection = socket.create_connection(("127.0.0.1", service.port), timeout=90)
    connection.sendall(data)
    return connection


def head(path, *headers, method="POST"):
    return "\r\n".join([f"{method} {path} HTTP/1.1", "Host: localhost", *headers, "", ""]).encode()


def start_post(service, document, path="/v1/render"):
    """A connection on which a whole request has been sent."""
    body = json.dumps(document).encode()
    return connect(service, head(path, f"Content-Length: {len(body)}") + body)


def read_reply(connection):
    reply = http.client.HTTPResponse(connection)
    reply.begin()
    reply.body = reply.read()
    return reply


def is_closed(connection):
    """Waits for the service to hang up or to say more."""
    try:
        return connection.recv(1) == b""
    except ConnectionError:
        return True
