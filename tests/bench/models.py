"""The benchmark's model files, generated so that it needs no downloads."""
import io

import numpy as np
from PIL import Image

from bench.meshes import Glb, lathe, merge, shape, surface
from models import ktx2


def png(pixels):
    file = io.BytesIO()
    Image.fromarray(np.clip(pixels, 0, 255).astype(np.uint8)).save(file, "png", compress_level=1)
    return file.getvalue()


def grain(width, height, seed):
    """Noise around 0 with detail at every scale, which compresses as a photograph does."""
    random = np.random.default_rng(seed)
    octaves = [Image.fromarray(random.standard_normal((cells, cells), np.float32) / cells ** 0.35)
               for cells in (4, 16, 64, 256, 1024)]
    return sum(np.asarray(octave.resize((width, height), Image.BICUBIC)) for octave in octaves)


def single(mesh, **material):
    file = Glb()
    file.add(mesh, file.material(**material))
    return file.bytes()


def urn(encode=png):
    """18,000 triangles under a texture of 2048 × 2048."""
    y, x = np.mgrid[:2048, :2048]
    tiles = ((x + y) // 64 + (x - y) // 64) % 2 == 0
    glaze = np.where(tiles[..., None], [170, 95, 55], [70, 110, 140])
    body = lathe(lambda v: (np.sin(np.pi * v) ** 0.6 * (2.4 + 0.1 * np.cos(25 * v)),
                            2 * np.cos(np.pi * v)), 96, 96)
    return single(body, texture=encode(glaze + 35 * grain(2048, 2048, 1)[..., None]), roughness=0.5)


def packed_urn():
    return urn(lambda pixels: ktx2.encoded(np.clip(pixels, 0, 255).astype(np.uint8)))


def vase():
    """A hollow vase of thick, tinted glass, with stones in and behind it."""
    def wall(v):
        height, outside = np.sin(np.pi * v), np.tanh(40 * (v - 0.5))
        radius = (0.9 + 0.45 * np.sin(5.5 * height) + 0.05 * outside) * height ** 0.1
        return radius, 3.4 * height - 1.7
    file = Glb()
    file.add(lathe(wall, 96, 128), file.material(
        roughness=0.1, KHR_materials_transmission={"transmissionFactor": 1},
        KHR_materials_volume={"thicknessFactor": 0.1, "attenuationDistance": 0.3,
                              "attenuationColor": [0.5, 0.8, 0.9]}))
    random = np.random.default_rng(6)
    for color in ("#c0432b", "#e0b030", "#3f8f5a"):
        places = [*random.uniform([-0.4, -1.3, -0.4], [0.4, 0.8, 0.4], (4, 3)),
                  *random.uniform([-5, -2.5, -5], [5, 1, -2], (12, 3))]
        file.add(merge([shape("sphere", 24).placed(scale=0.6, position=place) for place in places]),
                 file.material(color, 0.4))
    return file.bytes()


def boulder(columns, rows, **material):
    """A closed surface with bumps of several sizes, as a scan has."""
    def point(u, v):
        ring = np.sin(np.pi * v)
        x, y, z = ring * np.sin(2 * np.pi * u), np.cos(np.pi * v), ring * np.cos(2 * np.pi * u)
        radius = 1 + sum(np.sin(k * x + 1) * np.sin(k * y + 2) * np.sin(k * z + 3) * 0.6 / k
                         for k in (3, 8, 21, 55) if k < columns / 8)
        return radius * x, radius * y, radius * z
    return single(surface(point, columns, rows), **material)


def scan():
    """500,000 triangles."""
    return boulder(708, 354, color="#b9a58a", roughness=0.6)


def rock():
    """5,000 textured triangles."""
    return boulder(72, 36, texture=png([140, 130, 115] + 45 * grain(512, 512, 2)[..., None]))


def house():
    """Textured walls, a roof and a chimney."""
    y, x = np.mgrid[:256, :256]
    windows = (abs(x % 64 - 32) < 14) & (abs(y % 85 - 42) < 22)
    walls = np.where(windows[..., None], [50, 65, 85], [215, 195, 165])
    file = Glb()
    file.add(shape("box").placed(scale=[7, 8, 7], position=[0, 4, 0]),
             file.material(texture=png(walls + 8 * grain(256, 256, 3)[..., None])))
    roof = shape("cone", 4).placed(scale=[11, 3, 11], rotation=[0, 45, 0], position=[0, 9.5, 0])
    chimney = shape("cylinder", 12).placed(scale=[0.8, 3, 0.8], position=[1.8, 10, 1])
    file.add(merge([roof, chimney]), file.material(color="#93452f"))
    return file.bytes()


def machine():
    """1,000 separate parts with 330,000 triangles, as an export from CAD has."""
    random = np.random.default_rng(4)
    file = Glb()
    paints = [file.material(color, 0.4) for color in ("#9aa3ad", "#c9a227", "#35618f", "#a33b2e")]
    kinds = [shape("cylinder", 48), shape("torus", 32), shape("box"), shape("cylinder", 24)]
    for index, cell in enumerate(np.ndindex(20, 5, 10)):
        part = kinds[index % 4].placed(
            scale=random.uniform(0.5, 1.1, 3) * [1, 0.6, 1], position=np.add(cell, [-9.5, 0, -4.5]),
            rotation=90 * random.integers(0, 2, 3))
        file.add(part, paints[random.integers(4)])
    return file.bytes()
