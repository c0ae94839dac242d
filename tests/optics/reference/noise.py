"""The fog's noise."""
import itertools

import numpy as np


def lattice_noise(points, seed):
    cell = np.floor(points)
    blend = (points - cell) ** 2 * (3 - 2 * (points - cell))
    corner = cell.astype(np.int64)
    sides = [[(((corner[..., axis] + side) % 1024 * factor).astype(np.uint32),
               blend[..., axis] if side else 1 - blend[..., axis]) for side in (0, 1)]
             for axis, factor in enumerate((0x8da6b343, 0xd8163841, 0xcb1ab31f))]
    total = 0
    for (i, x_weight), (j, y_weight), (k, z_weight) in itertools.product(*sides):
        h = i + j + k + np.uint32(seed * 0x9e3779b9 % 2 ** 32)
        h = (h ^ h >> 15) * np.uint32(0x2c1b3c6d)
        total = total + x_weight * y_weight * z_weight * ((h >> 8) / 2 ** 23 - 1)
    return total


def noise_factor(noise, points, time):
    q = (points - np.multiply(noise.get("wind", 0), time)) / noise.get("scale", 10)
    octaves = range(noise.get("octaves", 3))
    n = sum(lattice_noise(2 ** k * q + 17.25 * k, noise.get("seed", 0)) / 2 ** k for k in octaves)
    return np.maximum(0, 1 + 2 * noise.get("strength", 0.5) * n / sum(0.5 ** k for k in octaves))
