"""Small scenes, most of them seeded, for the tests to put fog in."""
import numpy as np

SHAPES = ["box", "sphere", "cylinder", "cone", "torus"]
SUN = {"type": "directional", "direction": [0.3, -0.45, 1], "color": "#ffe8c8", "intensity": 3}
AMBIENT = {"type": "ambient", "intensity": 0.6}


def output(scene, **fields):
    return {**scene, "output": {**scene["output"], **fields}}


def camera(scene, **fields):
    return {**scene, "camera": {**scene["camera"], **fields}}


def unlit(shape, color, **fields):
    return {"shape": shape, "material": {"color": color, "unlit": True}, **fields}


def stage(objects, position=(0, 2, 10), target=(0, 1, 0), **fields):
    return {"output": {"width": 96, "height": 64, "samples": 1}, "background": "#30507a",
            "camera": {"position": list(position), "target": list(target)},
            "lights": [], "objects": objects, **fields}


def glazed(scene):
    pane = unlit("box", "#40c0ff", position=[0, 3, 6], scale=[6, 4, 0.2])
    pane["material"]["opacity"] = 0.5
    return {**scene, "objects": [*scene["objects"], pane]}


def random_color(random):
    return "#" + random.bytes(3).hex()


def random_scene(seed, projection="perspective", lit=False, shapes=SHAPES, **fields):
    """Shapes on and above a floor, seen with some sky by a camera that is a little rolled."""
    random = np.random.default_rng(seed)

    def between(low, high):
        return np.round(random.uniform(low, high), 3).tolist()

    def material():
        color = {"color": random_color(random)}
        return {**color, "roughness": between(0.5, 1)} if lit else {**color, "unlit": True}

    objects = [{"shape": "plane", "scale": [60, 1, 60], "material": material()}]
    for index in range(7):
        objects.append({"shape": shapes[index % len(shapes)], "material": material(),
                        "position": between([-8, 0.5, -14], [8, 4, 4]),
                        "rotation": between([-180] * 3, 180), "scale": between([2.5] * 3, 6)})
    scene = stage(objects, between([-4, 2.5, 11], [4, 5, 15]), between([-2, 0.5, -4], [2, 2, 0]),
                  background=random_color(random), lights=[AMBIENT, SUN] if lit else [])
    lens = ({"fov": between(35, 65)} if projection == "perspective" else
            {"projection": projection, "height": between(10, 14)})
    return {**camera(scene, up=[between(-0.2, 0.2), 1, 0], **lens), **fields}


def random_layer(seed, mode):
    """Thick enough to matter and thin enough to see through, at the size of a random scene."""
    random = np.random.default_rng([seed, 1])
    ranges = {
        "smoothstep": {"start": (2, 10), "end": (25, 45)},
        "linear": {"start": (0, 10), "end": (25, 45)},
        "exp": {"density": (0.02, 0.08)},
        "exp2": {"density": (0.02, 0.06)},
        "height": {"density": (0.04, 0.15), "base": (-1, 2), "falloff": (0.1, 0.6)},
        "ground": {"density": (0.05, 0.2), "bottom": (0, 1), "top": (1.5, 6)},
        "ramp": {"bottom": (-2, -0.5), "top": (2, 5)},
        "volume": {"density": (0.08, 0.25), "position": ([-3, 0, -5], 3),
                   "rotation": ([0] * 3, 90), "scale": ([6] * 3, 14)},
    }
    fields = {name: np.round(random.uniform(*span), 3).tolist()
              for name, span in ranges[mode].items()}
    if mode == "volume":
        fields["shape"] = ["box", "sphere"][seed % 2]
    return {"mode": mode, "color": random_color(random), **fields}
