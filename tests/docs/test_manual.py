"""Every example in the manual runs, every link leads somewhere, and generated parts are current."""
import json
import os
import re
import shutil
import subprocess
import sys

import jsonschema
import pytest

from support.geometry import psnr
from support.service import BRUME, ROOT, decode, run

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FENCE = re.compile(r"^( *)```(\w*)\n(.*?)^\1```$", re.M | re.S)
INTERPRETERS = {"sh": ["bash", "-euo", "pipefail", "-c"], "python": [sys.executable, "-c"]}
EXAMPLE_ADDRESS = "127.0.0.1:8080"

every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page):
    for indent, language, code in FENCE.findall(page.read_text()):
        yield language, re.sub(f"(?m)^{indent}", "", code)


def prose(page):
    return FENCE.sub("", page.read_text())


@pytest.fixture
def folder(tmp_path):
    """A copy of the example files, to work in. The README names them from the checkout's root."""
    copy = shutil.copytree(ROOT / "docs/examples", tmp_path / "examples")
    shutil.copytree(ROOT / "docs/examples", copy / "docs/examples")
    return copy


@pytest.fixture(scope="module")
def schema(service):
    return service.get("/v1/schema").json()


def is_scene(value, schema):
    """Replies and batches have keys of their own. One misspelt key leaves a scene a scene."""
    keys = set(value) if isinstance(value, dict) else set()
    return 2 * len(keys & set(schema["properties"])) >= len(keys) > 0


@every_page
def test_scenes_render(service, schema, folder, page):
    for language, code in blocks(page):
        if language == "json" and is_scene(scene := json.loads(code), schema):
            jsonschema.validate(scene, schema)
            files = {path.name: path.read_bytes() for path in folder.iterdir()
                     if path.is_file() and f'"{path.name}"' in code}
            if "photo" not in scene and "intrinsics" not in code:
                scene["output"] = {**scene.get("output", {}), "width": 160, "height": 90}
            reply = service.request(scene, files)
            assert reply.ok, f"{code}\n{reply.text}"


@every_page
def test_commands_run(service, folder, page):
    """A page's blocks run in order in one folder, so a later one may use an earlier one's files."""
    environment = {**os.environ, "PATH": f"{BRUME.parent}:{os.environ['PATH']}", "no_proxy": "*",
                   "PYTHONPATH": str(ROOT / "clients/python/src")}
    for language, code in blocks(page):
        if language in INTERPRETERS:
            script = code.replace(EXAMPLE_ADDRESS, f"127.0.0.1:{service.port}")
            # curl takes an error reply for a success unless told, and may be told only one way.
            option = "fail-with-body" if "--fail-with-body" in script else "fail"
            (folder / ".curlrc").write_text(f"{option}\n")
            done = subprocess.run([*INTERPRETERS[language], script], cwd=folder, text=True,
                                  errors="replace", stdin=subprocess.DEVNULL, capture_output=True,
                                  env={**environment, "CURL_HOME": str(folder)})
            assert done.returncode == 0, f"{code}\n{done.stdout[-500:]}\n{done.stderr}"


def anchors(page):
    headings = re.findall(r"^#+ (.*)$", prose(page), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@every_page
def test_links_lead_somewhere(page):
    for link in re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(page))):
        if "://" not in link:
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            assert target.exists(), link
            assert not anchor or anchor in anchors(target), link


def test_reference_is_current():
    written = subprocess.run([sys.executable, ROOT / "docs/reference.py"], check=True,
                             input=run("schema", check=True).stdout, stdout=subprocess.PIPE).stdout
    assert written == (ROOT / "docs/reference.md").read_bytes(), \
        "run: build/brume schema | docs/reference.py > docs/reference.md"


def test_pictures_are_current(tmp_path):
    folder = shutil.copytree(ROOT / "docs/pictures", tmp_path / "pictures",
                             ignore=shutil.ignore_patterns("*.webp"))
    shutil.copy(ROOT / "docs/fog.md", tmp_path)
    shutil.copytree(ROOT / "docs/examples", tmp_path / "examples")
    subprocess.run([sys.executable, folder / "draw.py", BRUME], check=True)
    for name in re.findall(r"pictures/(\S+\.webp)", prose(ROOT / "docs/fog.md")):
        drawn, kept = (decode((at / name).read_bytes()) for at in (folder, ROOT / "docs/pictures"))
        assert psnr(drawn, kept) > 25, "run: docs/pictures/draw.py"
