"""RFC 9110 and 9112, where clients and proxies depend on them."""
import json

import pytest

from probes import connect, flat, head, read_reply, url_argument

RENDER_URL = "/v1/render?scene=" + url_argument(json.dumps(flat()))


def exchange(service, request):
    with connect(service, request) as connection:
        return read_reply(connection)


def test_a_star_matches_what_a_get_would_find_and_never_stands_for_a_post(service):
    star = {"If-None-Match": "*"}
    assert service.get(RENDER_URL, headers=star).status_code == 304
    assert service.get("/v1/assets/sha256:" + "0" * 64, headers=star).status_code == 404
    posted = service.post("/v1/render", json=flat(), headers=star)
    assert (posted.status_code, posted.content) == (200, service.request(flat()).content)


@pytest.mark.parametrize("path", [RENDER_URL, "/v1/schema", "/"], ids=["render", "schema", "page"])
def test_a_304_claims_no_body(service, path):
    tag = service.get(path).headers["ETag"]
    reply = exchange(service, head(path, 'If-None-Match: "other"', f"If-None-Match: {tag}",
                                   method="GET"))
    assert (reply.status, reply.headers["ETag"]) == (304, tag)
    assert not {"Content-Length", "Transfer-Encoding"} & set(reply.headers)


@pytest.mark.parametrize("target, host, status", [
    ("http://localhost:1/healthz", "localhost", 200), ("HTTP://localhost", "localhost", 200),
    ("http://localhost" + RENDER_URL, "elsewhere.example", 200),
    ("http://elsewhere.example/healthz", "localhost", 403),
    ("http://localhost/nothing", "localhost", 404), ("http:///healthz", "localhost", 400),
    ("http://localhost@elsewhere.example/", "localhost", 400)], ids=range(7))
def test_an_absolute_target_stands_for_the_host_header(service, target, host, status):
    request = f"GET {target} HTTP/1.1\r\nHost: {host}\r\n\r\n"
    assert exchange(service, request.encode()).status == status


@pytest.mark.parametrize("version, status", [("1.0", 200), ("1.1", 400)])
def test_only_http_1_0_may_lack_a_host(service, version, status):
    assert exchange(service, f"GET /healthz HTTP/{version}\r\n\r\n".encode()).status == status
