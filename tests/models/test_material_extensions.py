"""glTF's BRDF and its extensions, against the specifications' formulas and their integrals."""
import io

import numpy as np
import pytest

from models.gltf import Gltf
from models.viewing import image

NORMAL = np.array([0, 0, 1.0])


def unit(vector):
    return vector / np.linalg.norm(vector, axis=-1, keepdims=True)


def towards(degrees, around=0):
    tilt, turn = np.radians([degrees, around])
    return np.array([np.sin(tilt) * np.cos(turn), np.sin(tilt) * np.sin(turn), np.cos(tilt)])


def sheet(color=(0, 0, 0), metallic=0, roughness=0.5, textures=None, **extensions):
    """`textures` gives, for an extension and one of its keys, a texel."""
    gltf = Gltf(extensionsRequired=[f"KHR_materials_{name}" for name in extensions])
    for (name, key), texel in (textures or {}).items():
        extensions[name] = {**extensions[name], key: {"index": gltf.texture(image([[texel]]))}}
    gltf.square(material=gltf.add(
        "materials", extensions={f"KHR_materials_{k}": v for k, v in extensions.items()},
        pbrMetallicRoughness={"baseColorFactor": [*color, 1], "metallicFactor": metallic,
                              "roughnessFactor": roughness}))
    return gltf.glb()


def linear(encoded):
    return np.where(encoded <= 0.04045, encoded / 12.92, ((encoded + 0.055) / 1.055) ** 2.4)


def radiance(service, model, v, lights, background="#000", files=None):
    """What the middle of the sheet sends towards `v`."""
    scene = {"output": {"width": 3, "height": 3, "samples": 1, "format": "npy", "exposure": 0.25},
             "camera": {"projection": "orthographic", "height": 0.1, "position": (9 * v).tolist(),
                        "target": [0, 0, 0]},
             "background": background, "lights": lights, "objects": [{"model": "m"}]}
    return 4 * linear(service.render(scene, {"m": model, **(files or {})})[1, 1, :3])


def sun(light):
    return [{"type": "directional", "direction": (-light).tolist(), "intensity": 1}]


def panorama(pixels):
    np.save(file := io.BytesIO(), np.asarray(pixels, "f4"))
    return {"lights": [{"type": "environment", "panorama": "room"}],
            "files": {"room": file.getvalue()}}


FURNACE = panorama(np.ones((4, 8, 3)))


def ggx(v, light, alpha_t, alpha_b=None):
    """D · V · cos, with the tangent along X."""
    alpha = np.array([alpha_t, alpha_b or alpha_t, 1])
    d = 1 / (np.pi * alpha.prod() * ((unit(v + light) / alpha) ** 2).sum(-1) ** 2)
    masking = (light[..., 2] * np.linalg.norm(v * alpha)
               + v[2] * np.linalg.norm(light * alpha, axis=-1))
    return d * 0.5 / masking * light[..., 2]


def schlick(f0, v, light, f90=1):
    return f0 + (f90 - f0) * (1 - unit(v + light) @ v) ** 5


def charlie(v, light, roughness):
    alpha, cosine = roughness ** 2, light[..., 2]
    d = (2 + 1 / alpha) * (1 - unit(v + light)[..., 2] ** 2) ** (0.5 / alpha) / (2 * np.pi)
    return d * cosine / (4 * (cosine + v[2] - cosine * v[2]))


def hemisphere(steps=300):
    """Directions with equal solid angles, which add up to 2π."""
    z, turn = np.meshgrid((np.arange(steps) + 0.5) / steps, np.arange(steps) * 2 * np.pi / steps)
    return np.stack([np.sqrt(1 - z * z) * np.cos(turn), np.sqrt(1 - z * z) * np.sin(turn), z], -1)


def integral(values):
    return 2 * np.pi * values.mean()


