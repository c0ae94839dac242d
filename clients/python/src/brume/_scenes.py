"""Builds a scene's JSON from Python values, and collects the files that it needs."""
from __future__ import annotations

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Union

import numpy as np

from ._npy import Array
from ._photos import is_pil

Json = dict[str, Any]
Files = dict[str, Union[bytes, Array]]


def between(low: Any, high: Any, *, log: bool | None = None) -> Json:
    """A random number, vector or colour, for any field of a fog layer.

    It is drawn evenly, or with `log` evenly in its logarithm, which is the default for visibility.
    """
    return {"range": [low, high]} if log is None else {"range": [low, high], "log": log}


def one_of(*options: Any, weights: Any = None) -> Json:
    """A random choice between values of a field, between layers, or between whole fogs."""
    return {"choice": list(options)} if weights is None else {"choice": list(options),
                                                              "weights": weights}


def _is_pair(value: Any) -> bool:
    return isinstance(value, (tuple, list)) and len(value) == 2


def fog_of(fog: Any, visibility: Any, color: Any) -> Any:
    """`visibility` and `color` speak of the first layer, as the flags of `brume dataset` do."""
    changes = {key: between(*value) if _is_pair(value) else value
               for key, value in (("visibility", visibility), ("color", color))
               if value is not None}
    if not changes:
        return fog
    first, *rest = (fog if isinstance(fog, (list, tuple)) else [fog]) or [None]
    layer: Json = {"preset": first} if isinstance(first, str) else dict(first or {})
    if "choice" in layer:
        layer["choice"] = [option if option == "none" else fog_of(option, visibility, color)
                           for option in layer["choice"]]
    else:
        if visibility is not None:
            layer.pop("density", None)
            if not layer.keys() & {"mode", "preset", "engine"}:
                layer["mode"] = "exp"
        layer.update(changes)
    return [layer, *rest] if rest else layer


def intrinsics_of(lens: Any) -> Any:
    if isinstance(lens, Mapping):
        return lens
    numbers = np.asarray(lens, float)
    if numbers.shape in ((3, 3), (3, 4), (4, 4)):
        numbers = numbers[[0, 1, 0, 1], [0, 1, 2, 2]]
    if numbers.shape != (4,):
        raise ValueError("intrinsics must be a 3×3 or 3×4 matrix, (fx, fy, cx, cy) or a dict, "
                         f"not an array of shape {numbers.shape}")
    return dict(zip(("fx", "fy", "cx", "cy"), numbers.tolist()))


def _plain(value: Any) -> Any:
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    raise TypeError(f"a scene cannot hold a value of type {type(value).__name__}")


def to_text(request: Any) -> bytes:
    return json.dumps(request, default=_plain, separators=(",", ":")).encode()


def file_fields(schema: Json) -> frozenset[str]:
    """The keys whose values are files, but for `color`, which is one only in a photo."""
    return frozenset(key for table in schema["$defs"].values()
                     for key, field in table.get("properties", {}).items()
                     if field.get("x-kind") == "file") - {"color"}


def _content(file: Any) -> bytes | Array:
    if isinstance(file, (str, os.PathLike)):
        return Path(file).read_bytes()
    if isinstance(file, (bytes, bytearray)):
        return bytes(file)
    return np.asarray(file.convert("RGBA") if is_pil(file) and file.mode == "P" else file)


class Attacher:
    """Replaces the paths, bytes and arrays in a scene with the names of `files`."""

    def __init__(self, fields: frozenset[str], files: Mapping[str, Any] | None) -> None:
        self._fields = fields
        self.files: Files = {name: _content(file) for name, file in (files or {}).items()}

    def attach(self, value: Any, in_photo: bool = False) -> Any:
        if isinstance(value, dict):
            return {key: self._name(key, member)
                    if key in self._fields or (in_photo and key == "color")
                    else self.attach(member, in_photo or key == "photo")
                    for key, member in value.items()}
        if isinstance(value, (list, tuple)) and value and isinstance(value[0], (dict, str)):
            return [self.attach(member, in_photo) for member in value]
        return value

    def _name(self, key: str, file: Any) -> Any:
        if file is None or isinstance(file, (dict, int, float)):
            return file  # for the service to judge
        if isinstance(file, (str, os.PathLike)):
            name = os.fspath(file)
            if name not in self.files and not name.startswith(("sha256:", "data:")):
                self.files[name] = _content(file)
            return name
        name = key if key not in self.files else f"{key} {len(self.files)}"
        self.files[name] = _content(file)
        return name
