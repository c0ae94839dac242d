"""Limits, slow clients, and the corners of HTTP."""
import contextlib
import http.client
import json
import select
import shutil
import subprocess

import pytest

from probes import (connect, events, flat, head, is_closed, problem, read_reply, start_post,
                    workers_stopped)
from support.service import Service
from support.traffic import wait_until

LARGE = 40 << 20
NODE_CLIENT = """
const [url, size] = process.argv.slice(1);
const body = Buffer.alloc(Number(size));
require("http").request(url, {method: "POST"}, async reply => {
  console.log(reply.statusCode, (await fetch(url, {method: "POST", body})).status);
  process.exit();
}).end(body);
"""


@pytest.fixture(scope="module")
def strict():
    with Service("--workers", 1, "--max-body", "2M", "--max-json", "10K", "--max-json-depth", 6,
                 "--max-pixels", 10000, "--max-buffered", "1M") as service:
        yield service


@pytest.fixture(scope="module")
def impatient():
    with Service("--workers", 1, "--client-timeout", 1.5) as service:
        service.http.headers["Connection"] = "close"
        yield service


def drip_until_closed(connection):
    """Sends a byte five times a second, for a minute at most."""
    with contextlib.suppress(ConnectionError):
        for _ in range(300):
            if select.select([connection], [], [], 0.2)[0]:
                return is_closed(connection)
            connection.sendall(b"x")
        return False
    return True


@pytest.mark.parametrize("path, status", [("/v1/assets", 413), ("/v1/render", 413), ("/no", 404)])
@pytest.mark.parametrize("chunked", [False, True])
def test_a_refusal_reaches_python_after_it_has_sent_everything(strict, path, status, chunked):
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", strict.port)) as client:
        client.request("POST", path, iter([bytes(LARGE)]) if chunked else bytes(LARGE))
        assert client.getresponse().status == status


@pytest.mark.parametrize("expect", ["Expect: 100-continue", "Expect:"])
def test_a_refusal_reaches_curl(strict, expect):
    command = ["curl", "-sS", "--noproxy", "*", "-H", expect, "--data-binary", "@-",
               strict.url + "/v1/assets"]
    ended = subprocess.run(command, input=bytes(LARGE), capture_output=True, check=True)
    assert "--max-body" in json.loads(ended.stdout)["detail"]


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node")
def test_a_refusal_reaches_node(strict):
    command = ["node", "-e", NODE_CLIENT, strict.url + "/v1/assets", str(LARGE)]
    assert subprocess.run(command, capture_output=True, check=True).stdout == b"413 413\n"


def test_a_refusal_does_not_wait_for_the_body(strict):
    with connect(strict, head("/v1/render", "Content-Length: 10241")) as connection:
        assert read_reply(connection).status == 413


def test_a_refusal_does_not_wait_for_the_last_chunk(strict):
    start = head("/v1/render", "Transfer-Encoding: chunked", "X-Request-Id: endless")
    with connect(strict, start + b"3000\r\n" + bytes(0x3000) + b"\r\n") as connection:
        reply = read_reply(connection)
        assert (reply.status, json.loads(reply.body)["request_id"]) == (413, "endless")
        assert reply.headers["Connection"] == "close" and is_closed(connection)
    assert [entry["status"] for entry in events(strict, "request")
            if entry["request_id"] == "endless"] == [413]


def test_the_whole_request_has_a_deadline():
    with Service("--workers", 1, "--request-timeout", 2) as service:
        with connect(service, head("/v1/assets", "Content-Length: 99999999")) as steady:
            while not select.select([steady], [], [], 0.05)[0]:
                steady.sendall(bytes(50_000))
            replies = [read_reply(steady)]
        with workers_stopped(service):
            with start_post(service, flat()) as running:
                replies.append(read_reply(running))
        assert [(reply.status, b"--request-timeout" in reply.body) for reply in replies] == [
            (504, True)] * 2


def test_a_body_at_the_limit_is_taken(strict):
    assert strict.post("/v1/render", data=json.dumps(flat()).ljust(10240)).ok
    assert strict.post("/v1/assets", data=bytes(2 << 20)).ok


def test_limits_on_a_scene_follow_their_flags(strict):
    assert "10000" in problem(strict.request(flat(width=101, height=100)), 422)["detail"]
    assert "6" in problem(strict.post("/v1/render", data="[" * 7 + "]" * 7), 422)["detail"]
    problem(strict.request({"name": "x" * 10240}, {"file": b"x"}), 413)


