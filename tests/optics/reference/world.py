"""A scene's objects as a flat list, and rays cast at them."""
import itertools
from typing import NamedTuple

import numpy as np

from optics.reference.shapes import dot, intersect
from support.geometry import copies

MATERIAL = {"color": "#cccccc", "roughness": 0.8, "metallic": 0, "emissive": "#000000",
            "emissive_intensity": 1, "opacity": 1, "unlit": False}


class Part(NamedTuple):
    item: dict
    matrix: np.ndarray
    id: int = 0
    material: dict = MATERIAL
    fog: bool = True
    cast_shadow: bool = True


class Hits(NamedTuple):
    lengths: np.ndarray
    normals: np.ndarray  # turned towards the rays
    parts: np.ndarray  # indices, or −1
    faces: np.ndarray


def flatten(objects, groups=(Part({}, np.eye(4)),), ids=None):
    """One part for each copy of each shape."""
    ids, parts = ids or itertools.count(1), []
    for item in objects:
        number = next(ids)
        placed = [Part(item, group.matrix @ matrix, number,
                       {**group.material, **item.get("material", {})},
                       group.fog and item.get("fog", True),
                       group.cast_shadow and item.get("cast_shadow", True))
                  for group in groups for matrix in copies(item)]
        parts += flatten(item["children"], placed, ids) if "children" in item else placed
    return parts


def cast(parts, origins, directions):
    count = len(origins)
    hits = Hits(np.full(count, np.inf), np.zeros((count, 3)), np.full(count, -1),
                np.zeros(count, int))
    for index, part in enumerate(parts):
        lengths, normals, faces = intersect(part.item, part.matrix, origins, directions)
        nearer = lengths < hits.lengths
        normals *= -np.sign(dot(normals, directions))[:, None]
        hits.lengths[nearer], hits.normals[nearer] = lengths[nearer], normals[nearer]
        hits.parts[nearer], hits.faces[nearer] = index, faces[nearer]
    return hits


def sunlit(parts, points, towards_sun):
    flat = points.reshape(-1, 3)
    casters = [part for part in parts if part.cast_shadow]
    hits = cast(casters, flat + 1e-3 * towards_sun, np.broadcast_to(towards_sun, flat.shape))
    return np.isinf(hits.lengths).reshape(points.shape[:-1])
