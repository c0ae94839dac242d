#!/usr/bin/python3
"""Redraws the pictures of docs/fog.md and the README: docs/pictures/draw.py [PATH-TO-BRUME]

Each picture of fog.md shows the JSON block that follows it, laid over stage.json.
"""
import json
import re
import subprocess
import sys
from pathlib import Path

FOLDER = Path(__file__).resolve().parent
EXAMPLE = re.compile(r"\]\(pictures/([\w-]+\.webp)\)\n\n```json\n(.*?)```", re.S)


def main() -> None:
    brume = sys.argv[1] if len(sys.argv) > 1 else str(FOLDER.parents[1] / "build/brume")
    stage = json.loads((FOLDER / "stage.json").read_text())
    scenes = {name: stage | json.loads(example)
              for name, example in EXAMPLE.findall((FOLDER.parent / "fog.md").read_text())}
    scenes["hall.webp"] = json.loads((FOLDER.parent / "examples/hall.json").read_text())
    for name, scene in scenes.items():
        subprocess.run([brume, "render", "-", "-o", str(FOLDER / name)],
                       input=json.dumps(scene).encode(), check=True)


if __name__ == "__main__":
    main()
