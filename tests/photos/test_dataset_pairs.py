"""`brume dataset --list` on the layouts of real data sets."""
import os

import pytest

from support.service import run

DRIVE = "2011_09_26_drive_0001_sync"

# For each layout: a photo and its depth map, with # for a frame's digit, and other files.
LAYOUTS = {
    "two folders": ["rgb/000#.png", "depth/000#.png"],
    "suffix": ["Straße #.JPG", "Straße #_depth.png"],
    "extension": ["#.png", "#.npy"],
    "a folder each": ["s#/color.png", "s#/depth.pfm", "s#/disparity.npy", "s#/camera.json"],
    "depth in the title": ["my_depth_set/images/#.png", "my_depth_set/depths/#.png"],
    "depth in the title, side by side": ["nyu_depth/#.jpg", "nyu_depth/#.npy"],
    "depth in the title, by suffix": ["kitti_depth/#.png", "kitti_depth/#_depth.png"],
    "from a Mac": ["#.jpg", "#.exr", "._#.jpg", "__MACOSX/#.jpg", ".cache/#.npy"],
    "NYU": ["kitchen_0001/rgb_0000#.jpg", "kitchen_0001/sync_depth_0000#.png"],
    "NYU, DenseDepth": ["nyu2_train/cafe_0001a_out/#.jpg", "nyu2_train/cafe_0001a_out/#.png"],
    "7-Scenes": ["seq-01/frame-00000#.color.png", "seq-01/frame-00000#.depth.png"],
    "TUM": ["desk/rgb/1305031102.#75304.png", "desk/depth/1305031102.#60407.png",
            "desk/depth/1305031102.#94330.png"],
    "TUM, with dropped frames": ["rgbd_dataset_freiburg1_xyz/rgb/1305031102.#75304.png",
                                 "rgbd_dataset_freiburg1_xyz/depth/1305031102.#60407.png",
                                 "rgbd_dataset_freiburg1_xyz/rgb/1305031102.#11214.png"],
    "Cityscapes": ["leftImg8bit/train/ulm/ulm_00000#_000019_leftImg8bit.png",
                   "disparity/train/ulm/ulm_00000#_000019_disparity.png",
                   "camera/train/ulm/ulm_00000#_000019_camera.json",
                   "rightImg8bit/train/ulm/ulm_00000#_000019_rightImg8bit.png",
                   "gtFine/train/ulm/ulm_00000#_000019_gtFine_color.png",
                   "leftImg8bit_foggy/train/ulm/ulm_00000#_000019_leftImg8bit_foggy_beta_0.01.png"],
    "Cityscapes, unpacked apart": [
        "leftImg8bit_trainextra/leftImg8bit/train_extra/ulm/ulm_000000_00000#_leftImg8bit.png",
        "disparity_trainextra/disparity/train_extra/ulm/ulm_000000_00000#_disparity.png"],
    "KITTI raw": [f"2011_09_26/{DRIVE}/image_02/data/000000000#.png",
                  f"train/{DRIVE}/proj_depth/groundtruth/image_02/000000000#.png",
                  f"train/{DRIVE}/proj_depth/velodyne_raw/image_02/000000000#.png"],
    "KITTI selection": [f"image/{DRIVE}_image_000000000#_image_02.png",
                        f"groundtruth_depth/{DRIVE}_groundtruth_depth_000000000#_image_02.png",
                        f"velodyne_raw/{DRIVE}_velodyne_raw_000000000#_image_02.png"],
    "Virtual KITTI": ["vkitti_1.3.1_rgb/0001/clone/0000#.png",
                      "vkitti_1.3.1_depthgt/0001/clone/0000#.png"],
    "Virtual KITTI 2": ["Scene01/clone/frames/rgb/Camera_#/rgb_00000.jpg",
                        "Scene01/clone/frames/depth/Camera_#/depth_00000.png",
                        "Scene01/clone/frames/classSegmentation/Camera_#/classgt_00000.png",
                        "Scene01/clone/frames/forwardFlow/Camera_#/flow_00000.png"],
    "CARLA": ["episode_0/CameraRGB/00000#.png", "episode_0/CameraDepth/00000#.png"],
    "Middlebury": ["Piano-perfect/im#.png", "Piano-perfect/disp#.pfm"],
    "DIODE": ["scan_0#/indoors_000.png", "scan_0#/indoors_000_depth.npy",
              "scan_0#/indoors_000_depth_mask.npy"],
    "Kubric": ["rgba_0000#.png", "depth_0000#.tiff", "segmentation_0000#.png"],
    "monodepth2": ["assets/#.jpg", "assets/#_disp.npy", "assets/#_disp.jpeg"],
    "MiDaS": ["input/#.jpg", "output/#-dpt_beit_large_512.pfm", "output/#-dpt_beit_large_512.png"],
    "KITTI object": ["training/image_2/00000#.png", "training/velodyne/00000#.bin",
                     "training/calib/00000#.txt", "training/prev_2/00000#_01.png",
                     "devkit_object/plot.png"],
    "KITTI object, unpacked apart": ["data_object_image_2/testing/image_2/00000#.png",
                                     "data_object_velodyne/testing/velodyne/00000#.bin",
                                     "data_object_calib/testing/calib/00000#.txt"],
    "KITTI odometry": ["sequences/00/image_2/00000#.png", "sequences/00/velodyne/00000#.bin",
                       "sequences/00/calib.txt"],
    "KITTI completion": ["test_depth_completion_anonymous/image/000000000#.png",
                         "test_depth_completion_anonymous/velodyne_raw/000000000#.png"],
    "sky masks": ["rgb/#.png", "depth/#.npy", "sky/#.png"],
    "TartanAir": ["P001/image_left/00000#_left.png", "P001/depth_left/00000#_left_depth.npy"],
}


