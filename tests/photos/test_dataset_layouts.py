"""Calibration as data sets keep it, against the products of matrices that their devkits give."""
import json

import cv2
import numpy as np
import pytest

from support.folders import Folder, put
from support.photos import pil_file, rays

LENS = {"fx": 70, "fy": 72, "cx": 47, "cy": 31}
K = np.array([[70, 0, 47], [0, 72, 31], [0, 0, 1]])
FORWARD = np.array([[0, -1, 0, 0], [0, 0, -1, 0], [1, 0, 0, 0], [0, 0, 0, 1]])
DRIVE = "2011_09_26/2011_09_26_drive_0001_sync"


def rigid(turn, shift):
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = cv2.Rodrigues(np.array(turn, float))[0], shift
    return matrix


def words(matrix):
    return " ".join(f"{number:.12e}" for number in np.ravel(matrix))


RECTIFY = rigid([0.01, -0.02, 0.005], 0)
LIDAR = rigid([0.02, 0.01, -0.01], [0, -0.08, -0.27]) @ FORWARD
IMU = rigid([0, 0, 0], [-0.8, 0.3, -0.8])
P = [K @ np.c_[np.eye(3), [shift, 0.001, 0.003]] for shift in (0, -0.54, 0.06, -0.47)]
CAMERAS = "".join(f"P{i}: {words(p)}\n" for i, p in enumerate(P))
OBJECT = f"{CAMERAS}R0_rect: {words(RECTIFY[:3, :3])}\nTr_velo_to_cam: {words(LIDAR[:3])}\n"
TRACKING = (f"{CAMERAS}R_rect {words(RECTIFY[:3, :3])}\nTr_velo_cam {words(LIDAR[:3])}\n"
            f"Tr_imu_velo {words(IMU[:3])}\n")
RAW = {"2011_09_26/calib_cam_to_cam.txt": "calib_time: 09-Jan-2012 13:57:47\n" + "".join(
           f"K_0{i}: {words(K * [[2], [2], [1]])}\n"
           f"R_rect_0{i}: {words(rigid([i, 0, 0], 0)[:3, :3] @ RECTIFY[:3, :3])}\n"
           f"P_rect_0{i}: {words(p)}\n" for i, p in enumerate(P)),
       **{f"2011_09_26/calib_{name}.txt": f"R: {words(m[:3, :3])}\r\nT: {words(m[:3, 3])}\r\n"
          for name, m in [("velo_to_cam", LIDAR), ("imu_to_velo", IMU)]}}


def pairing(service, files, **more):
    listed = [{"name": name, **({} if text is None else {
        "text": text if isinstance(text, str) else json.dumps(text)})}
        for name, text in files.items()]
    reply = service.post("/v1/pairs", json={"files": listed, **more})
    assert reply.status_code == 200, reply.text
    return reply.json()


def only_scene(service, files, **more):
    found = pairing(service, files, **more)
    assert not found["failed"] and not found["skipped"]
    (pair,) = found["pairs"]
    assert not pair["warnings"]
    return pair["scene"]


@pytest.mark.parametrize("camera, photo, sweep, calibration", [
    (2, "training/image_2/000003.png", "training/velodyne/000003.bin",
     {"training/calib/000003.txt": OBJECT}),
    (3, "training/image_03/0001/000003.png", "training/velodyne/0001/000003.bin",
     {"training/calib/0001.txt": TRACKING}),
    (3, f"{DRIVE}/image_03/data/0000000003.png",
     f"{DRIVE}/velodyne_points/data/0000000003.bin", RAW),
    (0, "sequences/04/image_0/000003.png", "sequences/04/velodyne/000003.bin",
     {"sequences/04/calib.txt": f"{CAMERAS}Tr: {words((RECTIFY @ LIDAR)[:3])}"}),
    (2, "a.png", "a.bin", {"a.txt": OBJECT})])
def test_kitti(service, camera, photo, sweep, calibration):
    scene = only_scene(service, {photo: None, sweep: None, **calibration})
    assert scene["photo"]["points"] == sweep and scene["camera"]["intrinsics"] == LENS
    assert np.allclose(scene["photo"]["projection"], P[camera] @ RECTIFY @ LIDAR)


def test_a_sweep_without_its_calibration_fails_by_name(service):
    files = {"image_2/000003.png": None, "velodyne/000003.bin": None}
    assert "000003.bin has no calibration" in pairing(service, files)["failed"][0]["error"]
    files["calib/000003.txt"] = CAMERAS
    assert "calib/000003.txt does not say" in pairing(service, files)["failed"][0]["error"]


