"""Accessors, primitives and nodes of glTF."""
import ctypes
import ctypes.util

import numpy as np
import pytest

from models.gltf import CORNERS, INDICES, UVS, Gltf, data_uri, square, turn
from models.viewing import QUARTERS, SQUARE, at, quartered, quarters, rectangle


def test_each_container_gives_the_square(view):
    gltf = square()
    assert (view.outline(gltf.glb()) == SQUARE).all()
    assert (view.outline(gltf.text()) == SQUARE).all()
    assert (view.outline(b"\xef\xbb\xbf\r\n" + gltf.text()) == SQUARE).all()
    assert (view.outline(gltf.text("my%20data.bin"), {"my data.bin": gltf.binary}) == SQUARE).all()
    in_scene = {"objects": [{"model": data_uri(gltf.glb())}]}
    assert (view.outline(b"unused", scene=in_scene) == SQUARE).all()


@pytest.mark.parametrize("dtype", ["i1", "u1", "i2", "u2"])
@pytest.mark.parametrize("normalized", [False, True])
def test_quantized_positions(view, dtype, normalized):
    top = np.iinfo(dtype).max
    stored = np.where(CORNERS > 0, top, np.iinfo(dtype).min) * [1, 1, 0]
    gltf = Gltf(extensionsRequired=["KHR_mesh_quantization"])
    gltf.square({"POSITION": gltf.accessor(stored, dtype, normalized=normalized)})
    expected = np.maximum(stored / top, -1) if normalized else stored
    assert view.bounds(gltf.glb()) == pytest.approx(np.array([expected.min(0), expected.max(0)]))


@pytest.mark.parametrize("dtype", ["u1", "u2", "u4"])
def test_index_types(view, dtype):
    gltf = Gltf()
    gltf.square(indices=gltf.accessor(INDICES, dtype))
    assert (view.outline(gltf.glb()) == SQUARE).all()


def test_interleaved_attributes_with_normalized_uvs(view):
    rows = np.zeros(4, [("uv", "u2", 2), ("position", "f4", 3), ("padding", "u4")])
    rows["uv"], rows["position"] = UVS * 65535, CORNERS
    gltf = Gltf()
    shared = gltf.view(rows.tobytes(), byteStride=20)
    gltf.square({"POSITION": gltf.accessor(CORNERS, bufferView=shared, byteOffset=4),
                 "TEXCOORD_0": gltf.accessor(rows["uv"], bufferView=shared, normalized=True)},
                material=gltf.unlit(texture={"index": gltf.texture(quartered())}))
    assert quarters(view.picture(gltf.glb())) == QUARTERS


@pytest.mark.parametrize("has_base, expected", [(True, [[-1, -1, 0], [2, 3, 4]]),
                                                (False, [[0, -1, 0], [2, 3, 4]])])
def test_sparse_accessor(view, has_base, expected):
    gltf = Gltf()
    sparse = {"count": 2,
              "indices": {"bufferView": gltf.view(bytes([1, 2])), "componentType": 5121},
              "values": {"bufferView": gltf.view(np.array([1, -1, 0, 2, 3, 4], "f4").tobytes())}}
    positions = gltf.accessor(CORNERS, sparse=sparse)
    if not has_base:
        del gltf["accessors"][positions]["bufferView"]
    gltf.square({"POSITION": positions})
    assert view.bounds(gltf.glb()).tolist() == expected


@pytest.mark.parametrize("mode, order", [(4, INDICES), (5, [0, 1, 3, 2]), (6, [0, 1, 2, 3])])
@pytest.mark.parametrize("indexed", [False, True])
def test_lists_strips_and_fans_all_face_the_front(view, mode, order, indexed):
    gltf = Gltf()
    if indexed:
        gltf.square(mode=mode, indices=gltf.accessor(order, "u2"))
    else:
        attributes = {"POSITION": gltf.accessor(CORNERS[order]), "TEXCOORD_0": None}
        gltf.square(attributes, mode=mode, indices=None)
    assert (view.outline(gltf.glb()) == SQUARE).all()


@pytest.mark.parametrize("mode, sides", [(0, "...."), (1, "b.t."), (2, "brtl"), (3, "brt.")])
def test_points_and_lines(view, mode, sides):
    drawn = view.outline(square(mode=mode, indices=None, node={"scale": [1.05] * 3}).glb())
    middles = [(0, -1.05), (1.05, 0), (0, 1.05), (-1.05, 0)]
    assert [at(drawn, *middle) for middle in middles] == [side != "." for side in sides]
    assert not at(drawn, 0, 0)
    assert mode or all(at(drawn, x, y) for x, y, _ in CORNERS * 1.05)


def test_children_are_placed_by_their_parents(view):
    gltf = square(node={"translation": [1, 0, 0], "scale": [0.5, 0.2, 1]})
    gltf.add("nodes", children=[0], rotation=turn(90))
    gltf.add("nodes", children=[1], matrix=[1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -1, -0.5, 0, 1])
    assert (view.outline(gltf.glb()) == rectangle(-1.2, 0, -0.8, 1)).all()


