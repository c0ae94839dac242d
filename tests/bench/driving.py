"""Times one driving frame, from its files' bytes to a foggy PNG."""
import json
import os
import statistics
from pathlib import Path

import numpy as np

from bench import timing
from bench.peers import scipy_driving
from support.photos import cv_file
from support.service import Service
from support.street import Street, matrix_of

VISIBILITY, FOG_LEVEL, BASELINE, SWEEP_POINTS = 100, 224, 0.22, 120_000
FOG = {"mode": "exp", "visibility": VISIBILITY, "color": "#" + f"{FOG_LEVEL:02x}" * 3}


def png(pixels):
    return cv_file(pixels[..., ::-1] if pixels.ndim == 3 else pixels, ".png")


def kitti_frames(service):
    """Two frames' files, their matrix and their lens: the corpus's, or else our street's."""
    if corpus := os.environ.get("BRUME_CORPUS"):
        folder = Path(corpus) / "outdoor"
        facts = json.loads((folder / "sky.json").read_text())["frames"]
        frames = [facts[f"kitti-0001-00000{index}"] for index in (0, 5)]
        return ([[(folder / frame[key]).read_bytes() for key in ("photo", "points")]
                 for frame in frames], frames[0]["projection"], frames[0]["intrinsics"])
    streets = [Street(service, 1242, 375, 721.5, forward) for forward in (0, 1)]
    sweeps = [street.sweep(above=0.08) for street in streets]
    # Most of a whole turn's points are out of view.
    sweeps = [np.r_[each, np.resize(-each, (SWEEP_POINTS - len(each), 3))] for each in sweeps]
    files = [[png(street.photo), np.pad(sweep, ((0, 0), (0, 1))).tobytes()]
             for street, sweep in zip(streets, sweeps)]
    return files, matrix_of(streets[0].lens), streets[0].lens


def compare(service, frames, scene, plain):
    """The frames take turns, so that the kept photo never answers."""
    def brume(photo, depth):
        reply = service.request({**scene, "fog": FOG}, {"a": photo, "b": depth})
        assert reply.ok, reply.text

    def median(work, rounds):
        work(*frames[-1])
        return statistics.median(timing.seconds_for(lambda: work(*frame))
                                 for frame in frames * rounds)

    return {"brume": median(brume, 8), "scipy": median(plain, 2)}


def kitti(**_):
    with Service() as service:
        frames, matrix, lens = kitti_frames(service)
        scene = {"photo": {"color": "a", "points": "b", "projection": matrix}}
        figures = compare(service, frames, scene, lambda *files: scipy_driving.from_sweep(
            *files, matrix, lens, VISIBILITY, FOG_LEVEL))
    return {**figures, "real": "BRUME_CORPUS" in os.environ}


def cityscapes(**_):
    with Service() as service:
        streets = [Street(service, 2048, 1024, 2262, forward) for forward in (0, 1)]
        frames = [[png(street.photo), png(street.disparity(BASELINE, 128))] for street in streets]
        lens = streets[0].lens
        scene = {"photo": {"color": "a", "depth": "b", "preset": "cityscapes",
                           "baseline": BASELINE}, "camera": {"intrinsics": lens}}
        return compare(service, frames, scene, lambda *files: scipy_driving.from_disparity(
            *files, BASELINE, lens, VISIBILITY, FOG_LEVEL))
