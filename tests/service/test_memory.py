"""What one request leaves in a worker, and defaults that fit a control group."""
import io
import os
import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from probes import CAMERA, SIZE, events, flat, problem, wall, worker_pids
from support.mounts import after_mounts
from support.service import BRUME, Service

MIB = 1 << 20
needs_the_limit = pytest.mark.skipif("BRUME_SANITIZED" in os.environ,
                                     reason="sanitizers need more than any memory limit")


def textured_strips(count, side):
    """A scene of upright strips, each with its own texture, whose red is ten times its number."""
    files = {}
    for number in range(count):
        picture, file = Image.new("P", (side, side)), io.BytesIO()
        picture.putpalette([10 * number, 0, 0])
        picture.save(file, "PNG", bits=1)
        files[f"t{number}"] = file.getvalue()
    return {"output": {"width": 4 * count, "height": 4},
            "camera": {"projection": "orthographic", "height": 1, "position": [0, 0, 9],
                       "target": [0, 0, 0]},
            "objects": [{"position": [number + 0.5 - count / 2, 0, 0],
                         "material": {"color": "#fff", "unlit": True, "texture": f"t{number}"}}
                        for number in range(count)]}, files


@needs_the_limit
def test_twenty_large_textures_are_drawn_after_a_4k_picture():
    with Service("--workers", 1, "--worker-memory", "2G") as service:
        assert service.request(wall(output={"width": 3840, "height": 2160}, fog="mist")).ok
        picture = service.render(*textured_strips(20, 4096))
        assert np.abs(picture[2, 2::4, 0] - np.arange(20) * 10).max() <= 1


@needs_the_limit
def test_a_request_is_blamed_only_once_it_has_failed_on_a_new_worker():
    with Service("--workers", 1, "--worker-memory", "320M") as service:
        too_large = {"output": {"width": 6000, "height": 6000, "format": "npy",
                                "channel": "normal"}, "objects": [{}]}
        assert service.request(flat()).ok
        assert "--worker-memory" in problem(service.request(too_large), 422)["detail"]
        assert service.metric("brume_jobs_retried_total") == 1
        assert "--worker-memory" in problem(service.request(too_large), 422)["detail"]
        assert service.metric("brume_jobs_retried_total") == 1


@needs_the_limit
def test_what_a_worker_keeps_does_not_fail_the_next_request():
    flags = "--workers", 1, "--threads", 1, "--worker-memory", "600M", "--worker-cache", "9G"
    with Service(*flags) as service:
        for side in range(4096, 4076, -1):
            assert service.render(*textured_strips(2, side))[2, 6, 0] == 10
            if service.metric("brume_jobs_retried_total"):
                return
        pytest.fail("the cache never filled the worker")


@needs_the_limit
@pytest.mark.parametrize("limit", [512 * MIB, 2048 * MIB, 4096 * MIB])
def test_the_defaults_together_fit_the_control_group(tmp_path, limit):
    if not re.search("^0::", Path("/proc/self/cgroup").read_text(), re.M):
        pytest.skip("this system has no cgroup v2")
    (tmp_path / "group").mkdir()
    (tmp_path / "group" / "memory.max").write_text(f"{limit}\n")
    program = after_mounts([["--bind", tmp_path / "group", "/sys/fs/cgroup"]], BRUME, tmp_path)
    with Service(program=program) as service:
        [started] = events(service, "listening")
        workers = sum(int(re.search(r"Max data size +(\d+)",
                                    Path(f"/proc/{pid}/limits").read_text())[1])
                      for pid in worker_pids(service))
        server = started["max_buffered"] + started["max_request_memory"]
        assert 0.8 * limit < workers + server < limit
        assert not events(service, "memory is overcommitted")
        assert service.request(wall(output={"width": 1280, "height": 720}, fog="mist")).ok


def test_a_request_that_the_server_could_not_hold_is_refused():
    mesh = {"positions": [0] * 90_000}
    with Service("--workers", 1, "--max-request-memory", "4M") as service:
        dense = service.request({"output": SIZE, "camera": CAMERA, "objects": [{"mesh": mesh}]})
        assert "--max-request-memory" in problem(dense, 413)["detail"]
        form = service.request(flat(), {"large": bytes(3 * MIB)})
        assert "--max-request-memory" in problem(form, 413)["detail"]
        assert service.upload(bytes(5 * MIB)) and service.request(flat(name="x" * MIB)).ok