V, L = towards(50, 10), towards(35, 200)
COAT = 0.04 + 0.96 * (1 - V[2]) ** 5
DIRECT = {
    "ior": (sheet(ior={"ior": 2.42}), ggx(V, L, 0.25) * schlick((1.42 / 3.42) ** 2, V, L)),
    "specular": (sheet(specular={"specularFactor": 0.5, "specularColorFactor": [8, 1, 0]}),
                 ggx(V, L, 0.25) * schlick(np.array([0.16, 0.02, 0]), V, L, 0.5)),
    "specular maps": (
        sheet(specular={"specularColorFactor": [8, 8, 8]},
              textures={("specular", "specularTexture"): (0, 0, 0, 51),
                        ("specular", "specularColorTexture"): (255, 188, 0)}),
        ggx(V, L, 0.25) * schlick(np.array([0.064, 0.0322, 0]), V, L, 0.2)),
    "sheen": (sheet(specular={"specularFactor": 0},
                    sheen={"sheenColorFactor": [1, 0.25, 0], "sheenRoughnessFactor": 1},
                    textures={("sheen", "sheenRoughnessTexture"): (0, 0, 0, 204)}),
              charlie(V, L, 0.8) * np.array([1, 0.25, 0])),
    "clearcoat": (
        sheet((0.5, 0, 0), specular={"specularFactor": 0},
              clearcoat={"clearcoatFactor": 1, "clearcoatRoughnessFactor": 1},
              textures={("clearcoat", "clearcoatTexture"): (204, 0, 0),
                        ("clearcoat", "clearcoatRoughnessTexture"): (0, 102, 0)}),
        0.8 * COAT * ggx(V, L, 0.16) + (1 - 0.8 * COAT) * np.array([0.5, 0, 0]) * L[2] / np.pi),
    "anisotropy": (sheet((1, 1, 1), 1, 0.3, anisotropy={"anisotropyStrength": 0.6}),
                   ggx(V, L, 0.09 + 0.91 * 0.36, 0.09)),
    "turned anisotropy": (
        sheet((1, 1, 1), 1, 0.3, anisotropy={"anisotropyStrength": 1, "anisotropyRotation": 0.5},
              textures={("anisotropy", "anisotropyTexture"): (218, 218, 153)}),
        ggx(towards(50, 10 - 73.65), towards(35, 200 - 73.65), 0.09 + 0.91 * 0.36, 0.09))}


@pytest.mark.parametrize("name", DIRECT)
def test_a_lobe_under_the_sun(service, name):
    model, expected = DIRECT[name]
    assert radiance(service, model, V, sun(L)) == pytest.approx(expected + np.zeros(3), 0.02, 1e-4)


@pytest.mark.parametrize("roughness", [0.3, 0.6, 1])
@pytest.mark.parametrize("degrees", [0, 55, 78])
def test_reflection_of_even_light_is_the_brdf_s_integral(service, roughness, degrees):
    v, lights = towards(degrees), hemisphere()
    once = integral(ggx(v, lights, roughness ** 2) * schlick(0.04, v, lights))
    assert radiance(service, sheet(roughness=roughness), v, **FURNACE)[0] == pytest.approx(
        once, abs=0.012)
    # What is white neither gains nor loses light, so a rough metal has no rim and no dark centre.
    for metallic in (0, 1):
        white = sheet((1, 1, 1), metallic, roughness)
        assert radiance(service, white, v, **FURNACE) == pytest.approx([1] * 3, abs=0.01)


@pytest.mark.parametrize("roughness, degrees", [(0.3, 70), (0.6, 20), (1, 50)])
def test_sheen_in_even_light_is_its_integral(service, roughness, degrees):
    sheen = {"sheenColorFactor": [1, 1, 1], "sheenRoughnessFactor": roughness}
    model = sheet((0, 1, 0), specular={"specularFactor": 0}, sheen=sheen)
    albedo = integral(charlie(towards(degrees), hemisphere(), roughness))
    assert radiance(service, model, towards(degrees), **FURNACE)[:2] == pytest.approx(
        [albedo, 1], abs=0.03)


def film_reflectance(nanometres, film, base):
    """Airy's sum at normal incidence, seen through the matching functions of Wyman and others."""
    waves = np.arange(380, 780.0)

    def lobe(middle, left, right):
        return np.exp(-0.5 * ((waves - middle) / np.where(waves < middle, left, right)) ** 2)
    xyz = np.array([
        1.056 * lobe(599.8, 37.9, 31) + 0.362 * lobe(442, 16, 26.7)
        - 0.065 * lobe(501.1, 20.4, 26.2),
        0.821 * lobe(568.8, 46.9, 40.5) + 0.286 * lobe(530.9, 16.3, 31.1),
        1.217 * lobe(437, 11.8, 36) + 0.681 * lobe(459, 26, 13.8)])
    rgb = np.array([[3.2405, -1.5371, -0.4985], [-0.9693, 1.876, 0.0416],
                    [0.0556, -0.204, 1.0572]]) @ xyz / xyz[1].sum()
    top, bottom = (1 - film) / (1 + film), (film - base) / (film + base)
    delayed = bottom * np.exp(4j * np.pi * film * nanometres / waves)
    spectrum = np.abs((top + delayed) / (1 + top * delayed)) ** 2
    return spectrum.mean() + rgb @ (spectrum - spectrum.mean())


