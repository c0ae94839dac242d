"""Models of the public corpus, each as one GLB. Without BRUME_CORPUS there are none."""
import json
import os
from pathlib import Path

from bench.meshes import Glb


def folder():
    return Path(os.environ["BRUME_CORPUS"]) if os.environ.get("BRUME_CORPUS") else None


def packed(name):
    """A .gltf gets its one buffer and its images put inside it, as they are."""
    path = folder() / name
    if path.suffix == ".glb":
        return path.read_bytes()
    file = Glb()
    file.json = json.loads(path.read_text())
    buffer, = file.json.pop("buffers")
    file.view((path.parent / buffer["uri"]).read_bytes())
    for image in file.json["images"]:
        image.update(mimeType="image/png",
                     bufferView=file.view((path.parent / image.pop("uri")).read_bytes()))
    return file.bytes()
