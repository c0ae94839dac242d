"""EXR files, as OpenCV reads them."""
import os

import cv2
import numpy as np

os.environ["OPENCV_IO_ENABLE_OPENEXR"] = "1"


def decode_exr(body):
    pixels = cv2.imdecode(np.frombuffer(body, np.uint8), cv2.IMREAD_UNCHANGED)
    return pixels if pixels.ndim == 2 else pixels[..., [2, 1, 0, 3][:pixels.shape[2]]]


def render_light(service, scene, files=None, **output):
    """A render's linear light."""
    reply = service.request(
        {**scene, "output": {**scene.get("output", {}), **output, "format": "exr"}}, files)
    assert reply.status_code == 200, reply.text
    return decode_exr(reply.content)
