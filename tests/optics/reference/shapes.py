"""Where rays meet the exact shapes, each of which fills the unit cube around the origin.

A shape yields its faces as (lengths, normals), with NaN for the rays that miss.
"""
import functools

import numpy as np

from support.geometry import unit

UP, ACROSS = np.array([0, 1, 0]), np.array([1, 0, 1])


def dot(a, b):
    return np.einsum("...i,...i", a, b)


def to_local(matrix, origins, directions):
    inverse = np.linalg.inv(matrix)
    origins, directions = (np.tensordot(each, inverse[:3, :3].T, 1)
                           for each in (origins, directions))
    return origins + inverse[:3, 3], directions


def quadric_roots(origins, directions, weights, level):
    """Where Σ weights·p² = level."""
    a, b = dot(directions * weights, directions), dot(directions * weights, origins)
    root = np.sqrt(b * b - a * (dot(origins * weights, origins) - level))
    return (-b - root) / a, (-b + root) / a


def chord(shape, origins, directions):
    """Where each line enters and leaves a box or a sphere: both 0 if it misses."""
    if shape == "sphere":
        enter, leave = quadric_roots(origins, directions, 1, 0.25)
    else:
        sides = (-0.5 - origins) / directions, (0.5 - origins) / directions
        enter = functools.reduce(np.maximum, np.moveaxis(np.minimum(*sides), -1, 0))
        leave = functools.reduce(np.minimum, np.moveaxis(np.maximum(*sides), -1, 0))
    return np.where(enter < leave, enter, 0), np.where(enter < leave, leave, 0)


def flat(origins, directions, normal, offset, disc=False):
    lengths = (offset - origins @ normal) / (directions @ normal)
    points = (origins + lengths[:, None] * directions) * (normal == 0)
    inside = np.linalg.norm(points, 2 if disc else np.inf, axis=1) <= 0.5
    return np.where(inside, lengths, np.nan), np.broadcast_to(normal, origins.shape)


def quadric(origins, directions, weights, level, centre=0):
    for lengths in quadric_roots(origins - centre, directions, weights, level):
        points = origins + lengths[:, None] * directions
        yield np.where(abs(points[:, 1]) <= 0.5, lengths, np.nan), (points - centre) * weights


def torus(origins, directions, tube):
    """By stepping through the cube, then bisecting the first step that crosses the surface."""
    ring = 0.5 - tube / 2

    def inside(lengths):
        x, y, z = (origins[:, [axis]] + lengths * directions[:, [axis]] for axis in range(3))
        return ((np.sqrt(x * x + z * z) - ring) / tube) ** 2 + y * y < 0.25

    steps = np.linspace(*np.maximum(chord("box", origins, directions), 0), 128, axis=1)
    entered = inside(steps)
    first, rows = entered.argmax(1), np.arange(len(steps))
    low, high = steps[rows, np.maximum(first - 1, 0), None], steps[rows, first, None]
    for _ in range(20):
        middle = (low + high) / 2
        low, high = np.where(inside(middle), [low, middle], [middle, high])
    lengths = np.where(entered.any(1), high[:, 0], np.nan)
    points = origins + high * directions
    normals = (points - ring * unit(points * ACROSS)) / [tube ** 2, 1, tube ** 2]
    # A torus can hide itself, so its inner and outer sides count as two faces.
    outer = dot(normals * ACROSS, points) > 0
    return [(np.where(outer == side, lengths, np.nan), normals) for side in (False, True)]


def faces(item, origins, directions):
    shape, rays = item["shape"], (origins, directions)
    if shape == "plane":
        return [flat(*rays, UP, 0)]
    if shape == "box":
        return [flat(*rays, side * axis, 0.5) for axis in np.eye(3) for side in (-1, 1)]
    if shape == "sphere":
        return quadric(*rays, np.ones(3), 0.25)
    if shape == "torus":
        return torus(*rays, item.get("tube", 0.25))
    base = flat(*rays, -UP, 0.5, disc=True)
    if shape == "cone":
        return [base, *quadric(*rays, np.array([1, -0.25, 1]), 0, UP / 2)]
    return [base, flat(*rays, UP, 0.5, disc=True), *quadric(*rays, ACROSS, 0.25)]


def intersect(item, matrix, origins, directions):
    """The nearest hit of each ray: its length (or infinity), its normal and its face's number."""
    origins, directions = to_local(matrix, origins, directions)
    lengths, normals = np.full(len(origins), np.inf), np.zeros(origins.shape)
    numbers = np.zeros(len(origins), int)
    near = chord("box", origins * 0.999, directions * 0.999)[1] > 0
    if near.any():
        found, slopes = map(np.array, zip(*faces(item, origins[near], directions[near])))
        found = np.where(found > 1e-9, found, np.inf)
        numbers[near] = found.argmin(0)
        nearest = numbers[near], np.arange(near.sum())
        lengths[near] = found[nearest]
        normals[near] = unit(slopes[nearest] @ np.linalg.inv(matrix[:3, :3]))
    return lengths, normals, numbers