def listing(folder, names, *flags, source="."):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    result = run("dataset", source, "--list", *flags, cwd=folder, text=True)
    result.pairs = [tuple(os.path.normpath(path) for path in line.split("\t"))
                    for line in result.stdout.splitlines()]
    return result


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts(tmp_path, layout):
    frames = [[name.replace("#", digit) for name in LAYOUTS[layout]] for digit in "012"]
    result = listing(tmp_path, sum(frames, []))
    assert result.returncode == 0, result.stderr
    assert result.pairs == [tuple(frame[:2]) for frame in frames]


def test_a_missing_depth_map_shifts_nothing(tmp_path):
    result = listing(tmp_path, ["rgb/1.png", "rgb/2.png", "rgb/3.png", "depth/1.png", "depth/3.png",
                                "depth/4.png", "depth/4.npy", "rgb/1305031102.100000.png",
                                "depth/1305031102.130000.png"])
    assert result.pairs == [("rgb/1.png", "depth/1.png"), ("rgb/3.png", "depth/3.png")]
    assert result.returncode == 1
    assert result.stderr.count("no depth map") == 2 and "rgb/2.png" in result.stderr


@pytest.mark.parametrize("extra", ["a_depth.npy", "a.webp"])
def test_ambiguity_is_reported_and_can_be_settled(tmp_path, extra):
    result = listing(tmp_path, ["a.jpg", "a_depth.png", extra])
    assert result.returncode == 1 and not result.pairs
    assert extra in result.stderr and "--exclude" in result.stderr
    assert listing(tmp_path, [], "--exclude", "*" + extra[-4:]).pairs == [("a.jpg", "a_depth.png")]


def test_names_that_differ_only_in_words_for_photos(tmp_path):
    pairs = [("IMG_1.jpg", "IMG_1_depth.png"), ("photo_1.jpg", "photo_1_depth.png")]
    assert listing(tmp_path, sum(pairs, ())).pairs == pairs


def test_disparity_is_preferred_when_asked_for(tmp_path):
    names = ["color.png", "depth.pfm", "disparity.npy"]
    result = listing(tmp_path, names, "--preset", "middlebury")
    assert result.pairs == [("color.png", "disparity.npy")]


@pytest.mark.parametrize("depth", ["guesses", "shots/guesses/"])
def test_a_depth_folder_of_any_name(tmp_path, depth):
    names = ("shots/x/1.png", os.path.join(depth, "x/1.png"))
    assert listing(tmp_path, names, "--depth", depth, source="shots/").pairs == [names]


@pytest.mark.parametrize("files", [
    ["a.npz", "a.jpg"], ["a_img_depth.png"], ["a_raw_depth_meter.npy", "a.png"],
    ["a-midas_v21_small_256.pfm", "a-midas_v21_small_256.png"], ["a.pfm", "a.png"],
    ["depth_npy/a_pred.npy", "depth_bw/a_pred.png", "depth_colored/a_pred_colored.png"],
    ["depth_npy/a_depth.npy", "depth_bw/a_depth.png", "depth_colored/a_depth_colored.png"]])
def test_of_an_estimators_files_the_numbers_are_taken(tmp_path, files):
    names = ["photos/a.jpg", *(f"out/{name}" for name in files)]
    assert listing(tmp_path, names, "--depth", "out", source="photos").pairs == [tuple(names[:2])]


def test_frames_that_kitti_leaves_without_depth_are_skipped(tmp_path):
    photos = [f"2011_09_26/{DRIVE}/image_02/data/000000000{i}.png" for i in range(3)]
    result = listing(tmp_path, photos)
    assert result.returncode == 1 and "no photo has depth" in result.stderr
    depth = f"val/{DRIVE}/proj_depth/groundtruth/image_02/000000000%d.png"
    result = listing(tmp_path, [depth % 1, depth % 7])
    assert result.returncode == 0 and result.pairs == [(photos[1], depth % 1)]
    assert result.stderr.count("skipped") == 2


def test_links_are_followed_once(tmp_path):
    (tmp_path / "set").mkdir()
    for name, target in [("rgb", "../a"), ("depth", "../b"), ("again", ".")]:
        (tmp_path / "set" / name).symlink_to(target)
    result = listing(tmp_path, ["a/1.png", "b/1.png"], source="set")
    assert result.pairs == [("set/rgb/1.png", "set/depth/1.png")]
