"""The private server's life, named servers, threads and processes."""
import contextlib
import http.server
import multiprocessing
import os
import pickle
import signal
import stat
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import psutil
import pytest

import brume
from support.service import ROOT, Service

DEPTH = np.full((20, 30), 5.0)
SCRIPT = """
import os, sys, brume, numpy
brume.fog(numpy.zeros((8, 8, 3)), numpy.ones((8, 8)), visibility=9, fov=45)
if os.fork() == 0:
    sys.stdin.read()
    sys.exit()
print(flush=True)
os.wait()
"""


def echo(level, client=brume):
    """A picture that only this call can have asked for."""
    photo = np.full((20, 30, 3), level, np.uint8)
    return bool((client.fog(photo, DEPTH, channels="clear", fov=45) == level).all())


def servers(process):
    return [child for child in process.children() if child.name() == "brume"]


def has_ended(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


@pytest.mark.parametrize("end", ["exit", "kill"])
def test_the_private_server_is_closed_to_others_and_ends_with_its_process(tmp_path, end):
    environment = {**os.environ, "PYTHONPATH": str(ROOT / "clients/python/src"),
                   "TMPDIR": str(tmp_path), "BRUME_HOST": "0.0.0.0", "BRUME_TOKEN": "other"}
    with subprocess.Popen([sys.executable, "-W", "error::ResourceWarning", "-c", SCRIPT],
                          env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          stderr=subprocess.PIPE) as script:
        assert script.stdout.readline(), script.stderr.read()
        [server] = servers(psutil.Process(script.pid))
        family = [server, *server.children()]
        assert not server.connections("inet")
        path = Path(server.cmdline()[server.cmdline().index("--socket") + 1])
        assert stat.S_IMODE(path.stat().st_mode) == 0o600
        # A killed script leaves its forked child alive.
        script.kill() if end == "kill" else script.stdin.close()
        deadline = time.monotonic() + 30
        while not all(map(has_ended, family)):
            assert time.monotonic() < deadline
            time.sleep(0.02)
        script.stdin.close()
        assert not script.stderr.read()
    assert not path.exists() and not list(tmp_path.iterdir())


def test_a_private_server_that_died_is_replaced():
    before = servers(psutil.Process())
    with brume.Client() as client:
        assert echo(1, client)
        [server] = set(servers(psutil.Process())) - set(before)
        server.terminate()
        while not has_ended(server) or server.num_threads() > 1:
            time.sleep(0.01)
        assert echo(2, client)
    assert set(servers(psutil.Process())) <= set(before)


def test_a_server_that_cannot_start_says_why(monkeypatch):
    monkeypatch.setenv("BRUME_WORKERS", "many")
    with pytest.raises(brume.BrumeError, match="BRUME_WORKERS"):
        echo(1, brume.Client())
    monkeypatch.setenv("PATH", "")
    with pytest.raises(brume.BrumeError, match="not on PATH"):
        echo(1, brume.Client())


def test_threads_get_their_own_pictures(client):
    with ThreadPoolExecutor(6) as pool:
        assert all(pool.map(lambda level: echo(level, client), range(120)))


@pytest.mark.parametrize("method", ["fork", "spawn"])
@pytest.mark.parametrize("named", [False, True])
def test_workers_get_their_own_pictures(request, method, named):
    global SHARED
    with brume.Client(request.getfixturevalue("service").url if named else None) as SHARED:
        assert echo(0, SHARED)
        with multiprocessing.get_context(method).Pool(2) as pool:
            # Forked workers inherit the client, open connection and all.
            pending = (pool.map_async(echo_shared, range(60), 1) if method == "fork"
                       else pool.starmap_async(echo, [(level, SHARED) for level in range(4)], 2))
            assert all(echo(level, SHARED) for level in range(100, 130)) and all(pending.get(120))
        assert echo(0, SHARED)


def echo_shared(level):
    return echo(level, SHARED)


def test_an_interrupted_call_leaves_no_reply_for_the_next():
    assert echo(0)
    [server] = [each for each in servers(psutil.Process()) if "--socket" in each.cmdline()]
    before = signal.signal(signal.SIGUSR1, signal.default_int_handler)
    server.suspend()
    try:
        threading.Timer(0.2, signal.pthread_kill, [threading.get_ident(), signal.SIGUSR1]).start()
        with pytest.raises(KeyboardInterrupt):
            echo(1)
    finally:
        server.resume()
        signal.signal(signal.SIGUSR1, before)
    assert echo(2)


def test_tokens_limits_and_idle_connections(monkeypatch):
    with Service("--workers", 1, "--token", "secret", "--max-body", "1M",
                 "--client-timeout", 0.5) as guarded:
        with pytest.raises(brume.BrumeError) as raised:
            echo(1, brume.Client(guarded.url, "wrong"))
        copy = pickle.loads(pickle.dumps(raised.value))
        assert (copy.status, str(copy)) == (401, str(raised.value))
        monkeypatch.setenv("BRUME_URL", guarded.url)
        monkeypatch.setenv("BRUME_TOKEN", "secret")
        with brume.Client() as client:
            with pytest.raises(brume.BrumeError, match="--max-body"):
                client.fog(np.zeros((3000, 3000, 3), np.uint8), DEPTH, visibility=9)
            assert echo(1, client)
            time.sleep(1.5)
            assert echo(2, client)


class Busy(http.server.BaseHTTPRequestHandler):
    """Refuses as often as its server's `refusals` says, and then gives a picture."""

    def do_GET(self):
        self.answer(200, b'{"$defs": {}}')

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.server.times.append(time.monotonic())
        busy = len(self.server.times) <= self.server.refusals
        self.answer(*((429, b'{"detail": "the queue is full"}') if busy else (200, b"picture")))

    def answer(self, status, body):
        self.send_response(status)
        self.send_header("Retry-After", "1")
        self.send_header("Content-Type", "application/problem+json")
        self.end_headers()
        self.wfile.write(body)


def test_a_busy_server_is_asked_again_until_the_timeout():
    with http.server.HTTPServer(("127.0.0.1", 0), Busy) as server:
        server.times, server.refusals = [], 2
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        url = f"127.0.0.1:{server.server_port}"
        with pytest.raises(brume.BrumeError, match="^the queue is full$"):
            brume.Client(url, timeout=0.9).encode({})
        assert brume.Client(url).encode({}) == b"picture"
        assert server.times[2] - server.times[1] >= 1
        server.shutdown()
