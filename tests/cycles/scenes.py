"""Scenes for comparing with Cycles."""
from typing import Any, NamedTuple

import numpy as np

from cycles.path_tracer import Json, npy

BLACK = {"color": "#000000", "unlit": True}
MATTE = {"color": "#a09080", "roughness": 1}
SUN = {"type": "directional", "direction": [-0.7, -0.6, -0.35], "intensity": 3, "shadows": True}
SKY = {"type": "ambient", "color": "#c0d8ff", "intensity": 2}


class Case(NamedTuple):
    scene: Json
    samples: int

    @property
    def files(self) -> dict[str, bytes]:
        return {"cloud.npy": CLOUD} if "cloud.npy" in str(self.scene["fog"]) else {}


def cloud_grid(size: int) -> Any:
    """A heap of soft balls. Whole numbers, so that its bytes are the same on every machine."""
    z, y, x = np.mgrid[:size, :size, :size] * 96 // size
    balls = [(48, 38, 48, 30), (24, 32, 44, 20), (72, 34, 52, 21), (40, 64, 44, 19),
             (60, 58, 60, 16), (52, 30, 74, 16), (46, 34, 22, 17)]
    depth = np.max([(r * r - (x - a) ** 2 - (y - b) ** 2 - (z - c) ** 2) * 3 // r
                    for a, b, c, r in balls], 0)
    return (depth.clip(0, 32) / 32).astype(np.float32)


CLOUD = npy(cloud_grid(32))


def stage(lights: list[Json], fog: Any, objects: list[Json], position: list[float],
          target: list[float]) -> Json:
    return {"output": {"width": 64, "height": 40}, "background": "#000000", "lights": lights,
            "camera": {"position": position, "target": target}, "fog": fog, "objects": objects}


def medium(mode: str, density: float, albedo: Any, g: float, multiple: bool, **fields: Any) -> Json:
    return {"mode": mode, "density": density, **fields,
            "scattering": {"albedo": albedo, "anisotropy": g, "multiple": multiple}}


def lamp(position: list[float], intensity: float, **fields: Any) -> Json:
    return {"type": "point", "position": position, "intensity": intensity, "shadows": True,
            **fields}


def floor(material: Json) -> Json:
    return {"shape": "plane", "scale": [400, 1, 400], "material": material}


def fence(material: Json) -> Json:
    return {"shape": "box", "scale": [0.35, 3, 0.2], "material": material,
            "instances": [{"position": [x, 1.5, 0]} for x in (-3, -2, -1, 0, 1, 2, 3)]}


def cloud(lights: list[Json], thickness: float, g: float, multiple: bool, kind: str = "grid",
          albedo: Any = 0.99) -> Json:
    """`thickness` is about the optical depth through the middle."""
    form: Json = ({"grid": "cloud.npy", "scale": 5} if kind == "grid"
                  else {"shape": kind, "scale": 3.6})
    return stage(lights, medium("volume", thickness / 3.6, albedo, g, multiple, **form), [],
                 [1.5, 1, 7], [0, 0, 0])


def street(density: float, albedo: float, g: float, objects: list[Json], **fields: Any) -> Json:
    return stage([lamp([1.5, 3, -2], 30, **fields)], medium("exp", density, albedo, g, True),
                 objects, [0, 1.7, 8], [0, 2.5, 0])


SPOT: Json = {"type": "spot", "direction": [-0.3, -1, 0.5], "inner_angle": 20, "outer_angle": 45}
BEHIND = {**SUN, "direction": [0.5, -0.3, 0.8]}
ROOM = {"position": [0, 2.4, 0], "scale": [14, 5, 14]}

SINGLE = {
    "lamp behind a fence": Case(stage(
        [lamp([0, 2, -2], 30, color="#ffd0a0")], medium("exp", 0.06, 0.9, 0.4, False),
        [floor(MATTE), fence(MATTE)], [0, 1.7, 8], [0, 1.5, 0]), 512),
    "spot over a fence": Case(stage(
        [lamp([1, 5.5, -2], 200, **SPOT)], medium("exp", 0.1, 0.95, 0.2, False),
        [floor(MATTE), fence(BLACK)], [3, 1.7, 8], [0, 1.5, 0]), 512),
    "two suns": Case(stage(
        [{**BEHIND, "color": "#ffc080"}, {**SUN, "color": "#80b0ff"}],
        medium("volume", 0.1, 0.9, 0.5, False, **ROOM), [floor(MATTE), fence(MATTE)],
        [2, 1.7, 6], [0, 1.5, 0]), 512),
    "sunlit ball": Case(cloud([SUN], 6, 0.3, False, "sphere", [0.9, 0.7, 0.5]), 512),
    "sky-lit box": Case(cloud([SKY], 4, 0.6, False, "box"), 1024),
    "cloud and its shadow": Case({**cloud([SUN], 12, 0.2, False), "objects": [
        {**floor(MATTE), "position": [0, -2.6, 0]}]}, 256),
    "sky-lit cloud": Case(cloud([SKY], 8, 0.5, False), 512),
    "lamp beside a cloud": Case(cloud([lamp([3, 2, 1], 60)], 8, 0.3, False), 256),
}

FRONT, SIDE, BACK = ({**SUN, "direction": direction} for direction in (
    [-0.3, -0.4, -0.85], [-0.85, -0.5, 0.15], [0.4, -0.3, 0.85]))


def coarse(scene: Json, samples: int, **lens: float) -> Case:
    """Light that is scattered many times takes thousands of samples a pixel to converge."""
    return Case({**scene, "output": {"width": 16, "height": 10},
                 "camera": {**scene["camera"], **lens}}, samples)


MULTIPLE = {
    "lamp, g 0": coarse(street(0.3, 0.9, 0, []), 16384),
    "lamp, g 0.5": coarse(street(0.1, 0.95, 0.5, []), 16384),
    "lamp, g 0.85": coarse(street(0.15, 0.95, 0.85, []), 16384),
    "lamp over the ground": Case(street(0.25, 0.95, 0.6, [floor(BLACK)]), 512),
    "spot": coarse(street(0.3, 0.9, 0.3, [], **SPOT), 16384),
    "lamp in a ball": coarse(cloud([lamp([0.5, 0, 0], 3)], 8, 0.7, True, "sphere"), 16384, fov=34),
    "thin ball": coarse(cloud([FRONT], 2, 0.85, True, "sphere"), 4096, fov=34),
    "thick ball": coarse(cloud([FRONT], 20, 0.85, True, "sphere"), 4096, fov=34),
    "thick ball, g 0": coarse(cloud([SIDE], 20, 0, True, "sphere"), 4096, fov=34),
    "ball against the sun": coarse(cloud([BACK], 20, 0.85, True, "sphere"), 4096, fov=34),
    "box": coarse(cloud([SIDE], 10, 0.7, True, "box"), 4096),
    "sunlit cloud": coarse(cloud([SIDE], 20, 0.85, True), 2048, fov=34),
    "cloud against the sun": coarse(cloud([BACK], 10, 0.4, True), 2048, fov=34),
    "sky-lit ball": coarse(cloud([SKY], 20, 0.85, True, "sphere", 0.95), 1024, fov=34),
    "coloured ball": Case(cloud([SKY], 12, 0.6, True, "sphere", [0.7, 0.9, 0.98]), 256),
}
