"""Photos and depth maps for tests, written by other libraries, and the fog formula in NumPy."""
import io

import cv2
import numpy as np
from PIL import Image

from support.geometry import to_linear, to_srgb

FOG = {"mode": "exp", "visibility": 20, "color": "#d0e0f0"}
FOG_COLOR = np.array([0xd0, 0xe0, 0xf0])


def pil_file(pixels, kind="PNG", **options):
    image = pixels if isinstance(pixels, Image.Image) else Image.fromarray(pixels)
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def cv_file(pixels, extension, *options):
    return cv2.imencode(extension, pixels, options)[1].tobytes()


def cv_pixels(file):
    """All of a file's bits and channels, in RGB order."""
    pixels = cv2.imdecode(np.frombuffer(file, np.uint8), cv2.IMREAD_UNCHANGED)
    return pixels if pixels.ndim == 2 else pixels[..., [2, 1, 0, 3][:pixels.shape[2]]]


def npy_file(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


def street(width=96, height=64, seed=0):
    """A noisy photo of a red and a green board before a blue wall, and its depth in metres."""
    y, x = np.mgrid[:height, :width] / np.array([height, width])[:, None, None]
    depth = 1 / (0.06 + 0.02 * y)
    color = np.full((height, width, 3), (70, 110, 200))
    red = (x > 0.11) & (x < 0.43) & (y > 0.17) & (y < 0.6)
    green = np.hypot(x - 0.72, y - 0.7) < 0.17
    color[red], depth[red] = (210, 50, 40), 3
    color[green], depth[green] = (40, 190, 60), 6
    color += np.random.default_rng(seed).integers(-6, 7, color.shape)
    return color.astype(np.uint8), depth.astype(np.float32)


def ask(service, color, depth, photo=None, **scene):
    """The reply for a photo and a depth map, each a file or an array."""
    files = {"a": color if isinstance(color, bytes) else pil_file(color),
             "b": depth if isinstance(depth, bytes) else npy_file(depth)}
    return service.request({"photo": {"color": "a", "depth": "b", **(photo or {})}, **scene}, files)


def pixels_of(reply):
    assert reply.status_code == 200, reply.text
    body = reply.content
    return np.load(io.BytesIO(body)) if body.startswith(b"\x93NUMPY") else cv_pixels(body)


def channel(service, name, color, depth, photo=None, **scene):
    output = {"channel": name, "format": "npy"}
    return pixels_of(ask(service, color, depth, photo, output=output, **scene))


def refusal(reply):
    assert reply.status_code == 422, reply.status_code
    return reply.json()["detail"]


def rays(shape, intrinsics=None):
    """For each pixel, the point one metre along the view axis: right, down and forward."""
    focal = shape[0] / 2 / np.tan(np.radians(45 / 2))
    k = intrinsics or {"fx": focal, "fy": focal, "cx": (shape[1] - 1) / 2, "cy": (shape[0] - 1) / 2}
    y, x = np.mgrid[:shape[0], :shape[1]]
    return np.dstack([(x - k["cx"]) / k["fx"], (y - k["cy"]) / k["fy"], np.ones(x.shape)])


def transmittance(depth, visibility, intrinsics=None):
    distance = depth * np.linalg.norm(rays(depth.shape, intrinsics), axis=2)
    return 0.05 ** (distance / visibility)


def fogged(color, clearness, fog_color=FOG_COLOR, space="linear"):
    """In levels from 0 to 255, not rounded."""
    t = clearness[..., None]
    if space == "srgb":
        return color * t + fog_color * (1 - t)
    return 255 * to_srgb(to_linear(color / 255) * t + to_linear(fog_color / 255) * (1 - t))


def assert_within_a_level(actual, expected):
    assert actual.shape == expected.shape
    assert np.abs(actual - np.round(expected)).max() <= 1
