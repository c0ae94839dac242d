"""What users wrote and stored with release 0.1.0 still works.

In release-0.1.0, scenes.json has the scenes of that release's manual, by page. That release's own
program wrote store/, dataset/foggy/ and pictures.png, which has the scenes of PLACED one below
another. Its saved drafts are tested in browser/flows-work.mjs.
"""
import json
import shutil
from pathlib import Path

import jsonschema
import numpy as np
import pytest

from support.geometry import psnr
from support.service import Service, decode, run

RELEASE = Path(__file__).parent / "release-0.1.0"
WRITTEN = json.loads((RELEASE / "scenes.json").read_text())
SCENES = {name: WRITTEN["stage.json"] | scene if name.startswith("fog.md") else scene
          for name, scene in WRITTEN.items()}
# Automatic framing has changed since, so only these scenes can be compared.
PLACED = [name for name, scene in SCENES.items() if "position" in scene.get("camera", {})]
SAIL = b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"

# The store has a PNG of this colour, and a ZIP of a square OBJ with that PNG as its texture.
BLUE = [32, 96, 224]
TEXTURE = "sha256:70f5ced00f121c84676a946ee8a4b1f86eef2dc082b1b278fdf5894e47f029b2"
MODEL = "sha256:dc38671152780d3baa8eeb66e894b5cd12c729380a971ecce3d7b59c1d8a3ab3"


@pytest.fixture(scope="module")
def validator(service):
    return jsonschema.Draft202012Validator(service.get("/v1/schema").json())


@pytest.mark.parametrize("name", SCENES)
def test_a_scene_of_the_manual_renders(service, validator, name):
    scene = SCENES[name]
    validator.validate(scene)
    output = scene.get("output", {}) | {"width": 64, "height": 36}
    reply = service.request(scene | {"output": output}, {"sail.obj": SAIL})
    assert reply.ok, reply.text
    assert "Brume-Warning" not in reply.headers
    if output.get("format") == "json":
        assert reply.json()["fog"]
    else:
        assert decode(reply.content).shape[:2] == (36, 64)


@pytest.mark.parametrize("name", PLACED)
def test_a_scene_with_its_own_camera_looks_as_it_did(service, name):
    old = decode((RELEASE / "pictures.png").read_bytes()).reshape(len(PLACED), 36, 64, 3)
    output = SCENES[name].get("output", {}) | {"width": 64, "height": 36, "format": "png"}
    new = service.render(SCENES[name] | {"output": output})
    assert psnr(new[..., :3], old[PLACED.index(name)]) > 30


def test_the_asset_store_opens_whole(tmp_path):
    store = shutil.copytree(RELEASE / "store", tmp_path / "store")
    stored = {f"sha256:{path.name}": path.read_bytes() for path in store.glob("assets/*")}
    size = sum(map(len, stored.values()))
    objects = [{"model": MODEL, "material": {"unlit": True}},
               {"shape": "box", "material": {"texture": TEXTURE, "unlit": True}}]
    scenes = [{"output": {"width": 16, "height": 16}, "objects": [one]} for one in objects]

    with Service("--workers", 1, "--no-warm-up", "--data-dir", store) as service:
        listed = service.get("/v1/assets").json()
        assert [asset["id"] for asset in listed["assets"]] == [TEXTURE, MODEL]
        assert listed["bytes"] == size
        for name, content in stored.items():
            assert service.get(f"/v1/assets/{name}").content == content
        for scene in scenes:
            np.testing.assert_allclose(service.render(scene)[8, 8, :3], BLUE, atol=1)
        assert service.post("/v1/assets", data=stored[MODEL]).status_code == 200
        assert service.post("/v1/assets", data=SAIL).status_code == 201
        assert service.get("/v1/assets").json()["bytes"] == size + len(SAIL)

    drawn = run("render", "-", "--data-dir", store, input=json.dumps(scenes[0]).encode(),
                check=True)
    np.testing.assert_allclose(decode(drawn.stdout)[8, 8, :3], BLUE, atol=1)


def test_a_data_set_folder_is_drawn_again_with_the_same_files(tmp_path):
    old = RELEASE / "dataset/foggy"
    work = shutil.copytree(old.parent, tmp_path / "dataset")
    command = ["dataset", "drive", "-o", "foggy", "--visibility", "20,50", "--fov", 45,
               "--channels", "depth"]
    run(*command, cwd=work, check=True)

    new = work / "foggy"
    before, after = (json.loads((at / "manifest.json").read_text()) for at in (old, new))
    assert set(after) >= set(before) and after["version"] == before["version"]
    assert after["pairs"][0].items() >= before["pairs"][0].items()
    for file in before["pairs"][0]["files"]:
        np.testing.assert_allclose(*(decode((at / file["file"]).read_bytes()).astype(float)
                                     for at in (new, old)), atol=1)
    assert not list(new.rglob("*.stale"))
    assert b"1 up to date" in run(*command, cwd=work, check=True).stderr
