"""POST and GET /v1/render."""
import base64
import json
import math
import re
import zlib
from urllib.parse import unquote

import pytest

from probes import (BLUE, CAMERA, RED, SIZE, SQUARE_MTL, SQUARE_OBJ, flat, hue, middle, png,
                    problem, textured, url_argument, wall)
from support.service import decode

FORM = "multipart/form-data; boundary=cut"
SCENE_PART = (b'--cut\r\nContent-Disposition: form-data; name="scene"\r\n\r\n'
              + json.dumps(flat("#f00")).encode() + b"\r\n")


@pytest.mark.parametrize("content_type", [
    None, "application/json", "application/x-www-form-urlencoded", "text/plain"])
def test_json_is_read_whatever_its_content_type(service, content_type):
    reply = service.post("/v1/render", data=json.dumps(flat("#336699")),
                         headers={"Content-Type": content_type})
    assert decode(reply.content).shape[:2] == (24, 32)
    assert middle(reply.content)[:3] == [0x33, 0x66, 0x99]


def test_a_chunked_body_is_read(service):
    text = json.dumps(flat("#f00")).encode()
    reply = service.post("/v1/render", data=iter([text[:5], text[5:]]))
    assert middle(reply.content)[:3] == RED


@pytest.mark.parametrize("name, media_type, magic", [
    ("png", "image/png", b"\x89PNG"), ("jpeg", "image/jpeg", b"\xff\xd8"),
    ("webp", "image/webp", b"RIFF"), ("npy", "application/x-npy", b"\x93NUMPY"),
    ("json", "application/json", b"{")])
def test_each_format_has_its_media_type(service, name, media_type, magic):
    reply = service.request(flat(format=name))
    assert reply.headers["Content-Type"] == media_type
    assert reply.content.startswith(magic)


def test_a_syntax_error_has_its_place(service):
    found = problem(service.post("/v1/render", data='{\n "time": 1,\n "fog": ?}'), 400)
    assert (found["line"], found["column"]) == (3, 9)


def test_a_bad_field_has_its_pointer(service):
    found = problem(service.request({"fog": [{"mode": "exp", "densty": 1}]}), 422)
    assert found["pointer"] == "/fog/0/densty"
    assert "density" in found["detail"]


def test_query_arguments_of_a_post_are_not_ignored(service):
    assert "width" in problem(service.post("/v1/render?width=9", data="{}"), 422)["detail"]


def test_server_timing_adds_up(service):
    timing = service.request(wall()).headers["Server-Timing"]
    stages = {name: float(ms) for name, ms in re.findall(r"(\w+);dur=([\d.]+)", timing)}
    assert list(stages) == ["parse", "queue", "load", "plan", "draw", "fog", "encode", "total"]
    assert 0 < sum(stages.values()) - stages["total"] <= stages["total"] + 0.01


def test_a_run_of_fog_changes_reuses_surfaces_and_programs(service):
    service.render(wall(fog={"mode": "exp", "density": 0.01}))
    compiles = service.metric("brume_program_compiles_total")
    for density in 0.02, 0.05, 0.1:
        reply = service.request(wall(fog={"mode": "exp", "density": density, "space": "linear"}))
        linear = 1 - math.exp(-10 * density)
        assert middle(reply.content)[0] == pytest.approx(
            255 * (1.055 * linear ** (1 / 2.4) - 0.055), abs=1.5)
        assert 'desc="reused"' in reply.headers["Server-Timing"]
    assert service.metric("brume_program_compiles_total") == compiles


def test_the_scale_of_a_data_png_is_given(service):
    reply = service.request(wall(output={**SIZE, "channel": "depth"}))
    assert middle(reply.content) * float(reply.headers["Brume-Scale"]) == pytest.approx(10, 1e-3)
    assert "Brume-Scale" not in service.request(wall()).headers


def test_warnings_come_as_headers_and_stay_text(service):
    extension = "EXT_é,100%\r\nSet-Cookie: x"
    model = json.dumps({"asset": {"version": "2.0"}, "extensionsUsed": [extension], "scene": 0,
                        "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
                        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
                        "accessors": [{"componentType": 5126, "count": 3, "type": "VEC3"}]})
    reply = service.request({**wall(), "objects": [{"model": "m"}]}, {"m": model})
    warnings = [unquote(text) for text in reply.headers["Brume-Warning"].split(",")]
    assert any("EXT_é,100%??Set-Cookie: x" in text for text in warnings)
    assert "Set-Cookie" not in reply.headers


def test_the_etag_follows_the_scene_and_its_files(service):
    def tag(scene, files=None):
        return service.request(scene, files).headers["ETag"]
    assert tag(wall()) == tag(dict(reversed(wall().items())))
    assert tag(wall()) != tag(wall(time=1))
    assert tag(textured("t"), {"t": png(RED)}) == tag(textured("t"), {"t": png(RED)})
    assert tag(textured("t"), {"t": png(RED)}) != tag(textured("t"), {"t": png(BLUE)})


