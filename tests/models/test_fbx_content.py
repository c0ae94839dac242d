"""What an FBX file hides, shares and leaves out, as text and in both binary forms."""
import struct

import pytest

from models.gltf import CORNERS
from models.viewing import BLACK, BLUE, GREEN, RED, at, encoded


class Id(int):
    """Stored in 64 bits."""


def text_value(value):
    return f'"{value}"' if isinstance(value, str) else str(value)


def as_text(records):
    lines = []
    for name, values, *children in records:
        if values and isinstance(values[0], list):
            lines.append(f"{name}: *{len(values[0])} {{\na: {','.join(map(str, values[0]))}\n}}")
        else:
            lines.append(f"{name}: {', '.join(map(text_value, values))}"
                         + (f" {{\n{as_text(children)}\n}}" if children else ""))
    return "\n".join(lines)


def binary_value(value):
    if isinstance(value, str):
        text = "\0\1".join(reversed(value.split("::"))).encode()
        return b"S" + struct.pack("<I", len(text)) + text
    if isinstance(value, list):
        code = "d" if isinstance(value[0], float) else "i"
        data = struct.pack(f"<{len(value)}{code}", *value)
        return code.encode() + struct.pack("<3I", len(value), 0, len(data)) + data
    letter, code = {Id: (b"L", "q"), int: (b"I", "i"), float: (b"D", "d")}[type(value)]
    return letter + struct.pack("<" + code, value)


def as_binary(records, start, word):
    data = b""
    for name, values, *children in records:
        packed = b"".join(map(binary_value, values))
        body = bytes([len(name)]) + name.encode() + packed
        end = start + len(data) + 3 * struct.calcsize(word) + len(body)
        nested = as_binary(children, end, word) if children else b""
        data += struct.pack("<3" + word, end + len(nested), len(values), len(packed))
        data += body + nested
    return data + bytes(3 * struct.calcsize(word) + 1)


def properties(**values):
    kinds = {"Visibility": "Visibility", "Show": "bool"}
    return ("Properties70", [], ("P", ["Unused", "double", "", "A", 0.0]), *(
        ("P", [name.replace("_", " "), kinds.get(name, "Color" if len(value) == 3 else "double"),
               "", "A", *value]) for name, value in values.items()))


def square(number, *more, slots=(0, 0)):
    layer = ("LayerElementMaterial", [0], ("MappingInformationType", ["ByPolygon"]),
             ("ReferenceInformationType", ["IndexToDirect"]), ("Materials", [list(slots)]))
    return ("Geometry", [Id(number), "Geometry::", "Mesh"],
            ("Vertices", [(CORNERS / 2).ravel().tolist()]),
            ("PolygonVertexIndex", [[0, 1, -3, 0, 2, -4]]), layer,
            ("Layer", [0], ("LayerElement", [], ("Type", [layer[0]]), ("TypedIndex", [0]))), *more)


def model(number, name="part", kind="Mesh", x=0.0, z=0.0, **values):
    return ("Model", [Id(number), f"Model::{name}", kind], ("Version", [232]),
            properties(Lcl_Translation=(x, 0.0, z), **values))


def paint(number, color, **values):
    return ("Material", [Id(number), f"Material::paint{number}", ""], ("ShadingModel", ["phong"]),
            properties(DiffuseColor=[value / 255 for value in color], **values))


def write(version, objects, links, creator="a test"):
    records = [("FBXHeaderExtension", [], ("FBXVersion", [version or 7400]),
                ("Creator", [creator])),
               ("GlobalSettings", [], properties(UnitScaleFactor=[100.0])),
               ("Objects", [], paint(91, RED), paint(92, GREEN), paint(93, BLUE), *objects),
               ("Connections", [], *(("C", ["OO", Id(a), Id(b)]) for a, b in links))]
    if not version:
        return ("; FBX 7.4.0 {project} file\n" + as_text(records) + "\n").encode()
    return (b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", version)
            + as_binary(records, 27, "Q" if version >= 7500 else "I") + bytes(160))


@pytest.fixture(params=[None, 7400, 7500])
def fbx(request):
    return lambda *content, **options: write(request.param, *content, **options)


def covered(cover, parent=0):
    """A red square, object 2, behind a blue one, object 3."""
    return ([square(1), model(2, "Tree_LOD0"), square(4), *cover],
            [(2, parent), (1, 2), (91, 2), (4, 3), (93, 3)])


@pytest.mark.parametrize("cover, color", [
    (model(3, z=1.0), BLUE), (model(3, z=1.0, Visibility=[0.0]), RED),
    (model(3, z=1.0, Show=[0]), RED), (model(3, "UCX_Tree", z=1.0), RED),
    (model(3, "Tree_LOD1", z=1.0), RED), (model(3, "Rock_LOD1", z=1.0), BLUE)], ids=range(6))
def test_what_is_hidden_is_not_drawn(view, fbx, cover, color):
    objects, links = covered([cover])
    assert at(view.picture(fbx(objects, links + [(3, 0)])), 0, 0) == color


def test_a_hidden_group_hides_its_children(view, fbx):
    objects, links = covered([model(3, z=1.0), model(5, "group", "Null", Visibility=[0.0])])
    assert at(view.picture(fbx(objects, links + [(5, 0), (3, 5)])), 0, 0) == RED


@pytest.mark.parametrize("kind, color", [("LodGroup", RED), ("Null", BLUE)])
def test_a_lod_group_shows_its_first_level(view, fbx, kind, color):
    objects, links = covered([model(3, z=1.0), model(5, "group", kind)], parent=5)
    assert at(view.picture(fbx(objects, links + [(5, 0), (3, 5)])), 0, 0) == color


def test_instances_have_their_own_materials(view, fbx):
    objects = [square(1, slots=(0, 1)), model(2, x=-1.0),
               model(3, x=1.0, RotationPivot=(0.0, 1.0, 0.0))]
    links = [(2, 0), (3, 0), (1, 2), (1, 3), (91, 2), (92, 2), (93, 3), (91, 3)]
    picture = view.picture(fbx(objects, links))
    assert [at(picture, x + side, -side) for x in (-1, 1) for side in (0.25, -0.25)] == [
        RED, GREEN, BLUE, RED]


def test_transparency_alone_makes_glass(view, fbx):
    content = [square(1), model(2), paint(9, RED, TransparencyFactor=[0.75])]
    picture = view.picture(fbx(content, [(2, 0), (1, 2), (9, 2)]), material={"unlit": True})
    assert at(picture, 0, 0) == pytest.approx((encoded(0.25), 0, 0), abs=1)
    assert at(picture, 1, 1) == BLACK


def test_blender_s_colors_are_linear(view, fbx):
    content = [square(1), model(2), paint(9, (51, 0, 0))], [(2, 0), (1, 2), (9, 2)]
    assert at(view.picture(fbx(*content)), 0, 0)[0] == 51
    picture = view.picture(fbx(*content, creator="Blender (stable FBX IO) - 4.2.0"))
    assert at(picture, 0, 0)[0] == pytest.approx(encoded(0.2), abs=1)


def test_what_is_left_out_is_named(view, fbx):
    links = [(2, 0), (1, 2)]
    assert view.warnings(fbx([square(1, ("Smoothness", [0])), model(2)], links)) == ""
    assert "subdivision" in view.warnings(fbx([square(1, ("Smoothness", [2])), model(2)], links))
    shapes = ("Deformer", [Id(7), "Deformer::face", "BlendShape"], ("Version", [100]))
    assert "blend shapes" in view.warnings(fbx([square(1), model(2), shapes], links + [(7, 1)]))
