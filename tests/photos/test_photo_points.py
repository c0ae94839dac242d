"""Point clouds: their files, and the depth that is made of them, on a street of our own."""
import io
import struct

import cv2
import numpy as np
import pytest
from PIL import Image

from quality.clouds import WEATHERS, clouded
from support.photos import ask, channel, npy_file, pil_file, pixels_of, rays, refusal
from support.street import Street, ask_with_points, lens_of, matrix_of, overcast

MEASURED, FILLED, SKY, ESTIMATED = range(4)


@pytest.fixture(scope="module")
def street(service):
    return Street(service)


def complete(street, points, name="depth", photo=None, matrix=None, **fields):
    photo = street.photo if photo is None else photo
    return pixels_of(ask_with_points(street.service, photo, points,
                                     matrix or matrix_of(street.lens), name, fields))


def error(depth, truth):
    return np.abs(0.05 ** (depth / 100) - 0.05 ** (truth / 100))


def pcd(points, encoding, body):
    return (f"# .PCD v0.7\nVERSION 0.7\nFIELDS ring x y z\nSIZE 2 4 4 4\nTYPE U F F F\n"
            f"COUNT 1 1 1 1\nPOINTS {len(points)}\nDATA {encoding}\n").encode() + body


def compressed_pcd(points):
    """Zeros as one literal and references to it, then the coordinates as literals."""
    zeros, stream = 2 * len(points) - 1, b"\0\0"
    while zeros >= 264:
        stream, zeros = stream + b"\xe0\xff\0", zeros - 264
    rest = bytes(zeros) + points.T.tobytes()
    for start in range(0, len(rest), 32):
        stream += bytes([len(rest[start:start + 32]) - 1]) + rest[start:start + 32]
    sizes = struct.pack("<II", len(stream), 14 * len(points))
    return pcd(points, "binary_compressed", sizes + stream)


def npz(**arrays):
    file = io.BytesIO()
    np.savez_compressed(file, **arrays)
    return file.getvalue()


def with_columns(points, count):
    extra = np.random.default_rng(0).random((len(points), count - 3)) * [255, 32, 1][:count - 3]
    return np.float32(np.c_[points, extra])


def text_rows(points, lead=""):
    return "".join(f"{lead}{x!r} {y!r} {z!r}\r\n" for x, y, z in points.tolist()).encode()


def ply(points, encoding, body):
    return (f"ply\nformat {encoding} 1.0\nelement vertex {len(points)}\nproperty float x\n"
            "property float y\nproperty float z\nend_header\n").encode() + body


WRITERS = {
    "kitti": lambda points: with_columns(points, 4).tobytes(),
    "nuscenes": lambda points: with_columns(points, 5).tobytes(),
    "waymo": lambda points: with_columns(points, 6).tobytes(),
    "bare": lambda points: points.tobytes(),
    "shuffled": lambda points: np.random.default_rng(1).permutation(
        with_columns(points, 5)).tobytes(),
    "doubles": lambda points: npy_file(np.float64(with_columns(points, 4))),
    "columns": lambda points: npy_file(np.ascontiguousarray(points.T)),
    "fortran": lambda points: npy_file(np.asfortranarray(points)),
    "big-endian": lambda points: npy_file(points.astype(">f4")),
    "missing returns": lambda points: npy_file(np.r_[points, [[np.nan] * 3, [0] * 3]]),
    "npz": lambda points: npz(data=points, colors=np.zeros((len(points), 9))),
    "pcd text": lambda points: pcd(points, "ascii", text_rows(points, "7 ")),
    "pcd": lambda points: pcd(points, "binary", b"".join(b"\7\0" + p.tobytes() for p in points)),
    "pcd compressed": compressed_pcd,
    "ply text": lambda points: ply(points, "ascii", text_rows(points)),
    "ply": lambda points: ply(points, "binary_little_endian", points.tobytes()),
}


