"""The plain way to fog a driving frame with SciPy and OpenCV: files in, a PNG out.

It neither finds the sky nor drops wrong depths, and it mixes encoded values.
"""
import functools

import cv2
import numpy as np
from scipy.interpolate import griddata


@functools.cache
def slant(height, width, fx, fy, cx, cy):
    y, x = np.ogrid[:height, :width]
    return np.sqrt(1 + ((x - cx) / fx) ** 2 + ((y - cy) / fy) ** 2).astype(np.float32)


def read(file):
    return cv2.imdecode(np.frombuffer(file, np.uint8), cv2.IMREAD_UNCHANGED)


def interpolate(inverse, anchors):
    """Linear between the anchors, and beyond them the nearest value."""
    holes = np.nonzero(inverse == 0)
    inverse[holes] = griddata(np.nonzero(anchors), inverse[anchors], holes, fill_value=0)
    known = inverse > 0
    _, nearest = cv2.distanceTransformWithLabels(np.uint8(~known), cv2.DIST_L2, 3,
                                                 labelType=cv2.DIST_LABEL_PIXEL)
    return inverse[known][nearest - 1]


def fog(photo, inverse, lens, visibility, level):
    clear = cv2.exp(slant(*inverse.shape, **lens) / inverse * np.float32(np.log(0.05) / visibility))
    foggy = cv2.blendLinear(photo, np.full_like(photo, level), clear, 1 - clear)
    return cv2.imencode(".png", foggy)[1].tobytes()


def from_sweep(photo, sweep, matrix, *settings):
    photo, matrix = read(photo), np.float32(matrix)
    points = np.frombuffer(sweep, np.float32).reshape(-1, 4)[:, :3] @ matrix[:, :3].T + matrix[:, 3]
    points = points[points[:, 2] > 0.1]
    x, y = np.round(points[:, :2] / points[:, 2:]).astype(int).T
    seen = (x >= 0) & (x < photo.shape[1]) & (y >= 0) & (y < photo.shape[0])
    inverse = np.zeros(photo.shape[:2], np.float32)
    inverse[y[seen], x[seen]] = 1 / points[seen, 2]
    return fog(photo, interpolate(inverse, inverse > 0), *settings)


def from_disparity(photo, disparity, baseline, lens, *settings):
    """Only the pixels around holes are triangulated, which gives the same result far sooner."""
    inverse = (np.float32(read(disparity)) - 1).clip(0) / np.float32(256 * baseline * lens["fx"])
    rims = (cv2.dilate(np.uint8(inverse == 0), None) > 0) & (inverse > 0)
    return fog(read(photo), interpolate(inverse, rims), lens, *settings)
