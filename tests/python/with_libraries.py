"""What needs the real albumentations, torchvision or pycocotools. libraries.sh runs this file."""
import json
import pickle
import random
import re
import subprocess
import sys
import zipfile

import albumentations as A
import numpy as np
import pycocotools.mask
import pytest
import torch
from PIL import Image
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval
from torchvision import transforms, tv_tensors
from torchvision.transforms import v2

import brume.albumentations
import brume.torchvision
from support.photos import FOG, assert_within_a_level, fogged, street, transmittance
from support.service import ROOT, run

pytestmark = pytest.mark.filterwarnings("ignore:the photo's camera is a guess",
                                        "ignore:.*use of fork")

COLOR, DEPTH = street()
FOGGY = fogged(COLOR, transmittance(DEPTH, FOG["visibility"]))
PLANES = torch.from_numpy(COLOR).permute(2, 0, 1).contiguous()
AlbumentationsFog, TorchFog = brume.albumentations.RandomFog, brume.torchvision.RandomFog


@pytest.mark.parametrize("order", [1, -1])
def test_albumentations_carries_depth_masks_and_boxes(order):
    pipeline = A.Compose([AlbumentationsFog(fog=FOG, p=1), A.HorizontalFlip(p=1)][::order],
                         A.BboxParams("pascal_voc", ["labels"]),
                         additional_targets={"depth": "mask"})
    out = pipeline(image=COLOR, depth=DEPTH, mask=COLOR[..., 0],
                   bboxes=[[0, 8, 24, 16]], labels=[3])
    assert_within_a_level(out["image"], FOGGY[:, ::-1])
    assert np.array_equal(out["depth"], DEPTH[:, ::-1])
    assert np.array_equal(out["mask"], COLOR[:, ::-1, 0])
    assert np.allclose(out["bboxes"], [[72, 8, 96, 16]])


def test_albumentations_draws_replays_and_saves():
    pipeline = A.ReplayCompose([AlbumentationsFog((10, 200), color=("#888", "#fff"), p=0.5)])
    random.seed(1)
    results = [pipeline(image=COLOR, depth=DEPTH) for _ in range(30)]
    foggy = [out for out in results if not np.array_equal(out["image"], COLOR)]
    assert 6 < len({out["image"].tobytes() for out in foggy}) == len(foggy) < 24
    replayed = A.ReplayCompose.replay(foggy[0]["replay"], image=COLOR, depth=DEPTH)
    assert np.array_equal(replayed["image"], foggy[0]["image"])
    pipeline = A.Compose([AlbumentationsFog((10, 200), seed=4, p=1)])
    expected = brume.fog(COLOR, DEPTH, visibility=(10, 200), seed=4, name="drive")
    for copy in (A.from_dict(A.to_dict(pipeline)), pickle.loads(pickle.dumps(pipeline))):
        assert np.array_equal(copy(image=COLOR, depth=DEPTH, fog_name="drive")["image"], expected)


def test_albumentations_takes_floats_and_a_samples_lens():
    lens = {"fx": 30, "fy": 30, "cx": 10, "cy": 20}
    pipeline = A.Compose([A.ToFloat(), AlbumentationsFog(fog=FOG, p=1)])
    out = pipeline(image=COLOR, depth=DEPTH, intrinsics=lens)["image"]
    assert_within_a_level(np.round(out * 255), fogged(COLOR, transmittance(DEPTH, 20, lens)))


def test_depth_that_is_missing_or_was_left_behind_is_refused():
    with pytest.raises(ValueError, match="depth"):
        AlbumentationsFog(p=1)(image=COLOR)
    with pytest.raises(ValueError, match="before transforms that crop"):
        A.Compose([A.CenterCrop(32, 48), AlbumentationsFog(p=1)])(image=COLOR, depth=DEPTH)


