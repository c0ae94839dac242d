"""Clients, clocks and memory readings, the same for every renderer."""
import contextlib
import http.client
import statistics
import time
from concurrent.futures import ThreadPoolExecutor

import psutil


class Client:
    """One kept-alive connection, with less overhead than `requests` has."""

    def __init__(self, port):
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)

    def post(self, path, body):
        self.connection.request("POST", path, body)
        reply = self.connection.getresponse()
        content = reply.read()
        if reply.status >= 300:
            raise RuntimeError(f"{path} gave {reply.status}: {content[:500]}")
        return content

    def close(self):
        self.connection.close()


def seconds_for(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def repeat(work, seconds, least=3):
    """The duration of each call, over `seconds` or `least` calls, whichever takes longer."""
    durations = []
    while sum(durations) < seconds or len(durations) < least:
        durations.append(seconds_for(work))
    return durations


def latency(work, seconds):
    repeat(work, seconds / 4, least=1)  # to warm up
    return statistics.median(repeat(work, seconds))


def throughput(clients, seconds):
    """Calls a second, with each client calling again as soon as it has its reply."""
    with ThreadPoolExecutor(len(clients)) as pool:
        start = time.perf_counter()
        calls = sum(pool.map(lambda work: len(repeat(work, seconds, least=2)), clients))
        return calls / (time.perf_counter() - start)


def memory(process_id):
    """Megabytes in a process and its descendants, with shared pages counted once."""
    root, total = psutil.Process(process_id), 0
    for process in [root, *root.children(recursive=True)]:
        with contextlib.suppress(psutil.NoSuchProcess):
            total += process.memory_full_info().pss
    return total / 1e6
