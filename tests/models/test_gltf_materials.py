"""Materials, textures, cameras and lights of glTF."""
import numpy as np
import pytest

from models.gltf import UVS, Gltf, data_uri, square, turn
from models.viewing import (BLACK, BLUE, GREEN, QUARTERS, RED, SLANTED_LIGHT, WHITE, at, encoded,
                            image, quartered, quarters)


def textured(info=None, uvs=UVS, **sampler):
    gltf = Gltf()
    texture = {"index": gltf.texture(quartered(), **sampler), **(info or {})}
    gltf.square({"TEXCOORD_0": gltf.accessor(uvs), "TEXCOORD_1": gltf.accessor(1 - UVS)},
                material=gltf.unlit(texture=texture))
    return gltf


def lit(gltf, color=(1, 1, 1, 1), pbr=None, **material):
    pbr = {"baseColorFactor": color, "metallicFactor": 0, **(pbr or {})}
    gltf.square({"NORMAL": gltf.accessor([[0, 0, 1]] * 4)},
                material=gltf.add("materials", pbrMetallicRoughness=pbr, **material))
    return gltf.glb()


def transformed(**transform):
    return {"extensions": {"KHR_texture_transform": transform}}


@pytest.mark.parametrize("info, expected", [
    ({}, QUARTERS),
    ({"texCoord": 1}, QUARTERS[::-1]),
    (transformed(texCoord=1), QUARTERS[::-1]),
    (transformed(offset=[0.5, 0]), [GREEN, RED, WHITE, BLUE]),
    (transformed(scale=[0.5, 1], offset=[0.5, 0]), [GREEN, GREEN, WHITE, WHITE]),
    (transformed(rotation=np.pi / 2), [BLUE, RED, WHITE, GREEN]),
    (transformed(rotation=np.pi / 2, scale=[0.5, 1]), [BLUE, BLUE, WHITE, WHITE])])
def test_uv_sets_and_transforms(view, info, expected):
    assert quarters(view.picture(textured(info).glb())) == expected


@pytest.mark.parametrize("wrap, expected", [(10497, [RED, GREEN]), (33071, [GREEN, GREEN]),
                                            (33648, [GREEN, RED])])
def test_wrapping(view, wrap, expected):
    beyond = (UVS + [1, 0]).astype("f4")
    assert quarters(view.picture(textured(uvs=beyond, wrapS=wrap).glb()))[:2] == expected


def test_nearest_magnification_keeps_texels_sharp(view):
    def shades(**sampler):
        gltf = Gltf()
        texture = gltf.texture(image([[BLACK, WHITE]], repeat=1), **sampler)
        gltf.square(material=gltf.unlit(texture={"index": texture}))
        return len(np.unique(view.picture(gltf.glb())))
    assert shades(magFilter=9728) == 2 < shades()


def test_images_in_each_place_and_webp(view):
    gltf = textured()
    gltf["images"] = [{"uri": data_uri(quartered())}]
    assert quarters(view.picture(gltf.glb())) == QUARTERS
    gltf["images"] = [{"uri": "fallback.png"}, {"uri": "maps/a%20b.webp"}]
    gltf["textures"][0]["extensions"] = {"EXT_texture_webp": {"source": 1}}
    assert quarters(view.picture(gltf.glb(), {"maps/a b.webp": quartered("WEBP")})) == QUARTERS


@pytest.mark.parametrize("values, dtype", [([0.5, 1, 0], "f4"), ([0.5, 1, 0, 1], "f4"),
                                           ([128, 255, 0, 255], "u1"), ([32768, 65535, 0], "u2")])
def test_vertex_colors_are_linear_and_multiply_the_factor(view, values, dtype):
    gltf = Gltf()
    gltf.square({"COLOR_0": gltf.accessor([values] * 4, dtype, normalized=dtype != "f4")},
                material=gltf.unlit([1, 0.2, 1, 1], alphaMode="BLEND"))
    expected = (encoded(0.5), encoded(0.2), 0)
    assert at(view.picture(gltf.glb()), 0, 0) == pytest.approx(expected, abs=1)


@pytest.mark.parametrize("material, expected", [
    ({}, 1), ({"alphaMode": "BLEND"}, 0.4), ({"alphaMode": "MASK"}, 0),
    ({"alphaMode": "MASK", "alphaCutoff": 0.3}, 1)])
def test_alpha_modes(view, material, expected):
    gltf = Gltf()
    gltf.square(material=gltf.unlit([1, 1, 1, 0.4], **material))
    assert at(view.picture(gltf.glb()), 0, 0)[0] == pytest.approx(encoded(expected), abs=1)


def test_a_primitive_without_a_material_among_others(view):
    gltf = square(node={"translation": [9, 0, 0]})
    gltf.square(material=None)
    spelled_out = lit(Gltf(), pbr={"metallicFactor": 1, "roughnessFactor": 1})
    assert (view.picture(gltf.glb(), scene=SLANTED_LIGHT) ==
            view.picture(spelled_out, scene=SLANTED_LIGHT)).all()


def test_emissive_texture_and_strength(view):
    gltf = Gltf()
    model = lit(gltf, [0, 0, 0, 1], emissiveFactor=[0.1, 0.1, 0.1],
                emissiveTexture={"index": gltf.texture(image([[RED]]))},
                extensions={"KHR_materials_emissive_strength": {"emissiveStrength": 5}})
    assert at(view.picture(model), 0, 0) == pytest.approx((encoded(0.5), 0, 0), abs=1)


