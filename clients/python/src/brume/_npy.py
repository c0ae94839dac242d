"""Arrays as NPY files, without the copies and the slow header parsing of np.save and np.load."""
from __future__ import annotations

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

HEADER_BYTES = 256
_MAGIC = b"\x93NUMPY\x01\x00"
_REPLY_HEADER = re.compile(rb"\{'descr': '(...)', 'fortran_order': False, 'shape': \((.*?)\), \}")


def sent_type(array: Array) -> np.dtype[Any]:
    """The service computes with 32-bit floats, and knows no booleans."""
    if array.dtype.kind not in "fiub":
        raise TypeError(f"an array must hold plain numbers, not {array.dtype}")
    return np.dtype({"f": "<f4", "b": "u1"}.get(array.dtype.kind) or array.dtype.newbyteorder("<"))


def header(array: Array) -> bytes:
    text = repr({"descr": sent_type(array).str, "fortran_order": False, "shape": array.shape})
    length = HEADER_BYTES - len(_MAGIC) - 2
    return _MAGIC + length.to_bytes(2, "little") + text.encode().ljust(length - 1) + b"\n"


def copy_pixels(target: Array, source: Array) -> None:
    # NumPy is several times faster along rows than along a short last axis.
    if source.ndim == 3 and source.shape[2] <= 4 and not (source[0].flags.c_contiguous and
                                                          target[0].flags.c_contiguous):
        for channel in range(source.shape[2]):
            target[..., channel] = source[..., channel]
    else:
        target[...] = source


def contiguous(array: Array, dtype: np.dtype[Any]) -> Array:
    if array.size == 0 or (array.flags.c_contiguous and array.dtype == dtype):
        return array.astype(dtype, copy=False)
    copy = np.empty(array.shape, dtype)
    copy_pixels(copy, array)
    return copy


def view(file: Array) -> Array:
    """The array in a file that the service wrote. It shares the file's memory."""
    start = 10 + int.from_bytes(file[8:10].tobytes(), "little")
    found = _REPLY_HEADER.match(file[10:start].tobytes())
    if not found:
        raise ValueError("the reply is not an NPY file of Brume's")
    shape = [int(length) for length in found[2].split(b",")]
    return file[start:].view(found[1].decode()).reshape(shape)
