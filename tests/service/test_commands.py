"""The command line."""
import base64
import io
import json
import os
import re
import socket
import struct
import subprocess
import tempfile
import zipfile
from pathlib import Path

import pytest
from PIL import Image

from probes import (BLUE, CAMERA, RED, SIZE, SQUARE_MTL, SQUARE_OBJ, flat, hue, middle, png,
                    problem, textured, wall)
from support.service import BRUME, ROOT, Service, decode, run

SMALL = ["--width", 32, "--height", 24]


def succeed(*arguments, **options):
    ended = run(*arguments, **options)
    assert ended.returncode == 0, ended.stderr
    return ended


def fail(status, *arguments, **options):
    ended = run(*arguments, **options)
    assert (ended.returncode, ended.stdout) == (status, b""), ended.stderr
    return ended.stderr.decode()


def save(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    return path


def test_render_gives_the_services_bytes(service, tmp_path):
    scene = wall(fog={"mode": "exp", "density": 0.1})
    ended = succeed("render", save(tmp_path / "scene.json", scene), "-o", tmp_path / "out.png")
    assert (ended.stdout, ended.stderr) == (b"", b"")
    assert (tmp_path / "out.png").read_bytes() == service.request(scene).content
    piped = succeed("render", "-", "-o", "-", input=b"\xef\xbb\xbf" + json.dumps(scene).encode())
    assert piped.stdout == service.request(scene).content
    assert sorted(path.name for path in tmp_path.iterdir()) == ["out.png", "scene.json"]


@pytest.mark.parametrize("name, output, magic", [
    ("a.JPG", {}, b"\xff\xd8"), ("a.npy", {"format": None}, b"\x93NUMPY"),
    ("a.jpeg", {"format": "jpeg"}, b"\xff\xd8"), ("frame.001", {"format": "webp"}, b"RIFF")])
def test_the_extension_gives_the_format_unless_the_scene_does(tmp_path, name, output, magic):
    ended = succeed("render", "-", "-o", tmp_path / name, input=json.dumps(flat(**output)).encode())
    assert (tmp_path / name).read_bytes().startswith(magic) and not ended.stderr


@pytest.mark.parametrize("command, document, name", [
    ("render", flat(), "a.TIFF"), ("render", flat(format="webp"), "a.png"),
    ("batch", {"scene": flat(), "frames": 2}, "v.mp4"),
    ("batch", {"scene": flat(), "frames": 2}, "v.jpg"),
    ("batch", {"scene": flat(), "frames": 2, "format": "zip"}, "v.webp"),
    ("batch", {"scene": flat(), "frames": 2, "format": "apng"}, "v.zip")])
def test_a_name_that_promises_another_format_is_refused(tmp_path, command, document, name):
    earlier = save(tmp_path / name, b"earlier")
    message = fail(1, command, "-", "-o", earlier, input=json.dumps(document).encode())
    assert f"cannot be named {name}" in message and earlier.read_bytes() == b"earlier"


@pytest.mark.parametrize("name", ["m.obj", "m.STL", "m.glb", "m.gltf"])
def test_an_empty_model_is_called_empty(tmp_path, name):
    message = fail(1, "render", save(tmp_path / name, b""))
    assert "empty" in message.replace(str(tmp_path), "") and "JSON" not in message


def test_paths_are_relative_to_the_scene(tmp_path):
    save(tmp_path / "maps" / "t é.png", png(RED))
    save(tmp_path / "scenes" / "s.json", textured("../maps/t é.png"))
    assert middle(succeed("render", "scenes/s.json", cwd=tmp_path).stdout)[:3] == RED


def test_asset_ids_come_from_the_data_folder(service):
    scene = json.dumps(textured(service.upload(png(BLUE)))).encode()
    ended = succeed("render", "-", "--data-dir", service.data_dir, input=scene)
    assert middle(ended.stdout)[:3] == BLUE


def test_a_model_finds_its_files_in_another_letter_case(tmp_path):
    model = save(tmp_path / "model" / "square.obj", SQUARE_OBJ)
    save(tmp_path / "model" / "Square.MTL", SQUARE_MTL)
    save(tmp_path / "model" / "maps" / "PAINT.png", png(BLUE))
    ended = succeed("render", model, *SMALL, "--patch", json.dumps({"camera": CAMERA}))
    assert (hue(ended.stdout), ended.stderr) == ("b", b"")
    assert middle(ended.stdout)[0] < 100


def test_a_model_may_come_through_a_pipe(tmp_path):
    triangle = b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"
    piped = succeed("render", "-", *SMALL, input=triangle).stdout
    assert piped == succeed("render", save(tmp_path / "t.obj", triangle), *SMALL).stdout
    assert decode(piped).shape[:2] == (24, 32) and decode(piped).std(axis=(0, 1)).any()


def test_a_gltf_from_a_pipe_is_not_taken_for_a_scene(tmp_path):
    corners = base64.b64encode(struct.pack("<9f", 0, 0, 0, 1, 0, 0, 0, 1, 0)).decode()
    model = save(tmp_path / "t.gltf", {
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"byteLength": 36, "uri": f"data:;base64,{corners}"}]})
    piped = succeed("render", "-", *SMALL, input=model.read_bytes())
    assert piped.stdout == succeed("render", model, *SMALL).stdout


