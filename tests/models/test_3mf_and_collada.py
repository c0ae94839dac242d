"""3MF and Collada, and the formats that are refused by name."""
import zipfile

import numpy as np
import pytest

from models.viewing import (BLUE, GREEN, QUARTERS, RED, SQUARE, at, encoded, quartered, quarters,
                            rectangle, zipped)

RELATIONSHIPS = """<Relationships><Relationship Target="/3D/a.model" Id="r"
    Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>"""
COLORS = """<m:colorgroup id="5"><m:color color="#FF0000"/><m:color color="#00ff0000"/>
    <m:color color="#0000FF80"/></m:colorgroup>"""
BASES = """<basematerials id="6"><base name="a" displaycolor="#FF0000"/>
    <base name="b" displaycolor="#0000FFFF"/></basematerials>"""
LAYERS = """<m:multiproperties id="7" pids="6 5"><m:multi pindices="0 2"/>
    <m:multi pindices="1 1"/></m:multiproperties>"""


def square(own="", lower="", upper="", size=1000):
    """Upright in a world whose Z is up."""
    vertices = "".join(f'<vertex x="{x * size}" y="0" z="{z * size}"/>'
                       for x, z in ((-1, -1), (1, -1), (1, 1), (-1, 1)))
    return f"""<object id="1" {own}><mesh><vertices>{vertices}</vertices><triangles>
        <triangle v1="0" v2="1" v3="2" {lower}/><triangle v1="0" v2="2" v3="3" {upper}/>
        </triangles></mesh></object>"""


def part(resources, build='<item objectid="1"/>', unit=""):
    return f"""<?xml version="1.0"?><model {unit} xmlns="core" xmlns:m="materials" xmlns:p="parts">
        <resources>{resources}</resources><build>{build}</build></model>"""


def package(*content, files=None, method=zipfile.ZIP_DEFLATED, **options):
    return zipped({"_rels/.rels": RELATIONSHIPS, "3D/a.model": part(*content, **options),
                   **(files or {})}, method)


def halves(picture):
    return [at(picture, 0.5, -0.5), at(picture, -0.5, 0.5)]


def test_a_3mf_stands_upright_in_metres(view):
    assert (view.outline(package(square())) == SQUARE).all()
    assert (view.outline(package(square(size=100), unit='unit="centimeter"')) == SQUARE).all()
    assert (view.outline(zipped({"a/print.3MF": package(square())})) == SQUARE).all()


@pytest.mark.parametrize("resources, colors", [
    (COLORS + square('pid="5" pindex="1"'), [GREEN, GREEN]),
    (COLORS + BASES + square('pid="6" pindex="1"', 'pid="5" p1="0"'), [RED, BLUE]),
    (BASES + square('pid="6" pindex="0"', 'p1="1"'), [BLUE, RED]),
    (COLORS + square("", 'pid="5" p1="1"'), [GREEN, (153, 153, 153)]),
    (BASES + """<m:compositematerials id="7" matid="6" matindices="0 1">
        <m:composite values="0.8 0.2"/></m:compositematerials>""" + square('pid="7"'),
     [(204, 0, 51)] * 2),
    (COLORS + BASES + LAYERS + square('pid="7"', "", 'p1="1"'),
     [(127, 0, 128), BLUE])], ids=range(6))
def test_the_colors_of_a_3mf(view, resources, colors):
    assert halves(view.picture(package(resources))) == colors


def test_3mf_colors_blend_across_a_triangle(view):
    picture = view.picture(package(COLORS + square("", 'pid="5" p1="0" p2="1" p3="2"')))
    assert [np.argmax(at(picture, *place)) for place in ((-0.7, -0.9), (0.9, -0.9), (0.9, 0.7))
            ] == [0, 1, 2]


def test_a_3mf_texture(view):
    places = "".join(f'<m:tex2coord u="{u}" v="{v}"/>' for u, v in ((0, 0), (1, 0), (1, 1), (0, 1)))
    resources = f"""<m:texture2d id="8" path="/3D/Textures/a.png" contenttype="image/png"/>
        <m:texture2dgroup id="9" texid="8">{places}</m:texture2dgroup>"""
    resources += square("", 'pid="9" p1="0" p2="1" p3="2"', 'pid="9" p1="0" p2="2" p3="3"')
    model = package(resources, files={"3D/Textures/a.png": quartered()})
    assert quarters(view.picture(model)) == QUARTERS


def test_a_slicer_s_components_in_other_parts(view):
    group = """<object id="1"><components><component p:path="/3D/Objects/b.model" objectid="1"
        transform="0.5 0 0 0 1 0 0 0 1 500 0 0"/></components></object>"""
    model = package(group, '<item objectid="1" transform="1 0 0 0 1 0 0 0 0.5 0 0 1000"/>',
                    files={"3D/Objects/b.model": part(square(lower='paint_color="4"'), "")})
    assert (view.outline(model) == rectangle(0, 0.5, 1, 1.5)).all()
    assert "slicer" in view.warnings(model)


def doubling(levels):
    return square() + "".join(
        f'<object id="{n + 1}"><components>' + f'<component objectid="{n}"/>' * 2
        + "</components></object>" for n in range(1, levels))


@pytest.mark.parametrize("content, cause", [
    ([square().replace('v3="3"', 'v3="4"')], "line 3 of 3D/a.model: a triangle names vertex 4"),
    ([square().replace('y="0"', 'y="none"')], "number as its y"), ([square()[:-5]], "damaged"),
    ([square(), '<item objectid="2"/>'], "id 2"), ([square(), ""], "no triangles"),
    ([square(), '<item objectid="1" p:path="/b.model"/>'], "b.model"),
    (['<object id="1"><component objectid="1"/></object>'], "contain themselves"),
    ([doubling(40), '<item objectid="40"/>'], "limit"), (["<a>" * 99], "nests")], ids=range(9))