@pytest.mark.parametrize("level", [0, 100, 255])
def test_iridescence_has_the_colors_of_a_thin_film(service, level):
    film = {"iridescenceFactor": 1, "iridescenceIor": 2.2, "iridescenceThicknessMinimum": 150,
            "iridescenceThicknessMaximum": 320}
    model = sheet(roughness=0, iridescence=film,
                  textures={("iridescence", "iridescenceThicknessTexture"): (0, level, 0)})
    expected = film_reflectance(150 + 170 * level / 255, 2.2, 1.5)
    assert np.ptp(expected) > 0.1
    assert radiance(service, model, NORMAL, **FURNACE) == pytest.approx(expected, abs=0.03)


@pytest.mark.parametrize("roughness", [0.2, 0.4, 0.7, 1])
def test_a_rough_metal_blurs_a_panorama_by_its_lobe(service, roughness):
    def room(direction):
        return 0.2 + 3 * np.exp(30 * (direction @ towards(20, 40) - 1))
    around, down = np.meshgrid((np.arange(256) + 0.5) * np.pi / 128 - np.pi,
                               (np.arange(128) + 0.5) * np.pi / 128)
    pixels = room(np.stack([np.sin(down) * np.cos(around), np.cos(down),
                            np.sin(down) * np.sin(around)], -1))
    lights = hemisphere(1000)
    weights = lights[..., 2] / (unit(lights + NORMAL)[..., 2] ** 2 * (roughness ** 4 - 1) + 1) ** 2
    found = radiance(service, sheet((1, 1, 1), 1, roughness), NORMAL,
                     **panorama(np.dstack([pixels] * 3)))
    assert found[0] == pytest.approx(np.average(room(lights), weights=weights), rel=0.04)


def test_a_mirror_shows_a_panorama_s_fine_stripes(service):
    stripes = np.zeros((512, 1024, 3))
    stripes[:, np.arange(1024) % 4 < 2] = 1
    room, mirror = panorama(stripes), sheet((1, 1, 1), 1, 0)
    bright, dark = (radiance(service, mirror, towards(360 / 1024 * column), **room)[0]
                    for column in (41, 43))
    assert bright > 0.85 and dark < 0.15


def test_a_volume_tints_by_beer_s_law(service):
    volume = {"thicknessFactor": 4, "attenuationDistance": 1, "attenuationColor": [1, 0.5, 0.8]}
    model = sheet((0.9, 1, 1), roughness=0, transmission={"transmissionFactor": 1}, volume=volume,
                  textures={("volume", "thicknessTexture"): (0, 128, 0),
                            ("transmission", "transmissionTexture"): (204, 0, 0)})
    expected = 0.8 * 0.96 * np.array([0.9, 0.5, 0.8]) ** [1, 4 * 128 / 255, 4 * 128 / 255]
    assert radiance(service, model, NORMAL, [], "#fff") == pytest.approx(expected, rel=0.01)


def test_rough_glass_spreads_a_light_behind_it(service):
    model = sheet((1, 0.5, 0), transmission={"transmissionFactor": 1})
    expected = ggx(V, L, 0.25) * (1 - schlick(0.04, V, L)) * np.array([1, 0.5, 0])
    assert radiance(service, model, V, sun(L * [1, 1, -1])) == pytest.approx(expected, 0.02, 1e-4)


def test_a_small_mirror_ball_does_not_sparkle(service):
    """Each pixel spans several of the stripes, and so should show about their mean."""
    room = panorama(np.broadcast_to(np.arange(256)[:, None] % 4 < 2, (128, 256, 3)))
    ball = {"shape": "sphere", "material": {"color": "#fff", "metallic": 1, "roughness": 0}}
    picture = service.render({"output": {"width": 24, "height": 24, "format": "npy"},
                              "lights": room["lights"], "objects": [ball]}, room["files"])
    assert linear(picture[7:17, 7:17, 0]) == pytest.approx(0.5, abs=0.1)
