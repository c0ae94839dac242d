"""`brume dataset` from files in to files out."""
import os
import pty
import resource
import shutil
import signal
import subprocess
import time

import numpy as np
import pytest

from support.folders import DEPTH, FLAGS, Folder, put
from support.photos import channel, cv_file, npy_file, pil_file, street, transmittance
from support.service import BRUME, run


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path, 3)


def test_pictures_ground_truth_and_manifest(folder):
    lens = {"fx": 70, "fy": 75, "cx": 40, "cy": 30}
    folder.fog(*FLAGS, "--intrinsics", "70, 75, 40, 30", "--space", "srgb",
               "--channels", "depth,transmittance,clear,report")
    assert sorted(folder.versions()) == [f"{v}m/{i}.png" for v in (10, 40) for i in range(3)]
    for name in folder.versions():
        folder.assert_right(name, lens, space="srgb")
    assert np.allclose(np.load(folder.output / "depth/1.npy"), DEPTH)
    assert np.allclose(np.load(folder.output / "transmittance/40m/1.npy"),
                       transmittance(DEPTH, 40, lens), atol=1e-4)
    assert np.array_equal(folder.pixels("clear/2.png"), street(seed=2)[0])
    assert folder.manifest("report/10m/0.json")["camera"]["intrinsics"] == pytest.approx(lens)

    manifest = folder.manifest()
    assert manifest["finished"] and not manifest["failed"] and len(manifest["pairs"]) == 3
    pair = manifest["pairs"][1]
    assert pair["photo"] == str(folder.input / "1.png") and len(pair["files"]) == 8
    assert {"file": "color/40m/1.png", "channel": "color", "visibility": 40} in pair["files"]
    assert all((folder.output / entry["file"]).is_file() for entry in pair["files"])


def test_png_channels_state_their_scale_even_after_resuming(folder):
    for _ in range(2):
        folder.fog(*FLAGS, "--channels", "depth", "--channel-format", "png", "--format", "jpeg")
        files = folder.manifest()["pairs"][0]["files"]
        assert files[0]["file"] == "color/10m/0.jpg"
        assert np.allclose(folder.pixels(files[2]["file"]) * files[2]["scale"], DEPTH)


def test_only_what_is_missing_or_out_of_date_is_made_again(folder):
    folder.fog(*FLAGS)
    before = folder.versions()
    assert "3 up to date" in folder.fog(*FLAGS)
    (folder.output / "color/10m/0.png").unlink()
    (folder.output / "color/40m/1.png").write_bytes(b"")
    os.utime(folder.input / "depth/2.png", (1, 1))
    folder.fog(*FLAGS, "--visibility", "10,40,80")
    after = folder.versions()
    assert {name for name in before if after[name] == before[name]} == {"40m/0.png", "10m/1.png"}
    assert len(after) == 9
    for name in after:
        folder.assert_right(name)


def test_changed_settings_leave_nothing_stale_and_lose_nothing(folder):
    folder.fog(*FLAGS)
    old = (folder.output / "color/10m/0.png").read_bytes()
    assert "depth_scale" in folder.fog("--visibility", "10,40", status=1)
    assert not list(folder.output.rglob("*.png"))
    assert (folder.output / "color/10m/0.png.stale").read_bytes() == old
    folder.fog(*FLAGS, "--color", "black")
    assert len(folder.versions()) == 6
    for name in folder.versions():
        folder.assert_right(name, fog_color=np.zeros(3))


def test_files_that_are_not_asked_for_stay_only_while_they_fit(folder):
    def names(pattern):
        return sorted(str(path.relative_to(folder.output)) for path in folder.output.rglob(pattern))

    folder.fog(*FLAGS, "--channels", "transmittance,depth")
    folder.fog(*FLAGS, "--visibility", "10,20")
    assert not names("*.stale")
    folder.fog(*FLAGS, "--visibility", "10", "--color", "black")
    assert names("0.png") + names("0.npy") == ["color/10m/0.png", "depth/0.npy"]
    assert len(names("0.*.stale")) == 4
    folder.fog(*FLAGS, "--visibility", "10", "--depth-scale", "0.002")
    assert not names("*.npy")


def test_inputs_swapped_with_equal_size_and_time_are_drawn_again(folder):
    paths = [folder.input / f"depth/{i}.npy" for i in range(2)]
    for path, scale in zip(paths, (1000, 2000)):
        path.with_suffix(".png").unlink()
        put(path, npy_file(DEPTH * scale))
        os.utime(path, (5, 5))
    folder.fog(*FLAGS, "--channels", "depth")
    for path, content in zip(paths, [path.read_bytes() for path in reversed(paths)]):
        put(path, content)
        os.utime(path, (5, 5))
    assert "2 photos fogged, 1 up to date" in folder.fog(*FLAGS, "--channels", "depth")
    assert np.allclose(np.load(folder.output / "depth/0.npy"), 2 * DEPTH)


