"""A batch's camera moves through key frames."""
import io
import json
import zipfile

import cv2
import numpy as np
import pytest

SCENE = {"output": {"format": "json", "width": 8, "height": 8}, "camera": {"target": [0, 0, -99]}}


def archive(service, scene=SCENE, **batch):
    reply = service.post("/v1/batch", json={"scene": scene, **batch})
    assert reply.ok, reply.text
    return zipfile.ZipFile(io.BytesIO(reply.content))


def cameras(service, scene=SCENE, **batch):
    files = archive(service, scene, **batch)
    return [json.loads(files.read(name))["camera"] for name in files.namelist()[:-1]]


def test_each_field_runs_between_the_keys_that_give_it(service):
    path = [{"time": 0.2, "position": [0, 1, 0], "fov": 30}, {"time": 0.4, "position": [4, 1, 2]},
            {"time": 0.7, "position": [-2, 7, 2], "fov": 80}]
    seen = cameras(service, path=path, fps=10, interpolation="linear")
    times = np.arange(8) / 10
    expected = [np.interp(times, [0.2, 0.4, 0.7], values)
                for values in zip(*(key["position"] for key in path))]
    assert np.allclose([camera["position"] for camera in seen], np.transpose(expected))
    assert np.allclose([camera["fov"] for camera in seen], np.interp(times, [0.2, 0.7], [30, 80]))
    assert all(camera["target"] == [0, 0, -99] for camera in seen)


def test_a_smooth_path_meets_its_keys_with_no_jolt_and_no_overshoot(service):
    keys = {0: [0, 30, 0], 1: [10, 1, -5], 1.5: [30, 1, -6], 3: [20, 1, -40]}
    seen = cameras(service, fps=100, path=[{"time": time, "position": position}
                                           for time, position in keys.items()])
    places = np.array([camera["position"] for camera in seen])
    assert np.allclose(places[[0, 100, 150, 300]], list(keys.values()))
    assert np.allclose(places[100:, 1], 1) and places[:, 0].max() == pytest.approx(30)
    # With straight lines, the speed would jump by 47 m/s at the third key.
    assert np.abs(np.diff(places, 2, axis=0) * 100).max() < 5


def test_keys_without_times_span_the_frames(service):
    seen = cameras(service, frames=5, path=[{"position": [0, 0, 0]}, {"position": [8, 0, 0]}])
    assert [camera["position"][0] for camera in seen] == pytest.approx([0, 2, 4, 6, 8])


@pytest.mark.parametrize("degrees", [0, 70, 179, 180])
def test_poses_turn_evenly_about_one_axis(service, degrees):
    def pose(share):
        turn = cv2.Rodrigues(np.array([2, -1, 2]) / 3 * np.radians(degrees) * share)[0]
        return np.c_[turn @ cv2.Rodrigues(np.array([0.3, 0.2, -1]))[0], [share, 2, 3]]

    path = [{"pose": pose(0).tolist()}, {"pose": pose(1).tolist()}]
    seen = np.array([camera["camera_to_world"] for camera in cameras(service, frames=5, path=path)])
    ways = [[pose(way * i / 4)[:, :3] for i in range(5)] for way in (1, -1)[:1 + (degrees == 180)]]
    assert any(np.allclose(seen[:, :3, :3], way, atol=1e-6) for way in ways)
    assert np.allclose(seen[:, 0, 3], np.arange(5) / 4)


def test_a_frame_is_the_picture_of_its_manifest_entry(service):
    scene = {"output": {"width": 48, "height": 32}, "objects": [{"shape": "torus"}], "time": 5,
             "camera": {"pose": np.eye(4).tolist(), "pose_axes": "opengl"}}
    files = archive(service, scene, frames=3,
                    path=[{"position": [0, 1, 3]}, {"position": [3, 1, 0]}])
    variant = json.loads(files.read("manifest.json"))["files"][1]["variant"]
    assert variant["time"] == pytest.approx(5 + 1 / 24)
    assert files.read("0001.png") == service.request({**scene, **variant}).content


@pytest.mark.parametrize("batch, pointer, words", [
    ({"path": [{"time": 1}]}, "/path", "two key frames"),
    ({"path": [{}, {}]}, "/path", '"frames"'),
    ({"path": [{"time": 0}, {}]}, "/path/1", "every key frame"),
    ({"path": [{"time": 2}, {"time": 2}]}, "/path/1", "order of time"),
    ({"path": [{"time": 0}, {"time": 1e8}]}, "/path", "seconds after"),
    ({"path": [{"time": 0}, {"time": 1e4}]}, "/path", "--max-variants"),
    ({"frames": 2, "path": [{"postion": [0, 0, 0]}, {}]}, "/path/0/postion", '"position"'),
    ({"frames": 2, "path": [{"up": [0, 1, 0]}, {"pose": np.eye(4).tolist()}]}, "/path/0", "both"),
    ({"frames": 3, "path": [{"position": [0, 0, 0]}, {"position": [0, 0, -198]}]}, "/path",
     "frame 1"),
])
def test_mistakes_are_named(service, batch, pointer, words):
    problem = service.post("/v1/batch", json={"scene": SCENE, **batch}).json()
    assert problem["pointer"] == pointer and words in problem["detail"]
