"""Draws the picture of docs/photos.md."""
import cv2
import numpy as np
from PIL import Image

from support.photos import pixels_of
from support.street import Street, ask_with_points, matrix_of


def depth_colors(depth):
    levels = np.uint8(255 * (np.log(depth / 3) / np.log(40)).clip(0, 1))
    colors = cv2.applyColorMap(levels, cv2.COLORMAP_TURBO)[..., ::-1]
    return np.where(np.isinf(depth)[..., None], 255, colors)


def draw(service, path):
    street = Street(service)
    points = street.sweep(32, above=0.3)
    depth, sources, foggy = (
        pixels_of(ask_with_points(service, street.photo, points, matrix_of(street.lens), name,
                                  fog={"mode": "exp", "visibility": 150, "color": "auto"}))
        for name in ("depth", "depth_source", "color"))
    sweep = np.where(sources[..., None] == 0, depth_colors(depth), street.photo // 3)
    sheet = np.vstack([np.hstack([street.photo, sweep]),
                       np.hstack([depth_colors(depth), np.round(255 * foggy)])])
    Image.fromarray(np.uint8(sheet)).save(path, quality=88)
