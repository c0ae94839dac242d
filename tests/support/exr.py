"""EXR files, as OpenCV reads them."""
import os

from support.photos import pixels_of

os.environ["OPENCV_IO_ENABLE_OPENEXR"] = "1"


def render_light(service, scene, files=None, **output):
    """A render's linear light."""
    output = {**scene.get("output", {}), **output, "format": "exr"}
    return pixels_of(service.request({**scene, "output": output}, files))
