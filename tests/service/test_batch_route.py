"""POST /v1/batch."""
import http.client
import io
import json
import subprocess
import zipfile
from functools import partial
from hashlib import sha256
from pathlib import Path

import libarchive
import pytest
from PIL import Image, ImageSequence

from probes import (BLUE, RED, SIZE, flat, middle, png, problem, read_reply, start_post, textured,
                    wall, workers_stopped)
from support.service import Service
from support.traffic import wait_until

LONG = {"scene": wall(), "frames": 10000}
DRAWS = 'brume_stage_duration_seconds_count{stage="draw"}'


def merged(target, patch):
    """RFC 7396."""
    if not isinstance(patch, dict):
        return patch
    result = dict(target) if isinstance(target, dict) else {}
    for key, value in patch.items():
        result[key] = merged(result.get(key), value)
    return {key: value for key, value in result.items() if value is not None}


def unzip(reply):
    assert reply.status_code == 200, reply.text
    return zipfile.ZipFile(io.BytesIO(reply.content))


@pytest.fixture(scope="module")
def small():
    with Service("--workers", 2, "--max-batches", 1, "--queue", 1) as service:
        yield service


def test_each_entry_is_what_a_single_request_gives(service):
    scene = wall(fog={"mode": "exp", "density": 0.05})
    variants = [{}, {"fog": {"density": 0.2}}, {"fog": None}, {"fog": [{"end": 11}]},
                {"output": {"channel": "depth", "format": "npy"}}, {"output": {"channel": "depth"}},
                {"output": {"format": "jpeg", "width": 40}}, {"camera": {"position": [0, 0, 3]}},
                {"objects": [{"shape": "sphere"}]}, {"objects": None}, {"time": 2}]
    archive = unzip(service.post("/v1/batch", json={"scene": scene, "variants": variants}))
    manifest = json.loads(archive.read("manifest.json"))
    names = [entry["file"] for entry in manifest["files"]]
    assert archive.namelist() == [*names, "manifest.json"]
    assert names[3:7] == ["0003.png", "0004.npy", "0005.png", "0006.jpg"]
    assert manifest["count"] == len(variants)
    for entry, variant in zip(manifest["files"], variants, strict=True):
        single = service.request(merged(scene, variant))
        assert archive.read(entry["file"]) == single.content
        assert entry["variant"] == variant
        assert entry.get("scale", 0) == float(single.headers.get("Brume-Scale", 0))


def test_many_entries_keep_their_order(service):
    variants = [{"background": f"#{n:02x}0000"} for n in range(200)]
    archive = unzip(service.post("/v1/batch", json={"scene": flat(), "variants": variants}))
    assert [middle(archive.read(name))[0] for name in archive.namelist()[:-1]] == list(range(200))


def test_neighbours_with_the_same_surfaces_are_drawn_once(small):
    variants = [{"camera": {"position": [0, 0, z]}, "fog": {"mode": "exp", "density": density}}
                for z in range(6, 12) for density in (0.01, 0.02, 0.03)]
    before = small.metric("brume_surfaces_reused_total")
    unzip(small.post("/v1/batch", json={"scene": wall(), "variants": variants}))
    assert small.metric("brume_surfaces_reused_total") - before == 12


@pytest.mark.parametrize("part", ["batch", "scene"])
def test_files_may_come_as_parts(service, part):
    batch = {"scene": textured("a"), "variants": [{}, {"objects": textured("b")["objects"]}]}
    archive = unzip(service.post("/v1/batch",
                                 files={part: json.dumps(batch), "a": png(RED), "b": png(BLUE)}))
    assert [middle(archive.read(name))[:3] for name in archive.namelist()[:2]] == [RED, BLUE]


@pytest.mark.parametrize("batch, pointer", [
    ({"variants": [{}] * 50 + [{"fog": {"mode": "exp", "density": -1}}]},
     "/variants/50/fog/density"),
    ({"variants": [{}, 3]}, "/variants/1"),
    ({"variants": [{}, {"objects": [{"model": "absent"}]}]}, "/variants/1/objects/0/model"),
    ({"variants": [{}], "scene": {"objects": [{"shap": "box"}]}}, "/scene/objects/0/shap"),
    ({"variants": []}, "/variants"), ({}, "/variants"), ({"varients": [{}]}, "/varients"),
    ({"variants": [{}] * 10001}, "/variants"), ({"frames": 10001}, "/frames"),
    ({"variants": [{}], "turn": 90}, "/turn"), ({"variants": [{}], "fps": 5}, "/fps"),
    ({"variants": [{}, {"output": {"width": 9}}], "format": "apng"}, "/variants/1/output"),
    ({"frames": 2, "format": "apng", "scene": flat(format="npy")}, "/scene/output/format")],
    ids=range(13))
def test_a_fault_is_found_before_any_work(service, batch, pointer):
    draws = service.metric(DRAWS)
    reply = service.post("/v1/batch", json={"scene": wall(), **batch})
    assert problem(reply, 422)["pointer"] == pointer
    assert service.metric(DRAWS) == draws


def test_a_failure_in_the_first_picture_is_a_status(service):
    batch = {"scene": textured(service.upload(b"no image")), "variants": [{}, {}]}
    assert "variant 0" in problem(service.post("/v1/batch", json=batch), 422)["detail"]


def entries_read_by(command, body):
    return subprocess.run(command, input=body, stdout=subprocess.PIPE, check=True).stdout.split()


def entries_read_by_python(body):
    with libarchive.stream_reader(Unseekable(body)) as archive:
        return [f"{entry.pathname}:{sha256(b''.join(entry.get_blocks())).hexdigest()}".encode()
                for entry in archive]


