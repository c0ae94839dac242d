"""A workload in the form that the peers draw fastest, prepared before their clocks start."""
import functools
import json
import math
from collections import defaultdict

import numpy as np

from bench.meshes import Glb, merge, shape
from support.geometry import copies, linear_color


def leaves(objects, parent=np.eye(4)):
    for item in objects:
        for matrix in copies(item):
            if "children" in item:
                yield from leaves(item["children"], parent @ matrix)
            elif "shape" in item:
                yield item, parent @ matrix


def segments_for(radius_in_pixels):
    """The fewest sides that stay within half a pixel of a circle, as Brume's shapes must."""
    return max(6, 2 * int(np.ceil(np.pi / np.arccos(1 - 0.5 / max(radius_in_pixels, 0.5)) / 2)))


def baked_shapes(workload):
    """A GLB with one mesh for each opaque material, nearest shape first, and one for each glass."""
    scene = workload.scene
    eye = np.array(scene["camera"]["position"])
    focal = scene["output"]["height"] / 2 / np.tan(np.radians(scene["camera"]["fov"]) / 2)
    placed = [(np.linalg.norm(matrix[:3, 3] - eye), item, matrix)
              for item, matrix in leaves(scene["objects"])]
    placed.sort(key=lambda row: np.inf if row[1]["shape"] == "plane" else row[0])
    unit_shape = functools.cache(shape)
    groups = defaultdict(list)
    for index, (distance, item, matrix) in enumerate(placed):
        segments = segments_for(np.linalg.norm(matrix[:3, 0]) / 2 * focal / distance)
        key = json.dumps(item["material"]), index if "opacity" in item["material"] else None
        groups[key].append(unit_shape(item["shape"], segments).moved(matrix))
    file = Glb()
    for (material, _), meshes in groups.items():
        file.add(merge(meshes), file.material(**json.loads(material)))
    return file.bytes() if groups else None


def describe(workload, folder):
    """Writes the peers' files into `folder`, and gives the description that they load."""
    scene = workload.scene
    files = dict(workload.files)
    eye = scene["camera"]["position"]
    models = [{"file": item["model"],
               "instances": sorted(item.get("instances", []),
                                   key=lambda copy: math.dist(copy["position"], eye))}
              for item in scene["objects"] if "model" in item]
    if baked := baked_shapes(workload):
        files["shapes.glb"] = baked
        models.append({"file": "shapes.glb", "instances": []})
    for name, content in files.items():
        (folder / name).write_bytes(content)
    ambient, sun = scene["lights"]
    fog, = scene["fog"]
    return {**scene["output"], "models": models, "ambient": ambient["intensity"], "sun": sun,
            "background": scene["background"], "fog_color": linear_color(fog["color"]).tolist(),
            "fog_density": -np.log(0.05) / fog["visibility"]}
