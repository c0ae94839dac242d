"""The public calls."""
from __future__ import annotations

import inspect
import json
import secrets
import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, overload
from urllib.parse import unquote

import numpy as np

from . import _npy
from ._connection import Reply
from ._errors import BrumeError, BrumeWarning
from ._npy import Array
from ._photos import Photo
from ._scenes import Attacher, Files, Json, file_fields, fog_of, intrinsics_of, to_text
from ._session import Session

_PICTURES = ("color", "clear")
_NUMBERED = ("id", "instance", "depth_source")


def _array_output(output: Mapping[str, Any], channel: str | None = None) -> Json:
    """An `output` that asks for the same as an array, or for the report."""
    output = dict(output)
    format_ = str(output.get("format", "png")).lower()
    if channel == "report" or (channel is None and format_ == "json"):
        return {**output, "format": "json"}
    if format_ == "exr":
        raise ValueError("an EXR is a file, not an array: use brume.encode")
    if format_ != "npy":
        output.setdefault("dtype", "uint16" if output.pop("bit_depth", 8) == 16 else "uint8")
    return {**output, "format": "npy", **({"channel": channel} if channel else {})}


def _decode(file: Array, output: Mapping[str, Any]) -> Any:
    if output["format"] == "json":
        return json.loads(file.tobytes())
    array = _npy.view(file)
    return array.astype(np.int32) if str(output.get("channel")).lower() in _NUMBERED else array


def _warn(texts: Iterable[str]) -> None:
    """Blames the caller's own line, for which Python then shows each text once."""
    for text in dict.fromkeys(texts):
        level, frame = 1, inspect.currentframe()
        while frame and frame.f_globals.get("__package__") == __package__:
            level, frame = level + 1, frame.f_back
        warnings.warn(text, BrumeWarning, stacklevel=level)


