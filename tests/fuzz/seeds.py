"""Small valid inputs from which each fuzzer starts."""
import base64
import io
import json
import os
import re
import struct
import zipfile
from pathlib import Path

import numpy as np
from PIL import Image

from models import ktx2, test_3mf_and_collada as three_mf, test_fbx_content as fbx
from models.meshopt import random_stream
from support.service import ROOT

LARGEST = 32768


def corpus_files(*patterns):
    folder = os.environ.get("BRUME_CORPUS")
    return [path.read_bytes() for pattern in patterns if folder
            for path in sorted(Path(folder).rglob(pattern)) if path.stat().st_size <= LARGEST]


def scene():
    docs = ROOT / "docs"
    yield from (path.read_bytes() for path in sorted(docs.rglob("*.json")))
    for page in sorted(docs.glob("*.md")):
        yield from re.findall(rb"```json\n(.*?)```", page.read_bytes(), re.S)


def animated_triangle():
    """A glTF document with a skin, a morph target, a sparse accessor and an animation."""
    arrays = [("VEC3", "<f4", np.eye(3)), ("SCALAR", "<u2", [0, 1, 2, 0]),
              ("VEC4", "<u2", np.zeros((3, 4))), ("VEC4", "<f4", np.full((3, 4), 0.25)),
              ("SCALAR", "<f4", [0, 1, 2]), ("VEC2", "<f4", np.eye(3, 2)),
              ("MAT4", "<f4", [np.eye(4)])]
    data, views, accessors = b"", [], []
    for kind, dtype, values in arrays:
        raw = np.array(values, dtype).tobytes()
        accessors.append({"bufferView": len(views), "type": kind, "count": min(len(values), 3),
                          "componentType": 5126 if dtype == "<f4" else 5123})
        views.append({"buffer": 0, "byteOffset": len(data), "byteLength": len(raw)})
        data += raw
    accessors.append({"type": "VEC3", "count": 3, "componentType": 5126, "sparse": {
        "count": 2, "indices": {"bufferView": 1, "componentType": 5123},
        "values": {"bufferView": 0}}})
    attributes = {"POSITION": 0, "NORMAL": 0, "JOINTS_0": 2, "WEIGHTS_0": 3, "COLOR_0": 3,
                  "TEXCOORD_0": 5}
    return {
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "bufferViews": views,
        "accessors": accessors, "buffers": [{"byteLength": len(data), "uri": data_uri(data)}],
        "nodes": [{"children": [1, 2], "rotation": [0, 0, 0, 1]}, {"mesh": 0, "skin": 0},
                  {"camera": 0, "extensions": {"KHR_lights_punctual": {"light": 0}}}],
        "meshes": [{"weights": [0.5], "primitives": [{
            "attributes": attributes, "indices": 1, "material": 0, "mode": 4,
            "targets": [{"POSITION": 7}]}]}],
        "skins": [{"joints": [2], "inverseBindMatrices": 6}],
        "animations": [{
            "samplers": [{"input": 4, "output": output} for output in (0, 3, 4)],
            "channels": [{"sampler": sampler, "target": {"node": node, "path": path}}
                         for sampler, (node, path) in
                         enumerate([(2, "translation"), (2, "rotation"), (1, "weights")])]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0, "sampler": 0}], "samplers": [{"wrapS": 33071}],
        "images": [{"uri": data_uri(saved(Image.new("RGB", (1, 1)), "PNG"))}],
        "cameras": [{"type": "perspective", "perspective": {"yfov": 1, "znear": 0.1}}],
        "extensions": {"KHR_lights_punctual": {"lights": [{"type": "spot", "spot": {}}]}}}


def data_uri(content):
    return "data:application/octet-stream;base64," + base64.b64encode(content).decode()


def glb_as_json(glb):
    """The same model in the form whose values the mutator can change."""
    length, = struct.unpack_from("<I", glb, 12)
    document = json.loads(glb[20:20 + length])
    document["buffers"][0].setdefault("uri", data_uri(glb[28 + length:]))
    return json.dumps(document).encode()


def gltf():
    text = json.dumps(animated_triangle()).encode()
    yield text
    text += b" " * (-len(text) % 4)
    yield struct.pack("<4sIII4s", b"glTF", 2, 20 + len(text), len(text), b"JSON") + text
    yield from corpus_files("*.gltf", "*.glb")
    yield from map(glb_as_json, corpus_files("*.glb"))


