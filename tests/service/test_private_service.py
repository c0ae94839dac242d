"""A service that one program starts for itself: --socket and --exit-with-stdin."""
import contextlib
import json
import socket
import subprocess

import pytest

from probes import RED, flat, middle, read_reply
from support.service import BRUME, run
from support.traffic import wait_until


@contextlib.contextmanager
def serving(path):
    command = [BRUME, "serve", "--socket", path, "--exit-with-stdin", "--workers", "1",
               "--data-dir", path.with_name("data")]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as process:
        wait_until(lambda: run("health", "--socket", path).returncode == 0)
        yield process


def test_it_serves_its_owner_alone_and_ends_with_its_parent(tmp_path):
    path = tmp_path / "s"
    with serving(path) as process, socket.socket(socket.AF_UNIX) as connection:
        assert path.stat().st_mode & 0o777 == 0o600
        body = json.dumps(flat("#f00"))
        connection.connect(str(path))
        connection.sendall(f"POST /v1/render HTTP/1.1\r\nHost: any\r\n"
                           f"Content-Length: {len(body)}\r\n\r\n{body}".encode())
        assert middle(read_reply(connection).body)[:3] == RED
        second = run("serve", "--socket", path, "--data-dir", tmp_path / "data")
        assert second.returncode == 1 and b"in use" in second.stderr
    assert process.returncode == 0 and not path.exists()


def test_the_socket_of_a_killed_service_is_replaced(tmp_path):
    with socket.socket(socket.AF_UNIX) as left_behind:
        left_behind.bind(str(tmp_path / "s"))
    with serving(tmp_path / "s") as process:
        assert process.poll() is None


@pytest.mark.parametrize("name, cause", [("file", b"in use"), ("s" * 120, b"107 bytes")],
                         ids=["a file", "too long"])
def test_a_path_that_cannot_be_a_socket_is_left_alone(tmp_path, name, cause):
    (tmp_path / name).write_text("kept")
    ended = run("serve", "--socket", tmp_path / name, "--data-dir", tmp_path / "data")
    assert ended.returncode == 1 and cause in ended.stderr
    assert (tmp_path / name).read_text() == "kept"
