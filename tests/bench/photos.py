"""Times a folder of photos, from files in to files out."""
import shutil
import subprocess
import sys

import numpy as np
from PIL import Image

from bench import timing
from bench.models import grain
from bench.peer_runs import FOLDER
from support.service import BRUME

WIDTH, HEIGHT, COUNT = 2048, 1024, 24
FOCAL, DEPTH_SCALE, FOG_LEVEL = 2262, 0.01, 224
VISIBILITIES = [600, 300, 150]


def write_pairs(folder):
    """A street between two walls, with the grain of a camera's sensor."""
    y, x = np.mgrid[:HEIGHT, :WIDTH]
    with np.errstate(divide="ignore"):
        depth = np.minimum(1.5 * FOCAL / np.maximum(y - HEIGHT / 2, 0),
                           7 * FOCAL / abs(x - WIDTH / 2)).clip(max=600)
    tint = np.stack([grain(WIDTH, HEIGHT, seed) for seed in (1, 2, 3)], -1)
    sensor = np.random.default_rng(0).normal(0, 1, tint.shape)
    color = 110 + 40 * grain(WIDTH, HEIGHT, 4)[..., None] + 8 * tint + sensor
    for kind in ("rgb", "depth"):
        (folder / kind).mkdir()
    for index in range(COUNT):
        # Every pair differs, so that no decoded file can serve twice.
        Image.fromarray((color + index).clip(0, 255).astype(np.uint8)).save(
            folder / "rgb" / f"{index}.png", compress_level=1)
        Image.fromarray((depth / DEPTH_SCALE + index).astype(np.uint16)).save(
            folder / "depth" / f"{index}.png", compress_level=1)


def seconds_per_photo(command, output):
    def once():
        shutil.rmtree(output, ignore_errors=True)
        return timing.seconds_for(
            lambda: subprocess.run(list(map(str, command)), check=True, capture_output=True))
    seconds = min(once(), once())
    assert len(list(output.rglob("*.png"))) == COUNT * len(VISIBILITIES)
    return seconds / COUNT


def measure(folder, **_):
    folder = folder / "photos"
    folder.mkdir()
    write_pairs(folder)
    output = folder.with_name("foggy")
    brume = [BRUME, "dataset", folder, "-o", output, "--depth-scale", DEPTH_SCALE,
             "--intrinsics", f"{FOCAL},{FOCAL},{(WIDTH - 1) / 2},{(HEIGHT - 1) / 2}",
             "--color", "#" + f"{FOG_LEVEL:02x}" * 3, "--space", "srgb",
             "--visibility", ",".join(map(str, VISIBILITIES)), "--quiet"]
    script = [sys.executable, FOLDER / "numpy_photos.py", folder, output, FOCAL, DEPTH_SCALE,
              FOG_LEVEL, *VISIBILITIES]
    return {"brume": seconds_per_photo(brume, output), "numpy": seconds_per_photo(script, output)}
