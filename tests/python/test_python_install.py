"""The package works once installed, with the checkout gone."""
import os
import shutil
import subprocess
import sys

import pytest

from support.service import ROOT, run

SCRIPT = """
import importlib.metadata, importlib.resources, sys, brume, numpy
assert brume.__file__.startswith(sys.prefix)
assert importlib.resources.files("brume").joinpath("py.typed").is_file()
assert not {"PIL", "torch", "cv2"} & set(sys.modules)
assert len(importlib.metadata.requires("brume")) == 1
photo = numpy.zeros((9, 9, 3), numpy.uint8)
foggy = brume.fog(photo, numpy.full((9, 9), 100.0), visibility=100)
print(foggy[4, 4, 0], importlib.metadata.version("brume"))
"""


def call(*command, **options):
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
    done = subprocess.run(command, capture_output=True, text=True, env=environment, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_it_installs(tmp_path, source):
    checkout = tmp_path / "checkout"
    package = shutil.copytree(ROOT / "clients/python", checkout / "clients/python")
    # NumPy, pip and setuptools are the system's, so that no index is needed.
    call(sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", tmp_path / "env")
    python = tmp_path / "env/bin/python"
    offline = ["--no-index", "--no-build-isolation", "--no-cache-dir"]
    if source == "wheel":
        call(python, "-m", "pip", "wheel", *offline, "--no-deps", "-w", tmp_path, package)
        [wanted] = tmp_path.glob("brume-*-py3-none-any.whl")
    else:
        for command in ["init", "add .", "-c user.name=t -c user.email=t@example.com commit -m t"]:
            call("git", *command.split(), cwd=checkout)
        wanted = f"git+{checkout.as_uri()}#subdirectory=clients/python"
    call(python, "-m", "pip", "install", *offline, wanted)
    shutil.rmtree(checkout)
    version = run("--version", text=True).stdout.split()[1]
    # 95% of white light is level 249 in sRGB.
    assert call(python, "-c", SCRIPT, cwd=tmp_path).split() == ["249", version]
