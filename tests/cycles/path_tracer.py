"""Brume's scenes as Blender's Cycles draws them.

Boxes, planes, spheres, cylinders and cones are translated, with `exp` layers and hard-edged volumes
that have `scattering`. Every light casts shadows.
"""
import hashlib
import io
import json
import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from support.geometry import copies, linear_color, placement_matrix

Json = dict[str, Any]
Picture = NDArray[np.float64]
HERE = Path(__file__).parent


def npy(array: Any) -> bytes:
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


def resolved(scene: Json, folder: Path) -> Json:
    """With defaults, matrices and linear colours, so that Blender's side needs none of our code."""
    def colored(fields: Json) -> Json:
        return {**fields, "color": linear_color(fields.get("color", "#ffffff")).tolist()}

    def layer(fields: Json) -> Json:
        grid = {"grid": str(folder / fields["grid"])} if "grid" in fields else {}
        return {**fields, **grid, "matrix": placement_matrix(fields).tolist()}

    fog = scene["fog"] if isinstance(scene["fog"], list) else [scene["fog"]]
    return {**scene, "background": linear_color(scene["background"]).tolist(),
            "lights": [colored(light) for light in scene["lights"]],
            "fog": [layer(fields) for fields in fog],
            "objects": [{"shape": item["shape"], "material": colored(item["material"]),
                         "matrices": [matrix.tolist() for matrix in copies(item)]}
                        for item in scene["objects"]]}


def trace(scene: Json, files: dict[str, bytes], samples: int) -> tuple[Picture, float]:
    """Linear light, and the seconds that Cycles took once the scene was built."""
    with tempfile.TemporaryDirectory(prefix="brume-cycles-") as name:
        folder = Path(name)
        for file, content in files.items():
            (folder / file).write_bytes(content)
        job = folder / "job.json"
        job.write_text(json.dumps({"scene": resolved(scene, folder), "samples": samples}))
        # On the module path, this package would hide Blender's own `cycles`.
        environment = {**os.environ, "PYTHONPATH": ""}
        done = subprocess.run(["blender", "-b", "--factory-startup", "--python-exit-code", "1",
                               "-P", str(HERE / "blender_side.py"), "--", str(job)],
                              capture_output=True, text=True, env=environment)
        if done.returncode:
            raise RuntimeError(f"Blender failed:\n{done.stdout[-2000:]}{done.stderr}")
        with np.load(folder / "result.npz") as result:
            return result["light"], float(result["seconds"])


def reference_path(scene: Json, files: dict[str, bytes], samples: int) -> Path:
    key = hashlib.sha256(json.dumps([scene, samples], sort_keys=True).encode())
    for name in sorted(files):
        key.update(files[name])
    return HERE / "references" / f"{key.hexdigest()[:16]}.npz"


def reference(scene: Json, files: dict[str, bytes], samples: int) -> Picture:
    """Cycles runs only for a scene that has no stored picture yet."""
    path = reference_path(scene, files, samples)
    if not path.exists():
        np.savez_compressed(path, light=trace(scene, files, samples)[0].astype(np.float16))
    with np.load(path) as stored:
        light: Picture = stored["light"].astype(float)
    return light
