"""Random fog, labels and photos without depth in `brume dataset`."""
import numpy as np
import pytest

from support.folders import DEPTH, FLAGS, Folder, put
from support.photos import pil_file, street, transmittance

# The red board is 3 m away, and the wall about 14 m.
BOXES = {"board": (12, 12, 40, 37), "wall": (50, 2, 90, 20)}


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path, 3)


def draws(folder, *flags, name="manifest.json"):
    folder.fog(*FLAGS, "--visibility", "5..60", "--channels", "transmittance", *flags)
    return {pair["photo"][-5]: pair["files"][0]["visibility"]
            for pair in folder.manifest(name)["pairs"]}


def test_a_draw_depends_only_on_the_seed_and_the_name(folder):
    drawn = draws(folder, "--seed", "7")
    assert len(set(drawn.values())) == 3 and all(5 <= metres <= 60 for metres in drawn.values())
    for name, metres in drawn.items():
        assert np.allclose(np.load(folder.output / f"transmittance/5..60m/{name}.npy"),
                           transmittance(DEPTH, metres), atol=1e-4)
    assert draws(folder, "--seed", "7") == drawn
    assert not set(draws(folder, "--seed", "8").values()) & set(drawn.values())
    (folder.input / "0.png").unlink()
    folder.output = folder.output.with_name("other")
    shard = draws(folder, "--seed", "7", "--shard", "1/2", name="manifest-1-of-2.json")
    assert shard == {"2": drawn["2"]}


def middle(name, visibility):
    left, top, right, bottom = BOXES[name]
    return transmittance(DEPTH, visibility)[(top + bottom) // 2, (left + right) // 2]


@pytest.mark.parametrize("lead", ["", "1 7 "])
def test_kitti_labels_keep_their_lines_unless_the_fog_swallows_them(folder, tmp_path, lead):
    lines = [f"{lead}{kind} 0.00 0 1.5 {' '.join(map(str, BOXES[name]))} 1 2 3 4 5 6 0.1\n"
             for kind, name in [("Car", "board"), ("Van", "wall"), ("DontCare", "wall")]]
    other_frame = "2 7 Tram 0 0 0 1 1 9 9 1 2 3 4 5 6 0\n" if lead else ""
    put(tmp_path / "labels/1.txt", "".join(lines) + other_frame)
    flags = [*FLAGS, "--labels", tmp_path / "labels", "--min-transmittance", "0.05"]
    folder.fog(*flags)
    assert (folder.output / "labels/40m/1.txt").read_text() == "".join(lines)
    assert (folder.output / "labels/10m/1.txt").read_text() == lines[0] + lines[2]
    car, van, _ = folder.manifest("labels/10m/1.json")
    assert (car["type"], car["kept"], van["kept"]) == ("Car", True, False)
    assert car["transmittance"] == pytest.approx(middle("board", 10), rel=0.03)
    assert [len(pair["files"]) for pair in folder.manifest()["pairs"]] == [2, 6, 2]
    put(tmp_path / "labels/1.txt", lines[0] + "Car 1 2\n")
    assert "line 2 of" in folder.fog(*flags, status=1)
    assert not (folder.output / "labels/40m/1.txt").exists()


def test_coco_labels_gain_a_transmittance_and_name_the_foggy_pictures(folder, tmp_path):
    annotations = [{"id": i, "image_id": 5, "category_id": 1, "bbox": [x, y, r - x, b - y]}
                   for i, (x, y, r, b) in enumerate(BOXES.values())]
    categories = [{"id": 1, "name": "thing"}]
    put(tmp_path / "coco.json", {
        "images": [{"id": 5, "file_name": "in/2.png"}, {"id": 6, "file_name": "elsewhere.png"}],
        "annotations": annotations, "categories": categories})
    for _ in range(2):
        folder.fog(*FLAGS, "--labels", tmp_path / "coco.json", "--min-transmittance", "0.05")
        thin, thick = (folder.manifest(f"labels-coco-{metres}m.json") for metres in (40, 10))
        assert thin["images"] == [{"id": 5, "file_name": "color/40m/2.png"}]
        assert thin["categories"] == categories and len(thick["annotations"]) == 1
        assert thin["annotations"] == [
            {**annotation, "transmittance": pytest.approx(middle(name, 40), rel=0.03)}
            for annotation, name in zip(annotations, BOXES)]
    folder.fog(*FLAGS, "--fov", "70")
    assert not [*folder.output.glob("labels/**/*.json"), *folder.output.glob("labels*.json")]


@pytest.mark.parametrize("hidden", [(20, 14, 52, 30), (10, 2, 42, 24)], ids=["side", "top"])
def test_an_object_whose_middle_is_hidden_keeps_its_own_transmittance(tmp_path, hidden):
    folder = Folder(tmp_path, 0)
    depth = np.full((64, 96), 90, np.float32)
    boxes = {20: hidden, 4: (8, 8, 42, 40)}
    for metres, (left, top, right, bottom) in boxes.items():
        depth[top:bottom, left:right] = metres
    put(folder.input / "a.png", pil_file(street()[0]))
    np.save(folder.input / "a.npy", depth)
    put(tmp_path / "labels/a.txt", "".join(f"Car 0 0 0 {' '.join(map(str, box))} 1 2 3 4 5 6 0\n"
                                           for box in boxes.values()))
    folder.fog("--visibility", "40", "--fov", "5", "--labels", tmp_path / "labels")
    assert [car["transmittance"] for car in folder.manifest("labels/40m/a.json")] == pytest.approx(
        [0.05 ** (metres / 40) for metres in boxes], rel=0.01)


def test_only_photos_without_depth_get_the_level_ground(folder):
    put(folder.input / "lonely.png", pil_file(street()[0]))
    folder.fog(*FLAGS, "--estimate-depth", "--camera-height", "2", "--camera-pitch", "0",
               "--intrinsics", "80,80,47.5,31.5", "--channels", "depth,depth_source")
    assert [pair.get("estimated") for pair in folder.manifest()["pairs"]] == [None] * 3 + [True]
    assert np.allclose(np.load(folder.output / "depth/0.npy"), DEPTH)
    assert np.load(folder.output / "depth/lonely.npy")[63, 5] == pytest.approx(160 / 31.5, rel=0.05)
    assert np.load(folder.output / "depth_source/lonely.npy")[63, 5] == 3