def test_a_known_etag_costs_no_render(service):
    path = "/v1/render?scene=" + url_argument(json.dumps(flat()))
    tag = service.get(path).headers["ETag"]
    counter = 'brume_stage_duration_seconds_count{stage="draw"}'
    renders = service.metric(counter)
    reply = service.get(path, headers={"If-None-Match": f'"other", W/{tag}'})
    assert (reply.status_code, reply.content, reply.headers["ETag"]) == (304, b"", tag)
    assert service.metric(counter) == renders
    assert service.get(path, headers={"If-None-Match": '"other"'}).status_code == 200


@pytest.mark.parametrize("padding", range(4))
def test_a_url_gives_the_same_bytes_as_a_post(service, padding):
    text = json.dumps(wall(name="?>~" * 9 + "xyz"[:padding]))
    expected = service.post("/v1/render", data=text).content
    assert service.get("/v1/render?scene=" + url_argument(text)).content == expected
    plain = base64.b64encode(zlib.compress(text.encode())).decode()
    assert service.get("/v1/render?scene=" + plain).content == expected
    assert service.get(service.post("/v1/sign", data=text).json()["url"]).content == expected


def test_a_url_may_be_long(service):
    stored = zlib.compress(json.dumps(flat("#f00")).encode() + b" " * 74000, 0)
    reply = service.get("/v1/render?scene=" + base64.urlsafe_b64encode(stored).decode())
    assert middle(reply.content)[:3] == RED


@pytest.mark.parametrize("query, status, cause", [
    ("", 400, "scene="), ("?scene={}", 400, "base64url"), ("?scene=e30", 400, "zlib"),
    ("?scene=", 400, "zlib"), ("?scene=" + url_argument(json.dumps(wall()))[:-9], 400, "cut short"),
    ("?scene=" + url_argument(" " * 50_000_000), 413, "inflates")], ids=range(6))
def test_a_bad_url_names_its_cause(service, query, status, cause):
    assert cause in problem(service.get("/v1/render" + query), status)["detail"]


@pytest.mark.parametrize("name", ["paint", "red.png", "./red.png", "maps/red.png"])
def test_a_part_goes_by_its_name_or_its_file_name(service, name):
    reply = service.request(textured(name), {"paint": ("red.png", png(RED))})
    assert middle(reply.content)[:3] == RED


def test_parts_are_used_once_and_never_mistaken_for_earlier_ones(service):
    assets = service.get("/v1/assets").json()
    for color in RED, BLUE:
        assert service.render(textured("t"), {"t": png(color)})[9, 9, :3].tolist() == color
    assert problem(service.request(textured("t")), 422)["pointer"].startswith("/objects/0/material")
    assert service.get("/v1/assets").json() == assets


def test_a_model_finds_its_files_among_the_parts(service):
    parts = [("scene", json.dumps({"output": SIZE, "camera": CAMERA,
                                   "objects": [{"model": "square.obj"}]})),
             ("file", ("square.obj", SQUARE_OBJ)), ("file", ("SQUARE.MTL", SQUARE_MTL))]
    for color, expected in (RED, "r"), (BLUE, "b"):
        reply = service.post("/v1/render", files=[*parts, ("file", ("paint.png", png(color)))])
        assert hue(reply.content) == expected


def test_an_ambiguous_part_is_refused(service):
    reply = service.post("/v1/render", files=[("scene", json.dumps(textured("t"))),
                                              ("t", png(RED)), ("t", png(BLUE))])
    assert "2 parts" in problem(reply, 422)["detail"]


def test_the_service_opens_no_path_or_url(service, tmp_path):
    (tmp_path / "red.png").write_bytes(png(RED))
    for name in str(tmp_path / "red.png"), (tmp_path / "red.png").as_uri(), service.url + "/":
        assert "no path or URL" in problem(service.request(textured(name)), 422)["detail"]


@pytest.mark.parametrize("content_type", [
    FORM + "; charset=utf-8", 'Multipart/Form-Data; charset=utf-8; Boundary="cut"'])
def test_the_boundary_is_found_among_other_parameters(service, content_type):
    reply = service.post("/v1/render", data=b"preamble\r\n" + SCENE_PART + b"--cut--",
                         headers={"Content-Type": content_type})
    assert middle(reply.content)[:3] == RED


@pytest.mark.parametrize("content_type, body, status, cause", [
    (FORM, SCENE_PART, 400, "cut short"),
    (FORM, SCENE_PART + b"--cut\r\nContent-Type: text/plain\r\n\r\nx\r\n--cut--", 400, "no name"),
    (FORM, SCENE_PART + b"--cut\r\nContent-Disposition: x\r\n--cut--", 400, "empty line"),
    (FORM, SCENE_PART.replace(b"scene", b"other") + b"--cut--", 400, '"scene"'),
    (FORM, SCENE_PART * 2 + b"--cut--", 400, "has 2"),
    (FORM, SCENE_PART * 1001 + b"--cut--", 413, "1000 parts"),
    (FORM, b"{}", 400, "boundary"),
    ("multipart/form-data", SCENE_PART + b"--cut--", 400, "boundary")], ids=range(8))
def test_a_damaged_form_names_its_cause(service, content_type, body, status, cause):
    reply = service.post("/v1/render", data=body, headers={"Content-Type": content_type})
    assert cause in problem(reply, status)["detail"]
