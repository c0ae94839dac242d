"""STL and PLY in each of their encodings."""
import struct

import numpy as np
import pytest

from models.gltf import CORNERS, INDICES
from models.viewing import (BLUE, GREEN, QUARTERS, RED, SQUARE, at, encoded, quartered, quarters,
                            rectangle)

FACETS = CORNERS[INDICES].reshape(2, 3, 3)
ASCII_STL = "solid the vertex of it\n" + "".join(
    "facet normal 0 0 0\nouter loop\n" + "".join(f"vertex {x:e} {y} {z}\n" for x, y, z in facet) +
    "endloop\nendfacet\n" for facet in FACETS) + "endsolid the vertex of it\n"


def binary_stl(title=b"", count=2, colors=(0, 0)):
    facets = (bytes(12) + f.tobytes() + struct.pack("<H", c) for f, c in zip(FACETS, colors))
    return struct.pack("<80sI", title, count) + b"".join(facets)


@pytest.mark.parametrize("content", [
    ASCII_STL, ASCII_STL.upper(), "\ufeff\r\n " + ASCII_STL.replace("\n", "\r\n"),
    ASCII_STL.replace("the vertex of it", "").replace("\n", " "), ASCII_STL * 2,
    binary_stl(), binary_stl(b"solid part"), binary_stl(b"{part}"), binary_stl(b"ply wood"),
    binary_stl(count=0), binary_stl() + b"\r\n", binary_stl().ljust(512, b"\0")], ids=range(12))
def test_ways_to_write_an_stl(view, content):
    assert (view.outline(content) == SQUARE).all()
    assert at(view.picture(content, channel="normal"), 0, 0) == pytest.approx((0, 0, 1), abs=1e-3)


@pytest.mark.parametrize("title, colors", [(b"", (0xfc00, 0x801f)),
                                           (b"COLOR=\0\0\xff\xff", (0x001f, 0x8000))])
def test_both_kinds_of_stl_color(view, title, colors):
    picture = view.picture(binary_stl(title, colors=colors))
    assert [at(picture, 0.5, -0.5), at(picture, -0.5, 0.5)] == [RED, BLUE]


def test_an_ascii_stl_in_map_coordinates(view):
    far = ASCII_STL.replace("-1.000000e+00", "49999999").replace("1.000000e+00", "50000001")
    assert (view.outline(far, position=[-5e7, 0, 0]) == SQUARE).all()


def test_a_cut_or_damaged_stl(view):
    for size in range(6, ASCII_STL.index("endsolid") + 5, 7):
        assert "cut short" in view.refusal(ASCII_STL[:size])
    for title in (b"", b"solid part"):
        assert "says 2 triangles, and it has 1" in view.refusal(binary_stl(title)[:-1])
    assert "facet 1" in view.refusal(ASCII_STL.replace("vertex -1.000000e+00 -1.0 0.0\n", "", 1))
    assert "finite" in view.refusal(ASCII_STL.replace("1.0 0.0", "1.0 nan"))


CODES = {"float": "f", "double": "d", "uchar": "B", "ushort": "H", "int": "i"}
ENCODINGS = {"ascii": None, "binary_little_endian": "<", "binary_big_endian": ">"}
XYZ = ["float x", "float y", "float z"]
RGB = ["uchar red", "uchar green", "uchar blue"]
LIST = ["list uchar int vertex_indices"]
POINTS = CORNERS.tolist()


def ply(encoding="ascii", comment="made by a test", **elements):
    """Each element is its properties and its rows."""
    header, body = f"ply\nformat {encoding} 1.0\ncomment {comment}\n", b""
    for name, (properties, rows) in elements.items():
        header += f"element {name} {len(rows)}\n" + "".join(f"property {p}\n" for p in properties)
        for row in rows:
            codes, values = "", []
            for words, value in zip(map(str.split, properties), row):
                is_list = words[0] == "list"
                kinds = [words[1]] + [words[2]] * len(value) if is_list else words[:1]
                codes += "".join(map(CODES.get, kinds))
                values += [len(value), *value] if is_list else [value]
            order = ENCODINGS[encoding]
            body += (struct.pack(order + codes, *values) if order else
                     " ".join(map(str, values)).encode() + b"\n")
    return (header + "end_header\n").encode() + body


def square_ply(encoding="ascii"):
    return ply(encoding, vertex=(XYZ, POINTS), face=(LIST, [[[0, 1, 2, 3]]]))


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_face_colors_among_other_things(view, encoding):
    content = ply(encoding, camera=(["list uchar float lens"], [[[1, 2]]]),
                  face=(["int flags"] + LIST + RGB, [[7, [0, 1, 2], *RED], [7, [0, 2, 3], *GREEN]]),
                  vertex=(["double z", "double x", "float y"], [[z, x, y] for x, y, z in POINTS]))
    picture = view.picture(content)
    assert [at(picture, 0.5, -0.5), at(picture, -0.5, 0.5)] == [RED, GREEN]


