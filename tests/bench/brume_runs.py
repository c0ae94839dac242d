"""Times Brume on a workload, through each of its interfaces."""
import contextlib
import io
import itertools
import json
import os
import time
import zipfile

import psutil

from bench import timing
from support.service import Service, run

BATCH_FRAMES = 16


class Requests:
    """A workload as requests to one server. Each holds the whole scene, with a new camera."""

    def __init__(self, service, workload):
        self.service, self.workload, self.frames = service, workload, itertools.count()
        ids = {name: service.upload(content) for name, content in workload.files.items()}
        self.scene = workload.with_assets(ids)
        # The client shares the cores, so it writes the JSON that never changes only once.
        self.rest = json.dumps({key: value for key, value in self.scene.items() if key != "camera"})

    def next_camera(self):
        return {"camera": self.workload.camera(next(self.frames))}

    def body(self):
        return f"{json.dumps(self.next_camera())[:-1]}, {self.rest[1:]}".encode()

    @contextlib.contextmanager
    def clients(self, count):
        """Functions that each draw the next frame over a connection of their own."""
        with contextlib.ExitStack() as cleanup:
            connections = [timing.Client(self.service.port) for _ in range(count)]
            for connection in connections:
                cleanup.callback(connection.close)
            yield [lambda each=each: each.post("/v1/render", self.body()) for each in connections]

    def saturated(self, seconds):
        with self.clients(2 * len(os.sched_getaffinity(0))) as clients:
            timing.throughput(clients, 0)  # so that every worker has loaded the scene
            return timing.throughput(clients, seconds)

    def batch(self, variants):
        """Seconds for each picture of a batch."""
        body = json.dumps({"scene": {**self.scene, **self.next_camera()}, "variants": variants})
        with contextlib.closing(timing.Client(self.service.port)) as client:
            start = time.perf_counter()
            archive = client.post("/v1/batch", body.encode())
            seconds = time.perf_counter() - start
        assert len(zipfile.ZipFile(io.BytesIO(archive)).namelist()) == len(variants) + 1
        return seconds / len(variants)


def largest_worker(service):
    workers = psutil.Process(service.process.pid).children(recursive=True)
    return max(worker.memory_info().rss for worker in workers) / 1e6


def command_line(workload, folder):
    path = workload.save(folder, "scene")
    return min(timing.repeat(lambda: run("render", path, "-o", folder / "out.png", check=True),
                             seconds=0, least=2))


def first_picture(service, workload):
    """The workload's requests, its first picture, and the seconds to upload and draw that."""
    start = time.perf_counter()
    requests = Requests(service, workload)
    with requests.clients(1) as (draw,):
        return requests, draw(), time.perf_counter() - start


def measure(workload, folder, options):
    """Brume's figures, and its first picture."""
    with Service() as service:
        _, _, earlier = first_picture(service, workload)
    with Service() as service:
        requests, picture, seconds = first_picture(service, workload)
        figures = {"first": min(earlier, seconds)}
        with requests.clients(1) as (draw,):
            figures["latency"] = timing.latency(draw, options.seconds)
        figures.update(bytes=len(picture), memory=timing.memory(service.process.pid),
                       worker=largest_worker(service))
        if "saturated" in options.interfaces:
            figures["saturated"] = requests.saturated(options.seconds)
        if "batch" in options.interfaces:
            figures["batch"] = requests.batch([requests.next_camera() for _ in range(BATCH_FRAMES)])
    if "cli" in options.interfaces:
        figures["cli"] = command_line(workload, folder)
    return figures, picture
