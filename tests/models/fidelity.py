"""The corpus's Khronos scenes beside three.js, in the same room and with the same tone mapping.

From tests/: `python3 -m models.fidelity CORPUS OUT [NAME...]` prints a table of PSNR, and leaves
each pair of pictures in OUT. three.js's pictures are drawn only if they are not there yet.
"""
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np

from support.service import decode, run

# For each scene that falls short, what explains the gap. `finer` draws both pictures at three times
# the size, so that anti-aliasing hardly counts. fidelity_corrections.mjs has the rest.
CORRECTIONS = {
    "LightsPunctualLamp": ["lamps", "roughness"],
    "GlassHurricaneCandleHolderInRoom": ["walls"],
    "GlassVaseFlowersInRoom": ["walls"],
    "IridescenceLamp": ["walls", "metal"],
    "AnisotropyBarnLamp": ["roughness"],
    "AnisotropyBarnLampInRoom": ["finer"],
    "Suzanne": ["roughness"],
    "NormalTangentTest": ["finer"],
    "MetalRoughSpheresNoTextures": ["finer"],
}


def scenes_of(corpus):
    """By name, with paths from the corpus's own folder."""
    scenes = {}
    for entry in json.loads((corpus / "fidelity/scenes.json").read_text()):
        scene = scenes[entry["name"]] = entry["scene"]
        for holder in (scene["background"], *scene["lights"], *scene["objects"]):
            for key in {"model", "panorama"}.intersection(holder):
                holder[key] = os.path.normpath(f"fidelity/{holder[key]}")
        if "transmission" in entry["material_extensions"] and scene["background"] == "transparent":
            # With nothing behind its glass, three.js puts half-clear white there.
            scenes[entry["name"] + "InRoom"] = {
                **scene, "background": {"panorama": scene["lights"][0]["panorama"]}}
    for name, corrections in CORRECTIONS.items():
        scenes[f"{name}+{'+'.join(corrections)}"] = {**scenes[name], "corrections": corrections}
    return dict(sorted(scenes.items()))


def over_white(path):
    pixels = decode(path.read_bytes()) / 255
    alpha = pixels[..., 3:] if pixels.shape[2] == 4 else 1
    return pixels[..., :3] * alpha + 1 - alpha


def fineness(scene):
    return 3 if "finer" in scene.get("corrections", ()) else 1


def enlarged(scene):
    output, factor = scene["output"], fineness(scene)
    sides = {side: output[side] * factor for side in ("width", "height")}
    return {**scene, "output": {**output, **sides}}


def reduced(pixels, factor):
    return pixels.reshape(len(pixels) // factor, factor, -1, factor, pixels.shape[2]).mean((1, 3))


def psnr(errors):
    return -10 * np.log10(np.mean(errors ** 2)) if errors.size else None


def compare(corpus, scenes, out):
    """For each scene: decibels over the picture, the model, and its parts with an extension."""
    missing = {name: enlarged(scene) for name, scene in scenes.items()
               if not (out / f"{name}-mask.png").exists()}
    if missing:
        subprocess.run(["node", Path(__file__).with_name("fidelity_views.mjs"), corpus, out],
                       input=json.dumps(missing).encode(), check=True)
    for name, scene in scenes.items():
        own = {key: value for key, value in enlarged(scene).items() if key != "corrections"}
        done = run("render", "-", "-o", out / f"{name}-brume.png", cwd=corpus,
                   input=json.dumps(own).encode())
        assert done.returncode == 0, done.stderr
        errors = over_white(out / f"{name}-brume.png") - over_white(out / f"{name}-three.png")
        errors = reduced(errors, fineness(scene))
        mask = reduced(decode((out / f"{name}-mask.png").read_bytes()), fineness(scene))
        covered = mask[..., 3] > 127
        extended = covered & (mask[..., 0] > 127)
        yield name, psnr(errors), psnr(errors[covered]), psnr(errors[extended])


def main(corpus, out, *names):
    corpus, out = Path(corpus).resolve(), Path(out).resolve()
    out.mkdir(parents=True, exist_ok=True)
    scenes = {name: scene for name, scene in scenes_of(corpus).items()
              if name in names or not names}
    print("| Scene | Picture | Model | Parts with an extension |\n| --- | --- | --- | --- |")
    for name, *figures in compare(corpus, scenes, out):
        print("|", " | ".join([name, *(f"{value:.1f}" if value else "" for value in figures)]), "|")


if __name__ == "__main__":
    main(*sys.argv[1:])
