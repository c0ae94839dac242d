"""The queue, workers that die, hang or lie, and shutting down."""
import os
import shutil
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import requests

from probes import (RED, connect, events, flat, is_closed, middle, problem, read_reply, start_post,
                    worker_pids, workers_stopped)
from support.service import BRUME, Service, run
from support.traffic import wait_until

# Says that it is ready, and answers each job with the bytes in the file beside it.
LYING_WORKER = """#!/usr/bin/python3
import os, pathlib, socket, struct, sys
sys.excepthook = lambda *_: os._exit(1)
link = socket.socket(fileno=3).makefile("rwb")
reply = struct.pack("QQ", 4, 2000) + bytes(2000)
while header := link.read(16):
    link.read(struct.unpack("QQ", header)[1])
    link.write(reply or pathlib.Path(sys.argv[0]).with_name("reply").read_bytes())
    link.flush()
    reply = None
"""


@pytest.fixture(scope="module")
def lone():
    with Service("--workers", 1, "--queue", 2) as service:
        yield service


def occupy(service):
    """A request that the stopped worker has taken."""
    connection = start_post(service, flat("#f00"))
    wait_until(lambda: service.metric("brume_workers_busy") == 1)
    return connection


def enqueue(service, scene):
    length = service.metric("brume_queue_length")
    connection = start_post(service, scene)
    wait_until(lambda: service.metric("brume_queue_length") > length)
    return connection


def test_a_full_queue_refuses_and_the_rest_are_served(lone):
    with workers_stopped(lone):
        calls = [occupy(lone), enqueue(lone, flat("#010000")), enqueue(lone, flat("#020000"))]
        refused = lone.request(flat())
        problem(refused, 429)
        assert int(refused.headers["Retry-After"]) > 0
        assert lone.get("/readyz").ok
    assert [middle(read_reply(call).body)[0] for call in calls] == [255, 1, 2]


def test_under_overload_each_client_gets_its_own_picture_or_a_429(lone):
    def ask(level):
        reply = requests.post(lone.url + "/v1/render", json=flat(f"#{level:02x}0000"))
        assert reply.status_code == 429 or middle(reply.content)[0] == level
        return reply.ok
    with ThreadPoolExecutor(30) as threads:
        assert sum(threads.map(ask, range(256))) >= 3


def test_a_client_that_leaves_has_its_work_dropped(lone):
    counter = 'brume_stage_duration_seconds_count{stage="draw"}'
    renders = lone.metric(counter)
    with workers_stopped(lone):
        running = occupy(lone)
        enqueue(lone, flat()).close()
        wait_until(lambda: lone.metric("brume_jobs_dropped_total") == 1)
        assert lone.metric("brume_queue_length") == 0
    with running:
        assert read_reply(running).status == 200
    assert lone.metric(counter) == renders + 1


def test_a_long_render_is_stopped_when_its_client_leaves():
    with Service("--workers", 1, "--timeout", 600) as service:
        with workers_stopped(service) as [pid]:
            occupy(service).close()
            assert middle(service.request(flat("#f00")).content)[:3] == RED
        assert worker_pids(service) != [pid] and service.metric("brume_jobs_dropped_total") == 1
        assert "client left" in events(service, "worker ended")[0]["detail"]


def test_a_hang_up_during_a_short_render_costs_no_worker(lone):
    with workers_stopped(lone) as pids:
        occupy(lone).close()
        time.sleep(0.3)  # long enough for the hang-up to be noticed
    assert lone.request(flat()).ok and worker_pids(lone) == pids


def test_a_worker_that_dies_idle_costs_nothing(lone):
    restarts = lone.metric("brume_worker_restarts_total")
    os.kill(worker_pids(lone)[0], signal.SIGKILL)
    assert middle(lone.request(flat("#f00")).content)[:3] == RED
    assert lone.metric("brume_worker_restarts_total") == restarts + 1


def test_a_job_that_a_dead_worker_never_read_goes_to_the_next(lone):
    with workers_stopped(lone) as [pid], occupy(lone) as call:
        os.kill(pid, signal.SIGKILL)
        assert middle(read_reply(call).body)[:3] == RED


def test_a_render_past_the_deadline_costs_only_itself():
    with Service("--workers", 1, "--timeout", 3) as service:
        with workers_stopped(service) as [pid]:
            with occupy(service) as late, start_post(service, flat("#f00")) as queued:
                reply = read_reply(late)
                assert (reply.status, b"--timeout" in reply.body) == (504, True)
                assert middle(read_reply(queued).body)[:3] == RED
            assert not Path(f"/proc/{pid}").exists()


def test_the_wait_in_the_queue_is_bounded():
    with Service("--workers", 1, "--queue-timeout", 0.2) as service:
        with workers_stopped(service), occupy(service):
            assert "0.2 s" in problem(service.request(flat()), 429)["detail"]


