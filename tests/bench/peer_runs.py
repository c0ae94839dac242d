"""Times a peer on a workload."""
import contextlib
import itertools
import json
import os
import subprocess
import time
from pathlib import Path

from bench import timing

FOLDER = Path(__file__).parent / "peers"
PEERS = {"three": "three.js", "vtk": "VTK"}


def command(peer):
    if peer == "three":
        return ["node", FOLDER / "three_server.mjs"]
    return ["env", "VTK_DEFAULT_OPENGL_WINDOW=vtkOSOpenGLRenderWindow",
            os.environ.get("VTK_PYTHON", "python3"), FOLDER / "vtk_server.py"]


class Peer:
    """A peer's process, from its start to its first picture of a workload."""

    def __init__(self, peer, workload, description, folder, cleanup):
        self.workload, self.frames = workload, itertools.count()
        start = time.perf_counter()
        self.process = cleanup.enter_context(
            subprocess.Popen([*command(peer), folder], stdout=subprocess.PIPE))
        cleanup.callback(self.process.terminate)
        port = self.process.stdout.readline()
        if not port:
            raise RuntimeError(f"{PEERS[peer]} did not start: see docs/benchmark.md")
        self.client = cleanup.enter_context(contextlib.closing(timing.Client(int(port))))
        started = time.perf_counter()
        self.client.post("/load", json.dumps(description).encode())
        self.picture = self.draw()
        self.first = time.perf_counter() - started
        self.cold = time.perf_counter() - start

    def draw(self):
        camera = self.workload.camera(next(self.frames))
        return self.client.post("/render", json.dumps(camera).encode())


def measure(peer, workload, description, folder, options):
    """The peer's figures, and its first picture."""
    with contextlib.ExitStack() as cleanup:
        def start():
            return Peer(peer, workload, description, folder, cleanup)

        one = start()
        figures = {"latency": timing.latency(one.draw, options.seconds), "bytes": len(one.picture),
                   "memory": timing.memory(one.process.pid)}
        pool = [one]
        if "saturated" in options.interfaces:
            pool += [start() for _ in range(len(os.sched_getaffinity(0)) - 1)]
            shared = timing.throughput([each.draw for each in pool], options.seconds)
            figures["saturated"] = max(shared, 1 / figures["latency"])
        if "cli" in options.interfaces:
            figures["cli"] = min(each.cold for each in pool)
        figures["first"] = min(each.first for each in pool)
        return figures, one.picture