def test_a_copy_of_the_inputs_is_up_to_date_but_another_renderer_is_not(folder, tmp_path):
    folder.fog(*FLAGS)
    folder.input = shutil.copytree(folder.input, tmp_path / "copy")
    for program in (BRUME, f"{BRUME}-worker"):
        shutil.copy(program, tmp_path)
    command = [tmp_path / "brume", *folder.command(*FLAGS)]
    assert b"3 up to date" in subprocess.run(command, capture_output=True, check=True).stderr
    with open(tmp_path / "brume-worker", "ab") as worker:
        worker.write(b"\0")
    assert b"3 photos fogged" in subprocess.run(command, capture_output=True, check=True).stderr


def test_a_folder_of_release_0_1_0_resumes_and_loses_nothing(folder):
    old = pil_file(street()[0])
    made = {"fingerprint": "5f0c" * 8, "size": len(old), "warnings": []}
    for name in ("color/10m/0.png", "color/99m/0.png"):
        put(folder.output / name, old)
    put(folder.output / ".brume/records/0.json", {"color/10m/*.png": made, "color/99m/*.png": made})
    put(folder.output / ".brume/manifest.json.lock", b"")
    put(folder.output / "manifest.json", {"version": 1, "brume": "0.1.0", "finished": False,
                                          "folders": [], "pairs": [], "failed": [], "unused": []})
    folder.fog(*FLAGS)
    assert folder.manifest()["version"] == 1 and folder.manifest()["finished"]
    folder.assert_right("10m/0.png")
    assert (folder.output / "color/99m/0.png.stale").read_bytes() == old
    assert "3 up to date" in folder.fog(*FLAGS)


def test_failures_are_listed_and_stop_nothing_else(folder):
    put(folder.input / "0.png", pil_file(street()[0])[:900])
    put(folder.input / "lonely.png", pil_file(street()[0]))
    put(folder.input / "depth/spare.npy", npy_file(DEPTH))
    assert "2 failed" in folder.fog(*FLAGS, "--quiet", status=1)
    manifest = folder.manifest()
    assert len(manifest["pairs"]) == 2 and len(folder.versions()) == 4
    assert manifest["unused"] == [str(folder.input / "depth/spare.npy")]
    cut, lonely = manifest["failed"]
    assert cut["photo"].endswith("0.png") and "truncated" in cut["error"]
    assert "no depth map" in lonely["error"]


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_an_interrupted_run_leaves_whole_files_and_resumes(tmp_path, how):
    folder = Folder(tmp_path, 60)
    # Reading a pipe blocks, which holds the run at this pair for as long as the test needs.
    os.mkfifo(tmp_path / "gate")
    gate = folder.output / ".brume/records/9.json"
    gate.parent.mkdir(parents=True)
    gate.symlink_to(tmp_path / "gate")
    with subprocess.Popen([BRUME, *folder.command(*FLAGS)], stderr=subprocess.DEVNULL) as process:
        deadline = time.monotonic() + 120
        while len(folder.versions()) < 10 and time.monotonic() < deadline:
            time.sleep(0.01)
        process.send_signal(how)
        if how == signal.SIGTERM:
            with open(tmp_path / "gate", "r+b", buffering=0):
                gate.unlink()
        else:
            gate.unlink()
    assert process.returncode in (128 + how, -how)
    before = folder.versions()
    assert 10 <= len(before) < 120
    for name in before:
        folder.assert_right(name)
    assert not (folder.output / "manifest.json").exists() or not folder.manifest()["finished"]

    folder.fog(*FLAGS)
    after = folder.versions()
    assert len(after) == 120 and len(folder.manifest()["pairs"]) == 60
    assert sum(after[name] != before[name] for name in before) <= 4


def test_shards_share_the_work_exactly(tmp_path):
    folder = Folder(tmp_path, 5)
    shards = [subprocess.Popen([BRUME, *folder.command(*FLAGS, "-q", "--shard", f"{i}/2")])
              for i in range(2)]
    assert [shard.wait() for shard in shards] == [0, 0]
    photos = [[pair["photo"][-5] for pair in folder.manifest(f"manifest-{i}-of-2.json")["pairs"]]
              for i in range(2)]
    assert photos == [["0", "2", "4"], ["1", "3"]]
    assert "5 up to date" in folder.fog(*FLAGS)
    assert [path.name for path in folder.output.glob("*.json")] == ["manifest.json"]


def test_a_scene_file_gives_any_fog(folder, service):
    scene = {"photo": {"depth_scale": 0.001, "camera_pitch": -10},
             "fog": [{"mode": "height", "density": 1, "falloff": 0.4},
                     {"mode": "linear", "end": 90}]}
    put(folder.input.parent / "scene.json", scene)
    folder.fog("--scene", folder.input.parent / "scene.json", "--visibility", "25",
               "--channels", "transmittance")
    scene["fog"][0] = {"mode": "height", "visibility": 25, "falloff": 0.4}
    expected = channel(service, "transmittance", street()[0], DEPTH, {"camera_pitch": -10},
                       fog=scene["fog"])
    assert np.allclose(np.load(folder.output / "transmittance/25m/0.npy"), expected, atol=1e-5)