@pytest.mark.parametrize("kind", WRITERS)
def test_every_file_gives_the_same_depth(street, kind):
    points = street.sweep(32)
    points = points[:len(points) // 60 * 60]  # so that its size fits any count of columns
    assert np.allclose(complete(street, WRITERS[kind](points)), complete(street, points))


def test_the_matrix_gives_the_pose_and_the_lens(street):
    points = street.sweep()
    turn, shift = cv2.Rodrigues(np.array([1.2, -0.4, 0.7]))[0], np.array([3e5, -4e6, 80])
    matrix = np.array(matrix_of(street.lens))[:, :3] @ np.c_[turn, -turn @ shift]
    distance = complete(street, points @ turn + shift, "distance", matrix=matrix.tolist())
    expected = complete(street, points) * np.linalg.norm(rays(distance.shape, street.lens), axis=2)
    assert np.mean(np.isclose(distance, expected, rtol=1e-3)) > 0.999


def test_points_lie_as_a_turned_photo_is_stored(street):
    exif = Image.Exif()
    exif[0x112] = 3
    file = pil_file(street.photo[::-1, ::-1].copy(), exif=exif)
    assert np.allclose(complete(street, street.sweep() * [-1, -1, 1], photo=file),
                       complete(street, street.sweep()), rtol=1e-4)


@pytest.mark.parametrize("change, cause", [
    (lambda points: points * [1, 1, -1], "none of the"),
    (lambda points: points[:0], "none of the 0 points"),
    (lambda points: points.tobytes()[:-2], "cut short"),
    (lambda points: npy_file(points)[:-8], "truncated"),
    (lambda points: points[:, :2], "N×3"),
    (lambda points: np.float64(points).tobytes(), "float32"),
    (lambda points: compressed_pcd(points)[:-9], "cut short"),
    (lambda points: pcd(points, "binary", b"short"), "cut short"),
    (lambda points: pcd(points, "ascii", text_rows(points)), "damaged"),
    (lambda points: pcd(points, "ascii", b"").replace(b" z", b" w"), "FIELDS x, y and z"),
    (lambda points: b"LASF" + bytes(300), "LAS"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_mistakes_are_named(street, change, cause):
    reply = ask_with_points(street.service, street.photo, change(street.sweep(32)),
                            matrix_of(street.lens))
    assert cause in refusal(reply)


@pytest.mark.parametrize("count", [1, 2, 3, 40])
def test_a_few_points_on_one_line_are_enough(street, count):
    points = np.c_[np.linspace(-2, 2, count), np.ones(count), np.full(count, 10)]
    assert np.isclose(complete(street, points)[~street.sky], 10, rtol=1e-3).mean() > 0.99


@pytest.mark.parametrize("rings", [32, 64])
def test_a_sweep_gives_the_street(street, rings):
    points = street.sweep(rings)
    depth, sources = (complete(street, points, name) for name in ("depth", "depth_source"))
    assert np.isinf(depth[street.sky]).mean() > 0.98
    assert np.isfinite(depth[~street.sky]).mean() > 0.99
    assert error(depth, street.depth).mean() < 0.012
    road = np.s_[170:235, 180:300]
    assert np.allclose(depth[road], street.depth[road], rtol=0.002)
    assert np.array_equal(sources == SKY, np.isinf(depth))
    assert np.allclose(depth[sources == MEASURED], street.depth[sources == MEASURED])
    assert (sources == MEASURED).sum() > 0.95 * len(np.unique(points, axis=0))
    assert set(np.unique(sources)) == {MEASURED, FILLED, SKY}


def test_a_sparse_map_is_filled_as_its_points_are(street):
    points = street.sweep(32)
    sparse = np.where(complete(street, points, "depth_source", outliers="keep") == MEASURED,
                      street.depth, 0)
    depth = channel(street.service, "depth", street.photo, sparse,
                    camera={"intrinsics": street.lens})
    assert np.allclose(depth, complete(street, points), rtol=1e-3)


def test_points_that_the_camera_cannot_see_are_dropped(street):
    points = street.sweep(above=0.5)
    near = cv2.erode(np.uint8(street.depth < 12), np.ones((3, 3))) > 0
    kept, dropped = (complete(street, points, outliers=choice)[near] > 1.4 * street.depth[near]
                     for choice in ("keep", "auto"))
    assert kept.sum() > 100 and dropped.sum() < kept.sum() / 4


@pytest.mark.parametrize("level", [230, 160, 100])
@pytest.mark.parametrize("rings", [32, 64])
def test_heavy_cloud_is_sky(street, rings, level):
    depth = complete(street, street.sweep(rings), photo=overcast(street.photo, street.sky, level))
    assert np.isinf(depth[street.sky]).mean() > 0.97
    assert np.isfinite(depth[~street.sky]).mean() > 0.98


@pytest.mark.parametrize("weather", WEATHERS)
def test_cloud_of_any_texture_is_sky(street, weather):
    """A cloud may take on the very colour of the grey wall beside it, and is then lost."""
    points = street.sweep()
    found = np.isinf([
        complete(street, points, photo=clouded(street.photo, street.sky, weather, seed))
        for seed in range(8)])
    assert (found[:, street.sky].mean(axis=1) > 0.94).sum() >= 7
    assert found[:, ~street.sky].mean(axis=1).max() < 0.03


def test_a_black_first_row_leaves_no_line_over_the_sky(street):
    photo = street.photo.copy()
    photo[0] = 5
    sky = np.isinf(complete(street, street.sweep(), photo=photo))
    assert sky[0][street.sky[0]].mean() > 0.98


def test_a_bridge_above_the_sweep_is_not_sky(street):
    photo = street.photo.copy()
    photo[:40] = 95
    depth = complete(street, street.sweep(), photo=photo)
    assert np.isfinite(depth[:38]).all()


def test_still_things_do_not_jump_between_frames(service):
    misses = []
    for forward in np.arange(5) * 0.7:
        street = Street(service, forward=forward)
        depth = complete(street, street.sweep(above=0.1))
        crown = (street.photo[..., 1] > 1.3 * street.photo[..., 0]) & (street.depth < 40)
        misses.append(np.median(0.05 ** (depth[crown] / 100) - 0.05 ** (street.depth[crown] / 100)))
    assert np.abs(np.diff(misses)).max() < 0.04


def labels(sky, value, others):
    return np.uint8(np.where(sky[..., None], value, others).squeeze())


@pytest.mark.parametrize("write, fields", [
    (lambda sky: pil_file(labels(sky, 255, 0)), {}),
    (lambda sky: pil_file(sky), {}),
    (npy_file, {}),
    (lambda sky: pil_file(labels(sky, 255, 0), "JPEG"), {}),
    (lambda sky: pil_file(labels(sky, 23, 26).repeat(2, 0).repeat(2, 1)), {"sky_label": 23}),
    (lambda sky: pil_file(labels(sky, [13, 0, 0], [7, 0, 0])), {"sky_label": 13}),
    (lambda sky: pil_file(labels(sky, [70, 130, 180], [70, 70, 70])), {"sky_label": 0x4682b4}),
])
def test_a_mask_says_where_the_sky_is(street, write, fields):
    sky = street.sky & (np.arange(640) < 320)
    files = {"a": pil_file(street.photo), "b": street.sweep().tobytes(), "c": write(sky)}
    photo = {"color": "a", "points": "b", "projection": matrix_of(street.lens), "sky_mask": "c"}
    depth = street.service.render({"photo": {**photo, **fields},
                                   "output": {"channel": "depth", "format": "npy"}}, files)
    assert np.array_equal(np.isinf(depth), sky)


@pytest.mark.parametrize("mask, cause", [(lambda sky: labels(sky, 23, 11), "sky_label"),
                                         (lambda sky: sky[:100], "aspect ratio")])
def test_masks_that_cannot_be_understood(street, mask, cause):
    files = {"a": pil_file(street.photo), "b": npy_file(street.depth),
             "c": pil_file(mask(street.sky))}
    scene = {"photo": {"color": "a", "depth": "b", "sky_mask": "c"}}
    assert cause in refusal(street.service.request(scene, files))


def test_dense_depth_is_all_measured_or_sky(street):
    reply = ask(street.service, street.photo, street.depth, output={"channel": "depth_source"})
    assert np.array_equal(pixels_of(reply), np.where(street.sky, SKY, MEASURED))
    assert "photo" in refusal(street.service.request({"output": {"channel": "depth_source"}}))


def test_holes_in_dense_depth_may_be_sky_but_not_indoors(street):
    holed = np.where(street.sky, 0, street.depth)
    depth = channel(street.service, "depth", street.photo, holed)
    assert np.array_equal(depth[~street.sky], street.depth[~street.sky])
    assert np.isinf(depth[street.sky]).mean() > 0.98
    assert np.isfinite(channel(street.service, "depth", street.photo, holed / 40)).all()
    assert np.isfinite(
        channel(street.service, "depth", street.photo, holed, {"find_sky": False})).all()


def test_what_a_stereo_matcher_gets_wrong_is_dropped(street):
    stored = street.disparity(0.5, 48)
    stored[205:, 250:400] = 1 + 256 * 3  # the sky, mirrored in a bonnet
    stored[170:173, 300:305] = 1 + 256 * 45
    kept, cleaned = (
        error(channel(street.service, "depth", street.photo, pil_file(stored),
                      {"preset": "cityscapes", "baseline": 0.5, "outliers": choice},
                      camera={"intrinsics": street.lens}), street.depth)
        for choice in ("keep", "auto"))
    for place in np.s_[140:, :12], np.s_[205:, 250:400], np.s_[170:173, 300:305]:
        assert cleaned[place].mean() < 0.02 < 0.1 < kept[place].mean()
    assert cleaned[street.sky].mean() < 0.02 and cleaned.mean() < 0.03


@pytest.mark.parametrize("height, pitch", [(1.65, 0), (3, -4)])
def test_depth_is_estimated_from_level_ground(street, height, pitch):
    photo = {"color": "a", "estimate_depth": True, "camera_height": height, "camera_pitch": pitch}
    depth, sources = (
        street.service.render({"photo": photo, "camera": {"intrinsics": street.lens},
                               "output": {"channel": name, "format": "npy"}},
                              {"a": pil_file(street.photo)}) for name in ("depth", "depth_source"))
    drop = rays(depth.shape, street.lens) @ [0, np.cos(np.radians(pitch)),
                                             -np.sin(np.radians(pitch))]
    assert np.allclose(depth[180:], height / drop[180:], rtol=1e-4)
    assert np.mean((sources == SKY)[:80] == street.sky[:80]) > 0.97
    assert np.array_equal(sources == ESTIMATED, np.isfinite(depth))


def points_of(depth, lens, rows):
    """Every third pixel of these rows."""
    points = (rays(depth.shape, lens) * depth[..., None])[rows, ::3].reshape(-1, 3)
    return points[np.isfinite(points).all(axis=1)]


def test_strays_on_a_wall_leave_no_blot_but_a_pole_stays(street):
    photo, depth = np.full((200, 400, 3), 60, np.uint8), np.full((200, 400), 25.0)
    photo[:, 300:306], depth[:, 300:306] = 170, 5
    swept = depth.copy()
    swept[96:104, 99:108] = 5
    lens = lens_of(400, 200, 700)
    result = complete(street, points_of(swept, lens, np.s_[::4]), photo=photo,
                      matrix=matrix_of(lens))
    assert error(result, depth)[:, :290].max() < 0.02
    assert np.allclose(result[:, 301:305], 5, rtol=0.05)