def placed(token, turn, shift, **more):
    angle = np.linalg.norm(turn)
    rotation = [np.cos(angle / 2), *(np.array(turn) / angle * np.sin(angle / 2))]
    return {"token": token, "rotation": rotation, "translation": shift, **more}, rigid(turn, shift)


def test_nuscenes_goes_through_the_world_and_pairs_other_frames_by_time(service):
    lens = {"camera_intrinsic": K.tolist()}
    rows, matrices = zip(placed("cam", [-1.2, 1.2, -1.2], [1.7, 0, 1.5], **lens),
                         placed("top", [0, 0.01, -1.5], [0.9, 0, 1.8]),
                         placed("p0", [0, 0.02, 1], [400, 1100, 0]),
                         placed("p1", [0, 0.02, 1.01], [400.3, 1100.2, 0]))
    captures = [("samples/CAM_FRONT/a.jpg", 0, "p0"), ("samples/LIDAR_TOP/a.pcd.bin", 35, "p1"),
                ("sweeps/LIDAR_TOP/b.pcd.bin", -15, "p0"), ("sweeps/CAM_FRONT/b.jpg", -30, "p0"),
                ("sweeps/CAM_FRONT/c.jpg", 400, "p0")]
    tables = {"calibrated_sensor": rows[:2], "ego_pose": rows[2:],
              "sample": [{"token": "s", "scene_token": "t"}],
              "scene": [{"token": "t", "name": "x"}],
              "sample_data": [{"filename": name, "timestamp": 10 ** 15 + 1000 * time,
                               "sample_token": "s", "ego_pose_token": pose,
                               "calibrated_sensor_token": "cam" if "CAM" in name else "top",
                               "is_key_frame": name.startswith("samples")}
                              for name, time, pose in captures]}
    files = {**{name: None for name, _, _ in captures}, f"maps/{'5e' * 16}.png": None,
             **{f"v1.0-trainval/{name}.json": table for name, table in tables.items()}}
    found = pairing(service, files)
    assert not found["failed"]
    key, other = (pair["scene"]["photo"] for pair in found["pairs"])
    camera, lidar, then, now = matrices
    assert np.allclose(key["projection"], K @ (np.linalg.inv(then @ camera) @ now @ lidar)[:3])
    assert (key["points"], other["points"]) == (captures[1][0], captures[2][0])
    assert key["camera_height"] == 1.5 and found["skipped"][0]["photo"] == captures[4][0]
    files["v1.0-trainval/ego_pose.json"] = json.dumps(rows[2:])[:-40]
    reply = service.post("/v1/pairs", json={"files": [
        {"name": name, "text": text if isinstance(text, str) else json.dumps(text)}
        for name, text in files.items()]})
    assert reply.status_code == 422 and "ego_pose.json is truncated" in reply.text


def test_ddad(service):
    def pose(turn, shift):
        row, matrix = placed("", turn, shift)
        return {"rotation": dict(zip(["qw", "qx", "qy", "qz"], row["rotation"])),
                "translation": {axis: at for axis, at in zip("xyz", shift) if at}}, matrix

    (seen, camera), (swept, lidar) = pose([-1, 1, -1], [9, 0, 3]), pose([0, 0, 0.4], [8, 1, 2])
    scene = {"samples": [{"calibration_key": "c", "datum_keys": ["i", "p"]}], "data": [
        {"key": "i", "id": {"name": "CAMERA_01"},
         "datum": {"image": {"filename": "rgb/CAMERA_01/1.png", "pose": seen}}},
        {"key": "p", "datum": {"point_cloud": {"filename": "point_cloud/LIDAR/2.npz",
                                               "pose": swept}}}]}
    rig = {"names": ["LIDAR", "CAMERA_01"], "intrinsics": [{}, LENS], "extrinsics": [{}, seen]}
    names = {"photo": "0/rgb/CAMERA_01/1.png", "depth": "0/point_cloud/LIDAR/2.npz"}
    files = {**dict.fromkeys(names.values()), "0/scene_a8.json": scene, "0/calibration/c.json": rig}
    for chosen in {}, names:
        photo = pairing(service, files, **chosen)["pairs"][0]["scene"]["photo"]
        assert photo["points"] == names["depth"] and "depth" not in photo
        assert np.allclose(photo["projection"], K @ (np.linalg.inv(camera) @ lidar)[:3])


@pytest.mark.parametrize("stereo", [{"baseline": 0.2, "disparity_offset": 31},
                                    {"disparity": {"baseline_m": 0.2, "offset_px": 31}}])
def test_a_json_camera_file_gives_the_stereo_pair(service, stereo):
    photo = only_scene(service, {"color.png": None, "disparity.npy": None,
                                 "camera.json": {"intrinsics": LENS, **stereo}})["photo"]
    assert (photo["baseline"], photo["disparity_offset"]) == (0.2, 31)