class Client:
    """A way to one server, safe to share between threads, to fork and to pickle.

    With no `url` and no BRUME_URL, each process starts a private server at its first call. `token`
    defaults to BRUME_TOKEN. `timeout` is how many seconds a call waits for a reply, and how long it
    keeps trying while the server is busy.
    """

    def __init__(self, url: str | None = None, token: str | None = None, *,
                 timeout: float = 600) -> None:
        self._session = Session(url, token, timeout)
        self._file_fields: frozenset[str] | None = None

    def __getstate__(self) -> Json:
        session = self._session
        return {"url": session.url, "token": session.token, "timeout": session.timeout}

    def __setstate__(self, state: Json) -> None:
        self._session, self._file_fields = Session(**state), None

    def __enter__(self) -> Client:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Ends the private server, if there is one. A later call starts another."""
        self._session.close()

    @overload
    def fog(self, photo: Any, depth: Any = None, *, channels: list[str] | tuple[str, ...],
            **options: Any) -> dict[str, Any]: ...

    @overload
    def fog(self, photo: Any, depth: Any = None, *, channels: str | None = None,
            **options: Any) -> Any: ...

    def fog(self, photo: Any, depth: Any = None, *, visibility: Any = None, color: Any = None,
            fog: Any = None, intrinsics: Any = None, fov: float | None = None,
            camera: Mapping[str, Any] | None = None, channels: str | Sequence[str] | None = None,
            seed: int | None = None, name: str | int | None = None, time: float | None = None,
            **photo_fields: Any) -> Any:
        """Puts fog into a photo, and returns a picture of the photo's shape and type.

        photo: an array of uint8, uint16 or floats from 0 to 1, a PIL image, a path or file bytes.
        depth: metres along the view axis, as an array, or likewise a file.
        visibility, color: of even fog, or of the first layer in `fog`. A pair is a random range.
        fog: anything that a scene's `fog` may be.
        intrinsics: a 3×3 matrix or (fx, fy, cx, cy). Or give `fov`, or a scene's whole `camera`.
        channels: the one to return, or a list, which gives a dict. "report" is the JSON report.
        seed, name: together fix the draw of random fog. With neither, each call draws anew.
        photo_fields: other fields of a scene's `photo`, such as `depth_scale`, `preset`, `points`
            with `projection`, or `estimate_depth`.
        """
        layers = fog_of(fog, visibility, color)
        if layers is None and (channels is None or "color" in channels):
            raise TypeError("say how much fog to make, as in visibility=100")
        source = Photo(photo)
        lens = {"fov": fov, "intrinsics": None if intrinsics is None else intrinsics_of(intrinsics)}
        scene = {"photo": {"color": source.color, "depth": depth, **photo_fields},
                 "camera": {**(camera or {}), **{k: v for k, v in lens.items() if v is not None}},
                 "output": {"dtype": source.dtype}, "fog": layers, "time": time, "seed": seed,
                 "name": secrets.token_hex(8) if seed is None and name is None else name}
        results = self.render(scene, channels=[channels or "color"]
                              if channels is None or isinstance(channels, str) else list(channels))
        results = {key: source.restore(value) if key.lower() in _PICTURES else value
                   for key, value in results.items()}
        return results.popitem()[1] if channels is None or isinstance(channels, str) else results

    def fit(self, foggy: Any, depth: Any = None, *, clear: Any = None, space: str | None = None,
            **options: Any) -> Json:
        """Finds the even fog that a photo has, and returns it as a layer to pass as `fog`.

        `clear` is the same view with no fog, which makes the fit much closer. `space` says how the
        fog was mixed, if that is known. The other arguments are as for `fog`.
        """
        fit = {"clear": None if clear is None else Photo(clear).color, "space": space}
        layer: Json = self.fog(foggy, depth, fit=fit, channels="report", **options)["fitted_fog"]
        return layer

    @overload
    def render(self, scene: Mapping[str, Any], files: Mapping[str, Any] | None = None, *,
               channels: list[str] | tuple[str, ...]) -> dict[str, Any]: ...

    @overload
    def render(self, scene: Mapping[str, Any], files: Mapping[str, Any] | None = None, *,
               channels: str | None = None) -> Any: ...

    def render(self, scene: Mapping[str, Any], files: Mapping[str, Any] | None = None, *,
               channels: str | Sequence[str] | None = None) -> Any:
        """Renders a scene to an array, or with a list of `channels` to a dict of them.

        Wherever the scene names a file it may have a path, bytes, an array or a key of `files`.
        `files` also holds those that a model names, such as its textures.
        """
        scene, attached = self._attach(scene, files)
        output = scene.get("output") or {}
        if channels is None or isinstance(channels, str):
            return self._render_one(scene, _array_output(output, channels), attached)
        outputs = {channel: _array_output(output, channel) for channel in channels}
        if len(outputs) > 1:
            try:
                variants = [{"output": each} for each in outputs.values()]
                batch = {"scene": {**scene, "output": None}, "variants": variants}
                return dict(zip(outputs, self._render_many(batch, outputs.values(), attached)))
            except BrumeError as error:
                # Asked one by one, the service gives the cause without a batch's terms.
                if error.status not in (422, None):
                    raise
        return {channel: self._render_one(scene, each, attached)
                for channel, each in outputs.items()}

    def batch(self, scene: Mapping[str, Any], files: Mapping[str, Any] | None = None,
              **options: Any) -> list[Any]:
        """Renders many pictures of a scene. `options` are a batch's, such as `variants` or `path`.

        All the arrays are in memory at once; `brume batch` streams them to a file.
        """
        batch, attached = self._attach({"scene": scene, **options}, files)
        output = batch["scene"].get("output") or {}
        batch["scene"]["output"] = _array_output(output)
        if "variants" not in batch:
            return self._render_many(batch, None, attached)
        outputs = [_array_output({**output, **(variant.get("output") or {})})
                   for variant in batch["variants"]]
        batch["scene"]["output"] = None
        batch["variants"] = [{**variant, "output": each}
                             for variant, each in zip(batch["variants"], outputs)]
        return self._render_many(batch, outputs, attached)

    def encode(self, scene: Mapping[str, Any], files: Mapping[str, Any] | None = None) -> bytes:
        """Renders a scene to a file in its `output.format`, which is PNG by default."""
        return self._post("/v1/render", *self._attach(scene, files)).body.tobytes()

    def _attach(self, request: Mapping[str, Any],
                files: Mapping[str, Any] | None) -> tuple[Json, Files]:
        if not isinstance(request, Mapping):
            raise TypeError(f"a scene must be a dict, not {type(request).__name__}")
        if self._file_fields is None:
            schema = self._session.request("/v1/schema").body.tobytes()
            self._file_fields = file_fields(json.loads(schema))
        attacher = Attacher(self._file_fields, files)
        return attacher.attach(dict(request)), attacher.files

    def _post(self, path: str, request: Mapping[str, Any], files: Files) -> Reply:
        reply = self._session.request(path, to_text(request), files)
        _warn(map(unquote, reply.headers.get_all("Brume-Warning", [])))
        return reply

    def _render_one(self, scene: Mapping[str, Any], output: Json, files: Files) -> Any:
        return _decode(self._post("/v1/render", {**scene, "output": output}, files).body, output)

    def _render_many(self, batch: Json, outputs: Iterable[Json] | None, files: Files) -> list[Any]:
        members = self._post("/v1/batch", batch, files).members
        entries = json.loads(members["manifest.json"].tobytes())["files"]
        _warn(text for entry in entries for text in entry["warnings"])
        return [_decode(members[entry["file"]], output) for entry, output
                in zip(entries, outputs or [batch["scene"]["output"]] * len(entries))]
