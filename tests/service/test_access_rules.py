"""The token, signed URLs, origins and hosts."""
import hashlib
import hmac
import json
import re
import time
from pathlib import Path

import pytest

from probes import events, flat, problem, url_argument, worker_pids
from support.service import Service, run
from support.traffic import wait_until

TOKEN = "correct-horse-battery"
BEARER = {"Authorization": "Bearer " + TOKEN}
SCENE = url_argument(json.dumps(flat()))
FRIEND = "https://friend.example"


def signed(expires, scene=SCENE, key=TOKEN):
    signature = hmac.new(key.encode(), f"{expires}.{scene}".encode(), hashlib.sha256).hexdigest()
    return f"/v1/render?scene={scene}&expires={expires}&signature={signature}"


@pytest.fixture(scope="module")
def guarded():
    with Service("--workers", 1, "--allow-origin", f"https://other.example, {FRIEND}/",
                 env={"BRUME_TOKEN": TOKEN + "\n", "CLOUD_SECRET": TOKEN}) as service:
        yield service


def test_every_route_but_the_public_ones_needs_the_token(guarded):
    public = {"/", "/healthz", "/readyz", "/v1/schema", "/openapi.json"}
    for path, methods in guarded.get("/openapi.json").json()["paths"].items():
        for method in methods:
            reply = guarded.http.request(method, guarded.url + path)
            assert reply.status_code == (200 if path in public else 401), (method, path)


@pytest.mark.parametrize("header, status", [
    ("Bearer " + TOKEN, 200), ("bearer  " + TOKEN, 200), ("Bearer " + TOKEN[:-1], 401),
    ("Bearer " + TOKEN + "x", 401), (TOKEN, 401), ("Bearer", 401)])
def test_only_the_whole_token_passes(guarded, header, status):
    reply = guarded.post("/v1/render", json=flat(), headers={"Authorization": header})
    assert reply.status_code == status
    assert ("WWW-Authenticate" in reply.headers) == (status == 401)


def test_the_service_signs_urls_as_documented(guarded):
    made = guarded.post("/v1/sign?ttl=500", json=flat(), headers=BEARER).json()
    assert made["expires"] == pytest.approx(time.time() + 500, abs=100)
    assert made["url"] == signed(made["expires"], re.search("scene=([^&]+)", made["url"])[1])
    assert guarded.get(made["url"]).headers["Content-Type"] == "image/png"


def test_a_signature_covers_one_scene_until_it_expires(guarded):
    later = int(time.time()) + 1000
    assert guarded.get(signed(later)).ok
    assert "expired" in problem(guarded.get(signed(later - 2000)), 401)["detail"]
    for changed in (signed(later).replace(SCENE, url_argument("{}")), signed(later, key="guess"),
                    signed(later).replace(str(later), str(later + 1)),
                    signed(later).replace("/v1/render", "/v1/assets")):
        problem(guarded.get(changed), 401)


def test_secrets_stay_out_of_the_log_and_the_workers(guarded):
    url = signed(int(time.time()) + 1000)
    guarded.get(url, headers={**BEARER, "X-Request-Id": "secret-check"})
    wait_until(lambda: "secret-check" in guarded.log())
    assert TOKEN not in guarded.log() and url[-64:] not in guarded.log()
    for pid in worker_pids(guarded):
        assert TOKEN.encode() not in Path(f"/proc/{pid}/environ").read_bytes()


def test_off_loopback_a_token_is_made():
    with Service("--workers", 1, "--host", "0.0.0.0") as service:
        [token] = re.findall(r"^BRUME_TOKEN=(\w{48})$", service.log(), re.M)
        problem(service.request(flat()), 401)
        assert service.get("/v1/assets", headers={"Authorization": "Bearer " + token}).ok
        assert service.log().count(token) == 1


def test_going_without_takes_a_flag():
    with Service("--workers", 1, "--host", "0.0.0.0", "--no-token") as service:
        assert not events(service, "listening")[0]["needs_token"]
        assert service.get("/v1/assets", headers={"Host": "brume.example"}).ok


def test_a_token_may_come_from_a_file(tmp_path):
    (tmp_path / "token").write_text("\ufeff" + TOKEN + "\r\n", encoding="utf-8")
    with Service("--workers", 1, "--token-file", tmp_path / "token") as service:
        problem(service.get("/v1/assets"), 401)
        assert service.get("/v1/assets", headers=BEARER).ok


@pytest.mark.parametrize("flags", [
    ["--token", ""], ["--token", " "], ["--token", "x", "--no-token"]])
def test_an_empty_or_contradicted_token_stops_the_service(flags, tmp_path):
    ended = run("serve", "--port", 0, "--data-dir", tmp_path, *flags, timeout=60)
    assert ended.returncode != 0 and b"token" in ended.stderr


@pytest.mark.parametrize("host, status", [
    ("localhost:8080", 200), ("LOCALHOST", 200), ("127.0.0.1", 200), ("[::1]:80", 200),
    ("app.localhost", 200), ("rebound.example", 403), ("127.0.0.1.example", 403),
    ("localhost.example", 403), ("notlocalhost", 403)])
def test_a_service_without_a_token_answers_only_to_localhost(service, host, status):
    assert service.get("/v1/assets", headers={"Host": host}).status_code == status


def test_other_hosts_can_be_allowed():
    with Service("--workers", 1, "--allow-host", "brume.example") as service:
        assert service.get("/v1/assets", headers={"Host": "Brume.example:81"}).ok
        problem(service.get("/v1/assets", headers={"Host": "brume.example.org"}), 403)


@pytest.mark.parametrize("origin", ["https://foreign.example", "null", "http://127.0.0.1:1"])
def test_another_site_cannot_post(service, origin):
    before = service.get("/v1/assets").json()
    reply = service.post("/v1/assets", data=b"planted", headers={"Origin": origin})
    assert "--allow-origin" in problem(reply, 403)["detail"]
    assert "Access-Control-Allow-Origin" not in reply.headers
    assert service.get("/v1/assets").json() == before


def test_the_services_own_page_can(service):
    assert service.post("/v1/render", json=flat(), headers={"Origin": service.url}).ok
    behind_proxy = {"Origin": "https://brume.example", "Sec-Fetch-Site": "same-origin"}
    assert service.post("/v1/render", json=flat(), headers=behind_proxy).ok


def test_an_allowed_site_can_read_replies(guarded):
    preflight = guarded.http.options(guarded.url + "/v1/render", headers={"Origin": FRIEND})
    assert preflight.status_code == 204
    assert "Authorization" in preflight.headers["Access-Control-Allow-Headers"]
    for headers in {}, BEARER:
        reply = guarded.post("/v1/render", json=flat(), headers={"Origin": FRIEND, **headers})
        assert reply.headers["Access-Control-Allow-Origin"] == FRIEND
    problem(guarded.get("/v1/schema", headers={"Origin": FRIEND + ".org"}), 403)
