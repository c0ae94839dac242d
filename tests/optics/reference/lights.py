"""Light from the sun and from lamps, and what surfaces make of it."""
import numpy as np

from optics.reference.shapes import dot
from support.geometry import linear_color, unit


def of_type(scene, *types):
    return [light for light in scene.get("lights", []) if light["type"] in types]


def power(light):
    return linear_color(light.get("color", "#ffffff")) * light.get("intensity", 1)


def towards(light):
    return -unit(light["direction"])


def lamp_light(lamp, points, least_distance=0):
    """The direction to a point or spot light, and the light that arrives from it."""
    offsets = lamp["position"] - points
    distance, direction = np.linalg.norm(offsets, axis=-1), unit(offsets)
    share = np.clip(1 - (distance / lamp.get("range", np.inf)) ** 4, 0, 1)
    if lamp["type"] == "spot":
        inner, outer = np.cos(np.radians([lamp.get("inner_angle", 0), lamp.get("outer_angle", 45)]))
        share *= np.clip((direction @ towards(lamp) - outer) / (inner - outer), 0, 1) ** 2
    return direction, (share / np.maximum(distance, least_distance) ** 2)[..., None] * power(lamp)


def reflectance(material, normals, to_eye, to_light):
    """Lambert plus GGX with Smith's correlated masking, times the cosine of incidence."""
    base, metallic = linear_color(material["color"]), material["metallic"]
    alpha2 = material["roughness"] ** 4
    half = unit(to_eye + to_light)
    nl, nv, nh, vh = (np.clip(dot(a, b), 0, 1)[:, None] for a, b in (
        (normals, to_light), (normals, to_eye), (normals, half), (to_eye, half)))
    head_on = 0.04 * (1 - metallic) + base * metallic
    fresnel = head_on + (1 - head_on) * (1 - vh) ** 5
    facets = alpha2 / (np.pi * (nh ** 2 * (alpha2 - 1) + 1) ** 2)
    masking = 0.5 / np.maximum(nl * np.sqrt(alpha2 + (1 - alpha2) * nv ** 2) +
                               nv * np.sqrt(alpha2 + (1 - alpha2) * nl ** 2), 1e-9)
    return nl * (base * (1 - metallic) / np.pi + fresnel * facets * masking)
