"""Ten times more clients than the service has room for. BRUME_OVERLOAD_SECONDS sets how long."""
import os
import time

import psutil

from support.service import Service
from support.traffic import Refused, clients, wait_until

SECONDS = float(os.environ.get("BRUME_OVERLOAD_SECONDS", 2))
WORKERS, QUEUE = 2, 4


def measure(service, count, pause):
    """Pictures and refusals a second, from clients that pause after a refusal."""
    def ask(client):
        try:
            client.picture(size=640, samples=4, format="png")
        except Refused:
            time.sleep(pause)
            raise

    daemon = psutil.Process(service.process.pid)

    def cpu_seconds():
        return sum(sum(process.cpu_times()[:2]) for process in [daemon, *daemon.children()])

    start, cpu = time.monotonic(), cpu_seconds()
    with clients(service.port, count, ask, 100_000, finish=False) as tally:
        time.sleep(SECONDS)
        wait_until(lambda: tally[200] > count)
    elapsed, cpu = time.monotonic() - start, cpu_seconds() - cpu
    print(f"{count} clients: {tally[200] / elapsed:.1f} pictures and {tally[429] / elapsed:.0f} "
          f"refusals a second, {1000 * cpu / tally[200]:.2f} ms of the service's CPU a picture")
    return +tally, tally[200] / elapsed


def test_every_request_gets_a_right_picture_or_a_429():
    capacity = WORKERS + QUEUE
    with Service("--workers", WORKERS, "--queue", QUEUE, "--log-level", "error") as service:
        measure(service, WORKERS, 0)
        tally, peak = measure(service, QUEUE, 0)
        assert set(tally) == {200}
        # With this pause, requests arrive up to ten times as fast as the service can render them.
        tally, _ = measure(service, 10 * capacity, capacity / peak)
        assert set(tally) == {200, 429}
        assert service.metric("brume_worker_restarts_total") == 0
