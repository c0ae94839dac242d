"""A server for this process alone."""
from __future__ import annotations

import ctypes
import json
import mmap
import multiprocessing.util
import os
import secrets
import shutil
import socket
import subprocess
import tempfile
import time
from typing import IO

import numpy as np

from ._errors import BrumeError
from ._npy import Array

# Settings for a public server, which the environment may hold.
_IGNORED = {"BRUME_HOST", "BRUME_PORT", "BRUME_TOKEN", "BRUME_TOKEN_FILE", "BRUME_NO_TOKEN"}
# A data loader runs many processes, each with a server.
_DEFAULTS = {"BRUME_WORKERS": "1", "BRUME_LOG_LEVEL": "error"}
_START_SECONDS = 120
_STOP_SECONDS = 5
_MAX_SOCKET_PATH = 107
_REGION_BYTES = 1 << 34  # of addresses in the shared file; only what is written takes memory


def _socket_path() -> str:
    name = f"brume-{secrets.token_hex(12)}.sock"
    path = os.path.join(tempfile.gettempdir(), name)
    return path if len(os.fsencode(path)) <= _MAX_SOCKET_PATH else os.path.join("/tmp", name)


def _memory_file() -> IO[bytes]:
    """Not in /dev/shm, which is small in containers. Conda's Python lacks os.memfd_create."""
    close_on_exec = 1
    descriptor = ctypes.CDLL(None, use_errno=True).memfd_create(b"brume-arrays", close_on_exec)
    if descriptor < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return open(descriptor, "r+b", buffering=0)


def _stop(process: subprocess.Popen[bytes], *files: IO[bytes]) -> None:
    for file in files:
        file.close()
    try:
        process.wait(_STOP_SECONDS)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()


def _message(line: str) -> str:
    return str(json.loads(line).get("detail", "")) if line.startswith("{") else line


class PrivateServer:
    """Listens on a Unix socket that only this user may open.

    It ends when its standard input closes, which the kernel sees to however this process ends.
    """

    def __init__(self) -> None:
        program = shutil.which("brume")
        if not program:
            raise BrumeError("the program brume is not on PATH: install it, or name a running "
                             "server in BRUME_URL")
        self.path = _socket_path()
        self._memory = _memory_file()
        self._regions = 0
        self._log = tempfile.TemporaryFile()
        environment = {key: value for key, value in os.environ.items() if key not in _IGNORED}
        # In a session of its own, it survives the Ctrl-C that interrupts a notebook's cell.
        self._process = subprocess.Popen(
            [program, "serve", "--socket", self.path, "--exit-with-stdin",
             "--no-warm-up", "--shared-memory", f"/proc/self/fd/{self._memory.fileno()}"],
            stdin=subprocess.PIPE, stdout=self._log, stderr=self._log, bufsize=0,
            pass_fds=[self._memory.fileno()], env={**_DEFAULTS, **environment},
            start_new_session=True)
        assert self._process.stdin
        self._files = (self._process.stdin, self._memory, self._log)
        # Unlike atexit, this also runs at the end of a multiprocessing worker.
        self.stop = multiprocessing.util.Finalize(self, _stop, (self._process, *self._files),
                                                  exitpriority=0)
        self._await_socket()

    def _await_socket(self) -> None:
        deadline = time.monotonic() + _START_SECONDS
        while self.is_running() and time.monotonic() < deadline:
            with socket.socket(socket.AF_UNIX) as probe:
                if probe.connect_ex(self.path) == 0:
                    return
            time.sleep(0.002)
        words = self.last_words()
        self.stop()
        raise BrumeError(f"the private server did not start: {words}")

    def is_running(self) -> bool:
        return self._process.poll() is None

    def last_words(self) -> str:
        self._log.seek(0)
        lines = self._log.read().decode(errors="replace").splitlines()
        return " ".join(filter(None, map(_message, lines[-3:]))) or "it gave no reason"

    def add_region(self) -> int:
        """The offset of a part of the shared memory that no other connection uses."""
        self._regions += 1
        self._memory.truncate(self._regions * _REGION_BYTES)
        return (self._regions - 1) * _REGION_BYTES

    def map(self, offset: int, size: int) -> mmap.mmap:
        if size > _REGION_BYTES:
            raise BrumeError(f"one call may have {_REGION_BYTES >> 30} GiB of arrays, not {size}")
        return mmap.mmap(self._memory.fileno(), size, offset=offset)

    def read(self, offset: int, size: int) -> Array:
        content = np.empty(size, np.uint8)
        done = 0
        while done < size:  # one call reads 2 GiB at most
            count = os.preadv(self._memory.fileno(), [content[done:].data], offset + done)
            if not count:
                raise OSError("the shared memory ends before the reply does")
            done += count
        return content

    def disown(self) -> None:
        """For a forked child, whose copy of the pipe would keep the parent's server alive."""
        self.stop.cancel()
        self._process.returncode = 0
        for file in self._files:
            file.close()
