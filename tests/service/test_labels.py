"""Each copy's labels in the report, and in a batch's COCO file."""
import io
import json
import zipfile

import numpy as np
import pytest

CAR = [{"shape": "box", "scale": [2, 1, 1]}, {"shape": "box", "position": [0, 1, 0]}]
# Seen squarely from the front at 10 pixels a metre, so every box can be worked out by hand.
SCENE = {
    "output": {"width": 120, "height": 40},
    "camera": {"projection": "orthographic", "height": 4, "position": [0, 0.5, 10.5],
               "target": [0, 0.5, 0]},
    "fog": {"mode": "exp", "visibility": 20},
    "objects": [{"name": "bus", "shape": "box", "position": [99, 0, 0]},
                {"name": "car", "children": CAR,
                 "instances": [{"position": [-4, 0, 0]}, {"position": [50, 0, 0]},
                               {"position": [0, 0, -10]}, {"position": [6, 0, -20]}]}]}


def report_of(service, scene, **output):
    reply = service.request({**scene, "output": {**scene["output"], "format": "json", **output}})
    assert reply.ok, reply.text
    return reply.json()


def coco_of(service, coco, scene=SCENE, **batch):
    batch = {"scene": scene, "coco": coco, **(batch or {"frames": 1})}
    reply = service.post("/v1/batch", json=batch)
    assert reply.ok, reply.text
    return json.loads(zipfile.ZipFile(io.BytesIO(reply.content)).read("annotations.json"))


def test_each_copy_has_its_own_box(service):
    report = report_of(service, SCENE)
    assert [(each["name"], each["box"], each["pixels"]) for each in report["instances"]] == [
        ("car", [10, 10, 30, 30], 300), ("car", [50, 10, 70, 30], 300),
        ("car", [110, 10, 120, 30], 150)]
    assert [each["mean_transmittance"] for each in report["instances"]] == pytest.approx(
        0.05 ** np.array([0.5, 1, 1.5]), rel=1e-4)
    assert [(each["name"], each["box"], each["pixels"]) for each in report["objects"]] == [
        ("bus", None, 0), ("car", [10, 10, 120, 30], 750)]
    assert set(report) - set(report_of(service, SCENE, labels="none")) == {"objects", "instances"}
    assert all("segmentation" in each
               for each in report_of(service, SCENE, labels="masks")["instances"])


def test_labels_agree_with_the_channels_and_groups_hold_their_children(service):
    wheels = {"shape": "sphere", "instances": [{"position": [x, -0.5, 0.5]} for x in (-1, 1)]}
    scene = {**SCENE, "camera": {"position": [3, 9, 25], "target": [0, 0, 0]},
             "output": {"width": 240, "height": 120}, "objects": [
        {"shape": "plane", "scale": 99, "position": [0, -1, 0]},
        {"name": "car", "children": [*CAR, {"children": [wheels]}],
         "scatter": {"count": 10, "size": [24, 14]}}]}
    numbers, clearness = (service.render({**scene, "output": {**scene["output"], "format": "npy",
                                                              "channel": channel}})
                          for channel in ("instance", "transmittance"))
    instances = report_of(service, scene)["instances"]
    assert sum(each["name"] == "car" for each in instances) == 10 < len(instances)
    assert set(np.unique(numbers)) <= {0, 1, *(each["instance"] for each in instances)}
    for each in instances:
        inside = [other["instance"] for other in instances
                  if other.get("parent") == each["instance"]]
        assert ("parent" in each) == (each["name"] is None) and len(inside) <= 2
        mask = np.isin(numbers, [each["instance"], *inside])
        y, x = np.nonzero(mask)
        assert each["box"] == [x.min(), y.min(), x.max() + 1, y.max() + 1]
        assert each["pixels"] == mask.sum()
        assert each["mean_transmittance"] == pytest.approx(clearness[mask].mean(), rel=1e-5)


def test_a_batch_writes_coco(service):
    coco = coco_of(service, True, variants=[{}, {"objects": []}, {"output": {"format": "jpeg"}}])
    assert coco["categories"] == [{"id": 1, "name": "bus"}, {"id": 2, "name": "car"}]
    assert coco["images"][1] == {"id": 2, "file_name": "0001.png", "width": 120, "height": 40}
    assert [(each["id"], each["image_id"]) for each in coco["annotations"]] == [
        (1, 1), (2, 1), (3, 1), (4, 3), (5, 3), (6, 3)]
    first = coco["annotations"][0]
    assert (first["bbox"], first["area"], first["category_id"]) == ([10, 10, 20, 20], 300, 2)
    assert first["segmentation"]["size"] == [40, 120]


@pytest.mark.parametrize("options, count", [
    ({"min_transmittance": 0.1}, 1), ({"min_pixels": 151}, 2), ({"categories": ["bus"]}, 0),
    ({"categories": ["van", "car"]}, 3)])
def test_coco_leaves_out_what_it_is_told_to(service, options, count):
    labels = coco_of(service, {"masks": False, **options})["annotations"]
    assert len(labels) == count
    assert all(each["category_id"] == 2 and "segmentation" not in each for each in labels)


@pytest.mark.parametrize("batch, pointer", [
    ({"coco": {"categories": ["car", "car"]}}, "/coco/categories"),
    ({"coco": True, "format": "webp"}, "/coco"),
    ({"coco": True, "scene": {"photo": {"color": "data:,", "depth": "data:,"}}}, "/scene/photo")])
def test_labels_that_cannot_be_made_are_refused(service, batch, pointer):
    reply = service.post("/v1/batch", json={"scene": SCENE, "frames": 1, **batch})
    assert (reply.status_code, reply.json()["pointer"]) == (422, pointer)
