"""Runs inside Blender: builds a Brume scene for Cycles, and renders it to linear light.

    blender -b --factory-startup -P blender_side.py -- JOB.json

The job holds the scene with every colour as linear light, the sample counts, and where to write.
Brume's axes are kept, since nothing here depends on which way Blender thinks is up.
"""
import json
import math
import sys
import time
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Vector

Json = dict[str, Any]
STEPS_ACROSS = 64  # of an uneven volume


class Nodes:
    """A shader's node tree. An input is a number, a tuple or another node's output."""

    def __init__(self, owner: Any, output: str) -> None:
        owner.use_nodes = True
        self.tree = owner.node_tree
        self.tree.nodes.clear()
        self.output = self.tree.nodes.new(output)

    def feed(self, socket: Any, value: Any) -> None:
        if isinstance(value, bpy.types.NodeSocket):
            self.tree.links.new(value, socket)
        else:
            socket.default_value = value

    def add(self, kind: str, *inputs: Any, **settings: Any) -> Any:
        node = self.tree.nodes.new("ShaderNode" + kind)
        for name, value in settings.items():
            setattr(node, name, value)
        for socket, value in zip(node.inputs, inputs):
            self.feed(socket, value)
        return node.outputs

    def math(self, operation: str, *inputs: Any, clamp: bool = False) -> Any:
        return self.add("Math", *inputs, operation=operation, use_clamp=clamp)[0]


def aimed(direction: Any, up: Any) -> Any:
    """Cameras and lamps look along their −Z."""
    back = -Vector(direction).normalized()
    right = Vector(up).cross(back)
    right = right.normalized() if right.length > 1e-6 else back.orthogonal().normalized()
    return Matrix([right, back.cross(right), back]).transposed().to_4x4()


def place(data: Any, matrix: Any) -> None:
    item = bpy.data.objects.new("item", data)
    item.matrix_world = matrix
    bpy.context.scene.collection.objects.link(item)


def add_shape(shape: str, matrix: Any, material: Any) -> None:
    upright = Matrix.Rotation(-math.pi / 2, 4, "X")
    make, settings = {
        "box": (bpy.ops.mesh.primitive_cube_add, {"size": 1}),
        "plane": (bpy.ops.mesh.primitive_plane_add, {"size": 1}),
        "sphere": (bpy.ops.mesh.primitive_uv_sphere_add,
                   {"radius": 0.5, "segments": 128, "ring_count": 64}),
        "cylinder": (bpy.ops.mesh.primitive_cylinder_add, {"radius": 0.5, "depth": 1}),
        "cone": (bpy.ops.mesh.primitive_cone_add, {"radius1": 0.5, "depth": 1}),
    }[shape]
    make(**settings)
    item = bpy.context.object
    item.data.transform(upright)
    item.data.materials.append(material)
    item.matrix_world = Matrix(matrix)


def surface_material(fields: Json) -> Any:
    material = bpy.data.materials.new("surface")
    nodes = Nodes(material, "ShaderNodeOutputMaterial")
    color = (*fields["color"], 1)
    if fields.get("unlit"):
        shader = nodes.add("Emission", color, nodes.add("LightPath")["Is Camera Ray"])[0]
        material.cycles.sample_as_light = False
    else:
        gloss = nodes.add("BsdfGlossy", (0.04, 0.04, 0.04, 1), fields["roughness"])[0]
        shader = nodes.add("AddShader", nodes.add("BsdfDiffuse", color)[0], gloss)[0]
    nodes.feed(nodes.output.inputs["Surface"], shader)
    return material


def grid_value(nodes: Nodes, path: str) -> Any:
    """Trilinear, from an image in which the grid's slices lie one above the other."""
    grid = np.load(path).astype(np.float32)
    depth, height, width = grid.shape
    image = bpy.data.images.new("grid", width, depth * height, float_buffer=True, is_data=True)
    image.pixels.foreach_set(np.stack([grid, grid, grid, np.ones_like(grid)], -1).ravel())
    image.pack()
    x, y, z = (nodes.math("MINIMUM", nodes.math("MAXIMUM", nodes.math(
        "MULTIPLY_ADD", part, size, size / 2 - 0.5), 0), size - 1) for part, size in zip(
        nodes.add("SeparateXYZ", nodes.add("TexCoord")["Object"]), (width, height, depth)))

    def in_slice(index: Any) -> Any:
        row = nodes.math("MULTIPLY_ADD", index, height, y)
        u, v = (nodes.math("MULTIPLY_ADD", part, 1 / size, 0.5 / size)
                for part, size in ((x, width), (row, depth * height)))
        return nodes.add("TexImage", nodes.add("CombineXYZ", u, v)[0], image=image,
                         extension="EXTEND")[0]

    low, high = in_slice(nodes.math("FLOOR", z)), in_slice(nodes.math("CEIL", z))
    rise = nodes.math("SUBTRACT", high, low)
    return nodes.math("MULTIPLY_ADD", rise, nodes.math("FRACT", z), low)


def medium(nodes: Nodes, layer: Json, density: Any) -> None:
    albedo = (*np.broadcast_to(layer["scattering"]["albedo"], 3), 1)
    scatter = nodes.add("VolumeScatter", albedo, density, layer["scattering"]["anisotropy"])[0]
    absorb = nodes.add("VolumeAbsorption", albedo, density)[0]
    nodes.feed(nodes.output.inputs["Volume"], nodes.add("AddShader", scatter, absorb)[0])


