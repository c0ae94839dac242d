"""Folders of photos for `brume dataset`."""
import json

import numpy as np

from support.photos import (assert_within_a_level, cv_file, cv_pixels, fogged, pil_file, street,
                            transmittance)
from support.service import run

DEPTH = np.round(street()[1] * 1000) / 1000
FLAGS = ["--visibility", "10,40", "--color", "#d0e0f0", "--depth-scale", "0.001", "--workers", "2"]


def put(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    content = content.encode() if isinstance(content, str) else content
    path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())


class Folder:
    """Pairs in `in`, and results in `out`."""

    def __init__(self, root, count):
        self.input, self.output = root / "in", root / "out"
        for i in range(count):
            put(self.input / f"{i}.png", pil_file(street(seed=i)[0]))
            put(self.input / f"depth/{i}.png", cv_file(np.uint16(np.round(DEPTH * 1000)), ".png"))

    def command(self, *flags):
        return ["dataset", self.input, "-o", self.output, *flags]

    def fog(self, *flags, status=0):
        result = run(*self.command(*flags), text=True)
        assert result.returncode == status, result.stderr
        return result.stderr

    def manifest(self, name="manifest.json"):
        return json.loads((self.output / name).read_text())

    def pixels(self, name):
        return cv_pixels((self.output / name).read_bytes())

    def versions(self):
        """Every file among the results, with what changes when it is written again."""
        return {str(path.relative_to(self.output / "color")): path.stat().st_mtime_ns
                for path in (self.output / "color").rglob("*") if path.is_file()}

    def assert_right(self, name, lens=None, **fog):
        visibility, seed = map(int, name[:-4].split("m/"))
        expected = fogged(street(seed=seed)[0], transmittance(DEPTH, visibility, lens), **fog)
        assert_within_a_level(self.pixels("color/" + name), expected)