def test_real_sweeps_get_the_matrices_of_their_data_sets(service, corpus):
    root = corpus / "outdoor"
    files = {str(path.relative_to(root)): path.read_text() if path.suffix in (".txt", ".json")
             else None for path in sorted(root.rglob("*")) if path.is_file()}
    scenes = {pair["photo"]: pair["scene"] for pair in pairing(service, files)["pairs"]}
    for frame in json.loads(files["sky.json"])["frames"].values():
        photo = scenes[frame["photo"]]["photo"]
        assert photo["points"] == frame["points"]
        assert np.allclose(photo["projection"], frame["projection"], atol=0.01)


FOUR = np.eye(4)
FOUR[:3, :3] = K


@pytest.mark.parametrize("files", [
    {"intrinsic.json": {"width": 96, "height": 64, "intrinsic_matrix": K.T.ravel().tolist()}},
    {"camera.json": {"K": K.tolist()}},
    {"transforms.json": {"fl_x": 70, "fl_y": 72, "cx": 47, "cy": 31}},
    {"camera_intrinsics.json": {"fx": 70, "fy": 72, "ppx": 47, "ppy": 31}},
    {"camera-intrinsics.txt": "\ufeff" + "\r\n".join(map(words, K))},
    {"intrinsic/extrinsic_color.txt": words(np.eye(4)),
     "intrinsic/intrinsic_color.txt": words(FOUR),
     "intrinsic/intrinsic_depth.txt": words(FOUR * [[2], [2], [1], [1]])},
    {"scene0000_00.txt": "fx_color = 70\nfx_depth = 9\nfy_color = 72\n"
                         "mx_color = 47\nmy_color = 31"},
    {"calibration.yaml": "camera_matrix:\n  rows: 3\n  cols: 3\n  data: [70,0,47,0,72,31,0,0,1]"},
    {"camera.yaml": "Camera.fx: 70\nCamera.fy: 72\nCamera.cx: 47\nCamera.cy: 31"},
    {"cameras.txt": "# CAMERA_ID, MODEL\n1 PINHOLE 96 64 70 72 47.5 31.5"},
    {"intrinsics.txt": "# fx fy cx cy\n70 72 47 31"},
    {"calib/1.txt": OBJECT}], ids=lambda files: next(iter(files)))
def test_camera_files(service, files):
    scene = only_scene(service, {"color/1.jpg": None, "depth/1.png": None, **files})
    assert scene["camera"]["intrinsics"] == LENS


def test_no_camera_file_goes_unmentioned(service):
    files = {"a/1.jpg": None, "a/1.npy": None, "a/calibration.xml": "<odd/>", "b/calib.txt": "1"}
    found = pairing(service, files)
    assert "a/calibration.xml is in no known layout" in found["pairs"][0]["warnings"][0]
    assert "b/calib.txt" in found["unused"]
    files.update({"cam_a.txt": "70 72 47 31", "cam_b.txt": "9 9 47 31", "cam_c.txt": "9 9 4 3"})
    assert only_scene(service, files)["camera"]["intrinsics"] == LENS
    del files["cam_a.txt"]
    assert "cam_c.txt could be meant" in pairing(service, files)["pairs"][0]["warnings"][0]


def test_virtual_kitti_unpacked_apart(service):
    name = "vkitti_2.0.3_{0}/Scene01/fog/frames/{0}/Camera_1/{0}_00001.{1}".format
    table = "frame cameraID K[0,0] K[1,1] K[0,2] K[1,2]\n0 1 9 9 4 3\n1 0 9 9 4 3\n1 1 70 72 47 31"
    scene = only_scene(service, {name("rgb", "jpg"): None, name("depth", "png"): None,
                                 "vkitti_2.0.3_textgt/Scene01/fog/intrinsic.txt": table})
    assert scene["camera"]["intrinsics"] == LENS and scene["photo"]["preset"] == "virtual_kitti"


@pytest.mark.parametrize("split", ["val", "test"])
def test_cityscapes_has_its_sky_from_the_labels_where_they_are_real(service, split):
    name = f"{{}}/{split}/ulm/ulm_000001_000019_{{}}".format
    camera = {"extrinsic": {"baseline": 0.2}, "intrinsic": {"fx": 70, "fy": 72, "u0": 47, "v0": 31}}
    photo = only_scene(service, {
        name("leftImg8bit", "leftImg8bit.png"): None, name("disparity", "disparity.png"): None,
        name("gtFine", "gtFine_labelIds.png"): None,
        name("camera", "camera.json"): camera})["photo"]
    assert (photo["preset"], photo["baseline"]) == ("cityscapes", 0.2)
    assert photo.get("sky_label") == {"val": 23, "test": None}[split]