class Unseekable(io.BytesIO):
    def seekable(self):
        return False


@pytest.mark.parametrize("read", [
    partial(entries_read_by, ["java", Path(__file__).with_name("ReadZipStream.java")]),
    partial(entries_read_by, ["node", Path(__file__).with_name("read_zip_stream.mjs")]),
    entries_read_by_python], ids=["java", "node", "python"])
def test_the_zip_can_be_read_as_a_stream(service, read):
    variants = [{}, {"output": {"format": "npy", "width": 300, "height": 200}}, {"fog": None}]
    reply = service.post("/v1/batch", json={"scene": wall(), "variants": variants})
    archive = unzip(reply)
    assert read(reply.content) == [f"{name}:{sha256(archive.read(name)).hexdigest()}".encode()
                                   for name in archive.namelist()]


def test_a_failure_part_way_is_unmistakable(service):
    damaged = {"objects": textured(service.upload(b"no image"))["objects"]}
    with start_post(service, {"scene": wall(), "variants": [{}, damaged, {}]}, "/v1/batch") as call:
        with pytest.raises(http.client.IncompleteRead) as cut:
            read_reply(call)
    received = cut.value.partial
    assert b"0000.png" in received and b"error.json" in received and b"variant 1" in received
    assert not zipfile.is_zipfile(io.BytesIO(received))


@pytest.mark.parametrize("name, frame_format", [("apng", "png"), ("webp", "webp")])
def test_frames_of_a_turntable_make_an_animation(service, name, frame_format):
    scene = {"output": SIZE, "camera": {"position": [0, 1, 4], "target": [0, 0, 0], "turn": 10},
             "objects": [{"shape": "box", "position": [1, 0, 0]}]}
    reply = service.post("/v1/batch", json={"scene": scene, "frames": 4, "turn": 360, "fps": 10,
                                            "format": name})
    assert reply.headers["Content-Type"] == "image/" + frame_format
    frames = [frame.convert("RGB") for frame in
              ImageSequence.Iterator(Image.open(io.BytesIO(reply.content)))]
    for frame, turn in zip(frames, [10, 100, 190, 280], strict=True):
        single = service.request(merged(scene, {"camera": {"turn": turn},
                                                "output": {"format": frame_format}}))
        assert frame.tobytes() == Image.open(io.BytesIO(single.content)).convert("RGB").tobytes()


def test_frames_step_through_time(service):
    archive = unzip(service.post("/v1/batch", json={"scene": wall(time=1), "frames": 3, "fps": 4}))
    files = json.loads(archive.read("manifest.json"))["files"]
    assert [entry["variant"] for entry in files] == [{"time": 1}, {"time": 1.25}, {"time": 1.5}]


def test_a_long_batch_uses_all_workers_yet_lets_requests_in(small):
    with workers_stopped(small):
        call = start_post(small, LONG, "/v1/batch")
        wait_until(lambda: small.metric("brume_workers_busy") == 2)
        draws = small.metric(DRAWS)
        single = start_post(small, flat("#f00"))
        wait_until(lambda: small.metric("brume_queue_length") == 1)
        assert "batches" in problem(small.post("/v1/batch", json=LONG), 429)["detail"]
    with call, single:
        assert middle(read_reply(single).body)[:3] == RED
        assert small.metric("brume_batches_running") == 1
    # Its client has left.
    wait_until(lambda: small.metric("brume_batches_running") == 0)
    assert small.metric(DRAWS) - draws < 5000


def test_batches_leave_the_queue_free_and_delay_a_request_by_one_picture():
    def scene(distance):
        return wall(camera={"position": [0, 0, distance], "target": [0, 0, 0]})

    def batch(distance):
        return start_post(service, {"scene": scene(distance), "variants": [{}]}, "/v1/batch")

    with Service("--workers", 1, "--queue", 1) as service:
        with workers_stopped(service):
            batches = [batch(1)]
            wait_until(lambda: service.metric("brume_workers_busy") == 1)
            batches += [batch(distance) for distance in range(2, 8)]
            wait_until(lambda: service.metric("brume_batch_queue_length") == 6)
            # One worker reuses surfaces only for the picture that comes right after their own.
            single = start_post(service, scene(1))
            wait_until(lambda: service.metric("brume_queue_length") == 1)
        reply = read_reply(single)
        assert reply.status == 200 and "reused" in reply.headers["Server-Timing"]
        assert [read_reply(call).status for call in batches] == [200] * 7


def test_a_batch_that_fills_the_buffers_still_lets_small_requests_in():
    large = wall(objects=[{"mesh": {"positions": [0, 0, 0, 1, 0, 0, 0, 1, 0] * 30_000}}])
    with Service("--workers", 1, "--max-buffered", "16M", "--max-connections", 8) as service:
        with workers_stopped(service):
            batch = start_post(service, {"scene": large, "variants": [{}]}, "/v1/batch")
            wait_until(lambda: service.metric("brume_workers_busy") == 1)
            problem(service.request(flat(), {"file": bytes(300_000)}), 429)
            single = start_post(service, flat())
            wait_until(lambda: service.metric("brume_queue_length") == 1)
        assert [read_reply(call).status for call in (single, batch)] == [200, 200]


def test_a_batch_waits_for_its_reader(small):
    scene = flat(format="npy", width=512, height=512)
    draws = small.metric(DRAWS)
    with start_post(small, {"scene": scene, "frames": 1000}, "/v1/batch"):
        wait_until(lambda: small.metric(DRAWS) > draws + 8
                   and not small.metric("brume_workers_busy"))
        assert small.metric(DRAWS) - draws < 40
    wait_until(lambda: small.metric("brume_batches_running") == 0)