def mesh():
    """The OBJ file is its own material library."""
    obj = (b"mtllib m\nnewmtl a\nKd 1 0 0\nNs 9\nd 0.5\nmap_Kd -s 2 2 1 -clamp on t.png\n"
           b"v 0 0 0 1 0 0\nv 1 0 0\nv 1 1 0\nv .6 .2 0\nv 0 1 1e-1\nvt 0 1\nvn 0 0 1\n"
           b"o b\nusemtl a\ns 1\nf 1/1/1 2/1/1 -1/1/1\nf 1 2 3 \\\n4 5\nl 1 2 3\np 1\n")
    yield obj
    yield obj.decode().encode("utf-16")
    header = (b"ply\nformat %s 1.0\nelement vertex 3\nproperty float x\nproperty float y\n"
              b"property float z\nelement face 1\nproperty list uchar int vertex_indices\n"
              b"property uchar red\nproperty uchar green\nproperty uchar blue\nend_header\n")
    yield header % b"ascii" + b"1 0 0\n0 1 0\n0 0 1\n3 0 1 2 9 9 9\n"
    for name, order in (b"binary_little_endian", "<"), (b"binary_big_endian", ">"):
        yield header % name + struct.pack(order + "9fB3i3B", *np.eye(3).flat, 3, 0, 1, 2, 9, 9, 9)
    yield (b"solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\n"
           b"endloop\nendfacet\nendsolid a\n")
    yield struct.pack("<80xI12fH", 1, 0, 0, 1, *np.eye(3).flat, 0)
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name in "a/b.obj", "a/m":
            archive.writestr(zipfile.ZipInfo(name), obj)
    yield file.getvalue()
    yield three_mf.package(three_mf.COLORS + three_mf.BASES + three_mf.square('pid="6"', 'pid="5"'),
                           method=zipfile.ZIP_STORED)
    yield three_mf.part(three_mf.BASES + three_mf.COLORS + three_mf.LAYERS
                        + three_mf.square('pid="7"', 'pid="5" p2="1"')).encode()
    for version in None, 7400, 7500:
        yield fbx.write(version, [fbx.square(1), fbx.model(2), fbx.model(3)],
                        [(2, 0), (3, 2), (1, 2), (1, 3), (91, 2), (92, 3)])
    yield from corpus_files("*.obj", "*.ply", "*.stl")


def meshopt():
    for seed, (words, thirds) in enumerate([(1, 0), (1, 100), (2, 7), (3, 30), (16, 50)]):
        yield bytes([words - 1, thirds]) + random_stream(seed, 3 * thirds + 1, 4 * words)


def saved(picture, kind, **options):
    picture.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def openexr(depth):
    """Uncompressed scan lines of one float channel."""
    height, width = depth.shape
    window = struct.pack("<4i", 0, 0, width - 1, height - 1)
    attributes = [
        (b"channels", b"chlist", b"Z\0" + struct.pack("<4i", 2, 0, 1, 1) + b"\0"),
        (b"compression", b"compression", b"\0"), (b"lineOrder", b"lineOrder", b"\0"),
        (b"dataWindow", b"box2i", window), (b"displayWindow", b"box2i", window),
        (b"pixelAspectRatio", b"float", b"\0\0\x80?"), (b"screenWindowCenter", b"v2f", bytes(8)),
        (b"screenWindowWidth", b"float", b"\0\0\x80?")]
    header = b"v/1\x01\x02\0\0\0" + b"".join(
        b"%s\0%s\0%s%s" % (name, kind, struct.pack("<i", len(value)), value)
        for name, kind, value in attributes) + b"\0"
    lines = [struct.pack("<ii", y, row.nbytes) + row.tobytes() for y, row in enumerate(depth)]
    offsets = len(header) + 8 * height + len(lines[0]) * np.arange(height)
    return header + offsets.astype("<u8").tobytes() + b"".join(lines)


def image():
    depth = np.arange(48, dtype="<f4").reshape(6, 8)
    picture = Image.fromarray(np.dstack([depth, depth * 2, depth * 5]).astype(np.uint8))
    exif = Image.Exif()
    exif[0x0112] = 6
    for kind in "PNG", "JPEG", "WEBP", "BMP", "GIF", "TGA", "PPM":
        yield saved(picture, kind, exif=exif.tobytes())
    for mode in "1", "P", "LA", "RGBA":
        yield saved(picture.convert(mode), "PNG")
    yield saved(Image.fromarray((depth * 999).astype(np.uint16)), "PNG")
    yield saved(picture.convert("CMYK"), "JPEG", progressive=True)
    yield saved(picture, "WEBP", lossless=True)
    for array in depth, depth.T, depth.astype(">f8"), depth.astype("f2"), depth.astype("u2")[None]:
        np.save(file := io.BytesIO(), array)
        yield file.getvalue()
    yield b"Pf\n8 6\n-1.0\n" + depth.tobytes()
    yield b"P5\n# depth\n8 6\n65535\n" + depth.astype(">u2").tobytes()
    yield b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 8 +X 6\n" + depth.tobytes()
    yield openexr(depth)
    for seed in range(3):
        yield ktx2.random_etc1s(seed, 14, 11)
    yield ktx2.random_uastc(0, 16, 12)
    yield ktx2.random_uastc(1, 8, 8, deflated=True)


def wire():
    yield b"texture.png\0model.gltf\0"
    yield bytes(2048)
    yield struct.pack("<6d2Q2I3i", *[0.5] * 6, 1, 1, 0, 2, 6, 0, 0) + b"/a\0".ljust(
        256, b"\0") + "é".encode() * 400 + b"one\0two\0body"


def multipart():
    """The first line is the request's Content-Type."""
    yield (b'multipart/form-data; boundary="a b"; charset=utf-8\n--a b\r\n'
           b'Content-Disposition: form-data; name="scene"\r\n\r\n{}\r\n--a b\r\n'
           b'Content-Disposition: form-data; name=f; filename="a\\"%22.obj"\r\n'
           b'Content-Type: text/plain\r\n\r\nv 0 0 0\r\n--a b--\r\n')


TARGETS = {seeds.__name__: seeds for seeds in (scene, gltf, mesh, meshopt, image, wire, multipart)}
