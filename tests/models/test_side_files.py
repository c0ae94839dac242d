"""Textures beside a model or with it in a ZIP, and files that are no model."""
import random
import re
import struct
import zipfile
from pathlib import Path

import pytest

from models.gltf import Gltf, data_uri, square
from models.test_obj import PAINTED
from models.viewing import (BLUE, GREEN, QUARTERS, RED, View, at, image, quartered, quarters,
                            zipped)
from support.service import Service


def peak_worker_bytes(service):
    tasks = Path(f"/proc/{service.process.pid}/task").glob("*/children")
    workers = [pid for children in tasks for pid in children.read_text().split()]
    return max(1024 * int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1])
               for pid in workers)


def naming(texture):
    return f"newmtl old paint\nmap_Kd {texture}\n"


def glb_naming(uri):
    gltf = Gltf(images=[{"uri": uri}], textures=[{"source": 0}])
    gltf.square(material=gltf.unlit(texture={"index": 0}))
    return gltf.glb()


def plain(color):
    gltf = Gltf()
    gltf.square(material=gltf.unlit([value / 255 for value in color] + [1]))
    return gltf.glb()


SPELLINGS = [("old wood.png", "old wood.png"),
             ("old%20wood.png", "old wood.png"),
             ("old%20wood.png", "old%20wood.png"),
             ('"old wood.png"', "old wood.png"),
             (".\\maps\\\\wood.png ", "maps/wood.png"),
             ("Maps/WOOD.PNG", "maps/wood.png"),
             ("maps/wood.png", "wood.png"),
             ("wood.png", "textures/wood.png"),
             ("C:\\Users\\Ann\\Desktop\\hut\\maps\\wood.png", "maps/wood.png"),
             ("/home/ann/hut/wood.png", "wood.png"),
             ("file:///C:/hut/wood.png", "wood.png"),
             ("höl z.png", "höl z.png")]


@pytest.mark.parametrize("written, stored", SPELLINGS)
def test_names_among_the_parts_of_a_request(view, written, stored):
    files = {"paint.mtl": naming(written), stored: quartered()}
    assert quarters(view.picture(PAINTED, files)) == QUARTERS


@pytest.mark.parametrize("written, stored", SPELLINGS + [
    ("../art/wood.png", "../art/wood.png"), ("wood.png", "deep/down/wood.png"),
    ("HÖLZ.png", "ho\u0308lz.png"), ("木.png", "木.png")])
def test_names_in_a_zip(view, written, stored):
    archive = zipped({"hut/": "", "hut/Hut.OBJ": PAINTED, "hut/paint.mtl": naming(written),
                      f"hut/{stored}": quartered(), "__MACOSX/hut/._Hut.OBJ": "junk",
                      "hut/._paint.obj": "junk", "hut/read me.txt": "hello"})
    assert quarters(view.picture(archive)) == QUARTERS


def test_a_converted_texture_stands_in(view):
    files = {"paint.mtl": naming("wood.tga"), "wood.png": quartered()}
    assert quarters(view.picture(PAINTED, files)) == QUARTERS
    assert "wood.tga" in view.warnings(PAINTED, files)


def test_a_model_in_a_data_uri_finds_the_request_s_parts(view):
    scene = {"objects": [{"model": data_uri(glb_naming("a.png"))}]}
    assert quarters(view.picture(b"unused", {"a.png": quartered()}, scene=scene)) == QUARTERS


def test_maps_are_relative_to_their_library(view):
    files = {"lib/paint.mtl": naming("a.png"), "lib/a.png": image([[RED]]),
             "a.png": image([[BLUE]])}
    model = PAINTED.replace("paint.mtl", "lib\\paint.mtl")
    assert at(view.picture(model, files), 0, 0) == RED
    assert at(view.picture(zipped({"hut.obj": model, **files})), 0, 0) == RED


def test_the_nearest_namesake_wins_and_a_tie_is_refused(view):
    files = {"red/m.glb": glb_naming("a.png"), "red/maps/a.png": image([[RED]]),
             "blue/maps/a.png": image([[BLUE]])}
    assert at(view.picture(zipped(files)), 0, 0) == RED
    detail = view.refusal(zipped({**files, "red/more/a.png": image([[GREEN]])}))
    assert "red/maps/a.png" in detail and "red/more/a.png" in detail