def test_a_damaged_3mf(view, content, cause):
    assert cause in view.refusal(package(*content))


def collada(diffuse, tool="a test"):
    """A square that is upright with Z up, in centimetres."""
    def source(name, values, axes):
        parameters = "".join(f'<param name="{axis}" type="float"/>' for axis in axes)
        return f"""<source id="{name}"><float_array id="{name}s" count="{4 * len(axes)}">{values}
            </float_array><technique_common><accessor source="#{name}s" count="4"
            stride="{len(axes)}">{parameters}</accessor></technique_common></source>"""
    return f"""\ufeff<?xml version="1.0"?>
    <COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
    <asset><contributor><authoring_tool>{tool}</authoring_tool></contributor>
      <unit meter="0.01"/><up_axis>Z_UP</up_axis></asset>
    <library_images><image id="map"><init_from>maps/old%20map.png</init_from></image>
    </library_images>
    <library_effects><effect id="e"><profile_COMMON><technique sid="t">
      <lambert><diffuse>{diffuse}</diffuse></lambert></technique></profile_COMMON></effect>
    </library_effects>
    <library_materials><material id="m"><instance_effect url="#e"/></material></library_materials>
    <library_geometries><geometry id="g"><mesh>
      {source("p", "-100 0 -100 100 0 -100 100 0 100 -100 0 100", "XYZ")}
      {source("uv", "0 0 1 0 1 1 0 1", "ST")}
      <vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
      <polylist count="1" material="s"><input semantic="VERTEX" source="#v" offset="0"/>
        <input semantic="TEXCOORD" source="#uv" offset="0" set="0"/>
        <vcount>4</vcount><p>0 1 2 3</p></polylist></mesh></geometry></library_geometries>
    <library_visual_scenes><visual_scene id="w"><node id="n"><instance_geometry url="#g">
      <bind_material><technique_common><instance_material symbol="s" target="#m"/>
      </technique_common></bind_material></instance_geometry></node></visual_scene>
    </library_visual_scenes><scene><instance_visual_scene url="#w"/></scene></COLLADA>"""


def test_collada_stands_upright_with_its_texture(view):
    model = collada('<texture texture="map" texcoord="uv"/>')
    files = {"old map.png": quartered()}
    assert (view.outline(model, files) == SQUARE).all()
    assert quarters(view.picture(model, files)) == QUARTERS
    assert quarters(view.picture(zipped({"doc.kml": "", "a/b.dae": model, **files}))) == QUARTERS
    assert "old map.png" in view.refusal(model)
    assert "Collada" in view.refusal(model[:-300])


def test_collada_with_space_around_its_values(view):
    model = collada("<color>  1 0 0 1\n</color>").replace("Z_UP", "\n  Z_UP\n")
    assert at(view.picture(model), 0, 0) == RED


def test_collada_in_utf_16(view):
    model = collada("<color>1 0 0 1</color>").replace('"1.0"', '"1.0" encoding="UTF-16"')
    assert (view.outline(model.encode("utf-16-le")) == SQUARE).all()


def test_up_axis_takes_the_place_of_the_file_s_own(view):
    for model in (collada("<color>1 0 0 1</color>"), package(square())):
        assert (view.outline(model, up_axis="z") == SQUARE).all()
        assert view.bounds(model, up_axis="y") == pytest.approx(np.array([[-1, 0, -1], [1, 0, 1]]))


@pytest.mark.parametrize("tool, red", [("SketchUp", 51), ("Blender 3.6", encoded(0.2))])
def test_collada_colors(view, tool, red):
    picture = view.picture(collada("<color>0.2 0 0 1</color>", tool))
    assert at(picture, 0, 0) == pytest.approx((red, 0, 0), abs=1)


def test_a_zip_prefers_another_model_to_its_collada_copy(view):
    obj = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n"
    archive = zipped({"a.dae": collada("<color>1 0 0 1</color>"), "a.obj": obj})
    assert (view.outline(archive) == rectangle(0, 0, 1, 1)).all()
    assert (view.outline(archive, entry="a.dae") == SQUARE).all()


@pytest.mark.parametrize("content, words", [
    (zipped({"a.usdc": "PXR-USDC", "0/a.png": ""}), ("is USDZ", "Blender")),
    (b"#usda 1.0\n", ("is USD,", "Blender")),
    (b"ISO-10303-21;\nHEADER;\nFILE_SCHEMA(('AUTOMOTIVE_DESIGN'));", ("is STEP", "FreeCAD")),
    (b"ISO-10303-21;\nHEADER;\nFILE_SCHEMA(('IFC4'));", ("is IFC", "IfcConvert")),
    (b" " * 72 + b"S      1\r\n1H,", ("is IGES", "FreeCAD")),
    (b"BLENDER-v402" + bytes(200), (".blend", "glTF")), (b"\x28\xb5\x2f\xfd\xa0", (".blend",)),
    (b"LASF" + bytes(400), ("LAS", "CloudCompare")),
    (zipped({"read me.txt": "", "cad/Part.STP": "x"}), ("cad/Part.STP", "is STEP"))], ids=range(9))
def test_a_format_that_is_not_read_is_named_with_the_way_to_convert_it(view, content, words):
    detail = view.refusal(content)
    assert all(word in detail for word in words), detail
