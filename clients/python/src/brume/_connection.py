"""One kept-alive HTTP connection, to a named server or a private one."""
from __future__ import annotations

import http.client
import json
import mmap
import secrets
import socket
import struct
from collections.abc import Iterator
from typing import Any, NamedTuple
from urllib.parse import SplitResult

import numpy as np

from . import _npy
from ._errors import BrumeError
from ._npy import Array
from ._private import PrivateServer
from ._scenes import Files

_ZIP_HEADER = struct.Struct("<4s18xIHH")


class Reply(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    body: Array  # of bytes, writable
    members: dict[str, Array]  # of a batch's ZIP, in place of the body


def _part_header(boundary: str, name: str, more: str = "") -> bytes:
    if "\r" in name or "\n" in name:
        raise ValueError(f"a file's name cannot have a line break: {name!r}")
    quoted = name.replace('"', "%22")
    return (f'\r\n--{boundary}\r\nContent-Disposition: form-data; name="{quoted}"{more}\r\n\r\n'
            .encode())


def _read_exactly(response: http.client.HTTPResponse, size: int) -> Array:
    content = np.empty(size, np.uint8)
    if size and response.readinto(content.data) != size:
        raise http.client.IncompleteRead(b"")
    return content


def _read_members(response: http.client.HTTPResponse) -> dict[str, Array]:
    """Each file goes straight into its array; zipfile would need the whole archive first."""
    members: dict[str, Array] = {}
    while True:
        magic, size, name_size, extra_size = _ZIP_HEADER.unpack(
            _read_exactly(response, _ZIP_HEADER.size).data)
        if magic != b"PK\x03\x04":
            response.read()
            return members
        name = _read_exactly(response, name_size + extra_size)[:name_size].tobytes().decode()
        members[name] = _read_exactly(response, size)
        if name == "error.json":
            raise BrumeError(json.loads(members[name].tobytes())["detail"])


def _read_reply(response: http.client.HTTPResponse) -> Reply:
    members = {}
    if response.headers.get_content_type() == "application/zip":
        members, body = _read_members(response), np.empty(0, np.uint8)
    elif response.length:
        body = _read_exactly(response, response.length)
    else:
        body = np.frombuffer(bytearray(response.read()), np.uint8)
    return Reply(response.status, response.headers, body, members)


class Connection:
    """For one thread at a time."""

    def __init__(self, http_connection: http.client.HTTPConnection, prefix: str = "",
                 token: str | None = None) -> None:
        self._http, self._prefix = http_connection, prefix
        self._headers = {"Authorization": f"Bearer {token}"} if token else {}

    @staticmethod
    def to(url: SplitResult, token: str | None, timeout: float) -> Connection:
        kind = http.client.HTTPSConnection if url.scheme == "https" else http.client.HTTPConnection
        return Connection(kind(url.netloc, timeout=timeout), url.path.rstrip("/"), token)

    def close(self) -> None:
        self._http.close()

    def exchange(self, path: str, text: bytes | None, files: Files) -> Reply:
        """POSTs the JSON `text` with its files, or GETs if there is none."""
        headers = dict(self._headers)
        pieces: list[Any] = [text] if text else []
        if text and files:
            boundary = secrets.token_hex(24)
            headers["Content-Type"] = f"multipart/form-data; boundary={boundary}"
            pieces = self._join([_part_header(boundary, "scene"), text,
                                 *self._parts(boundary, files), f"\r\n--{boundary}--".encode()])
        headers["Content-Length"] = str(sum(map(len, pieces)))
        was_open = self._http.sock is not None
        try:
            return self._send(path, headers, pieces)
        except OSError as cause:
            # Servers and proxies close a connection that has been idle.
            if not was_open or isinstance(cause, socket.timeout):
                raise
            return self._send(path, headers, pieces)

    def _send(self, path: str, headers: dict[str, str], pieces: list[Any]) -> Reply:
        try:
            try:
                self._http.request("POST" if pieces else "GET", self._prefix + path, pieces or None,
                                   headers)
            except (BrokenPipeError, ConnectionResetError):
                if self._http.sock is None:
                    raise
                # The server may have refused the request before its end, and said why.
            return _read_reply(self._http.getresponse())
        except BaseException:
            self.close()  # or the next call would read this one's reply
            raise

    def _join(self, pieces: list[Any]) -> list[Any]:
        """Each piece costs a system call, so small requests go as one."""
        return [b"".join(pieces)] if sum(map(len, pieces)) < 1 << 16 else pieces

    def _parts(self, boundary: str, files: Files) -> Iterator[Any]:
        for name, file in files.items():
            if isinstance(file, bytes):
                yield from (_part_header(boundary, name), file)
            else:
                yield _part_header(boundary, name) + _npy.header(file)
                yield _npy.contiguous(file, _npy.sent_type(file)).reshape(-1).view(np.uint8).data


class _UnixHttp(http.client.HTTPConnection):
    def __init__(self, path: str, timeout: float) -> None:
        super().__init__("localhost", timeout=timeout)
        self._path = path

    def connect(self) -> None:
        self.sock = socket.socket(socket.AF_UNIX)
        self.sock.settimeout(self.timeout)
        self.sock.connect(self._path)


class PrivateConnection(Connection):
    """Puts arrays in memory that the renderer maps, and finds a picture there too."""

    def __init__(self, server: PrivateServer, timeout: float) -> None:
        super().__init__(_UnixHttp(server.path, timeout))
        self.server = server
        self._offset = server.add_region()
        self._reply_offset = server.add_region()
        self._headers["Brume-Shared-Offset"] = str(self._reply_offset)
        self._memory: mmap.mmap | None = None

    def exchange(self, path: str, text: bytes | None, files: Files) -> Reply:
        reply = super().exchange(path, text, files)
        size = int(reply.headers.get("Brume-Shared-Size", 0))
        return reply._replace(body=self.server.read(self._reply_offset, size)) if size else reply

    def _parts(self, boundary: str, files: Files) -> Iterator[Any]:
        arrays = {name: file for name, file in files.items()
                  if not isinstance(file, bytes) and file.size}
        yield from super()._parts(boundary, {name: file for name, file in files.items()
                                             if name not in arrays})
        sizes = [_npy.HEADER_BYTES + array.size * _npy.sent_type(array).itemsize
                 for array in arrays.values()]
        needed = sum(sizes) + len(sizes) * mmap.PAGESIZE
        if needed > len(self._memory or b""):
            self._memory = self.server.map(self._offset, needed)
        start = 0
        for (name, array), size in zip(arrays.items(), sizes):
            assert self._memory
            self._memory[start:start + _npy.HEADER_BYTES] = _npy.header(array)
            _npy.copy_pixels(np.ndarray(array.shape, _npy.sent_type(array), self._memory,
                                        start + _npy.HEADER_BYTES), array)
            yield _part_header(boundary, name, f'; shared="{self._offset + start}+{size}"')
            start += size + -size % mmap.PAGESIZE