def test_a_zip_within_the_zip_and_a_renamed_library(view):
    inner = zipped({"hut.obj": PAINTED, "hut.mtl": naming("a.png")})
    outer = zipped({"source/hut.zip": inner, "textures/a.png": quartered()})
    assert quarters(view.picture(outer)) == QUARTERS


def test_entry_chooses_among_several_models(view):
    archive = zipped({"pack/red.glb": plain(RED), "pack/blue.glb": plain(BLUE)})
    assert at(view.picture(archive, entry="pack/red.glb"), 0, 0) == RED
    assert at(view.picture(archive, entry="Blue.GLB"), 0, 0) == BLUE
    assert '`entry` must name one: "pack/red.glb", "pack/blue.glb"' in view.refusal(archive)
    for wrong in ("green.glb", "other/red.glb"):
        assert "pack/blue.glb" in view.refusal(archive, entry=wrong, pointer="entry")
    assert "not one" in view.refusal(plain(RED), entry="red.glb", pointer="entry")


def test_a_missing_texture_is_named_unless_the_scene_paints_the_model(view):
    model = glb_naming("maps/wood.png")
    assert "maps/wood.png" in view.refusal(model)
    assert "maps/wood.png" in view.refusal(zipped({"m.glb": model}))
    assert "maps/wood.png" in view.warnings(model, material={"color": "red"})
    assert at(view.picture(model, material={"color": "red"}), 0, 0) == RED


def test_the_same_model_with_other_side_files(view):
    model = glb_naming("a.png")
    for color in (RED, GREEN, None, RED, BLUE, GREEN):
        if color:
            assert at(view.picture(model, {"a.png": image([[color]])}), 0, 0) == color
        else:
            assert "a.png" in view.refusal(model)


@pytest.mark.parametrize("as_uri", [False, True])
def test_a_texture_on_a_large_group_is_opened_once(as_uri):
    noise = random.Random(1).randbytes(2 << 20)
    texture = image([[RED]]) + noise
    group = {"children": [{"shape": "box", "scale": 2}] * 1500,
             "material": {"texture": data_uri(texture) if as_uri else "a.png", "unlit": True}}
    with Service("--workers", "1") as service:
        picture = View(service).picture(b"unused", {"a.png": texture}, scene={"objects": [group]})
        assert peak_worker_bytes(service) < 1 << 30
    assert at(picture, 0, 0) == RED


def test_a_model_cannot_read_the_server_s_files(view, tmp_path):
    (tmp_path / "private.png").write_bytes(quartered())
    (tmp_path / "private.mtl").write_text("newmtl old paint\nKd 1 0 0\n")
    for start in ("", "file://", "../" * 12):
        assert "missing" in view.refusal(glb_naming(f"{start}{tmp_path}/private.png"))
        assert "missing" in view.refusal(square().text(f"{start}{tmp_path}/private.png"))
        model = PAINTED.replace("paint.mtl", f"{start}{tmp_path}/private.mtl")
        assert at(view.picture(model), 0, 0) == (153, 153, 153)


def test_a_model_cannot_fetch_a_url(view, service):
    url = f"{service.url}/v1/assets/{service.upload(quartered())}"
    assert "missing" in view.refusal(glb_naming(url))


def test_damaged_and_oversized_zips(view):
    archive = zipped({"m.glb": plain(RED)}, zipfile.ZIP_STORED)
    assert "cut short" in view.refusal(archive[:-30])
    assert "damaged" in view.refusal(archive.replace(b"asset", b"assez"))
    assert "no .gltf" in view.refusal(zipped({"a.txt": "hello"}))
    packed = zipped({"m.glb": bytes(100000)})
    for claimed, cause in ((2 << 30, "limit"), (10, "damaged")):
        lying = packed.replace(struct.pack("<I", 100000), struct.pack("<I", claimed))
        assert cause in view.refusal(lying)


@pytest.mark.parametrize("content, cause", [
    (quartered(), "PNG image"), (quartered("JPEG"), "JPEG image"), (b" \n", "empty"),
    (b"<!doctype html>", "HTML"), (b'{"objects": []}', "not glTF"),
    (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS"), (b"hello", "not a model")],
    ids=range(7))
def test_what_is_no_model_is_named(view, content, cause):
    assert cause in view.refusal(content)
