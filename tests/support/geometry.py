"""Placement and colour as the scene format defines them, written apart from the renderer."""
import numpy as np


def unit(vectors):
    vectors = np.asarray(vectors, float)
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-300)


def placement_matrix(placement):
    """Scale, then rotation about X, Y and Z, then position."""
    linear = np.diag(np.broadcast_to(placement.get("scale", 1), 3).astype(float))
    for axis, angle in enumerate(np.radians(placement.get("rotation", [0, 0, 0]))):
        a, b = (axis + 1) % 3, (axis + 2) % 3
        turn = np.eye(3)
        turn[a, a] = turn[b, b] = np.cos(angle)
        turn[b, a], turn[a, b] = np.sin(angle), -np.sin(angle)
        linear = turn @ linear
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = linear, placement.get("position", [0, 0, 0])
    return matrix


def copies(item):
    """One matrix for each copy of an object."""
    own = placement_matrix(item)
    return [placement_matrix(copy) @ own for copy in item.get("instances", [{}])]


def to_linear(encoded):
    encoded = np.maximum(encoded, 0)
    return np.where(encoded <= 0.04045, encoded / 12.92, ((encoded + 0.055) / 1.055) ** 2.4)


def to_srgb(linear):
    linear = np.maximum(linear, 0)
    return np.where(linear <= 0.0031308, linear * 12.92, 1.055 * linear ** (1 / 2.4) - 0.055)


def linear_color(color):
    """The light of "#rrggbb" or of [r, g, b]."""
    if isinstance(color, str):
        color = np.array(list(bytes.fromhex(color[1:]))) / 255
    return to_linear(np.asarray(color, float))


def psnr(picture, other):
    """In decibels, of two pictures on a scale of 0 to 255."""
    error = np.mean((np.asarray(picture, float) - other) ** 2)
    return 10 * np.log10(255 ** 2 / max(error, 1e-6))
