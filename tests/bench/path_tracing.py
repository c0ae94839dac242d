"""Light in fog beside Blender's Cycles, at 720p and at equal error.

Cycles's time grows with pixels and samples, and its noise falls with the root of the samples. So it
is timed on a small picture, and scaled to the samples at which its error would equal Brume's.
Brume's error is taken against the stored reference, whose own noise therefore counts against Brume.
"""
import shutil
import statistics
import time

import numpy as np

from cycles.path_tracer import reference, trace
from cycles.scenes import MULTIPLE, SINGLE
from support.exr import render_light
from support.service import Service

WIDTH, HEIGHT = 1280, 720
CASES = {"Lamp behind a fence": SINGLE["lamp behind a fence"],
         "Cloud and its shadow": SINGLE["cloud and its shadow"],
         "Lamp in thick fog, scattered many times": MULTIPLE["lamp, g 0.5"],
         "Sunlit cloud, scattered many times": MULTIPLE["sunlit cloud"]}
SMALL, SAMPLES = (128, 80), 32


def sized(scene, width, height):
    return {**scene, "output": {"width": width, "height": height}}


def brume_seconds(service, case):
    def frame(index):
        camera = case.scene["camera"]
        position = np.add(camera["position"], [0.01 * index, 0, 0]).tolist()
        scene = {**sized(case.scene, WIDTH, HEIGHT), "camera": {**camera, "position": position}}
        start = time.perf_counter()
        service.request(scene, case.files).raise_for_status()
        return time.perf_counter() - start
    return statistics.median([frame(index) for index in range(4)][1:])


def cycles_seconds(service, case):
    """With the same mean error in a pixel as Brume has."""
    expected = reference(case.scene, case.files, case.samples)
    rows, columns, _ = expected.shape
    own = render_light(service, case.scene, case.files, width=640, height=400)
    error = np.abs(own.reshape(rows, -1, columns, 640 // columns, 3).mean((1, 3)) - expected).mean()
    few, many = (trace(sized(case.scene, *SMALL), case.files, count) for count in (1, SAMPLES))
    tried = case.samples // 16
    noise = np.abs(trace(case.scene, case.files, tried)[0] - expected).mean()
    samples = tried * (noise / error) ** 2
    per_sample = (many[1] - few[1]) / (SAMPLES - 1) * WIDTH * HEIGHT / np.prod(SMALL)
    return per_sample * samples


def measure(**_):
    with Service() as service:
        return {title: {"brume": brume_seconds(service, case),
                        "cycles": shutil.which("blender") and cycles_seconds(service, case)}
                for title, case in CASES.items()}
