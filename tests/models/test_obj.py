"""OBJ and MTL, as exporters and people write them."""
import numpy as np
import pytest

from models.viewing import (BLACK, BLUE, GREEN, QUARTERS, RED, SLANTED_LIGHT, SQUARE, WHITE, at,
                            encoded, image, quartered, quarters, rectangle, zipped)

VERTICES = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\n"
UVS = "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
PLAIN = VERTICES + "f 1 2 3 4\n"
PAINTED = "mtllib paint.mtl\n" + VERTICES + UVS + "usemtl old paint\nf 1/1 2/2 3/3 4/4\n"


def library(statements, **files):
    return {"paint.mtl": "newmtl other\nmap_Kd unused.png\nnewmtl old paint\n" + statements,
            "map.png": quartered(), **files}


@pytest.mark.parametrize("text", [
    PLAIN,
    "\ufeff" + PLAIN.replace("\n", "\r\n"),
    PLAIN.replace("\n", "\r"),
    PLAIN.rstrip(),
    "  " + PLAIN.replace(" ", "\t").replace("\n", " # note\n\n  "),
    "# from C:\\models\\\n" + VERTICES + "f 1 2 \\\n 3 4\n",
    VERTICES + "f -4 -3 -2 -1\n",
    VERTICES + "f 4 3 2 1\n",
    VERTICES + "vn 0 0 0\nf 1//1 2//1 3//1 4//1\n",
    VERTICES + "vt nan -1.#IND\nf 1/1 2/1 3/1\nf 1 3 4\n",
    "v -.1e1 -1. 0\nv +1 -1,0 .0\nv 1E0 1 0 1\nv -1 1 0\nf 1 2 3 4\n"])
def test_ways_to_write_a_square(view, text):
    assert (view.outline(text) == SQUARE).all()


def test_a_concave_polygon(view):
    corners = [(1, 0), (0, 0), (0, 1), (-1, 1), (-1, -1), (1, -1)]
    text = "".join(f"v {x} {y} 0\n" for x, y in corners) + "f 1 2 3 4 5 6\n"
    assert (view.outline(text) == SQUARE & ~rectangle(0, 0, 1, 1)).all()


def test_lines_points_and_faces_together(view):
    text = VERTICES.replace("1", "1.05") + "v 0.05 1.55 0\nl 1 2 3\np 5\nf 1 3 4\n"
    drawn = view.outline(text)
    places = [(0, -1.05), (1.05, 0), (0.05, 1.55), (-0.5, 0.5), (0.5, -0.5)]
    assert [at(drawn, *place) for place in places] == [True, True, True, True, False]


def test_materials_may_alternate(view):
    text = "mtllib m\n" + VERTICES + "usemtl a\nl 1 2\nusemtl b\nf 1 2 3\nusemtl a\nf 1 3 4\n"
    picture = view.picture(text, {"m": "newmtl a\nKd 1 0 0\nnewmtl b\nKd 0 0 1\n"})
    assert [at(picture, -0.5, 0.5), at(picture, 0.5, -0.5)] == [RED, BLUE]


def test_map_coordinates_keep_their_precision(view):
    text = "v 500000.01 5400000.01 0\nv 500000.02 5400000.01 0\nv 500000.02 5400000.04 0\nf 1 2 3\n"
    assert np.ptp(view.bounds(text), axis=0) == pytest.approx([0.01, 0.03, 0], abs=1e-6)


def test_smoothing_groups_stand_in_for_normals(view):
    roof = "v -1 -1 0\nv 0 -1 1\nv 0 1 1\nv -1 1 0\nv 1 -1 0\nv 1 1 0\ns {}\nf 1 2 3 4\nf 2 5 6 3\n"
    flat, smooth = (at(view.picture(roof.format(group), channel="normal"), 0.05, 0)[0]
                    for group in ("off", 1))
    assert flat == pytest.approx(0.5 ** 0.5, abs=0.01) and abs(smooth) < 0.1


