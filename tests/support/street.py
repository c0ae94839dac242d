"""A street of our own, as a camera, a LiDAR and a stereo matcher see it, with its true depth."""
import json

import cv2
import numpy as np

from support.photos import npy_file, pil_file, rays
from support.service import ROOT

SCENE = json.loads((ROOT / "docs/pictures/street.json").read_text())
EYE = np.array(SCENE["camera"]["position"])
# The lowest and the highest ring and the step along one, in degrees, and the range in metres.
LIDARS = {64: (-24.8, 2, 0.18, 120), 32: (-30.67, 10.67, 0.33, 100)}


def lens_of(width, height, focal):
    return {"fx": focal, "fy": focal, "cx": (width - 1) / 2, "cy": (height - 1) / 2}


def sample_rings(depth, lens, rings):
    """What a LiDAR at the camera would return of a depth map: points right, down and forward."""
    low, high, step, reach = LIDARS[rings]
    up, around = np.meshgrid(np.radians(np.linspace(low, high, rings)),
                             np.radians(np.arange(-50, 50, step)), indexing="ij")
    x = np.round(lens["cx"] + lens["fx"] * np.tan(around)).astype(int).ravel()
    y = np.round(lens["cy"] - lens["fy"] * np.tan(up) / np.cos(around)).astype(int).ravel()
    inside = (x >= 0) & (x < depth.shape[1]) & (y >= 0) & (y < depth.shape[0])
    x, y = x[inside], y[inside]
    x, y = x[depth[y, x] < reach], y[depth[y, x] < reach]
    return rays(depth.shape, lens)[y, x] * depth[y, x, None]


def matrix_of(lens):
    return [[lens["fx"], 0, lens["cx"], 0], [0, lens["fy"], lens["cy"], 0], [0, 0, 1, 0]]


def overcast(photo, sky, level, seed=0):
    """The photo under lumpy grey cloud of about this 8-bit level."""
    random = np.random.default_rng(seed)
    lumps = sum(0.6 ** octave * cv2.resize(random.normal(size=(3 << octave, 4 << octave)),
                                           sky.shape[::-1], interpolation=cv2.INTER_CUBIC)
                for octave in range(5))
    cloud = level * (1 + 0.1 * lumps + 0.06 * np.tanh(6 * lumps))[..., None] * [0.96, 1, 1.04]
    return np.where(sky[..., None], cloud, photo * (level / 255)).clip(0, 255).astype(np.uint8)


class Street:
    def __init__(self, service, width=640, height=240, focal=400, forward=0):
        self.service, self.size = service, {"width": width, "height": height}
        self.lens = lens_of(width, height, focal)
        self.eye = EYE - [0, 0, forward]
        self.photo, self.depth = self.view()
        self.sky = np.isinf(self.depth)

    def channel(self, name, offset):
        eye = self.eye + offset
        camera = {"position": list(eye), "target": list(eye - [0, 0, 1]), "intrinsics": self.lens}
        output = {**self.size, "channel": name, "format": "png" if name == "color" else "npy"}
        return self.service.render({**SCENE, "camera": camera, "output": output})

    def view(self, right=0.0):
        """A photo, with a mottling that stays on its surfaces, and its depth."""
        color, depth = (self.channel(name, [right, 0, 0]) for name in ("color", "depth"))
        points = rays(depth.shape, self.lens) * np.nan_to_num(depth, posinf=0)[..., None]
        points = np.float32(points * [1, -1, -1] + self.eye + [right, 0, 0])
        waves = np.float32(np.random.default_rng(1).normal(size=(3, 8)) * np.geomspace(3, 30, 8))
        mottling = 1 + 0.025 * np.sin(points @ waves).sum(axis=2) * np.isfinite(depth)
        noise = np.random.default_rng(int(100 * right)).normal(0, 0.7, color.shape)
        return (color * mottling[..., None] + noise).round().clip(0, 255).astype(np.uint8), depth

    def sweep(self, rings=64, above=0.0):
        """The points of a LiDAR that is this far above the camera, in the camera's axes."""
        depth = self.channel("depth", [0, above, 0]) if above else self.depth
        return np.float32(sample_rings(depth, self.lens, rings) - [0, above, 0])

    def disparity(self, baseline, levels):
        """OpenCV's semi-global matching with all its faults, in Cityscapes' encoding."""
        padded = [np.pad(photo, ((0, 0), (levels, 0), (0, 0)), "edge")
                  for photo in (self.photo, self.view(baseline)[0])]
        matcher = cv2.StereoSGBM_create(0, levels, 5, P1=200, P2=800, disp12MaxDiff=1,
                                        uniquenessRatio=5)
        sixteenths = matcher.compute(*padded)[:, levels:].astype(int)
        return np.where(sixteenths < 0, 0, 1 + 16 * sixteenths).astype(np.uint16)


def ask_with_points(service, photo, points, matrix, channel="depth", fields=None, **scene):
    """The reply for a photo and a point cloud, each a file or an array."""
    files = {"a": photo if isinstance(photo, bytes) else pil_file(photo, compress_level=1),
             "b": points if isinstance(points, bytes) else npy_file(points)}
    use = {"color": "a", "points": "b", "projection": matrix, **(fields or {})}
    output = {"channel": channel, "format": "npy"}
    return service.request({"photo": use, "output": output, **scene}, files)
