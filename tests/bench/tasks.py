"""Measurements other than a frame with a moving camera. Each gives a dictionary of figures."""
import json
import os
import statistics
import subprocess
import time

import numpy as np

from bench import compiles, driving, path_tracing, photos, python_fog
from bench.brume_runs import Requests
from support.service import ROOT, Service


def sweep(forest, **_):
    """Five fog colours at seven visibilities, from a new place each time."""
    variants = [{"fog": [{"mode": "exp", "visibility": visibility, "color": [grey] * 3}]}
                for grey in np.linspace(0.8, 1, 5) for visibility in np.geomspace(50, 400, 7)]
    with Service() as service:
        requests = Requests(service, forest)
        return {"picture": statistics.median(requests.batch(variants) for _ in range(5))}


def page(forest, folder, **_):
    with Service() as service:
        command = ["node", ROOT / "tests/browser/measure.mjs", service.url,
                   forest.save(folder, "forest")]
        figures = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return {"slider": figures["slider_ms"]["median"] / 1000, "orbit": figures["orbit_fps"]}


def ready(**_):
    """From starting the program until /readyz says yes."""
    def start():
        began = time.perf_counter()
        with Service():
            return time.perf_counter() - began
    return {"seconds": statistics.median(start() for _ in range(3))}


def cores(forest, seconds, **_):
    """Saturated throughput with the server and its clients held to one core, then to two."""
    allowed = sorted(os.sched_getaffinity(0))
    figures = {}
    try:
        for name, count in (("one", 1), ("two", 2)):
            os.sched_setaffinity(0, allowed[:count])
            with Service() as service:
                figures[name] = Requests(service, forest).saturated(2 * seconds)
    finally:
        os.sched_setaffinity(0, allowed)
    return figures


TASKS = {"sweep": sweep, "photo": photos.measure, "page": page, "ready": ready, "cores": cores,
         "compiles": compiles.measure, "python": python_fog.measure, "cycles": path_tracing.measure,
         "kitti": driving.kitti, "cityscapes": driving.cityscapes}
