"""The scenes that the benchmark draws."""
import functools
import json
import math
from dataclasses import dataclass, field, replace

import numpy as np

from bench import models, public_models
from support.service import ROOT

FOG_COLOR = "#dfe4ea"
PAINTS = ["#c0432b", "#2f6fb0", "#e0b030", "#3f8f5a", "#8a56a8", "#d8d8d0"]
GREENS = ["#2f5230", "#3b6136", "#476b3a", "#2a4a35"]


@dataclass
class Workload:
    title: str
    scene: dict
    models: dict = field(default_factory=dict)  # file name: the function that makes its bytes
    peers: tuple = ("three", "vtk")  # those that can draw it

    @functools.cached_property
    def files(self):
        return {name: make() for name, make in self.models.items()}

    def camera(self, frame):
        """Sways up to ten degrees about its target, and never stands in one place twice."""
        camera = self.scene["camera"]
        angle = np.radians(10) * np.sin(0.7 * frame)
        x, y, z = np.subtract(camera["position"], camera["target"])
        offset = [x * np.cos(angle) + z * np.sin(angle), y, z * np.cos(angle) - x * np.sin(angle)]
        return {**camera, "position": np.add(camera["target"], offset).tolist()}

    def with_assets(self, ids):
        """The scene, with the ids of stored assets in place of its files' names."""
        return {**self.scene, "objects": [
            {**item, "model": ids[item["model"]]} if "model" in item else item
            for item in self.scene["objects"]]}

    def save(self, folder, name):
        """Writes the scene and its files as `brume render` reads them. Gives the scene's path."""
        folder.mkdir(parents=True, exist_ok=True)
        for file, content in self.files.items():
            (folder / file).write_bytes(content)
        path = folder / f"{name}.json"
        path.write_text(json.dumps(self.scene))
        return path


def rounded(values):
    return np.round(values, 2).tolist()


def stage(objects, position, target, visibility, size=(1280, 720), samples=4, shadows=False):
    return {
        "output": {"width": size[0], "height": size[1], "samples": samples},
        "camera": {"position": position, "target": target, "fov": 45},
        "background": FOG_COLOR,
        "lights": [{"type": "ambient", "intensity": 1},
                   {"type": "directional", "direction": [-1, -1.2, -0.5], "intensity": 2.5,
                    "shadows": shadows}],
        "objects": objects,
        "fog": [{"mode": "exp", "visibility": visibility, "color": FOG_COLOR}],
    }


def ground(side):
    return {"shape": "plane", "scale": [side, 1, side], "material": {"color": "#5d7146"}}


def shapes(glass=False, **options):
    random = np.random.default_rng(1)
    objects = [ground(200)]
    for index, (row, column) in enumerate(np.ndindex(5, 6)):
        kind = ["box", "sphere", "cylinder", "cone", "torus"][index % 5]
        scale = random.uniform(1.3, 2.2) * np.array([1, 0.25 if kind == "torus" else 1, 1])
        material = {"color": PAINTS[random.integers(6)], "roughness": 0.5}
        if glass and index % 2:
            material.update(opacity=0.4, roughness=0.2)
        x, z = [3.6 * column - 9, 2 - 5 * row] + random.uniform(-0.6, 0.6, 2)
        objects.append({"shape": kind, "position": rounded([x, scale[1] / 2 + 0.02, z]),
                        "rotation": [0, int(random.integers(90)), 0], "scale": rounded(scale),
                        "material": material})
    return stage(objects, [0, 5, 14], [0, 1, -3], 120, **options)


def tree(x, z, height, green):
    return [{"shape": "cylinder", "position": rounded([x, 0.15 * height, z]),
             "scale": rounded(height * np.array([0.07, 0.3, 0.07])),
             "material": {"color": "#5a4030"}},
            {"shape": "cone", "position": rounded([x, 0.62 * height, z]),
             "scale": rounded(height * np.array([0.4, 0.76, 0.4])), "material": {"color": green}}]


def plots(columns, rows, spacing, jitter, seed):
    """Places on a loose grid about the origin, with a size for each."""
    random = np.random.default_rng(seed)
    for cell in np.ndindex(columns, rows):
        offset = np.subtract(cell, [(columns - 1) / 2, (rows - 1) / 2])
        yield *(spacing * (offset + random.uniform(-jitter, jitter, 2))), random.uniform(0.7, 1.3)


