#!/usr/bin/python3
"""Makes the density grid in cloud.json anew: a cumulus of balls that grow on balls."""
import base64
import re
import tempfile
from pathlib import Path

import numpy as np
import pyopenvdb
from numpy.typing import NDArray

SIZE = (104, 68, 72)  # cells along x, y and z
LEVELS = 6  # of density; few, so that the file is small


def balls() -> list[tuple[NDArray[np.float64], float]]:
    random = np.random.default_rng(11)
    latest = [(np.array([x, y, z], float), float(radius)) for x, y, z, radius in (
        (52, 14, 36, 19), (30, 9, 38, 13), (74, 10, 34, 14), (48, 32, 35, 14), (60, 42, 37, 10),
        (17, 6, 35, 8), (88, 6, 38, 8), (44, 8, 52, 10), (60, 8, 20, 10))]
    every = list(latest)
    for children in (11, 8):
        ways = random.normal([0, 0.35, 0], 1, (len(latest), children, 3))
        latest = [(centre + 0.95 * radius * way / np.linalg.norm(way),
                   radius * random.uniform(0.25, 0.48))
                  for (centre, radius), own in zip(latest, ways) for way in own]
        every += latest
    return every


def main() -> None:
    points = np.moveaxis(np.indices(SIZE), 0, -1).astype(np.float32)
    depth = np.full(SIZE, -1.0)
    for centre, radius in balls():
        depth = np.maximum(depth, radius - np.linalg.norm(points - centre, axis=-1))
    density = np.clip(depth / 1.6 + 0.4, 0, 1) * np.clip(points[..., 1] / 4 - 0.4, 0, 1)
    grid = pyopenvdb.FloatGrid()
    grid.copyFromArray((np.round(density * LEVELS) / LEVELS).astype(np.float32))
    grid.prune()
    grid.name, grid.saveFloatAsHalf = "density", True
    with tempfile.NamedTemporaryFile(suffix=".vdb") as file:
        pyopenvdb.write(file.name, grid)
        text = base64.b64encode(Path(file.name).read_bytes()).decode()
    scene = Path(__file__).with_suffix(".json")
    field = f'"grid": "data:;base64,{text}"'
    scene.write_text(re.sub(r'"grid": "[^"]*"', field, scene.read_text()))


if __name__ == "__main__":
    main()