def add_volume(layer: Json) -> None:
    material = bpy.data.materials.new("volume")
    nodes = Nodes(material, "ShaderNodeOutputMaterial")
    density = layer["density"]
    if "grid" in layer:
        density = nodes.math("MULTIPLY", grid_value(nodes, layer["grid"]), density)
    medium(nodes, layer, density)
    material.cycles.homogeneous_volume = "grid" not in layer
    material.cycles.volume_step_rate = 10 / STEPS_ACROSS  # a rate of 1 takes ten steps
    add_shape(layer.get("shape", "box"), layer["matrix"], material)


def shape_cone(lamp: Any, light: Json) -> None:
    """glTF's falloff, which Blender's own spot lacks."""
    nodes = Nodes(lamp, "ShaderNodeOutputLight")
    inner, outer = (math.cos(math.radians(light[key])) for key in ("inner_angle", "outer_angle"))
    cosine = nodes.add("VectorMath", nodes.add("NewGeometry")["Incoming"],
                       Vector(light["direction"]).normalized(), operation="DOT_PRODUCT")["Value"]
    fade = nodes.math("MULTIPLY_ADD", cosine, 1 / (inner - outer), -outer / (inner - outer),
                      clamp=True)
    glow = nodes.add("Emission", (1, 1, 1, 1), nodes.math("MULTIPLY", fade, fade))[0]
    nodes.feed(nodes.output.inputs["Surface"], glow)


def add_light(light: Json) -> None:
    is_sun = light["type"] == "directional"
    lamp = bpy.data.lights.new("lamp", "SUN" if is_sun else "POINT")
    lamp.color = light["color"]
    lamp.energy = light["intensity"] * (1 if is_sun else 4 * math.pi)
    if is_sun:
        lamp.angle = 0
        place(lamp, aimed(light["direction"], (0, 1, 0)))
        return
    lamp.shadow_soft_size = 0
    if light["type"] == "spot":
        shape_cone(lamp, light)
    place(lamp, Matrix.Translation(light["position"]))


def add_world(scene: Json) -> None:
    world = bpy.context.scene.world
    nodes = Nodes(world, "ShaderNodeOutputWorld")
    ambient = sum((np.array(light["color"]) * light["intensity"] / math.pi
                   for light in scene["lights"] if light["type"] == "ambient"), np.zeros(3))
    color = nodes.add("MixRGB", nodes.add("LightPath")["Is Camera Ray"], (*ambient, 1),
                      (*scene["background"], 1))[0]
    nodes.feed(nodes.output.inputs["Surface"], nodes.add("Background", color, 1)[0])
    world.cycles.sampling_method = "NONE"
    for layer in scene["fog"]:
        if layer["mode"] == "exp":
            medium(nodes, layer, layer["density"])
            world.cycles.homogeneous_volume = True


def add_camera(fields: Json) -> None:
    camera = bpy.data.cameras.new("camera")
    camera.sensor_fit, camera.clip_start, camera.clip_end = "VERTICAL", 1e-3, 1e5
    camera.angle_y = math.radians(fields.get("fov", 45))
    direction = Vector(fields["target"]) - Vector(fields["position"])
    place(camera, Matrix.Translation(fields["position"]) @ aimed(direction, (0, 1, 0)))
    bpy.context.scene.camera = next(item for item in bpy.data.objects if item.data == camera)


def build(scene: Json) -> None:
    for item in list(bpy.data.objects):
        bpy.data.objects.remove(item)
    add_camera(scene["camera"])
    add_world(scene)
    for light in scene["lights"]:
        if light["type"] != "ambient":
            add_light(light)
    for item in scene["objects"]:
        material = surface_material(item["material"])
        for matrix in item["matrices"]:
            add_shape(item["shape"], matrix, material)
    for layer in scene["fog"]:
        if layer["mode"] != "exp":
            add_volume(layer)


def render(scene: Json, samples: int, folder: Path) -> tuple[Any, float]:
    stage = bpy.context.scene
    stage.render.engine, stage.render.resolution_percentage = "CYCLES", 100
    stage.render.resolution_x = width = scene["output"]["width"]
    stage.render.resolution_y = height = scene["output"]["height"]
    stage.render.image_settings.file_format = "OPEN_EXR"
    stage.render.filepath = str(folder / "picture.exr")
    multiple = any(layer["scattering"].get("multiple") for layer in scene["fog"])
    settings = {"samples": samples, "use_adaptive_sampling": False, "use_denoising": False,
                "light_sampling_threshold": 0, "sample_clamp_indirect": 0, "max_bounces": 1024,
                "diffuse_bounces": 0, "glossy_bounces": 0, "transparent_max_bounces": 1024,
                "volume_bounces": 1024 if multiple else 0, "pixel_filter_type": "BOX"}
    for name, value in settings.items():
        setattr(stage.cycles, name, value)
    start = time.perf_counter()
    bpy.ops.render.render(write_still=True)
    seconds = time.perf_counter() - start
    pixels = np.array(bpy.data.images.load(stage.render.filepath).pixels)
    return pixels.reshape(height, width, 4)[::-1, :, :3], seconds


def main() -> None:
    path = Path(sys.argv[-1])
    job = json.loads(path.read_text())
    build(job["scene"])
    light, seconds = render(job["scene"], job["samples"], path.parent)
    np.savez(path.with_name("result.npz"), light=light, seconds=seconds)


main()