def test_camera_files(tmp_path):
    folder = Folder(tmp_path, 0)
    color = pil_file(street()[0])
    put(folder.input / "leftImg8bit/a_leftImg8bit.png", color)
    put(folder.input / "disparity/a_disparity.png", cv_file(np.full((64, 96), 513, "u2"), ".png"))
    put(folder.input / "camera/a_camera.json",
        {"extrinsic": {"baseline": 0.25, "pitch": 0.04, "z": 1.22},
         "intrinsic": {"fx": 80, "fy": 81, "u0": 50, "v0": 30}})
    put(folder.input / "piano/im0.png", color)
    put(folder.input / "piano/disp0.pfm", cv_file(np.full((64, 96), 2.5, "f4"), ".pfm"))
    put(folder.input / "piano/calib.txt",
        b"cam0=[90 0 40; 0 90 31; 0 0 1]\r\ncam1=[90 0 42; 0 90 31; 0 0 1]\r\n"
        b"doffs=2\r\nbaseline=150\r\n")
    folder.fog("--visibility", "10", "--preset", "cityscapes", "--channels", "depth,report")
    assert np.allclose(np.load(folder.output / "depth/leftImg8bit/a_leftImg8bit.npy"), 10)
    assert np.allclose(np.load(folder.output / "depth/piano/im0.npy"), 3)
    camera = folder.manifest("report/10m/leftImg8bit/a_leftImg8bit.json")["camera"]
    assert camera["intrinsics"] == pytest.approx({"fx": 80, "fy": 81, "cx": 50, "cy": 30})
    assert camera["camera_to_world"][1][2:] == pytest.approx([-np.sin(0.04), 1.22])


def test_a_shared_camera_file_and_one_that_is_not_understood(folder):
    lens = {"fx": 50, "fy": 50, "cx": 20, "cy": 30}
    put(folder.input / "camera.json", {"intrinsics": lens, "metres_per_unit": 0.001})
    folder.fog(*FLAGS[:4])
    folder.assert_right("10m/0.png", lens)
    put(folder.input / "camera.json", {"make": "Acme"})
    assert "3 with warnings" in folder.fog(*FLAGS)
    assert "camera.json" in folder.manifest()["pairs"][0]["warnings"][0]
    folder.assert_right("10m/0.png")


def test_results_inside_the_input_are_not_taken_for_photos(folder):
    folder.output = folder.input / "foggy"
    folder.fog(*FLAGS)
    assert "3 up to date, 0 failed" in folder.fog(*FLAGS)


def test_the_users_own_files_are_never_overwritten(folder):
    put(folder.output / "manifest.json", b"mine")
    assert "not from an earlier run" in folder.fog(*FLAGS, status=1)
    assert (folder.output / "manifest.json").read_bytes() == b"mine"
    folder.output = folder.input
    assert "holds the input" in folder.fog(*FLAGS, status=1)


@pytest.mark.parametrize("flags, cause", [
    (["--visibility", "10;20"], "--visibility"), (["--visibility", "0"], "above 0"),
    (["--preset", "kiti"], "kitti"), (["--channels", "id"], "--channels"),
    (["--intrinsics", "1,2,3"], "four numbers"), (["--shard", "2/2"], "0 to N-1"),
    (["--visibility", "60..5"], "rising"), (["--seed", "x"], "--seed"),
    (["--group", "drive"], "sequence"), (["--labels", "kitti"], "none of the photos"),
    (["--min-transmittance", "0.1"], "needs --labels"),
    (["--exclude", "*.png"], "no photos"), (["--depth", "nowhere"], "nowhere")])
def test_mistakes_are_named_before_any_work(folder, flags, cause):
    result = run(*folder.command(*FLAGS, *flags), text=True)
    assert result.returncode and cause in result.stderr
    assert not folder.output.exists()


def test_a_full_disk_stops_the_run_and_leaves_no_half_file(folder):
    def allow_small_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    flags = [*FLAGS, "--format", "npy"]
    result = run(*folder.command(*flags), text=True, preexec_fn=allow_small_files)
    assert result.returncode == 1
    assert "cannot write" in result.stderr and "the same command resumes" in result.stderr
    assert not folder.manifest()["finished"] and not folder.versions()
    folder.fog(*flags)
    assert folder.manifest()["finished"] and len(folder.versions()) == 6


def test_a_terminal_shows_a_progress_bar(folder):
    screen, terminal = pty.openpty()
    with os.fdopen(screen, "rb", buffering=0) as shown:
        with os.fdopen(terminal, "wb") as output:
            process = subprocess.Popen([BRUME, *folder.command(*FLAGS)], stderr=output)
        text = b""
        while b"photos fogged" not in text:
            text += shown.read(4096)
        assert process.wait() == 0
    assert b"[####################] 3/3, 0 failed" in text.split(b"\n")[0]