def test_a_scene_from_a_pipe_finds_files_in_the_current_folder(tmp_path):
    save(tmp_path / "t.png", png(RED))
    save(tmp_path / "s.json", textured("t.png"))
    for words in "<(cat s.json)", "/dev/stdin < s.json":
        ended = subprocess.run(["bash", "-c", f'"$0" render {words}', BRUME], cwd=tmp_path,
                               capture_output=True, check=True)
        assert middle(ended.stdout)[:3] == RED


def painted_square(folder, texture):
    save(folder / "square.mtl", SQUARE_MTL.replace(b"Maps/Paint.png", texture.encode()))
    return [save(folder / "square.obj", SQUARE_OBJ), *SMALL, "--patch",
            json.dumps({"camera": CAMERA})]


def test_a_model_in_shared_memory_finds_its_files():
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        save(Path(folder) / "t.png", png(BLUE))
        assert hue(succeed("render", *painted_square(Path(folder), "t.png")).stdout) == "b"


@pytest.mark.parametrize("texture", ["../Textures/t.png", "../model/t.png", "linked/t.png"])
def test_a_model_may_use_the_usual_places(tmp_path, texture):
    save(tmp_path / "Textures" / "t.png", png(BLUE))
    save(tmp_path / "model" / "t.png", png(BLUE))
    (tmp_path / "model" / "linked").symlink_to(save(tmp_path / "far" / "t.png", png(BLUE)).parent)
    assert hue(succeed("render", *painted_square(tmp_path / "model", texture)).stdout) == "b"


@pytest.mark.parametrize("texture", ["../t.png", "../model2/t.png", "maps/../../t.png"])
def test_a_model_reads_outside_its_folder_only_if_allowed(tmp_path, texture):
    save(tmp_path / "t.png", png(BLUE))
    save(tmp_path / "model2" / "t.png", png(BLUE))
    (tmp_path / "model" / "maps").mkdir(parents=True)
    words = painted_square(tmp_path / "model", texture)
    assert "--allow-folder" in fail(1, "render", *words)
    assert hue(succeed("render", *words, "--allow-folder", tmp_path).stdout) == "b"
    scene = save(tmp_path / "s.json", {"objects": [{"model": "model/square.obj"}]})
    assert hue(succeed("render", scene, *words[1:]).stdout) == "b"


def test_a_closed_standard_output_is_a_failure(tmp_path):
    scene = save(tmp_path / "s.json", flat())
    assert "cannot write" in fail(1, "render", scene, preexec_fn=lambda: os.close(1))


def test_without_a_home_that_can_be_written_only_uploads_fail(tmp_path):
    blocked = save(tmp_path / "a file", b"")
    assert "--data-dir" in fail(1, "serve", "--port", 0, "--data-dir", blocked)
    launcher = save(tmp_path / "launch", f'#!/bin/sh\nexec "{BRUME}" serve --port 0'.encode())
    launcher.chmod(0o755)
    settings = {"XDG_DATA_HOME": str(blocked), "BRUME_WORKERS": "1"}
    with Service(program=launcher, env=settings) as service:
        assert middle(service.request(flat("#f00")).content)[:3] == RED
        detail = problem(service.post("/v1/assets", data=b"x"), 500)["detail"]
        assert "--data-dir" in detail and str(tmp_path) not in detail


def test_a_link_to_the_program_works_from_another_folder(tmp_path):
    (tmp_path / "link").symlink_to(BRUME)
    ended = succeed("render", save(tmp_path / "s.json", flat("#f00")), executable=tmp_path / "link")
    assert middle(ended.stdout)[:3] == RED


@pytest.mark.parametrize("content, message", [
    (b'{\n"fog": ?}', "s.json:2:8: "), (b'{"fog": {"mod": 1}}', "s.json: /fog/mod: "),
    ("{}".encode("utf-16"), "UTF-16"), (json.dumps(textured("absent.png")).encode(), "absent.png")])
def test_a_failure_names_its_place_and_keeps_the_old_output(tmp_path, content, message):
    output = save(tmp_path / "out.png", b"old")
    assert message in fail(1, "render", save(tmp_path / "s.json", content), "-o", output)
    assert output.read_bytes() == b"old" and len(list(tmp_path.iterdir())) == 2