def planted(*grid):
    return [{"position": rounded([x, 0, z]), "scale": rounded(size),
             "rotation": [0, 90 * (index % 4), 0]}
            for index, (x, z, size) in enumerate(plots(*grid))]


def forest(**options):
    """Every trunk and crown is an object of its own, so Brume reads 700 of them each time."""
    objects = [ground(160)]
    for index, (x, z, size) in enumerate(plots(25, 14, 6, 0.4, 2)):
        objects += tree(x, z, 7 * size, GREENS[index % 4])
    return stage(objects, [0, 10, 58], [0, 3, 10], 220, **options)


def volumetric():
    scene = forest(shadows=True)
    scene["fog"][0].update(noise={"kind": "3d", "scale": 20, "strength": 0.7},
                           sun={"shafts": True})
    return scene


def woods():
    places = planted(100, 50, 6, 0.4, 3)
    stands = [{"children": tree(0, 0, 7, green), "instances": places[index::4]}
              for index, green in enumerate(GREENS)]
    return stage([ground(700), *stands], [0, 35, 190], [0, 0, 60], 700)


def model(title, make, position, target, visibility, instances=None):
    name = f"{make.__name__}.glb"
    objects = [{"model": name}]
    if instances:
        objects = [ground(700), {"model": name, "instances": instances}]
    return Workload(title, stage(objects, position, target, visibility), {name: make})


def example(title, name):
    """As the gallery has it. The peers have no such fog."""
    scene = json.loads((ROOT / "docs/examples" / name).read_text())
    return Workload(title, scene, peers=())


def public(title, path, position, target):
    visibility = round(20 * math.dist(position, target))
    return Workload(title, stage([{"model": "public.glb"}], position, target, visibility),
                    {"public.glb": functools.partial(public_models.packed, path)})


def public_workloads():
    return {} if not public_models.folder() else {
        "truck": public("Cesium's milk truck", "models/CesiumMilkTruck.glb",
                        [3.6, 2.6, 4.2], [0, 1.1, 0]),
        "bottle": public("Water bottle", "models/WaterBottle/WaterBottle.gltf",
                         [0.1, 0.08, 0.33], [0, 0, 0]),
        "suzanne": public("Suzanne", "fidelity/models/Suzanne/Suzanne.gltf",
                          [0.9, 0.4, 3], [0, 0, 0]),
    }


def all_workloads():
    return {
        "shapes": Workload("30 shapes", shapes()),
        "shapes-1": Workload("30 shapes, 1 sample", shapes(samples=1)),
        "forest": Workload("Forest of 700 shapes", forest()),
        "forest-1": Workload("Forest, 1 sample", forest(samples=1)),
        "thumbnail": Workload("30 shapes, 256 × 256", shapes(size=(256, 256))),
        "1080p": Workload("Forest, 1080p", forest(size=(1920, 1080))),
        "4k": Workload("30 shapes, 4K", shapes(size=(3840, 2160))),
        "woods": Workload("10,000 shapes", woods()),
        "textured": model("Textured model, close", models.urn, [3.9, 0.5, 0], [0, 0, 0], 60),
        "dense": model("500,000 triangles", models.scan, [0, 0.8, 3.3], [0, 0, 0], 40),
        "town": model("Town of 2,000 houses", models.house, [0, 55, 290], [0, 0, 120], 900,
                      planted(50, 40, 13, 0.1, 4)),
        "cad": model("CAD model of 1,000 parts", models.machine, [9, 11, 17], [0, 1, 0], 200),
        "copies": model("300 copies of a model", models.rock, [0, 12, 42], [0, 0, 8], 250,
                        planted(20, 15, 4, 0.2, 5)),
        "shadows": Workload("Forest with shadows", forest(shadows=True)),
        "glass": Workload("30 shapes, half of glass", shapes(glass=True)),
        "vase": replace(model("Refracting glass model", models.vase, [0, 1.5, 6], [0, 0, 0], 60),
                        peers=("three",)),
        "ktx2": replace(model("KTX2 model, close", models.packed_urn, [3.9, 0.5, 0], [0, 0, 0], 60),
                        peers=("three",)),
        "volumetric": Workload("Forest with 3D noise and shafts", volumetric(), peers=()),
        "valley": example("The valley example", "valley.json"),
        "night-street": example("The night street example", "night-street.json"),
        **public_workloads(),
    }
