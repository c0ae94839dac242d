"""Checks that the renderer's includes point one way: python3 tests/layers.py"""
import graphlib
import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# A folder may include those before it. The files at the top of render/ come last.
ORDER = ["base", "field", "scene", "assets", "image", "model", "photo", "world", "frame", "raster",
         "gl", "passes", ""]
GL_CALL = re.compile(r"\bgl\.[A-Z]")


def folder_of(name: str) -> str:
    return name.split("/")[0] if "/" in name else ""


def includes_of(text: str) -> list[str]:
    return re.findall(r'^#include "(.*)"', text, re.M)


def circles(graph: dict[str, list[str]]) -> list[str]:
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as cycle:
        return [f"these include each other in a circle: {' '.join(cycle.args[1])}"]
    return []


def faults(sources: dict[str, str]) -> list[str]:
    """`sources` maps each path below render/ to its text."""
    found = []
    for name, text in sources.items():
        folder = folder_of(name)
        if folder not in ORDER:
            found.append(f"{name} lies in a folder that has no place in the order")
            continue
        for other in includes_of(text):
            if other in sources and folder_of(other) not in ORDER[:ORDER.index(folder) + 1]:
                found.append(f"{name} includes {other}, which lies above it")
            if other not in sources and not other.startswith("../../shaders/"):
                found.append(f"{name} includes {other}, which is no part of the renderer")
        if folder not in ("gl", "passes") and GL_CALL.search(text):
            found.append(f"{name} calls GL, which only gl/ and passes/ may")
    return found + circles({name: includes_of(text) for name, text in sources.items()})


def read(folder: str, *patterns: str) -> dict[str, str]:
    return {str(path.relative_to(ROOT / folder)): path.read_text()
            for pattern in patterns for path in (ROOT / folder).rglob(pattern)}


def main() -> int:
    found = faults(read("render", "*.c", "*.cpp", "*.h"))
    for others in (read("server", "*.h"), read("shaders", "*.glsl")):
        found += circles({name: includes_of(text) for name, text in others.items()})
    for fault in found:
        print(fault, file=sys.stderr)
    return bool(found)


if __name__ == "__main__":
    sys.exit(main())
