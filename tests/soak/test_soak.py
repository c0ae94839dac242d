"""Mixed requests leave memory and descriptors flat. BRUME_SOAK_REQUESTS sets how many."""
import os

import psutil
import pytest

from support.service import Service
from support.traffic import Client, clients, wait_until

REQUESTS = int(os.environ.get("BRUME_SOAK_REQUESTS", 2000))
ROUNDS, CLIENTS = 10, 4
MIB = 1 << 20
# A sanitizer holds freed memory back, and finds leaks by itself.
SANITIZED = "BRUME_SANITIZED" in os.environ


def at_rest(service, processes):
    """The memory and the descriptor count of each process, once all clients have gone."""
    wait_until(lambda: service.metric("brume_connections") == 1 and
               service.metric("brume_workers_busy") == service.metric("brume_queue_length") == 0)
    return ([process.memory_info().rss for process in processes],
            [process.num_fds() for process in processes])


@pytest.mark.timeout(600 + REQUESTS // 10)
def test_memory_and_descriptors_stay_flat():
    # A small cache is full, and so at its final size, early in the run.
    with Service("--workers", 2, "--worker-cache", "1M", "--log-level", "error") as service:
        daemon = psutil.Process(service.process.pid)
        processes = [daemon, *daemon.children()]
        samples = []
        for number in range(ROUNDS):
            share = REQUESTS // ROUNDS // CLIENTS
            with clients(service.port, CLIENTS, Client.anything, share, seed=number) as tally:
                pass
            assert tally == {200: share * CLIENTS}
            memory, descriptors = at_rest(service, processes)
            samples.append((memory, descriptors))
            print(f"{(number + 1) * share * CLIENTS:7} requests:",
                  [round(size / MIB, 1) for size in memory], "MiB,", descriptors, "descriptors")
        print(f"{sum(sum(process.cpu_times()[:2]) for process in processes):.0f} s of CPU time")

        assert service.metric("brume_worker_restarts_total") == 0
        assert not list((service.data_dir / "uploads").iterdir())
        settled_memory, settled_descriptors = samples[ROUNDS // 3]
        wait_until(lambda: sum(at_rest(service, processes)[1]) <= sum(settled_descriptors), 10)
        assert SANITIZED or sum(memory) < 1.05 * sum(settled_memory)