@pytest.mark.parametrize("color", ["1 0.2 0", "255 51 0"])
def test_vertex_colors_are_srgb(view, color):
    text = "v 9 9 9\n" + VERTICES.replace("\n", f" {color}\n") + "f 2 3 4 5\n"
    assert at(view.picture(text), 0, 0) == (255, 51, 0)


@pytest.mark.parametrize("statements, expected", [
    ("Kd 1 0.2 0", (255, 51, 0)),
    ("\tkd 0.2\r\n", (51, 51, 51)),
    ("Kd 0 0 0\nKe 0 0.2 0", (0, 51, 0)),
    ("Kd 1 1 1\nTr 1", WHITE),
    ("Kd 1 1 1\nd 1\nTr 0.7", WHITE),
    ("Kd 1 1 1\nd 0.3", (encoded(0.3),) * 3),
    ("Kd 1 1 1\nTr 0.7", (encoded(0.3),) * 3)])
def test_material_statements(view, statements, expected):
    assert at(view.picture(PAINTED, library(statements)), 0, 0) == pytest.approx(expected, abs=1)


@pytest.mark.parametrize("statements, expected", [
    ("map_Kd map.png", QUARTERS),
    ("Kd 0 0 0\nmap_Kd -blendu on -mm 0 1 map.png ", QUARTERS),
    ("map_Kd -s 1 0.5 1 map.png", [BLUE, WHITE] * 2),
    ("map_Kd -o 0.5 0 map.png", [GREEN, RED, WHITE, BLUE]),
    ("map_Kd -o 0.5 -clamp on map.png", [GREEN, GREEN, WHITE, WHITE]),
    ("Kd 1 1 1\nmap_d map.png", [WHITE, BLACK, BLACK, WHITE])])
def test_maps(view, statements, expected):
    assert quarters(view.picture(PAINTED, library(statements))) == expected


@pytest.mark.parametrize("statements, metal", [("Pm 1", [True] * 4),
                                               ("map_Pm map.png", [True, False, False, True])])
def test_polished_metal_has_no_diffuse_light(view, statements, metal):
    picture = view.picture(PAINTED, library("Pr 0\n" + statements), scene=SLANTED_LIGHT)
    assert [max(color) < 5 for color in quarters(picture)] == metal


def test_a_leaf_is_cut_out_by_the_alpha_of_its_color_map(view):
    files = library("map_Kd leaf\nmap_d leaf", leaf=image([[(*GREEN, 255), (*RED, 0)]]))
    assert (view.outline(PAINTED, files) == rectangle(-1, -1, 0, 1)).all()


def test_a_bump_map_is_used_only_if_it_holds_normals(view):
    def picture(statement, texel):
        return view.picture(PAINTED, library(statement, b=image([[texel]])), scene=SLANTED_LIGHT)
    tilted, grey = (200, 128, 230), (90, 90, 90)
    assert (picture("map_Bump b", tilted) == picture("norm b", tilted)).all()
    assert (picture("map_Bump b", tilted) != picture("", tilted)).any()
    assert (picture("map_Bump b", grey) == picture("", grey)).all()
    assert "heights" in view.warnings(PAINTED, library("bump b", b=image([[grey]])))


def test_several_libraries_and_names_with_spaces(view):
    files = {"a.mtl": "", "b.mtl": "newmtl old paint\nKd 1 0 0",
             "a b": "newmtl old paint\nKd 0 1 0"}
    assert at(view.picture(PAINTED.replace("paint.mtl", "a.mtl b.mtl"), files), 0, 0) == RED
    assert at(view.picture(PAINTED.replace("paint.mtl", "a b"), files), 0, 0) == GREEN


def test_a_missing_library_or_material_is_reported(view):
    assert '"paint.mtl" is missing' in view.warnings(PAINTED)
    assert '"old paint" is not defined' in view.warnings(PAINTED, {"paint.mtl": "newmtl x\n"})