def test_a_chain_of_nodes_may_be_very_long(view):
    gltf = square()
    for child in range(50000):
        gltf.add("nodes", children=[child], translation=[0.5, 0, 0])
    assert view.bounds(gltf.glb())[:, 0].tolist() == [24999, 25001]


def test_only_the_front_shows_unless_double_sided_and_a_mirror_keeps_it(view):
    turned = {"rotation": turn(180, (0, 1, 0))}
    assert not view.outline(square(node=turned).glb()).any()
    assert (view.outline(square(node={"scale": [-1, 1, 1]}).glb()) == SQUARE).all()
    gltf = Gltf()
    gltf.square(node=turned, material=gltf.unlit(doubleSided=True))
    assert (view.outline(gltf.glb()) == SQUARE).all()


def test_a_node_may_be_squashed_flat(view):
    normals = view.picture(square(node={"scale": [1, 1, 0]}).glb(), channel="normal")
    assert at(normals, 0, 0) == pytest.approx((0, 0, 1), abs=1e-3)


def test_only_the_default_scene_and_its_visible_nodes_are_drawn(view):
    gltf = Gltf(scene=1, scenes=[{"nodes": [0]}, {"nodes": [1, 3]}])
    for x in (10, 20, 30):
        gltf.square(node={"translation": [x, 0, 0]})
    gltf.add("nodes", children=[2], extensions={"KHR_node_visibility": {"visible": False}})
    assert view.bounds(gltf.glb())[:, 0].tolist() == [19, 21]


def test_gpu_instances(view):
    gltf = Gltf(extensionsRequired=["EXT_mesh_gpu_instancing"])
    attributes = {"TRANSLATION": gltf.accessor([[-1, 0, 0], [1, 0, 0]]),
                  "ROTATION": gltf.accessor(np.array([turn(0), turn(90)]) * 32767, "i2",
                                            normalized=True),
                  "SCALE": gltf.accessor([[0.5, 0.2, 1]] * 2)}
    gltf.square(node={"translation": [0, 1, 0],
                      "extensions": {"EXT_mesh_gpu_instancing": {"attributes": attributes}}})
    expected = rectangle(-1.5, 0.8, -0.5, 1.2) | rectangle(0.8, 0.5, 1.2, 1.5)
    assert (view.outline(gltf.glb()) == expected).all()


@pytest.mark.parametrize("axis, expected", [("y", [1, 2, 3]), ("z", [1, 3, -2]), ("x", [-2, 1, 3])])
def test_up_axis(view, axis, expected):
    bounds = view.bounds(square(node={"translation": [1, 2, 3]}).glb(), up_axis=axis)
    assert bounds.mean(0).tolist() == expected


def meshopt_encoded(function, values, *sizes):
    encode = getattr(ctypes.CDLL(ctypes.util.find_library("meshoptimizer")), function)
    packed = ctypes.create_string_buffer(4096)
    length = encode(packed, ctypes.c_size_t(len(packed)), values.tobytes(),
                    *map(ctypes.c_size_t, sizes))
    return packed.raw[:length]


@pytest.mark.parametrize("mode, encoder", [("TRIANGLES", "meshopt_encodeIndexBuffer"),
                                           ("INDICES", "meshopt_encodeIndexSequence")])
def test_meshopt_with_a_filter(view, mode, encoder):
    gltf = Gltf(extensionsRequired=["EXT_meshopt_compression"])

    def compressed(content, **layout):
        packed = gltf.view(content)
        extension = {**gltf["bufferViews"][packed], **layout}
        return gltf.add("bufferViews", buffer=1, byteLength=layout["count"] * layout["byteStride"],
                        extensions={"EXT_meshopt_compression": extension})

    # The exponential filter's top byte is a power of two: these are ±4 × 2⁻².
    filtered = (CORNERS.astype("i4") * 4 & 0xffffff | 0xfe << 24).astype("u4")
    positions = compressed(meshopt_encoded("meshopt_encodeVertexBuffer", filtered, 4, 12),
                           mode="ATTRIBUTES", filter="EXPONENTIAL", count=4, byteStride=12)
    indices = compressed(meshopt_encoded(encoder, INDICES.astype("u4"), 6), mode=mode, count=6,
                         byteStride=2)
    gltf.square({"POSITION": gltf.accessor(CORNERS, bufferView=positions)},
                indices=gltf.accessor(INDICES, bufferView=indices))
    gltf["buffers"] = [{"byteLength": len(gltf.binary)}, {"byteLength": 48}]
    assert (view.outline(gltf.glb()) == SQUARE).all()


def test_draco_matches_the_same_model_uncompressed(view, samples):
    scene = {"camera": {"position": [500, 400, 700], "target": [0, 0, 0]},
             "output": {"width": 160, "height": 120, "channel": "depth", "format": "npy"}}
    folder = samples / "glTF2"
    plain = (folder / "2CylinderEngine-glTF-Binary/2CylinderEngine.glb").read_bytes()
    files = {path.name: path.read_bytes() for path in (folder / "draco").iterdir()}
    expected = view.picture(plain, scene=scene)
    found = view.picture(files.pop("2CylinderEngine.gltf"), files, scene=scene)
    assert np.isfinite(expected).mean() > 0.1
    assert np.isclose(found, expected, rtol=0.005).mean() > 0.99
