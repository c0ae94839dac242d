"""The rays of a scene's camera."""
from typing import NamedTuple

import numpy as np

from support.geometry import unit


class Rays(NamedTuple):
    origins: np.ndarray
    directions: np.ndarray  # of unit length
    forward: np.ndarray

    def at(self, lengths):
        """Points, for one length a ray or for a row of lengths a ray."""
        if lengths.ndim == 1:
            return self.origins + lengths[:, None] * self.directions
        return self.origins[:, None] + lengths[..., None] * self.directions[:, None]

    def take(self, chosen):
        return Rays(self.origins[chosen], self.directions[chosen], self.forward)


def camera_to_world(camera):
    """With OpenCV's axes: X right, Y down, Z forward."""
    forward = unit(np.subtract(camera["target"], camera["position"]))
    right = unit(np.cross(forward, camera.get("up", [0, 1, 0])))
    pose = np.eye(4)
    pose[:3] = np.stack([right, np.cross(forward, right), forward, camera["position"]], 1)
    return pose


def intrinsics(scene):
    """An orthographic camera's focal lengths are in pixels a metre."""
    camera, width, height = scene["camera"], scene["output"]["width"], scene["output"]["height"]
    seen = camera.get("height", 2 * np.tan(np.radians(camera.get("fov", 45)) / 2))
    centred = {"fx": height / seen, "fy": height / seen,
               "cx": (width - 1) / 2, "cy": (height - 1) / 2}
    return camera.get("intrinsics", centred)


def rays_through(scene, pixels):
    """`pixels` holds rows of x and y, with pixel centres at whole numbers."""
    lens, pose = intrinsics(scene), camera_to_world(scene["camera"])
    across = (pixels - [lens["cx"], lens["cy"]]) / [lens["fx"], lens["fy"]] @ pose[:3, :2].T
    forward, position = pose[:3, 2], pose[:3, 3]
    if scene["camera"].get("projection") == "orthographic":
        return Rays(position + across, np.broadcast_to(forward, across.shape), forward)
    return Rays(np.broadcast_to(position, across.shape), unit(forward + across), forward)
