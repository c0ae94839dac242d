"""Damaged and oversized glTF is refused with its cause."""
import copy
import random

import numpy as np
import pytest

from models.gltf import CORNERS, Gltf, square
from models.viewing import SQUARE, View, quartered
from support.service import Service


def changed(gltf, path, value):
    gltf = copy.deepcopy(gltf)
    place = gltf
    for step in path[:-1]:
        place = place[step]
    place[path[-1]] = value
    return gltf


PRIMITIVE = ("meshes", 0, "primitives", 0)


@pytest.mark.parametrize("path, value, cause", [
    (("asset", "version"), "1.0", "glTF 1.0"),
    (("extensionsRequired",), ["KHR_materials_unlit", "EXT_made_up"], "EXT_made_up"),
    (("accessors", 0, "count"), 3, "vertex 3"),
    (("accessors", 0, "count"), 4000000000, "accessors[0]"),
    (("accessors", 0, "count"), -1, "count"),
    (("accessors", 0, "type"), "VEC2", "VEC2"),
    (("accessors", 0, "componentType"), 7, "componentType"),
    (("accessors", 0, "bufferView"), 99, "bufferViews[99]"),
    (("accessors", 1, "count"), 3, "TEXCOORD_0"),
    (("accessors", 2, "count"), 5, "whole triangles"),
    (("accessors", 2, "count"), 3000000000, "limit"),
    (("bufferViews", 0, "byteOffset"), 1000, "bufferViews[0]"),
    (("bufferViews", 0, "byteStride"), 4, "byteStride"),
    (("nodes", 0, "children"), [0], "cycle"),
    (("nodes", 0, "scale"), [1, 1], "nodes[0]: scale"),
    (("nodes", 0, "translation"), [1e308, 1e308, 0], "finite"),
    (("nodes",), [{"mesh": 0}, {"children": [0]}, {"children": [0]}], "parent"),
    (("nodes",), [{}], "no triangles"),
    ((*PRIMITIVE, "mode"), 9, "mode"),
    ((*PRIMITIVE, "extensions"), {"KHR_draco_mesh_compression": {"bufferView": 0}}, "damaged"),
    (("materials", 0, "alphaMode"), "GLASS", "GLASS")])
def test_a_bad_field_is_named(view, path, value, cause):
    assert cause in view.refusal(changed(square(), path, value).glb())


def test_a_position_that_is_not_finite(view):
    gltf = Gltf()
    gltf.square({"POSITION": gltf.accessor(CORNERS * np.float32("nan"))})
    assert "finite" in view.refusal(gltf.glb())


def test_an_ignored_extension_is_reported(view):
    gltf = changed(square(), ("extensionsUsed",), ["EXT_made_up", "KHR_materials_unlit"])
    warning = view.reply(gltf.glb()).headers["Brume-Warning"]
    assert "EXT_made_up" in warning and "unlit" not in warning


def test_every_cut_is_refused(view):
    gltf = square()
    for whole in (gltf.glb(), gltf.text()):
        for size in range(4, len(whole), 37):
            assert "cut short" in view.refusal(whole[:size])
    assert "a.bin is cut short" in view.refusal(gltf.text("a.bin"), {"a.bin": gltf.binary[:-4]})
    assert '"a.bin" is missing' in view.refusal(gltf.text("a.bin"))


def test_a_damaged_texture_is_named(view):
    gltf = Gltf()
    gltf.square(material=gltf.unlit(texture={"index": gltf.texture(quartered()[:60])}))
    reply = view.reply(gltf.glb())
    assert reply.status_code == 422 and "images[0]" in reply.json()["detail"]


def test_small_files_that_would_expand_hugely(view):
    zeros = {"count": 500000000, "type": "VEC3", "componentType": 5126}
    assert "unpacks" in view.refusal(changed(square(), ("accessors", 0), zeros).glb())
    meshopt = {"buffer": 0, "byteLength": 8, "mode": "ATTRIBUTES", "count": 10**9, "byteStride": 12}
    packed = square()
    packed["bufferViews"][0]["extensions"] = {"EXT_meshopt_compression": meshopt}
    assert "unpacks" in view.refusal(packed.glb())
    gltf = square()
    gltf["meshes"][0]["primitives"] *= 2000
    gltf["nodes"] *= 2000
    assert "4000000 meshes" in view.refusal(gltf.glb())


def leaves(value, path=()):
    if not isinstance(value, (dict, list)):
        return [path]
    steps = value.keys() if isinstance(value, dict) else range(len(value))
    return [path] * bool(path) + [leaf for s in steps for leaf in leaves(value[s], (*path, s))]


def test_no_wrong_value_does_worse_than_a_refusal(view):
    gltf = Gltf()
    gltf.square({"JOINTS_0": gltf.accessor([[0] * 4] * 4, "u1"),
                 "WEIGHTS_0": gltf.accessor([[1, 0, 0, 0]] * 4)},
                node={"skin": 0, "weights": [0]}, targets=[{"POSITION": 0}])
    gltf["meshes"][0]["primitives"][0]["targets"] = [{"POSITION": gltf.accessor(CORNERS)}]
    gltf.add("skins", joints=[gltf.add("nodes")])
    gltf.animate(1, "scale", [0, 1], [[1, 1, 1]] * 2)
    assert (view.outline(gltf.glb(), animation=0) == SQUARE).all()
    chance = random.Random(1)
    for path in leaves(gltf):
        value = chance.choice([None, -1, 0, 1, 3, 2**32 - 1, 0.5, "x", [], {}, [[]], True])
        reply = view.reply(changed(gltf, path, value).glb(), channel="depth", animation=0)
        assert reply.status_code in (200, 422), (path, value, reply.text)


def test_json_that_browsers_accept(view):
    extras = b'{"extras": {"id": 18446744073709551616, "id": 1, "name": "Box\\u0000"}, '
    assert (view.outline(extras + square().text()[1:]) == SQUARE).all()


def test_embedded_data_does_not_count_as_json():
    gltf = square()
    gltf.view(bytes(100_000))
    with Service("--max-json", "64K", "--workers", "1") as service:
        assert (View(service).outline(gltf.text()) == SQUARE).all()
        gltf["extras"] = [0] * 50_000
        assert "too large" in View(service).refusal(gltf.text())
