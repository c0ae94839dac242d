"""Builds the Dockerfile on a bare Debian, which also shows that the package lists suffice."""
import json
import os
import random
import re
import signal
import subprocess

import psutil
import pytest
import requests

from support.service import ROOT
from support.traffic import WALL_OBJ, asset_id, assert_picture, wait_until, wall

pytestmark = [pytest.mark.skipif(os.geteuid() != 0, reason="buildah's chroot mode needs root"),
              pytest.mark.timeout(2400)]


def output(*command):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-4000:] + done.stderr[-4000:]
    return done.stdout.strip()


class Image:
    """The image, and a container made from it, in a store of their own."""

    def __init__(self, folder):
        self.buildah = ["buildah", "--root", folder / "store", "--runroot", folder / "run",
                        "--storage-driver", "vfs"]
        mirror = output("apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian")
        base = output(*self.buildah, "from", "scratch")
        output("mmdebstrap", "--variant=apt", "--aptopt=Acquire::Retries 3", "bookworm",
               output(*self.buildah, "mount", base), mirror.split()[0])
        output(*self.buildah, "commit", "--rm", base, "base")
        output(*self.buildah, "build", "--isolation", "chroot", "--format", "docker", "--tag",
               "brume", "--build-arg", "BASE=localhost/base", "-f", ROOT / "deploy/Dockerfile",
               ROOT)
        self.config = json.loads(output(*self.buildah, "inspect", "brume"))["Docker"]["config"]
        self.container = output(*self.buildah, "from", "brume")
        self.root = output(*self.buildah, "mount", self.container)

    def command(self, words, data, port):
        """Runs `words` as an engine would with --read-only and a volume on /data."""
        script = ('root=$1 data=$2 && shift 2 && mount --bind -o ro "$root" "$root" && '
                  'mount --bind "$data" "$root/data" && mount -t proc proc "$root/proc" && '
                  'mount --bind /dev/null "$root/dev/null" && exec env -i "$@"')
        return ["unshare", "--mount", "sh", "-c", script, "sh", self.root, data,
                "PATH=/usr/sbin:/usr/bin", *self.config["Env"], f"BRUME_PORT={port}",
                "chroot", f"--userspec={self.config['User']}", self.root, *words]


@pytest.fixture(scope="module")
def image(tmp_path_factory):
    built = Image(tmp_path_factory.mktemp("image"))
    size = output("du", "-sm", "--apparent-size", built.root).split()[0]
    print(f"\nthe image unpacks to {size} MiB")
    yield built
    output(*built.buildah, "rm", "--all")
    output(*built.buildah, "rmi", "--all")


def test_it_holds_no_compiler_and_no_sources(image):
    tools = {"cc", "gcc", "g++", "clang", "cmake", "make"}
    assert not tools & set(os.listdir(f"{image.root}/usr/bin"))
    assert not {"src", "build"} & set(os.listdir(image.root))


@pytest.mark.parametrize("backend", ["osmesa", "egl"])
def test_it_serves_unprivileged_on_a_read_only_root(image, backend, tmp_path):
    data, log = tmp_path / "data", tmp_path / "log"
    output("cp", "--archive", f"{image.root}/data", data)
    serve = [*image.config["Entrypoint"], *image.config["Cmd"], "--backend", backend]
    with log.open("w") as file:
        server = psutil.Popen(image.command(serve, data, 0), stdout=file, stderr=file)
    try:
        wait_until(lambda: server.poll() is not None or "http://" in log.read_text())
        assert server.poll() is None, log.read_text()
        port = re.search(r"http://[^\s\"/]+:(\d+)", log.read_text())[1]
        health = image.command(image.config["Healthcheck"]["Test"][1:], data, port)
        wait_until(lambda: subprocess.run(health, capture_output=True).returncode == 0)
        assert 0 not in server.uids()

        http, url = requests.Session(), f"http://127.0.0.1:{port}/v1"
        http.trust_env = False
        assert http.post(f"{url}/render", data="{}").status_code == 401
        token = re.search(r"BRUME_TOKEN=(\S+)", log.read_text())[1]
        http.headers["Authorization"] = f"Bearer {token}"
        assert http.post(f"{url}/assets", data=WALL_OBJ).ok
        scene = wall(random.Random(1), model=asset_id(WALL_OBJ))
        assert_picture(http.post(f"{url}/render", json=scene).content, scene)
        assert [path.read_bytes() for path in (data / "assets").iterdir()] == [WALL_OBJ]

        server.send_signal(signal.SIGTERM)
        assert server.wait(60) == 0
        assert subprocess.run(health, capture_output=True).returncode == 1
    finally:
        if server.poll() is None:
            server.kill()
