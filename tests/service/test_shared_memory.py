"""Parts that a client of a Unix socket puts into shared memory."""
import json
import mmap
import os
import subprocess

import numpy as np
import pytest

from support.photos import npy_file, street
from support.service import BRUME, decode, run

COLOR, DEPTH = street()
PHOTO = npy_file(COLOR)
SCENE = json.dumps({"photo": {"color": "a", "depth": "b"}})


def body(place):
    parts = [('"scene"', SCENE.encode()), (f'"a"; shared="{place}"', b""), ('"b"', npy_file(DEPTH))]
    return b"".join(f"--cut\r\nContent-Disposition: form-data; name={name}\r\n\r\n".encode()
                    + content + b"\r\n" for name, content in parts) + b"--cut--"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("shared")


@pytest.fixture(scope="module")
def post(folder):
    (folder / "memory").write_bytes(bytes(mmap.PAGESIZE) + PHOTO)
    flags = "--socket socket --shared-memory memory --exit-with-stdin --no-warm-up --workers 1"
    with subprocess.Popen([BRUME, "serve", *flags.split(), "--data-dir", "data"], cwd=folder,
                          stdin=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as server:
        assert "listening" in server.stderr.readline()
        yield lambda place, *flags: subprocess.check_output(
            ["curl", "--silent", "--unix-socket", "socket", "--noproxy", "*", "--data-binary", "@-",
             "-H", "Content-Type: multipart/form-data; boundary=cut", "http://localhost/v1/render",
             *flags],
            input=body(place), cwd=folder)
        log = server.communicate()[1]
    assert server.returncode == 0 and "Sanitizer" not in log, log


def test_a_shared_part_is_a_file_like_any_other(post):
    assert np.array_equal(decode(post(f"{mmap.PAGESIZE}+{len(PHOTO)}")), COLOR)


def test_a_reply_goes_where_the_client_asks(post, folder):
    offset = mmap.PAGESIZE + len(PHOTO)
    head = post(f"{mmap.PAGESIZE}+{len(PHOTO)}", "-i", "-H", f"Brume-Shared-Offset: {offset}")
    memory = (folder / "memory").read_bytes()
    os.truncate(folder / "memory", offset)
    assert head.endswith(b"\r\n\r\n") and b"Brume-Shared-Size: %d\r" % len(memory[offset:]) in head
    assert np.array_equal(decode(memory[offset:]), COLOR)
    assert memory[mmap.PAGESIZE:offset] == PHOTO
    refusal = post(f"{mmap.PAGESIZE}+{len(PHOTO)}", "-H", "Brume-Shared-Offset: -1")
    assert b"number of bytes" in refusal


@pytest.mark.parametrize("place", [f"{mmap.PAGESIZE}+{len(PHOTO) + 1}", "1+10", "0", "0+-1",
                                   f"{1 << 63}+1", "0+10x"])
def test_a_place_must_lie_inside_the_memory(post, place):
    assert "OFFSET+SIZE" in json.loads(post(place))["detail"]


def test_only_a_unix_socket_has_shared_memory(service, tmp_path):
    reply = service.post("/v1/render", data=body("0+10"),
                         headers={"Content-Type": "multipart/form-data; boundary=cut"})
    assert reply.status_code == 422 and "--shared-memory" in reply.json()["detail"]
    done = run("serve", "--port", 0, "--data-dir", tmp_path, "--shared-memory", __file__, text=True)
    assert done.returncode and "needs --socket" in done.stderr
