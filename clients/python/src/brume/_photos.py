"""Takes a photo apart into what the service needs, and gives a result the photo's own form."""
from __future__ import annotations

import os
import sys
from typing import Any

import numpy as np

from . import _npy
from ._npy import Array

_LUMA = np.array([0.299, 0.587, 0.114], np.float32)  # as PIL and OpenCV weigh the channels


def is_pil(value: Any) -> bool:
    module = sys.modules.get("PIL.Image")
    return module is not None and isinstance(value, module.Image)


def is_file(value: Any) -> bool:
    return isinstance(value, (str, bytes, bytearray, os.PathLike))


def _pil_pixels(image: Any) -> Array:
    if image.mode == "I":  # how older versions of PIL open a 16-bit PNG
        return np.asarray(image).clip(0, 65535).astype(np.uint16)
    if image.mode not in ("L", "LA", "RGB", "RGBA", "F") and not image.mode.startswith("I;16"):
        has_alpha = image.mode == "PA" or "transparency" in image.info
        image = image.convert("RGBA" if has_alpha else "RGB")
    return np.asarray(image)


class Photo:
    """`color` is what to send, and `dtype` the type to ask for."""

    def __init__(self, photo: Any) -> None:
        self._as_pil = is_pil(photo)
        self._pixels: Array | None = None
        self.color, self.dtype = photo, "uint8"
        if is_file(photo):
            return
        pixels = _pil_pixels(photo) if self._as_pil else np.asarray(photo)
        self._shape = pixels.shape
        self._planar = pixels.ndim == 3 and pixels.shape[0] <= 4 < pixels.shape[2]
        if self._planar:
            pixels = pixels.transpose(1, 2, 0)
        elif pixels.ndim == 2:
            pixels = pixels[..., None]
        if pixels.ndim != 3 or not 1 <= pixels.shape[2] <= 4 or pixels.size == 0:
            raise ValueError("a photo's shape must be H×W, H×W×C or C×H×W with 1 to 4 channels, "
                             f"not {self._shape}")
        self._pixels = pixels
        self.color = pixels[..., :3 if pixels.shape[2] >= 3 else 1]
        self.dtype = {"u1": "uint8", "u2": "uint16"}.get(pixels.dtype.str[1:], "float32")

    def restore(self, rgb: Array) -> Any:
        """A picture from the service, with the photo's shape, type and alpha."""
        pixels = self._pixels
        if pixels is None:
            return rgb
        height, width, channels = pixels.shape
        if channels < 3:
            grey = (rgb @ _LUMA)[..., None]
            rgb = grey if self.dtype == "float32" else np.rint(grey)
        if self._planar or channels != 3 or rgb.dtype != pixels.dtype:
            result = np.empty(self._shape, pixels.dtype)
            target = (result.transpose(1, 2, 0) if self._planar
                      else result.reshape(height, width, channels))
            _npy.copy_pixels(target[..., :rgb.shape[2]], rgb)
            target[..., rgb.shape[2]:] = pixels[..., rgb.shape[2]:]
        else:
            result = rgb
        return sys.modules["PIL.Image"].fromarray(result) if self._as_pil else result
