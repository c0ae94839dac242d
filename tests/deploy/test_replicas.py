"""Two replicas with one asset folder, behind HAProxy with the configuration that we ship."""
import socket
import subprocess
from contextlib import ExitStack, contextmanager

from support.service import ROOT, Service
from support.traffic import clients, wait_until


@contextmanager
def haproxy(one, two):
    with socket.create_server(("127.0.0.1", 0)) as front:
        addresses = {"FRONT": f"fd@{front.fileno()}", "ONE": f"127.0.0.1:{one.port}",
                     "TWO": f"127.0.0.1:{two.port}"}
        with subprocess.Popen(["/usr/sbin/haproxy", "-q", "-f", ROOT / "deploy/haproxy.cfg"],
                              env=addresses, pass_fds=[front.fileno()]) as proxy:
            try:
                yield front.getsockname()[1]
            finally:
                proxy.kill()


def render_or_upload(client):
    client.rng.choice([client.picture, client.batch, client.new_model])()


def test_restarting_each_replica_under_load_fails_no_request(tmp_path):
    def replica(port=0):
        return Service("--workers", 1, "--data-dir", tmp_path, "--port", port)

    def is_serving(service):
        return service.log().count('"/v1/render"') >= 20

    with ExitStack() as first, ExitStack() as second:
        stacks = first, second
        replicas = [stack.enter_context(replica()) for stack in stacks]
        with (haproxy(*replicas) as port,
              clients(port, 6, render_or_upload, 100_000, finish=False) as tally):
            wait_until(lambda: all(map(is_serving, replicas)))
            for stack, old in zip(stacks, replicas):
                stack.close()
                assert old.process.returncode == 0
                new = stack.enter_context(replica(old.port))
                wait_until(lambda: is_serving(new))
    print("replies across both restarts:", dict(tally))
    assert set(tally) == {200}
