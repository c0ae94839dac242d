"""Other people's models: beside three.js, and cut short."""
import json
import subprocess
from pathlib import Path

import numpy as np
import pytest

from support.service import decode

WIDTH, HEIGHT = 320, 240
MODEL_SUFFIXES = {".gltf", ".glb", ".obj", ".stl", ".ply", ".fbx"}
# three.js no longer reads specular-glossiness, and FBX colours are a matter of convention.
OUTLINE_ONLY = ("JapaneseBridge", "SpecularGlossiness", ".fbx")


def models_in(folder):
    return sorted(path for path in folder.rglob("*") if path.suffix.lower() in MODEL_SUFFIXES)


def with_side_files(model):
    """The model, and whatever lies beside it that is not one."""
    near = [*model.parent.glob("*"), *model.parent.glob("Textures/*")]
    files = {str(path.relative_to(model.parent)): path.read_bytes() for path in near
             if path.suffix.lower() in {".bin", ".png", ".jpg", ".mtl"}}
    return {"model": model.read_bytes(), **files}


def beside_three(service, folder, views, out):
    """For each view: its name, the overlap of the outlines, and the share of like colours."""
    views = [{"width": WIDTH, "height": HEIGHT, **view} for view in views]
    subprocess.run(["node", Path(__file__).with_name("three_views.mjs"), folder, out],
                   input=json.dumps(views).encode(), check=True)
    for index, view in enumerate(views):
        model = {"model": "model", "material": {"unlit": True, "emissive_intensity": 0}}
        if "animation" in view:
            model.update(animation=view["animation"], animation_time=view["time"])
        scene = {"output": {"width": WIDTH, "height": HEIGHT, "samples": 1},
                 "camera": json.loads((out / f"{index}.json").read_text()),
                 "background": "transparent", "objects": [model]}
        reply = service.request(scene, with_side_files(folder / view["file"]))
        assert reply.ok, reply.text
        (out / f"{index}-brume.png").write_bytes(reply.content)
        ours, theirs = decode(reply.content), decode((out / f"{index}.png").read_bytes())
        both, either = (join(ours[..., 3] > 127, theirs[..., 3] > 127)
                        for join in (np.logical_and, np.logical_or))
        assert either.sum() > 300, view
        alike = np.abs(ours.astype(int) - theirs).max(axis=2)[both] <= 24
        yield json.dumps(view), both.sum() / either.sum(), alike.mean() if both.any() else 0


def assert_like_three(results):
    results = list(results)
    for name, overlap, alike in results:
        print(f"{overlap:.4f} {alike:.4f} {name}")
    assert [name for name, overlap, _ in results if overlap < 0.97] == []
    assert [name for name, _, alike in results
            if alike < 0.9 and not any(word in name for word in OUTLINE_ONLY)] == []


def test_the_corpus_beside_three(service, corpus, tmp_path):
    folder = corpus / "models"
    views = [{"file": str(path.relative_to(folder))} for path in models_in(folder)
             if path.suffix in (".gltf", ".glb")]
    views += [{"file": "Fox.glb", "animation": clip, "time": 0.4} for clip in range(3)]
    views += [{"file": "CesiumMilkTruck.glb", "animation": 0, "time": 0.3}]
    assert_like_three(beside_three(service, folder, views, tmp_path))


def test_assimp_s_samples_beside_three(service, samples, tmp_path):
    views = [{"file": file} for file in (
        "glTF2/draco/2CylinderEngine.gltf", "glTF2/BoxTexcoords-glTF/boxTexcoords.gltf",
        "glTF2/BoxTextured-glTF-Embedded/BoxTextured.gltf",
        "FBX/cubes_with_mirroring_and_pivot.fbx", "FBX/global_settings.fbx",
        "FBX/huesitos.fbx")]
    views += [{"file": file, "animation": 0, "time": 0.6} for file in (
        "glTF2/simple_skin/simple_skin.gltf", "FBX/huesitos.fbx",
        "glTF2/glTF-Sample-Models/AnimatedMorphCube-glTF/AnimatedMorphCube.gltf")]
    assert_like_three(beside_three(service, samples, views, tmp_path))


def test_each_corpus_model_is_framed_whole_by_default(service, corpus):
    for model in models_in(corpus / "models"):
        scene = {"output": {"width": 160, "height": 120}, "background": "transparent",
                 "objects": [{"model": "model"}]}
        picture = service.render(scene, with_side_files(model))
        drawn = picture[..., 3] > 0
        assert drawn.mean() > 0.02 and picture[drawn][:, :3].mean() > 30, model
        assert not (drawn[[0, -1]].any() or drawn[:, [0, -1]].any()), model


def test_each_corpus_model_is_refused_when_cut_short(view, corpus):
    for model in models_in(corpus / "models"):
        files = with_side_files(model)
        content = files.pop("model")
        # An OBJ that ends between two faces is a whole file of a smaller model.
        for share in (0.2, 0.5) if model.suffix == ".obj" else (0.2, 0.5, 0.97):
            assert "cut short" in view.refusal(content[:int(share * len(content))], files), model


@pytest.mark.parametrize("name", ["box.fbx", "cubes_with_names.fbx"])
def test_an_fbx_that_is_cut_short(view, samples, name):
    content = (samples / "FBX" / name).read_bytes()
    for share in (0.1, 0.5, 0.8):
        assert "cut short" in view.refusal(content[:int(share * len(content))])


def test_an_fbx_finds_its_textures_inside_or_beside_it(view, samples):
    def colors(model, files=None):
        scene = {"camera": {}, "output": {"width": 64, "height": 64, "samples": 1}}
        picture = view.picture((samples / model).read_bytes(), files, scene=scene,
                               material={"unlit": True})
        return len(np.unique(picture.reshape(-1, picture.shape[2]), axis=0))
    assert colors("FBX/box.fbx") == 2
    assert colors("FBX/embedded_ascii/box.FBX") > 20
    assert "SpiderTex.jpg" in view.refusal((samples / "FBX/spider.fbx").read_bytes())
    textures = {path.name: path.read_bytes() for path in samples.glob("OBJ/*.jpg")}
    assert colors("FBX/spider.fbx", textures) > 20