def test_a_small_refusal_keeps_the_connection(service):
    with connect(service) as connection:
        for path, status in ("/no", 404), ("/v1/schema", 405), ("/v1/render", 400):
            connection.sendall(head(path, "Content-Length: 3") + b"abc")
            assert read_reply(connection).status == status


def test_a_wrong_method_is_told_the_right_ones(service):
    reply = service.http.put(service.url + "/v1/render")
    problem(reply, 405)
    assert reply.headers["Allow"] == "POST, GET"


@pytest.mark.parametrize("headers", [
    ["Content-Length: 2", "Content-Length: 40"], ["Content-Length: 0", "Content-Length: 40"],
    ["Content-Length: 2", "Transfer-Encoding: chunked"], ["Transfer-Encoding: gzip, chunked"]])
@pytest.mark.parametrize("path", ["/v1/render", "/v1/render%00"])
def test_an_ambiguous_length_ends_the_connection(service, headers, path):
    with connect(service, head(path, *headers) + head("/healthz", method="GET")) as connection:
        assert read_reply(connection).status == 400
        assert is_closed(connection)


@pytest.mark.parametrize("path", ["/healthz%00.png", "/v1/assets?limit=1%00"])
def test_a_nul_does_not_cut_the_url(service, path):
    assert "%00" in problem(service.get(path), 400)["detail"]


@pytest.mark.parametrize("start", [
    b"GET /", b"GET / HTTP/1.1\r\nX: ", head("/v1/render", "Content-Length: 9999"),
    head("/v1/assets", "Content-Length: 9999")], ids=range(4))
def test_a_dripping_client_is_cut_off(impatient, start):
    with connect(impatient, start) as connection:
        assert drip_until_closed(connection)


def test_a_client_that_does_not_read_is_cut_off(impatient):
    with start_post(impatient, flat(format="npy", width=1500, height=1000)) as connection:
        select.select([connection], [], [])
        wait_until(lambda: impatient.metric("brume_connections") == 1)
        with pytest.raises((http.client.IncompleteRead, ConnectionError)):
            read_reply(connection)


def test_waiting_for_a_render_is_not_held_against_a_client(impatient):
    with workers_stopped(impatient):
        waiting = start_post(impatient, flat())
        with connect(impatient) as idle:
            assert is_closed(idle)
        with connect(impatient) as idle:
            assert is_closed(idle)
    with waiting:
        assert read_reply(waiting).status == 200


def test_bodies_in_transit_share_a_budget(strict):
    body = b'--b\r\nContent-Disposition: form-data; name="scene"\r\n\r\n{"output":{"width":9,' \
           b'"height":9}}\r\n--b--'.ljust(700_000)
    request = head("/v1/render", "Content-Type: multipart/form-data; boundary=b",
                   f"Content-Length: {len(body)}") + body
    with workers_stopped(strict):
        first = connect(strict, request)
        wait_until(lambda: strict.metric("brume_workers_busy") == 1)
        with connect(strict, request) as second:
            assert b"--max-buffered" in read_reply(second).body
    with first:
        assert read_reply(first).status == 200


def test_past_the_connection_limit_idle_clients_make_way_and_busy_ones_do_not():
    with Service("--workers", 1, "--max-connections", 2, "--client-timeout", 600) as service:
        service.http.close()
        service.http.headers["Connection"] = "close"
        wait_until(lambda: service.metric("brume_connections") == 1)
        with connect(service, b"GET /"), connect(service, b"GET /"):
            wait_until(lambda: service.get("/v1/schema").ok)
        wait_until(lambda: service.metric("brume_connections") == 1)
        with workers_stopped(service):
            first = start_post(service, flat())
            wait_until(lambda: service.metric("brume_connections") == 2)
            while not service.metric("brume_queue_length"):
                second = start_post(service, flat())
                select.select([second], [], [], 0.5)
            assert "connections" in problem(service.request(flat()), 429)["detail"]
            assert service.get("/healthz").ok
        with first, second:
            assert [read_reply(first).status, read_reply(second).status] == [200, 200]


@pytest.mark.parametrize("length, status", [(100_100, 400), (2_000_000, 414)])
def test_a_long_url_gets_a_status(service, length, status):
    with connect(service) as connection:
        with contextlib.suppress(ConnectionError):
            connection.sendall(head("/v1/render?scene=" + "A" * length, method="GET"))
        assert connection.recv(12) == b"HTTP/1.1 %d" % status
