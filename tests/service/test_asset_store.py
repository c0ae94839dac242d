"""/v1/assets and the folder behind it."""
import os
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests

from probes import (BLUE, RED, connect, flat, head, middle, png, problem, read_reply, start_post,
                    textured, workers_stopped)
from support.service import Service
from support.traffic import asset_id, wait_until


@pytest.fixture(scope="module")
def pair():
    """Two servers with one small store."""
    with Service("--workers", 1, "--max-store", "1M") as first:
        with Service("--workers", 1, "--max-store", "1M", "--data-dir", first.data_dir) as second:
            yield first, second


@pytest.fixture
def servers(pair):
    yield pair
    for asset in pair[0].get("/v1/assets").json()["assets"]:
        pair[0].http.delete(f"{pair[0].url}/v1/assets/{asset['id']}")


def test_an_asset_from_upload_to_deletion(servers):
    first, second = servers
    content = os.urandom(700_000)
    path = "/v1/assets/" + asset_id(content)
    created, repeated = (server.post("/v1/assets", data=content) for server in servers)
    assert (created.status_code, repeated.status_code) == (201, 200)
    assert created.json() == repeated.json()
    assert (created.json()["id"], created.headers["Location"]) == (asset_id(content), path)
    assert (first.data_dir / "assets" / asset_id(content)[7:]).read_bytes() == content
    assert second.get("/v1/assets").json() == {
        "assets": [created.json()], "next": None, "bytes": 700_000, "capacity": 1 << 20}
    fetched = second.get(path.replace(":", "%3A"))
    assert fetched.content == content
    assert second.get(path, headers={"If-None-Match": fetched.headers["ETag"]}).status_code == 304
    assert second.http.delete(second.url + path).status_code == 204
    problem(first.get(path), 404)
    problem(first.http.delete(first.url + path), 404)


def test_a_stored_page_is_not_shown_as_one(service):
    headers = service.get("/v1/assets/" + service.upload(b"<script>1</script>")).headers
    assert headers["Content-Type"] == "application/octet-stream"
    assert headers["X-Content-Type-Options"] == "nosniff"


def test_the_list_comes_in_pages(servers):
    ids = sorted(servers[0].upload(bytes([n])) for n in range(4))
    first = servers[0].get("/v1/assets?limit=2").json()
    second = servers[0].get("/v1/assets?limit=2&after=" + first["next"]).json()
    assert [asset["id"] for asset in first["assets"] + second["assets"]] == ids
    assert second["next"] is None


@pytest.mark.parametrize("name", [
    "..%2Fassets.usage", "sha256:..%2Fassets.usage", "sha256:" + "0" * 63, "x"])
def test_only_ids_reach_the_disk(service, name):
    assert "not an asset id" in problem(service.get("/v1/assets/" + name), 404)["detail"]


def test_a_form_or_nothing_is_not_stored_as_a_file(servers):
    form = servers[0].post("/v1/assets", files={"f": b"x"})
    assert "--data-binary" in problem(form, 400)["detail"]
    assert "empty" in problem(servers[0].post("/v1/assets"), 422)["detail"]
    assert servers[0].get("/v1/assets").json()["assets"] == []


def test_a_full_store_refuses_and_evicts_nothing(servers):
    contents = [os.urandom(300_000) for _ in range(8)]
    with ThreadPoolExecutor(8) as threads:
        replies = list(threads.map(
            lambda n: requests.post(servers[n % 2].url + "/v1/assets", data=contents[n]), range(8)))
    assert sorted(reply.status_code for reply in replies) == [201] * 3 + [507] * 5
    kept = [content for content, reply in zip(contents, replies) if reply.ok]
    for content in kept:
        assert servers[0].get("/v1/assets/" + asset_id(content)).content == content
        assert servers[0].post("/v1/assets", data=content).status_code == 200
    # Room that is made by hand is found too.
    (servers[0].data_dir / "assets" / asset_id(kept[0])[7:]).unlink()
    assert servers[1].post("/v1/assets", data=os.urandom(300_000)).status_code == 201


def test_an_interrupted_upload_leaves_nothing(servers):
    uploads = servers[0].data_dir / "uploads"
    with connect(servers[0], head("/v1/assets", "Content-Length: 100") + b"half"):
        wait_until(lambda: any(uploads.iterdir()))
    wait_until(lambda: not any(uploads.iterdir()))
    assert servers[0].get("/v1/assets").json()["assets"] == []


def test_a_starting_server_clears_dead_uploads_but_not_live_ones(servers):
    uploads = servers[0].data_dir / "uploads"
    with connect(servers[0], head("/v1/assets", "Content-Length: 8") + b"half") as live:
        wait_until(lambda: any(path.stat().st_size for path in uploads.iterdir()))
        for name in "brume-upload-dead", "holiday.jpg":
            (uploads / name).write_bytes(b"x")
        with Service("--workers", 1, "--data-dir", servers[0].data_dir):
            assert not (uploads / "brume-upload-dead").exists()
        assert (uploads / "holiday.jpg").read_bytes() == b"x"
        (uploads / "holiday.jpg").unlink()
        live.sendall(b"more")
        assert read_reply(live).status == 201
    assert servers[1].get("/v1/assets/" + asset_id(b"halfmore")).content == b"halfmore"


def test_an_asset_in_use_outlives_its_deletion(servers):
    first, second = servers
    asset = second.upload(png(RED))
    with workers_stopped(first):
        busy = start_post(first, flat())
        wait_until(lambda: first.metric("brume_workers_busy") == 1)
        queued = start_post(first, textured(asset))
        wait_until(lambda: first.metric("brume_queue_length") == 1)
        assert second.http.delete(f"{second.url}/v1/assets/{asset}").status_code == 204
    with busy, queued:
        assert middle(read_reply(queued).body)[:3] == RED
    # The worker's cache does not bring it back.
    assert asset in problem(first.request(textured(asset)), 422)["detail"]


def test_a_part_cannot_pass_for_an_asset(service):
    asset = service.upload(png(BLUE))
    assert service.render(textured(asset))[9, 9, :3].tolist() == BLUE
    for content in asset, asset[7:]:
        problem(service.request(textured("t"), {"t": content}), 422)