def test_occlusion_and_its_strength(view):
    gltf = Gltf()
    model = lit(gltf, occlusionTexture={"index": gltf.texture(image([[GREEN]])), "strength": 0.75})
    assert at(view.picture(model), 0, 0)[0] == pytest.approx(encoded(0.25), abs=1)


def test_the_blue_of_the_finish_texture_makes_metal(view):
    gltf = Gltf()
    finish = {"index": gltf.texture(image([[RED, BLUE]]))}
    model = lit(gltf, pbr={"metallicFactor": 1, "metallicRoughnessTexture": finish})
    plastic, metal = quarters(view.picture(model, scene=SLANTED_LIGHT))[:2]
    assert min(plastic) > 245 and max(metal) < 5


@pytest.mark.parametrize("texel, towards", [((218, 128, 218), [1, 0, 0]),
                                            ((128, 218, 218), [0, 1, 0])])
@pytest.mark.parametrize("tangents", [False, True])
@pytest.mark.parametrize("mirror", [1, -1])
def test_a_normal_map_tilts_right_and_up(view, texel, towards, tangents, mirror):
    gltf = Gltf()
    lit(gltf, normalTexture={"index": gltf.texture(image([[texel]]))})
    gltf["nodes"][0]["scale"] = [mirror, 1, 1]
    if tangents:
        attributes = gltf["meshes"][0]["primitives"][0]["attributes"]
        attributes["TANGENT"] = gltf.accessor([[1, 0, 0, 1]] * 4)
    model = gltf.glb()

    def brightness(side):
        direction = (-side * np.array(towards) * [mirror, 1, 1] - [0, 0, 1]).tolist()
        lights = [{"type": "directional", "direction": direction, "intensity": 2}]
        return at(view.picture(model, scene={"lights": lights}), 0, 0)[0]
    assert brightness(1) > 200 and brightness(-1) < 20


def test_specular_glossiness_replaces_the_fallback(view):
    extension = {"diffuseFactor": [0, 1, 0, 1], "specularFactor": [0.5, 0.5, 0.5]}
    model = lit(Gltf(), [1, 0, 0, 1], extensions={"KHR_materials_pbrSpecularGlossiness": extension})
    picture = view.picture(model, scene=SLANTED_LIGHT)
    assert at(picture, 0, 0) == pytest.approx((0, encoded(0.5), 0), abs=5)


def test_cameras_by_name_and_index(view):
    gltf = square()
    lens = gltf.add("cameras", type="perspective", perspective={"yfov": 0.5, "znear": 0.1})
    flat = gltf.add("cameras", type="orthographic", name="Plan",
                    orthographic={"xmag": 3, "ymag": 3, "znear": 0, "zfar": 50})
    gltf.add("nodes", name="Side", camera=lens, translation=[7, 0, 0], rotation=turn(90, (0, 1, 0)))
    gltf.add("nodes", camera=flat, translation=[0, 0, 5])

    def camera(which):
        scene = {"camera": {"from_model": which}}
        return view.report(gltf.glb(), scene=scene, position=[0, 1, 0])["camera"]
    assert camera("Side") == camera(0)
    assert camera(0)["position"] == pytest.approx([7, 1, 0])
    assert camera(0)["target"] == pytest.approx([0, 1, 0], abs=1e-6)
    assert camera(0)["fov"] == pytest.approx(np.degrees(0.5))
    assert camera("Plan")["height"] == 6


@pytest.mark.parametrize("light, same", [
    ({"type": "directional"}, {"direction": [0, 0, -1]}),
    ({"type": "point", "range": 3}, {"position": [0, 0, 2], "range": 3}),
    ({"type": "spot", "spot": {"innerConeAngle": np.radians(10), "outerConeAngle": np.radians(25)}},
     {"position": [0, 0, 2], "direction": [0, 0, -1], "inner_angle": 10, "outer_angle": 25})])
def test_lights_shine_like_the_scene_s_own_but_only_on_request(view, light, same):
    lights = [{**light, "color": [1, 0, 1], "intensity": 2.5}]
    gltf = Gltf(extensions={"KHR_lights_punctual": {"lights": lights}})
    gltf.add("nodes", translation=[0, 0, 2], extensions={"KHR_lights_punctual": {"light": 0}})
    model = lit(gltf)
    own = [{"type": light["type"], "color": "#f0f", "intensity": 2.5, **same}]
    expected = view.picture(model, scene={"lights": own})
    assert expected.max() > 80
    assert (view.picture(model, scene={"lights": []}, model_lights=True) == expected).all()
    assert not view.picture(model, scene={"lights": []}).any()


def test_a_variant_chooses_among_materials(view):
    names = [{"name": "Forest"}, {"name": "0"}, {"name": "Plain"}]
    gltf = Gltf(extensions={"KHR_materials_variants": {"variants": names}})
    mappings = [{"variants": [0], "material": gltf.unlit((0, 1, 0, 1))},
                {"variants": [1], "material": gltf.unlit((0, 0, 1, 1))}]
    gltf.square(material=gltf.unlit((1, 0, 0, 1)),
                extensions={"KHR_materials_variants": {"mappings": mappings}})
    model = gltf.glb()
    assert at(view.picture(model), 0, 0) == RED
    for variant, color in ("forest", GREEN), (1, BLUE), ("0", BLUE), ("Plain", RED):
        assert at(view.picture(model, variant=variant), 0, 0) == color
    assert '0 "Forest", 1 "0"' in view.refusal(model, variant="Sea", pointer="variant")
    assert "only a glTF" in view.refusal("v 0 0 0\np 1\n", variant=0, pointer="variant")
