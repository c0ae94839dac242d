"""Fogs a folder of photos with NumPy and OpenCV, on every core.

    numpy_photos.py FOLDER OUTPUT FOCAL_LENGTH DEPTH_SCALE FOG_LEVEL VISIBILITY...

It mixes encoded values, as data set scripts do, which spares it the conversion to linear light.
"""
import functools
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cv2
import numpy as np


@functools.cache
def metres_per_unit(height, width, focal, scale):
    """Turns stored depth into distance along each pixel's ray."""
    y, x = np.ogrid[:height, :width]
    slope = np.hypot(x - (width - 1) / 2, y - (height - 1) / 2) / focal
    return (scale * np.hypot(1, slope)).astype(np.float32)


def fog(path, output, focal, scale, level, *visibilities):
    photo = cv2.imread(str(path))
    depth = cv2.imread(str(path.parents[1] / "depth" / path.name), cv2.IMREAD_UNCHANGED)
    distance = depth * metres_per_unit(*depth.shape, focal, scale)
    airlight = np.full_like(photo, level)
    for visibility in visibilities:
        clear = cv2.exp(distance * np.float32(np.log(0.05) / visibility))
        foggy = cv2.blendLinear(photo, airlight, clear, 1 - clear)
        cv2.imwrite(str(output / f"{path.stem}_{visibility:g}.png"), foggy)


if __name__ == "__main__":
    folder, output = map(Path, sys.argv[1:3])
    numbers = [float(word) for word in sys.argv[3:]]
    output.mkdir()
    cv2.setNumThreads(1)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        list(pool.map(lambda path: fog(path, output, *numbers), (folder / "rgb").iterdir()))