@pytest.mark.parametrize("kind, values, expected", [
    ("uchar", [255, 51, 0, 255], (255, 51, 0)), ("uchar", [255, 51, 0, 0], (255, 51, 0)),
    ("ushort", [65535, 13107, 0, 65535], (255, 51, 0)), ("float", [1, 0.2, 0, 1], (255, 51, 0)),
    ("float", [255, 51, 0, 255], (255, 51, 0)), ("uchar", [255, 0, 0, 51], (encoded(0.2), 0, 0))])
def test_vertex_colors(view, kind, values, expected):
    properties = XYZ + [f"{kind} {name}" for name in ("red", "green", "blue", "alpha")]
    content = ply(vertex=(properties, [p + values for p in POINTS]), face=(LIST, [[[0, 1, 2, 3]]]))
    assert at(view.picture(content), 0, 0) == pytest.approx(expected, abs=1)


@pytest.mark.parametrize("start", range(6))
def test_a_concave_face_from_any_corner(view, start):
    corners = [[1, 0, 0], [0, 0, 0], [0, 1, 0], [-1, 1, 0], [-1, -1, 0], [1, -1, 0]]
    content = ply(vertex=(XYZ, corners), face=(LIST, [[np.roll(range(6), start).tolist()]]))
    assert (view.outline(content) == SQUARE & ~rectangle(0, 0, 1, 1)).all()


def test_strips_and_windows_line_ends(view):
    strips = (["list int int vertex_indices"], [[[0, 1, 3, 2, -1]]])
    assert (view.outline(ply(vertex=(XYZ, POINTS), tristrips=strips)) == SQUARE).all()
    assert (view.outline(b"\xef\xbb\xbf" + square_ply().replace(b"\n", b"\r\n")) == SQUARE).all()


def test_a_texture_with_uvs_on_corners(view):
    face = (LIST + ["list uchar float texcoord"], [[[0, 1, 2, 3], [0, 0, 1, 0, 1, 1, 0, 1]]])
    content = ply(comment="TextureFile the map.png", vertex=(XYZ, POINTS), face=face)
    assert quarters(view.picture(content, {"the map.png": quartered()})) == QUARTERS


def test_a_point_cloud_skips_points_that_were_not_seen(view):
    rows = [[1.05, 1.05, 0, *RED], [float("nan")] * 3 + [*GREEN], [-1.05, 0.05, 0, *BLUE]]
    picture = view.picture(ply("binary_little_endian", vertex=(XYZ + RGB, rows), face=(LIST, [])))
    assert [at(picture, 1.05, 1.05), at(picture, -1.05, 0.05)] == [RED, BLUE]
    assert not picture[..., 1].any()


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_every_cut_of_a_ply(view, encoding):
    content = square_ply(encoding)
    for size in range(3, len(content) - 2, 5):
        assert "cut short" in view.refusal(content[:size])


@pytest.mark.parametrize("old, new, cause", [
    (b"4 0 1 2 3", b"4 0 1 2 7", "vertex 7 of only 4"),
    (b"1.0 1.0 0.0", b"1.0 1.0", "vertex 3 of 4"),
    (b"vertex 4", b"vertex 4000000000", "no room"),
    (b"face 1", b"face 0", "more than its header describes"),
    (b"float x", b"complex x", "line 5"),
    (b"float x", b"float w", "no x, y and z")])
def test_a_damaged_ply(view, old, new, cause):
    assert cause in view.refusal(square_ply().replace(old, new))


def point_cloud(properties, rows):
    names = "float x", "float y", "float z", *properties
    header = "".join(f"property {name}\n" for name in names)
    return (f"ply\nformat ascii 1.0\nelement vertex {len(rows)}\n{header}end_header\n"
            + "".join(" ".join(map(str, row)) + "\n" for row in rows))


@pytest.mark.parametrize("scale", [1, 257])
def test_16_bit_fields_may_hold_8_bit_colors(view, scale):
    model = point_cloud([f"ushort {name}" for name in ("red", "green", "blue", "alpha")],
                        [(0.05, 0.05, 0, 220 * scale, 120 * scale, 40 * scale, 255 * scale)])
    assert at(view.picture(model), 0.05, 0.05) == (220, 120, 40)


def test_faint_splats_are_left_out(view):
    model = point_cloud([f"float {name}" for name in ("f_dc_0", "f_dc_1", "f_dc_2", "opacity")],
                        [(x, x, x, 0, 0, 0, logit) for x, logit in ((50, -5), (0, 3), (1, -1))])
    assert view.bounds(model).tolist() == [[0, 0, 0], [1, 1, 1]]
