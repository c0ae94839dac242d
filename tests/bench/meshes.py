"""Triangle meshes, and the GLB files that hold them."""
import json
import struct
from typing import NamedTuple

import numpy as np

from support.geometry import linear_color, placement_matrix, unit


class Mesh(NamedTuple):
    positions: np.ndarray
    normals: np.ndarray
    uvs: np.ndarray
    triangles: np.ndarray

    def moved(self, matrix):
        return self._replace(positions=self.positions @ matrix[:3, :3].T + matrix[:3, 3],
                             normals=unit(self.normals @ np.linalg.inv(matrix[:3, :3])))

    def placed(self, **placement):
        return self.moved(placement_matrix(placement))


def merge(meshes):
    starts = np.cumsum([0] + [len(mesh.positions) for mesh in meshes])
    shifted = [mesh._replace(triangles=mesh.triangles + start)
               for mesh, start in zip(meshes, starts)]
    return Mesh(*map(np.concatenate, zip(*shifted)))


def surface(point, columns, rows):
    """The surface point(u, v) over the unit square, without its triangles of no area."""
    u, v = np.meshgrid(np.linspace(0, 1, columns + 1), np.linspace(0, 1, rows + 1))
    u, v = u.ravel(), v.ravel()

    def at(u, v):
        return np.stack(np.broadcast_arrays(*point(u, v)), -1)

    inner, step = np.clip(v, 1e-4, 1 - 1e-4), 1e-5
    normals = np.cross(at(u, inner + step) - at(u, inner - step),
                       at(u + step, inner) - at(u - step, inner))
    corner = (np.arange(rows)[:, None] * (columns + 1) + np.arange(columns)).reshape(-1, 1)
    triangles = (corner + [0, columns + 1, 1, 1, columns + 1, columns + 2]).reshape(-1, 3)
    positions = at(u, v)
    a, b, c = positions[triangles.T]
    triangles = triangles[np.linalg.norm(np.cross(b - a, c - a), axis=1) > 1e-14]
    return Mesh(positions, unit(normals), np.stack([u, v], -1), triangles)


def lathe(profile, segments, rows=1):
    """Turns profile(v) = (radius, y), which runs from the top down, about Y."""
    def point(u, v):
        radius, y = profile(v)
        return radius * np.sin(2 * np.pi * u), y, radius * np.cos(2 * np.pi * u)
    return surface(point, segments, rows)


def shape(name, segments=16):
    """One of the scene format's shapes, with `segments` sides around its axis."""
    if name in ("plane", "box"):
        plane = surface(lambda u, v: (u - 0.5, 0.0, v - 0.5), 1, 1)
        if name == "plane":
            return plane
        lid = plane.placed(position=[0, 0.5, 0])
        sides = [[90, turn, 0] for turn in (0, 90, 180, 270)]
        return merge([lid.placed(rotation=turn) for turn in [[0, 0, 0], [180, 0, 0], *sides]])
    if name == "sphere":
        return lathe(lambda v: (np.sin(np.pi * v) / 2, np.cos(np.pi * v) / 2),
                     segments, segments // 2)
    if name == "torus":
        return lathe(lambda v: (0.375 + np.sin(2 * np.pi * v) / 8, np.cos(2 * np.pi * v) / 2),
                     segments, max(segments // 2, 6))
    base = lathe(lambda v: ((1 - v) / 2, -0.5), segments)
    if name == "cone":
        return merge([lathe(lambda v: (v / 2, 0.5 - v), segments), base])
    return merge([lathe(lambda v: (0.5, 0.5 - v), segments), base,
                  lathe(lambda v: (v / 2, 0.5), segments)])


class Glb:
    """A GLB file in the making. Materials are given as in a scene, with textures as files."""

    def __init__(self):
        self.binary = bytearray()
        self.json = {"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": []}]}

    def append(self, table, row):
        self.json.setdefault(table, []).append(row)
        return len(self.json[table]) - 1

    def view(self, content):
        start = len(self.binary)
        self.binary += content + bytes(-len(content) % 4)
        return self.append("bufferViews",
                           {"buffer": 0, "byteOffset": start, "byteLength": len(content)})

    def floats(self, values):
        values = values.astype("<f4")
        return self.append("accessors", {
            "bufferView": self.view(values.tobytes()), "componentType": 5126, "count": len(values),
            "type": f"VEC{values.shape[1]}", "min": values.min(0).tolist(),
            "max": values.max(0).tolist()})

    def texture(self, file):
        kind = "png" if file.startswith(b"\x89PNG") else "ktx2"
        source = {"source": self.append("images", {"bufferView": self.view(file),
                                                   "mimeType": f"image/{kind}"})}
        if kind == "ktx2":
            source = {"extensions": self.extensions(KHR_texture_basisu=source)}
        sampler = self.append("samplers", {"magFilter": 9729, "minFilter": 9987})
        return {"index": self.append("textures", {**source, "sampler": sampler})}

    def extensions(self, **used):
        self.json["extensionsUsed"] = sorted({*self.json.get("extensionsUsed", ()), *used})
        return used

    def material(self, color="#ffffff", roughness=0.8, opacity=1, texture=None, **extensions):
        shading = {"baseColorFactor": [*linear_color(color), opacity], "metallicFactor": 0,
                   "roughnessFactor": roughness}
        if texture:
            shading["baseColorTexture"] = self.texture(texture)
        return self.append("materials", {"pbrMetallicRoughness": shading,
                                         "alphaMode": "BLEND" if opacity < 1 else "OPAQUE",
                                         **({"extensions": self.extensions(**extensions)}
                                            if extensions else {})})

    def add(self, mesh, material):
        attributes = {"POSITION": self.floats(mesh.positions), "NORMAL": self.floats(mesh.normals)}
        if "baseColorTexture" in self.json["materials"][material]["pbrMetallicRoughness"]:
            attributes["TEXCOORD_0"] = self.floats(mesh.uvs)
        indices = self.append("accessors", {
            "bufferView": self.view(mesh.triangles.astype("<u4").tobytes()),
            "componentType": 5125, "count": mesh.triangles.size, "type": "SCALAR"})
        primitive = {"attributes": attributes, "indices": indices, "material": material}
        node = self.append("nodes", {"mesh": self.append("meshes", {"primitives": [primitive]})})
        self.json["scenes"][0]["nodes"].append(node)

    def bytes(self):
        text = json.dumps({**self.json, "buffers": [{"byteLength": len(self.binary)}]}).encode()
        text += b" " * (-len(text) % 4)
        chunks = (struct.pack("<I4s", len(text), b"JSON") + text +
                  struct.pack("<I4s", len(self.binary), b"BIN\0") + self.binary)
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks
