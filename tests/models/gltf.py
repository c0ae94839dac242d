"""Writes small glTF files."""
import base64
import json
import struct

import numpy as np

CORNERS = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]], "f4")
UVS = np.array([[0, 1], [1, 1], [1, 0], [0, 0]], "f4")
INDICES = np.array([0, 1, 2, 0, 2, 3], "u2")
COMPONENT_TYPES = {"i1": 5120, "u1": 5121, "i2": 5122, "u2": 5123, "u4": 5125, "f4": 5126}
TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


def data_uri(content):
    return "data:application/octet-stream;base64," + base64.b64encode(content).decode()


def turn(degrees, axis=(0, 0, 1)):
    half = np.radians(degrees) / 2
    return [*(np.sin(half) * np.array(axis)), np.cos(half)]


class Gltf(dict):
    """The JSON, with one buffer. Without scenes, every node is drawn."""

    def __init__(self, **fields):
        super().__init__(asset={"version": "2.0"}, **fields)
        self.binary = b""

    def add(self, array, **fields):
        self.setdefault(array, []).append(fields)
        return len(self[array]) - 1

    def view(self, content, **fields):
        offset = len(self.binary)
        self.binary += content + bytes(-len(content) % 4)
        return self.add("bufferViews", buffer=0, byteOffset=offset, byteLength=len(content),
                        **fields)

    def accessor(self, values, dtype=None, **fields):
        values = np.asarray(values, dtype or getattr(values, "dtype", "f4"))
        if "bufferView" not in fields:
            fields["bufferView"] = self.view(values.tobytes())
        return self.add("accessors", componentType=COMPONENT_TYPES[values.dtype.str[1:]],
                        type=TYPES[values[0].size], count=len(values), **fields)

    def texture(self, image, **sampler):
        source = self.add("images", bufferView=self.view(image), mimeType="image/png")
        return self.add("textures", source=source, sampler=self.add("samplers", **sampler))

    def unlit(self, color=(1, 1, 1, 1), texture=None, **fields):
        pbr = {"baseColorFactor": color, **({"baseColorTexture": texture} if texture else {})}
        return self.add("materials", pbrMetallicRoughness=pbr,
                        extensions={"KHR_materials_unlit": {}}, **fields)

    def square(self, attributes=None, node=None, **fields):
        """Adds a node with a white square from −1 to 1, and gives the primitive."""
        primitive = {"attributes": {"POSITION": self.accessor(CORNERS),
                                    "TEXCOORD_0": self.accessor(UVS), **(attributes or {})},
                     "indices": self.accessor(INDICES), "material": self.unlit(), **fields}
        primitive = {key: value for key, value in primitive.items() if value is not None}
        self.add("nodes", mesh=self.add("meshes", primitives=[primitive]), **(node or {}))
        return primitive

    def animate(self, node, path, times, values, name="move", **sampler):
        self.add("animations", name=name,
                 channels=[{"sampler": 0, "target": {"node": node, "path": path}}],
                 samplers=[{"input": self.accessor(times), "output": self.accessor(values),
                            **sampler}])

    def text(self, uri=None):
        buffer = {"byteLength": len(self.binary), "uri": uri or data_uri(self.binary)}
        return json.dumps({**self, "buffers": [buffer]}).encode()

    def glb(self):
        text = json.dumps({"buffers": [{"byteLength": len(self.binary)}], **self}).encode()
        text += b" " * (-len(text) % 4)
        chunks = (struct.pack("<I4s", len(text), b"JSON") + text +
                  struct.pack("<I4s", len(self.binary), b"BIN") + self.binary)
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def square(**options):
    gltf = Gltf()
    gltf.square(**options)
    return gltf
