"""Requests from any thread or process: finding the server, retrying, and raising its errors."""
from __future__ import annotations

import http.client
import json
import os
import random
import threading
import time
import weakref
from urllib.parse import SplitResult, urlsplit

from ._connection import Connection, PrivateConnection, Reply
from ._errors import BrumeError
from ._private import PrivateServer
from ._scenes import Files

_sessions: weakref.WeakSet[Session] = weakref.WeakSet()
_jitter = random.SystemRandom()  # leaves the program's own random numbers alone


def _parse_url(url: str) -> SplitResult:
    parts = urlsplit(url if "://" in url else f"http://{url}")
    if parts.scheme not in ("http", "https") or not parts.hostname or "@" in parts.netloc:
        raise ValueError("a server's URL must be like http://127.0.0.1:8080, with its token apart")
    return parts


def _error_of(reply: Reply) -> BrumeError:
    if reply.headers.get_content_type() == "application/problem+json":
        problem = json.loads(reply.body.tobytes())
        return BrumeError(problem.get("detail", ""), reply.status, problem.get("pointer"))
    text = " ".join(reply.body[:200].tobytes().decode(errors="replace").split())
    return BrumeError(f"the server answered {reply.status}: {text}", reply.status)


def _close_all(connections: list[Connection]) -> None:
    while connections:
        connections.pop().close()


class Session:
    def __init__(self, url: str | None, token: str | None, timeout: float) -> None:
        self.url, self.token, self.timeout = url, token, timeout
        self._lock = threading.Lock()
        self._idle: list[Connection] = []
        self._server: PrivateServer | None = None
        _sessions.add(self)
        weakref.finalize(self, _close_all, self._idle)

    def request(self, path: str, text: bytes | None = None, files: Files | None = None) -> Reply:
        deadline = time.monotonic() + self.timeout
        while (reply := self._exchange(path, text, files or {})).status == 429:
            after = reply.headers.get("Retry-After", "")
            # At random, so that the workers of a loader do not all come back at once.
            pause = (int(after) if after.isdigit() else 1) + _jitter.uniform(0, 0.25)
            if time.monotonic() + pause > deadline:
                break
            time.sleep(pause)
        if reply.status != 200:
            raise _error_of(reply)
        return reply

    def _exchange(self, path: str, text: bytes | None, files: Files) -> Reply:
        connection = self._borrow()
        try:
            return connection.exchange(path, text, files)
        except (OSError, http.client.HTTPException) as cause:
            if not isinstance(connection, PrivateConnection):
                raise BrumeError(f"no whole reply came from {self._url()}: {cause!r}") from cause
            server = connection.server
            raise BrumeError(f"no whole reply came from the private server: {cause!r}"
                             if server.is_running()
                             else f"the private server ended: {server.last_words()}") from cause
        finally:
            with self._lock:
                if getattr(connection, "server", None) is self._server:
                    self._idle.append(connection)
                else:
                    connection.close()

    def _url(self) -> str | None:
        return self.url or os.environ.get("BRUME_URL")

    def _borrow(self) -> Connection:
        with self._lock:
            if self._server and not self._server.is_running():
                self._release()
            if self._idle:
                return self._idle.pop()
            if not self._server and (url := self._url()):
                token = self.token or os.environ.get("BRUME_TOKEN") or ""
                return Connection.to(_parse_url(url), token.strip(), self.timeout)
            self._server = self._server or PrivateServer()
            return PrivateConnection(self._server, self.timeout)

    def _release(self) -> None:
        _close_all(self._idle)
        if self._server:
            self._server.stop()
        self._server = None

    def close(self) -> None:
        with self._lock:
            self._release()

    def _start_afresh(self) -> None:
        """A forked child shares no connection, memory or private server with its parent."""
        self._lock = threading.Lock()
        if self._server:
            self._server.disown()
        self._release()


def _after_fork() -> None:
    for session in list(_sessions):
        session._start_afresh()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
