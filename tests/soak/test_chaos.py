"""Killed workers, a killed server and a full disk. BRUME_CHAOS_KILLS sets how many kills."""
import hashlib
import http.client
import os
import random
import time
from contextlib import closing, suppress

import psutil
import pytest

from support.mounts import after_mounts
from support.service import BRUME, Service
from support.traffic import Client, Refused, asset_id, clients, wait_until

KILLS = int(os.environ.get("BRUME_CHAOS_KILLS", 6))
pytestmark = pytest.mark.timeout(600 + 5 * KILLS)


def test_a_killed_worker_costs_at_most_one_request():
    rng = random.Random(1)
    with Service("--workers", 2) as service:
        daemon = psutil.Process(service.process.pid)
        with clients(service.port, 4, Client.picture, 10**6, finish=False) as tally:
            for kills in range(1, KILLS + 1):
                target = tally[200] + rng.randint(1, 30)
                wait_until(lambda: tally[200] >= target and
                           service.metric("brume_workers_alive") == 2)
                victim = rng.choice(daemon.children())
                victim.kill()
                wait_until(lambda: not victim.is_running() and
                           service.metric("brume_worker_restarts_total") == kills)
        print(f"{KILLS} workers killed:", dict(tally))
        assert set(tally) <= {200, 500} and tally[500] <= KILLS
        wait_until(lambda: service.metric("brume_workers_alive") == 2)


def assert_store_holds(service, acknowledged):
    """Every acknowledged asset is there, and every asset that is there is whole."""
    listing = service.get("/v1/assets?limit=1000").json()
    listed = {asset["id"] for asset in listing["assets"]}
    assert acknowledged <= listed
    assert listing["bytes"] == sum(asset["size"] for asset in listing["assets"])
    for name in listed:
        assert asset_id(service.get(f"/v1/assets/{name}").content) == name
    return listed


def upload(client, size):
    content = hashlib.shake_128(client.rng.randbytes(16)).digest(size)
    client.call("POST", "/v1/assets", content)
    return asset_id(content)


def test_a_server_killed_during_uploads_loses_nothing(tmp_path):
    acknowledged, rng, interrupted = set(), random.Random(2), 0

    def keep_uploading(client):
        try:
            acknowledged.add(upload(client, 2 << 20))
        except (OSError, http.client.HTTPException):
            client.close()
            time.sleep(0.05)

    for number in range(KILLS + 1):
        with Service("--workers", 1, "--data-dir", tmp_path) as service:
            assert not list((tmp_path / "uploads").iterdir())
            for name in assert_store_holds(service, acknowledged):
                assert service.http.delete(f"{service.url}/v1/assets/{name}").ok
            acknowledged.clear()
            if number == KILLS:
                break
            workers = psutil.Process(service.process.pid).children()
            with clients(service.port, 4, keep_uploading, 100, seed=number, finish=False):
                wait_until(lambda: len(acknowledged) >= 2)
                time.sleep(rng.uniform(0, 0.05))
                service.process.kill()
            interrupted += len(list((tmp_path / "uploads").iterdir()))
            wait_until(lambda: not any(map(is_alive, workers)))
    print(f"{KILLS} servers killed, with {interrupted} uploads part written")


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def test_a_full_disk_refuses_uploads_and_still_renders(tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    program = after_mounts([["-t", "tmpfs", "-o", "size=4m", "small", disk]], BRUME, tmp_path)
    flags = "--workers", 1, "--data-dir", disk, "--cache-dir", disk
    with Service(*flags, program=program) as service, closing(Client(service.port, 3)) as client:
        acknowledged = set()
        for size in 1 << 20, 1 << 16, 1 << 12:
            with pytest.raises(Refused) as refusal:
                for _ in range(100):
                    acknowledged.add(upload(client, size))
            assert refusal.value.status == 507
        assert assert_store_holds(service, acknowledged) == acknowledged
        # Some of these need new shaders, for which the cache has no room.
        for action in client.picture, client.channel, client.photo, client.batch:
            action()
        for name in acknowledged:
            client.call("DELETE", f"/v1/assets/{name}")
        upload(client, 1 << 20)