def test_a_damaged_model_is_named_once(tmp_path):
    message = fail(1, "render", save(tmp_path / "m.glb", b"glTF\2\0\0\0"))
    assert message.count("m.glb") == 1 and "/objects" not in message


def test_the_input_is_never_overwritten(tmp_path):
    scene = save(tmp_path / "s.json", flat())
    assert "replace the input" in fail(1, "render", scene, "-o", "s.json", cwd=tmp_path)
    assert json.loads(scene.read_text()) == flat()


def test_trouble_with_files_is_named(tmp_path):
    scene = save(tmp_path / "s.json", flat())
    assert "No such file" in fail(1, "render", tmp_path / "absent.json")
    assert "Is a directory" in fail(1, "render", tmp_path)
    assert "cannot write" in fail(1, "render", scene, "-o", tmp_path / "absent" / "a.png")
    assert "No space" in fail(1, "render", scene, "-o", "/dev/full")


def test_a_link_to_the_output_stays_a_link(tmp_path):
    (tmp_path / "link.png").symlink_to(save(tmp_path / "real.png", b"old"))
    succeed("render", save(tmp_path / "s.json", flat("#f00")), "-o", tmp_path / "link.png")
    assert middle((tmp_path / "real.png").read_bytes())[:3] == RED


def test_shaders_are_cached_in_the_data_folder_if_need_be(tmp_path):
    blocked = {**os.environ, "XDG_CACHE_HOME": str(save(tmp_path / "a file", b""))}
    succeed("render", save(tmp_path / "s.json", wall()), "--data-dir", tmp_path, env=blocked)
    assert len([path for path in (tmp_path / "cache").rglob("*") if path.is_file()]) > 1


def test_batch_writes_a_zip_or_an_animation(tmp_path):
    batch = save(tmp_path / "b.json", {"scene": {"output": SIZE}, "variants": [
        {"background": "#f00"}, {"background": "#00f"}]})
    archive = zipfile.ZipFile(io.BytesIO(succeed("batch", batch).stdout))
    assert [middle(archive.read(name))[:3] for name in archive.namelist()[:2]] == [RED, BLUE]
    succeed("batch", batch, "-o", tmp_path / "out.webp")
    assert Image.open(tmp_path / "out.webp").n_frames == 2


def test_a_failed_batch_leaves_no_file(tmp_path):
    batch = save(tmp_path / "b.json", {"scene": wall(), "variants": [{}, textured("absent.png")]})
    assert "variant 1" in fail(1, "batch", batch, "-o", tmp_path / "out.zip")
    assert list(tmp_path.iterdir()) == [batch]


def test_health_tells_whether_the_service_is_ready(service):
    succeed("health", env={**os.environ, "BRUME_PORT": str(service.port)})
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        assert "refused" in fail(1, "health", "--port", unused.getsockname()[1])


def test_a_port_in_use_is_named(service, tmp_path):
    assert "already in use" in fail(1, "serve", "--port", service.port, "--data-dir", tmp_path)


def test_a_flag_wins_over_its_twin():
    twins = {"BRUME_PORT": "tcp://ignored", "BRUME_WORKERS": "1", "BRUME_MAX_STORE": "1.5 KiB"}
    with Service(env=twins) as service:
        assert service.metric("brume_workers_alive") == 1
        assert service.get("/v1/assets").json()["capacity"] == 1536


@pytest.mark.parametrize("words, message", [
    ([], "Usage"), (["rendre"], '"rendre"'), (["render"], "missing"), (["render", "a", "b"], '"b"'),
    (["serve", "--prot", "1"], "--prot"), (["serve", "--port"], "needs a value"),
    (["serve", "--port=65536"], "0 to 65535"), (["serve", "--workers", "1.5"], "whole"),
    (["serve", "--timeout", "nan"], "number"), (["serve", "--max-body", "1X"], "64M"),
    (["serve", "--backend", "vulkan"], "osmesa|egl")])
def test_a_mistake_on_the_command_line_is_named(words, message):
    assert message in fail(2, *words)


def test_a_bad_twin_is_named():
    assert "BRUME_PORT" in fail(2, "health", env={**os.environ, "BRUME_PORT": "http"})


def test_the_version_is_the_services(service):
    version = service.get("/healthz").json()["version"]
    assert succeed("--version").stdout.decode() == f"brume {version}\n"


@pytest.mark.parametrize("command", ["serve", "render", "batch", "health"])
def test_the_manual_has_every_flag_and_its_default(command):
    assert command in succeed("--help").stdout.decode()
    manual = (ROOT / "docs" / "cli.md").read_text()
    flags = re.findall(r"(--[\w-]+).*\n      .*?(?:\(default: (.+)\))?$",
                       succeed(command, "--help").stdout.decode(), re.M)
    assert flags
    for flag, default in flags:
        assert re.search(rf"^\|[^|]*{flag}[ `][^\n]*{re.escape(default)}", manual, re.M), flag