def test_files_that_the_user_chose_pair_whatever_their_names(service):
    files = {"x.png": None, "y.bin": None, "z.txt": OBJECT}
    scene = only_scene(service, files, photo="x.png", depth="y.bin")
    assert np.allclose(scene["photo"]["projection"], P[2] @ RECTIFY @ LIDAR)
    assert only_scene(service, files, photo="x.png")["photo"]["estimate_depth"]


@pytest.mark.parametrize("body", [[], {"files": 1}, {"files": [{"name": ""}]},
                                  {"files": [], "photo": "a"}, {"files": [], "colour": 1}])
def test_bad_requests_for_pairs(service, body):
    assert service.post("/v1/pairs", json=body).status_code == 422


def write_drive(root, frames=3):
    """Drives east at a wall, one metre a frame, while the light fades."""
    for name, text in RAW.items():
        put(root / name, text)
    for i in range(frames):
        points = rays((64, 96), LENS)[::2, ::2].reshape(-1, 3) * (12 - i) - [0.06, 0.001, 0.003]
        sweep = np.c_[points, np.ones(len(points))] @ np.linalg.inv(RECTIFY @ LIDAR).T
        east = np.degrees(i / 6378137 / np.cos(np.radians(49)))
        put(root / DRIVE / f"velodyne_points/data/{i:010}.bin", sweep.astype("<f4").tobytes())
        put(root / DRIVE / f"oxts/data/{i:010}.txt", f"49 {8.41 + east:.12f} 114 0 0 0 0 0")
        for camera in (2, 3):
            put(root / DRIVE / f"image_0{camera}/data/{i:010}.png",
                pil_file(np.full((64, 96, 3), 200 - 30 * i - 5 * camera, np.uint8)))


def reports(folder):
    return [json.loads(path.read_text()) for path in sorted(folder.output.glob("report/**/*.json"))]


def test_a_drive_from_inside_its_folder_with_one_colour_and_its_poses(tmp_path):
    folder = Folder(tmp_path, 0)
    write_drive(folder.input)
    folder.input /= DRIVE
    put(tmp_path / "fog.json", {"fog": {"mode": "exp", "color": "auto", "noise": {}}})
    for shard in ("0/2", "1/2"):
        summary = folder.fog("--scene", tmp_path / "fog.json", "--visibility", "30",
                             "--shard", shard, "--channels", "depth,report")
        assert "0 failed, 0 with warnings, 0 skipped" in summary
    assert np.allclose(np.load(folder.output / "depth/image_02/data/0000000001.npy"), 11, atol=0.01)
    assert len({str(report["fog"][0]["color"]) for report in reports(folder)}) == 1
    places = np.array([report["camera"]["position"] for report in reports(folder)])
    assert np.allclose(np.diff(places[:3], axis=0), [1, 0, 0], atol=1e-3)
    assert np.allclose(places[3] - places[0], [0, 0, 0.53], atol=0.02) and places[0, 1] == 1.65


def test_virtual_kittis_world_is_turned_upright(tmp_path):
    folder = Folder(tmp_path, 0)
    scene = folder.input / "Scene01/clone"
    put(scene / "frames/rgb/Camera_0/rgb_00007.jpg", pil_file(np.zeros((64, 96, 3), "u1"), "JPEG"))
    put(scene / "frames/depth/Camera_0/depth_00007.png", pil_file(np.full((64, 96), 900, "u2")))
    put(scene / "intrinsic.txt", "frame cameraID K[0,0]\n7 0 70 72 47 31\n")
    put(scene / "extrinsic.txt",
        f"frame cameraID r1,1\n7 0 {words(rigid([0, 0, 0], [4, 111, -6]))}")
    put(tmp_path / "fog.json", {"fog": {"mode": "exp", "visibility": 30, "noise": {}}})
    folder.fog("--scene", tmp_path / "fog.json", "--channels", "report")
    assert np.allclose(reports(folder)[0]["camera"]["camera_to_world"][:3],
                       [[1, 0, 0, -4], [0, -1, 0, 1.5], [0, 0, -1, -6]])


@pytest.mark.parametrize("group, draws", [("photo", 6), ("rig", 3), ("sequence", 1)])
def test_a_draw_holds_for_a_rig_or_a_sequence(tmp_path, group, draws):
    folder = Folder(tmp_path, 0)
    write_drive(folder.input)
    folder.fog("--visibility", "20..200", "--group", group)
    pairs = folder.manifest()["pairs"]
    assert len({pair["files"][0]["visibility"] for pair in pairs}) == draws and len(pairs) == 6