def test_torchvision_keeps_the_samples_structure_and_types():
    to_float = v2.ToDtype({tv_tensors.Image: torch.float32, "others": None}, scale=True)
    pipeline = v2.Compose([to_float, v2.RandomHorizontalFlip(1), TorchFog(fog=FOG, p=1)])
    image, depth = tv_tensors.Image(PLANES), tv_tensors.Mask(DEPTH[None])
    as_dict = pipeline({"image": image, "depth": depth, "label": 3})
    as_tuple = pipeline(image, depth, 3)
    for foggy, moved, label in (as_dict.values(), as_tuple):
        assert type(foggy) is tv_tensors.Image and foggy.dtype == torch.float32 and label == 3
        assert_within_a_level((foggy * 255).round().permute(1, 2, 0).numpy(), FOGGY[:, ::-1])
        assert np.array_equal(moved[0], DEPTH[:, ::-1])
    foggy, _ = transforms.Compose([TorchFog(fog=FOG, p=1)])((Image.fromarray(COLOR), DEPTH))
    assert_within_a_level(np.asarray(foggy), FOGGY)
    guessed = TorchFog(20, p=1, estimate_depth=True)
    assert torch.equal(guessed(PLANES, "label")[0], guessed(PLANES))
    assert not torch.equal(guessed(PLANES), PLANES)
    assert TorchFog(p=0)(PLANES, DEPTH)[0] is PLANES


def test_the_manuals_examples_run():
    blocks = re.findall(r"```py\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.S)
    assert blocks
    for code in blocks:
        exec(code.replace("600), p=0.5", "600)").replace("600)", "600), p=1"),
             {"photo": COLOR, "depth": DEPTH})


def test_the_walk_through_trains_on_kitti(corpus, tmp_path):
    page = (ROOT / "docs/training.md").read_text()
    (tmp_path / "kitti").symlink_to(corpus / "outdoor/kitti_raw")
    subprocess.run(re.search(r"^\$ (brume dataset kitti .*)", page, re.M)[1], shell=True,
                   cwd=tmp_path, check=True)
    (tmp_path / "train.py").write_text(re.search(r"```py\n(.*?)```", page, re.S)[1])
    done = subprocess.run([sys.executable, "train.py"], cwd=tmp_path, capture_output=True,
                          text=True)
    assert done.returncode == 0 and "BrumeWarning" not in done.stderr, done.stderr
    losses = [float(line.split()[-1]) for line in done.stdout.splitlines()]
    assert np.mean(losses[-20:]) < 0.8 * np.mean(losses[:3])


def test_pycocotools_reads_a_batchs_labels(tmp_path):
    cars = {"name": "car", "shape": "torus", "scatter": {"count": 10, "size": [9, 9]}}
    scene = {"output": {"width": 200, "height": 90, "format": "npy", "channel": "instance"},
             "camera": {"position": [0, 3, 7], "target": [0, 0, 0]},
             "objects": [{"name": "road", "shape": "plane", "scale": 50}, cars]}
    batch = json.dumps({"scene": scene, "frames": 2, "turn": 90, "coco": True})
    run("batch", "-", "-o", tmp_path / "batch.zip", input=batch, text=True, check=True)
    zipfile.ZipFile(tmp_path / "batch.zip").extractall(tmp_path)
    coco = COCO(tmp_path / "annotations.json")
    assert len(coco.anns) > 12
    for label in coco.anns.values():
        mask = np.load(tmp_path / coco.imgs[label["image_id"]]["file_name"]) == label["instance"]
        encoded = pycocotools.mask.encode(np.asfortranarray(mask, np.uint8))
        assert encoded["counts"].decode() == label["segmentation"]["counts"]
        assert pycocotools.mask.toBbox(encoded).tolist() == label["bbox"]
    perfect = coco.loadRes([{**label, "score": 1} for label in coco.anns.values()])
    evaluation = COCOeval(coco, perfect, "segm")
    evaluation.evaluate(), evaluation.accumulate(), evaluation.summarize()
    assert evaluation.stats[0] == pytest.approx(1)


class Frames(torch.utils.data.Dataset):
    def __init__(self):
        self.transform = TorchFog((10, 200), p=1)

    def __len__(self):
        return 8

    def __getitem__(self, index):
        return self.transform(PLANES, DEPTH)[0]


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_loader_workers_draw_differently_and_repeatably(method):
    frames = Frames()
    assert frames[0].shape == PLANES.shape  # so that there is a server to inherit

    def epoch(seed):
        loader = torch.utils.data.DataLoader(frames, None, num_workers=2,
                                             multiprocessing_context=method,
                                             generator=torch.Generator().manual_seed(seed))
        return [image.numpy().tobytes() for image in loader]

    first = epoch(1)
    assert len(set(first)) == 8
    if method == "fork":
        assert epoch(1) == first and not set(epoch(2)) & set(first)
