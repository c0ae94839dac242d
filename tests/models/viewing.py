"""A fixed view of a model, in which each place in the world has a known pixel."""
import io
import zipfile

import numpy as np
from PIL import Image

from support.service import decode

SIZE = 40
RED, GREEN, BLUE, WHITE, BLACK = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255), (0, 0, 0)
QUARTERS = [RED, GREEN, BLUE, WHITE]
# Makes a white matte square white. A polished one reflects it away from the camera.
SLANTED_LIGHT = {"lights": [{"type": "directional", "direction": [-1, 0, -1],
                             "intensity": np.pi * 2 ** 0.5}]}


def image(rows, kind="PNG", repeat=8):
    """An image file in which each of the given texels is a block."""
    texels = np.array(rows, np.uint8).repeat(repeat, 0).repeat(repeat, 1)
    file = io.BytesIO()
    Image.fromarray(texels).save(file, kind, lossless=True)
    return file.getvalue()


def quartered(kind="PNG"):
    return image([QUARTERS[:2], QUARTERS[2:]], kind)


def zipped(files, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


class View:
    """Looks along −Z from z = 10 at the square from −2 to 2, ten pixels to the metre."""

    def __init__(self, service):
        self.service = service

    def reply(self, model, files=None, channel="color", scene=None, **fields):
        whole = {
            "output": {"width": SIZE, "height": SIZE, "samples": 1, "channel": channel,
                       "format": "png" if channel == "color" else "npy"},
            "camera": {"projection": "orthographic", "height": 4, "position": [0, 0, 10],
                       "target": [0, 0, 0]},
            "background": "#000",
            "lights": [{"type": "ambient", "intensity": np.pi}],
            "objects": [{"model": "model", **fields}],
            **(scene or {})}
        return self.service.request(whole, {"model": model, **(files or {})})

    def picture(self, model, files=None, **options):
        reply = self.reply(model, files, **options)
        assert reply.status_code == 200, reply.text
        return decode(reply.content)

    def outline(self, model, files=None, **options):
        return np.isfinite(self.picture(model, files, channel="depth", **options))

    def report(self, model, files=None, scene=None, **fields):
        output = {"width": SIZE, "height": SIZE, "format": "json"}
        reply = self.reply(model, files, scene={"output": output, **(scene or {})}, **fields)
        assert reply.status_code == 200, reply.text
        return reply.json()

    def bounds(self, model, files=None, **options):
        bounds = self.report(model, files, **options)["bounds"]
        return np.array([bounds["min"], bounds["max"]])

    def warnings(self, model, files=None, **options):
        return " ".join(self.report(model, files, **options)["warnings"])

    def refusal(self, model, files=None, pointer="model", **options):
        reply = self.reply(model, files, **options)
        assert reply.status_code == 422, reply.text if not reply.ok else "it was drawn"
        assert reply.json()["pointer"] == f"/objects/0/{pointer}"
        return reply.json()["detail"]


def at(picture, x, y):
    pixel = picture[int((2 - y) * 10), int((x + 2) * 10)]
    return tuple(pixel[:3].tolist()) if np.ndim(pixel) else pixel


def quarters(picture):
    """The colours of the square from −1 to 1, in the order of QUARTERS."""
    return [at(picture, x, y) for y in (0.5, -0.5) for x in (-0.5, 0.5)]


def rectangle(left, bottom, right, top):
    """The outline that such a rectangle must have."""
    centres = (np.arange(SIZE) + 0.5) / 10 - 2
    return np.outer((-centres > bottom) & (-centres < top), (centres > left) & (centres < right))


def encoded(linear):
    return 255 * (12.92 * linear if linear <= 0.0031308 else 1.055 * linear ** (1 / 2.4) - 0.055)


SQUARE = rectangle(-1, -1, 1, 1)
