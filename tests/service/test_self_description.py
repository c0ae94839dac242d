"""OpenAPI, the schema, the page's files, metrics and logs."""
import json
import re
import shutil
import subprocess

import jsonschema
import pytest

from probes import SIZE, events, flat, url_argument, wall
from support.service import run
from support.traffic import wait_until


def test_real_replies_match_the_openapi_description(service):
    description = service.get("/openapi.json").json()
    untried = {(method, path) for path, item in description["paths"].items() for method in item}

    def validate(value, schema):
        jsonschema.Draft202012Validator(
            {**schema, "components": description["components"]}).validate(value)

    def call(method, template, status, path=None, **options):
        untried.discard((method, template))
        operation = description["paths"][template][method]
        reply = service.http.request(method, service.url + (path or template), **options)
        assert reply.status_code == status, reply.text
        if reply.ok and "json" in options:
            validate(options["json"],
                     operation["requestBody"]["content"]["application/json"]["schema"])
        declared = operation["responses"][str(status)]
        for name, header in declared.get("headers", {}).items():
            assert name in reply.headers or not header.get("required")
        assert bool(reply.content) == ("content" in declared)
        if reply.content:
            content = declared["content"][reply.headers["Content-Type"].split(";")[0]]
            if "schema" in content:
                validate(reply.json(), content["schema"])
        return reply

    for name in "png", "jpeg", "webp", "npy", "json":
        call("post", "/v1/render", 200, json=wall(output={**SIZE, "format": name}))
    call("post", "/v1/render", 400, data="{")
    call("post", "/v1/render", 403, data="{}", headers={"Origin": "null"})
    call("post", "/v1/render", 415, data="{}", headers={"Content-Encoding": "br"})
    call("post", "/v1/render", 422, json={"fgo": 1})
    call("post", "/v1/resolve", 200, json=flat())
    call("post", "/v1/pairs", 200, json={"files": [{"name": "a.jpg"}, {"name": "a.npy"}]})
    url = call("post", "/v1/sign", 200, json=flat()).json()["url"]
    tag = call("get", "/v1/render", 200, url).headers["ETag"]
    call("get", "/v1/render", 304, url, headers={"If-None-Match": tag})
    call("get", "/v1/render", 413, "/v1/render?scene=" + url_argument(" " * 9_000_000))
    for name in "zip", "apng", "webp":
        call("post", "/v1/batch", 200, json={"scene": flat(), "frames": 2, "format": name})
    call("post", "/v1/batch", 200, json={"scene": flat(), "variants": [{"fog": None}]})
    asset = call("post", "/v1/assets", 201, data=b"described").headers["Location"]
    call("post", "/v1/assets", 200, data=b"described")
    call("get", "/v1/assets", 200)
    call("get", "/v1/assets", 422, "/v1/assets?limit=0")
    for method, status in ("get", 200), ("delete", 204), ("get", 404), ("delete", 404):
        call(method, "/v1/assets/{id}", status, asset)
    for path in "/", "/healthz", "/readyz", "/metrics", "/v1/schema", "/openapi.json":
        call("get", path, 200)
    assert not untried


def test_the_command_and_the_route_give_one_schema(service):
    assert run("schema").stdout == service.get("/v1/schema").content


@pytest.mark.parametrize("path", ["/", "/api"])
def test_a_page_and_its_files_are_served(service, path):
    page = service.get(path)
    assert page.headers["Content-Type"].startswith("text/html")
    assert "default-src 'none'" in page.headers["Content-Security-Policy"]
    types = {"js": "text/javascript", "css": "text/css", "svg": "image/svg+xml"}
    links = re.findall(r'(?:src|href)="/?([^"]+\.(js|css|svg))"', page.text)
    assert links
    for name, extension in links:
        reply = service.get("/" + name)
        assert reply.headers["Content-Type"].startswith(types[extension])
        again = service.get("/" + name, headers={"If-None-Match": reply.headers["ETag"]})
        assert again.status_code == 304


def test_head_gives_the_headers_alone(service):
    reply = service.http.head(service.url + "/v1/schema")
    assert int(reply.headers["Content-Length"]) == len(service.get("/v1/schema").content)


def test_metrics_count_requests_and_stages(service):
    names = ['brume_requests_total{route="render",status="200"}',
             'brume_request_duration_seconds_count{route="render"}',
             'brume_stage_duration_seconds_bucket{stage="encode",le="+Inf"}']
    service.render(wall())
    before = [service.metric(name) for name in names]
    hits = service.metric("brume_program_cache_hits_total")
    service.render(wall(time=1, fog={}))
    assert [service.metric(name) - 1 for name in names] == before
    assert service.metric("brume_program_cache_hits_total") > hits


@pytest.mark.skipif(not shutil.which("promtool"), reason="needs promtool")
def test_metrics_pass_promtool(service):
    service.render(flat())
    subprocess.run(["promtool", "check", "metrics"], input=service.get("/metrics").content,
                   check=True)


@pytest.mark.parametrize("given, kept", [("trace-1.a_b", True), ('"<x>', False), ("x" * 65, False)])
def test_a_request_can_be_found_in_the_log(service, given, kept):
    reply = service.get('/no%0A{"event":%FF?secret=1', headers={"X-Request-Id": given})
    request_id = reply.headers["X-Request-Id"]
    assert (request_id == given, reply.json()["request_id"]) == (kept, request_id)
    [entry] = wait_until(lambda: [entry for entry in events(service, "request")
                                  if entry["request_id"] == request_id])
    assert (entry["method"], entry["path"], entry["status"]) == ("GET", '/no?{"event":?', 404)
    assert "secret" not in json.dumps(entry)