@pytest.fixture(scope="module")
def liar(tmp_path_factory):
    folder = tmp_path_factory.mktemp("liar")
    (folder / "brume-worker").write_text(LYING_WORKER)
    (folder / "brume-worker").chmod(0o755)
    with Service("--workers", 1, program=shutil.copy(BRUME, folder)) as service:
        yield service, folder / "reply"


def message(kind, payload, size=None):
    return kind.to_bytes(8, "little") + (size or len(payload)).to_bytes(8, "little") + payload


@pytest.mark.parametrize("reply, cause", [
    (message(4, b"", size=1 << 60), "malformed"), (message(4, b"short"), "malformed"),
    (message(4, b"\xff" * 2000), "malformed"), (message(99, bytes(2000)), "malformed"),
    (message(2, b"a name with no end"), "malformed"), (None, "exited with status 1")], ids=range(6))
def test_a_worker_that_lies_or_dies_costs_one_request(liar, reply, cause):
    service, path = liar
    path.unlink(missing_ok=True)
    if reply:
        path.write_bytes(reply)
    assert cause in problem(service.request(flat()), 500)["detail"]
    path.write_bytes(message(4, bytes(2000)))
    assert service.request(flat()).ok


def test_a_render_cut_off_by_the_drain_is_a_429(liar):
    _, path = liar
    path.write_bytes(b"\0")  # the start of a reply, from a worker that has read its job
    program = path.with_name("brume")
    with Service("--workers", 1, "--drain-timeout", 0.2, program=program) as service:
        with occupy(service) as call:
            service.process.terminate()
            reply = read_reply(call)
        assert (reply.status, reply.headers["Retry-After"]) == (429, "1")
        assert b"shutting down" in reply.body


def test_without_its_worker_the_service_says_so_and_ends(tmp_path):
    ended = run("serve", "--port", 0, "--data-dir", tmp_path, timeout=60,
                executable=shutil.copy(BRUME, tmp_path))
    assert ended.returncode == 1 and b"brume-worker" in ended.stderr


def service_on(cores, *flags):
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, cores)
    try:
        return Service(*flags)
    finally:
        os.sched_setaffinity(0, allowed)


def test_workers_follow_the_cpu_affinity():
    with service_on({min(os.sched_getaffinity(0))}) as service:
        [started] = events(service, "listening")
        assert (started["workers"], started["threads"]) == (1, 1)


def cores_of(pid):
    """The different sets of cores that a process's threads may run on."""
    return {frozenset(os.sched_getaffinity(int(task))) for task in os.listdir(f"/proc/{pid}/task")}


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="needs two cores")
def test_a_lone_workers_shader_threads_keep_apart():
    cores = frozenset(sorted(os.sched_getaffinity(0))[:2])
    with service_on(cores, "--workers", 1) as service:
        assert read_reply(start_post(service, flat())).status == 200
        with workers_stopped(service) as [worker]:
            assert cores_of(worker) == {cores, *(frozenset([core]) for core in cores)}


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="needs two cores")
def test_busy_workers_keep_to_a_core_each_and_a_lone_request_gets_all():
    cores = frozenset(sorted(os.sched_getaffinity(0))[:2])
    alone = {frozenset([core]) for core in cores}
    free = {cores, *alone}  # the shader threads keep apart
    with service_on(cores, "--workers", 2) as service:
        with workers_stopped(service) as [quick, slow]:
            calls = [start_post(service, flat()) for _ in range(2)]
            wait_until(lambda: cores_of(quick) | cores_of(slow) == alone)
            os.kill(quick, signal.SIGCONT)
            wait_until(lambda: cores_of(slow) == free)
            assert cores not in cores_of(quick)
            # Its unread job goes to the other worker, as a lone request.
            os.kill(slow, signal.SIGKILL)
            assert [read_reply(call).status for call in calls] == [200, 200]
            assert cores_of(quick) == free


def test_sigterm_finishes_what_was_accepted():
    with Service("--workers", 1) as service:
        with workers_stopped(service):
            calls = [occupy(service), enqueue(service, flat("#f00"))]
            with connect(service) as idle:
                service.process.terminate()
                assert is_closed(idle)
            with pytest.raises(ConnectionRefusedError):
                connect(service)
        for call in calls:
            reply = read_reply(call)
            assert (middle(reply.body)[:3], reply.headers["Connection"]) == (RED, "close")
        assert service.process.wait(60) == 0


def test_a_drain_that_takes_too_long_still_answers():
    with Service("--workers", 1, "--drain-timeout", 0.2) as service:
        with workers_stopped(service):
            calls = [occupy(service), enqueue(service, flat())]
            service.process.terminate()
            assert [read_reply(call).status for call in calls] == [429, 429]
            assert service.process.wait(60) == 0


def test_workers_do_not_outlive_a_killed_service():
    def is_gone(pid):
        try:
            return "zombie" in Path(f"/proc/{pid}/status").read_text()
        except OSError:
            return True
    with Service("--workers", 1) as service, workers_stopped(service) as [pid]:
        service.process.kill()
        wait_until(lambda: is_gone(pid))
