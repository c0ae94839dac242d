"""Installed copies work with the checkout and the build gone."""
import json
import os
import random
import re
import subprocess

import pytest

from support.mounts import after_mounts
from support.service import BRUME, ROOT, Service, run
from support.traffic import assert_picture, wall


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    folder = tmp_path_factory.mktemp("package")
    subprocess.run(["cpack", "-B", folder], cwd=BRUME.parent, check=True, capture_output=True)
    return next(folder.glob("brume_*.deb"))


@pytest.fixture(params=["cmake", "deb"])
def prefix(request, tmp_path):
    if request.param == "cmake":
        command = ["cmake", "--install", BRUME.parent, "--prefix", tmp_path / "usr"]
    else:
        command = ["dpkg-deb", "--extract", request.getfixturevalue("package"), tmp_path]
    subprocess.run(command, check=True, capture_output=True)
    return tmp_path / "usr"


def test_it_serves_and_renders_without_the_sources(prefix, tmp_path):
    assert (prefix / "share/man/man1/brume.1").exists()
    hidden = [["-t", "tmpfs", "empty", folder] for folder in (BRUME.parent, ROOT)]
    program = after_mounts(hidden, prefix / "bin/brume", tmp_path)
    scene = wall(random.Random(1))
    with Service("--workers", 1, program=program) as service:
        assert not os.path.exists(f"/proc/{service.process.pid}/root{ROOT}/shaders")
        assert "<title>" in service.get("/").text
        served = service.request(scene).content
    assert_picture(served, scene)
    assert served == subprocess.run([program, "render", "-", "-o", "-"], check=True,
                                    input=json.dumps(scene).encode(), capture_output=True).stdout


def test_the_package_depends_on_what_is_linked_and_what_is_loaded(package):
    depends = subprocess.check_output(["dpkg-deb", "--field", package, "Depends"], text=True)
    names = {entry.split()[0].removesuffix("t64") for entry in depends.split(",")}
    assert {"libosmesa6", "libegl1", "libmicrohttpd12", "libassimp5"} <= names


def test_the_daemon_links_nothing_that_reads_untrusted_files():
    libraries = subprocess.check_output(["ldd", BRUME], text=True)
    assert "libjansson" in libraries
    assert not re.search("Mesa|libE?GL|assimp|draco|tinyexr|libstb|libjpeg", libraries)


def test_the_man_page_has_every_command():
    commands = re.findall(r"^  ([a-z]+) ", run("--help").stdout.decode(), re.M)
    assert "serve" in commands
    manual = (ROOT / "deploy/brume.1").read_text()
    assert commands == re.findall(r"^\.TP\n\.BI? (\w+)", manual, re.M)


def test_the_run_script_builds_and_hands_its_flags_to_serve(tmp_path):
    done = subprocess.run([ROOT / "deploy/run.sh", "--help"], cwd=tmp_path, text=True,
                          capture_output=True)
    assert done.returncode == 0 and "Usage: brume serve" in done.stdout, done.stderr