@pytest.mark.parametrize("text, cause", [
    (VERTICES + "f 1 2", "line 5"),
    (VERTICES + "v 1 2", "cut short"),
    (VERTICES + UVS, "cut short"),
    (VERTICES + "v 1 2 x\n" + PLAIN, '"x"'),
    (VERTICES + "v 1 2 1e99\n" + PLAIN, "finite"),
    (PLAIN.replace("v 1 1", "v\u00a01 1") + PLAIN, "no-break space"),
    (VERTICES + "f 1 2 9\n", "vertex 9 of only 4"),
    (VERTICES + "f 0 1 2\n", '"0"'),
    (VERTICES + "f -9 1 2\n", '"-9"'),
    (VERTICES + "\0\0\0\0f 1 2 3\n", "zero")])
def test_damage_is_named(view, text, cause):
    assert cause in view.refusal(text)


def test_a_file_that_is_cut_among_its_faces(view):
    whole = VERTICES * 30 + "".join(f"f {v} {v + 1} {v + 2} {v + 3}\n" for v in range(1, 120, 4))
    half = whole[:whole.index("f 61")]
    assert "cut short" in view.refusal(half + "f 61 62 6")
    for text in (whole.rstrip(), half, half + "# the end"):
        assert (view.outline(text) == SQUARE).all()
    assert "no face uses 60 of its 120" in view.warnings(half)
    assert not view.warnings(whole) + view.warnings(half + "# the end")


def test_a_header_that_counts_the_faces_shows_a_cut_at_a_line_s_end(view):
    header = "####\n# Vertices: 120\n# Faces: 60\n####\n"
    whole = header + VERTICES * 30 + "".join(
        f"f {v} {v + 1} {v + 2}\nf {v} {v + 2} {v + 3}\n" for v in range(1, 120, 4))
    assert "says 60 faces, and it has only 30" in view.refusal(whole[:whole.index("f 61")])
    assert "says 60 faces, and it has only 59" in view.warnings(whole[:whole.rindex("f")])
    assert not view.warnings(whole)


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf_16_as_windows_writes_it(view, encoding):
    name = "\u00e9\u8272\U0001f3a8.png"
    files = {"paint.mtl": f"\ufeffnewmtl old paint\nmap_Kd {name}".encode(encoding),
             name: quartered()}
    archive = zipped({"a.obj": ("\ufeff" + PAINTED).encode(encoding), **files})
    assert quarters(view.picture(archive)) == QUARTERS


def test_a_damaged_library_is_named(view):
    assert "line 4 of paint.mtl" in view.refusal(PAINTED, library("Kd 1 0"))


@pytest.mark.parametrize("statements, color", [
    ("Kd xyz 0.4124 0.2126 0.0193", RED), ("Kd 0 1 0\nKs spectral metal.rfl 0.5", GREEN),
    ("Kd 0 0 1\nd -halo 0.25", (0, 0, encoded(0.25)))])
def test_the_rarer_forms_of_mtl(view, statements, color):
    picture = view.picture(PAINTED, library(statements), material={"unlit": True})
    assert at(picture, 0, 0) == pytest.approx(color, abs=1)


def test_blender_s_colors_are_linear(view):
    files = {"paint.mtl": "# Blender 4.2.0 MTL File: 'None'\nnewmtl old paint\nKd 0.8 0.3 0.03\n"}
    expected = [encoded(value) for value in (0.8, 0.3, 0.03)]
    assert at(view.picture(PAINTED, files), 0, 0) == pytest.approx(expected, abs=1)


def test_sharp_alpha_in_the_color_map_cuts_out_a_leaf(view):
    def outline(alphas, model=PAINTED):
        leaf = image([[(*GREEN, alpha) for alpha in alphas]], repeat=64)
        return view.outline(model, library("map_Kd leaf.png", **{"leaf.png": leaf}))
    assert (outline([255, 0]) == rectangle(-1, -1, 0, 1)).all()
    assert (outline([100, 60]) == SQUARE).all() and (outline([0, 0]) == SQUARE).all()
    # An island of an atlas may reach a little past its own texels.
    assert (outline([255, 0], PAINTED.replace("vt 1 ", "vt 0.51 ").replace("vt 0 ", "vt .01 "))
            == SQUARE).all()
