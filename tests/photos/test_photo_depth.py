"""How depth maps are understood, aligned and completed."""
import io

import cv2
import numpy as np
import pytest
from PIL import Image, ImageOps

from support.photos import (FOG, FOG_COLOR, ask, channel, cv_file, pil_file, pixels_of, rays,
                            refusal, street)

COLOR, DEPTH = street()
LENS = {"fx": 70, "fy": 75, "cx": 44.5, "cy": 35}
CAMERA = {"intrinsics": LENS}
HOLE = np.zeros(DEPTH.shape, bool)
HOLE[20:32, 34:48] = True  # across the red board's edge


def png16(values):
    return cv_file(np.round(values).astype(np.uint16), ".png")


def depth_of(service, depth, color=COLOR, **photo):
    return channel(service, "depth", color, depth, photo, camera=CAMERA)


@pytest.mark.parametrize("preset, units", [("kitti", 256), ("virtual_kitti", 100), ("nyu", 1000),
                                           ("tum", 5000)])
def test_presets(service, preset, units):
    stored = np.round(DEPTH * 0.7 * units) * ~HOLE
    actual = depth_of(service, png16(stored), preset=preset, holes="far")
    assert np.allclose(actual, np.where(HOLE, np.inf, stored / units), rtol=1e-6)
    assert np.allclose(depth_of(service, DEPTH, preset=preset), DEPTH, rtol=1e-6)


@pytest.mark.parametrize("sky", [0xFFFFFF, 0xFFFFFA], ids=["CARLA", "SHIFT"])
def test_sky_values(service, sky):
    virtual = png16(np.where(HOLE, 65535, DEPTH * 100))
    packed = np.where(HOLE, sky, np.round(DEPTH / 1000 * 0xFFFFFF)).astype("<u4")
    carla = pil_file(packed.view(np.uint8).reshape(64, 96, 4)[..., :3].copy())
    expected = np.where(HOLE, np.inf, DEPTH)
    assert np.allclose(depth_of(service, virtual, preset="virtual_kitti"), expected, atol=0.006)
    assert np.allclose(depth_of(service, carla, preset="carla"), expected, atol=1e-4)
    assert np.allclose(depth_of(service, np.where(HOLE, 1e10, DEPTH)), expected)


def test_cityscapes_disparity(service):
    stored = np.round(0.22 * 70 / DEPTH * 256) + 1
    expected = 0.22 * 70 / ((stored - 1) / 256)
    stored[HOLE], expected[HOLE] = 1, np.inf
    stored[20, 20] = 0
    actual = depth_of(service, png16(stored), preset="cityscapes", baseline=0.22)
    assert np.allclose(actual, expected, rtol=1e-5)


def test_disparity_is_in_the_pixels_of_its_own_map(service):
    actual = depth_of(service, np.full((32, 48), 3.5), depth_kind="disparity", baseline=0.5)
    assert np.allclose(actual, 0.5 * 35 / 3.5)


def test_distance_along_the_ray(service):
    distance = DEPTH * np.linalg.norm(rays(DEPTH.shape, LENS), axis=2)
    assert np.allclose(depth_of(service, distance, depth_kind="distance"), DEPTH, rtol=1e-5)


def test_relative_inverse_depth(service):
    span = {"depth_kind": "inverse", "nearest": 3, "farthest": float(DEPTH.max())}
    assert np.allclose(depth_of(service, 40 / DEPTH - 7, **span), DEPTH, rtol=1e-4)
    picture = cv2.normalize(1 / DEPTH, None, 0, 255, cv2.NORM_MINMAX, cv2.CV_8U)
    actual = depth_of(service, pil_file(np.dstack([picture] * 3)), **span)
    assert np.allclose(actual, DEPTH, rtol=0.01)


@pytest.mark.parametrize("missing", [0, np.nan, -1, -np.inf])
def test_holes_are_filled_from_their_own_side_of_an_edge(service, missing):
    actual = depth_of(service, np.where(HOLE, missing, DEPTH))
    assert np.allclose(actual[~HOLE], DEPTH[~HOLE], rtol=1e-6)
    assert np.mean(np.abs(actual / DEPTH - 1)[HOLE] < 0.15) > 0.95


def test_sparse_maps_are_filled(service):
    kept = np.random.default_rng(4).random(DEPTH.shape) < 0.1
    assert np.mean(np.abs(depth_of(service, DEPTH * kept) / DEPTH - 1) < 0.15) > 0.9
    for size in (32, 48), (64, 96), (128, 192):
        single = np.zeros(size)
        single[0, 0] = 5
        assert np.allclose(depth_of(service, single, find_sky=False), 5)


@pytest.mark.parametrize("step", [1, 2])
def test_other_policies_for_holes(service, step):
    depth = (DEPTH * ~HOLE)[::step, ::step]
    clear = pixels_of(ask(service, COLOR, depth, {"holes": "clear"}, fog=FOG))
    assert np.array_equal((clear == COLOR).all(axis=2), HOLE)
    far = pixels_of(ask(service, COLOR, depth, {"holes": "far"}, fog=FOG))
    assert (far[24:28, 38:44] == FOG_COLOR).all()
    refused = refusal(ask(service, COLOR, depth, {"holes": "error"}))
    assert f"holes at {168 // step ** 2} " in refused


@pytest.mark.parametrize("size", [(96, 64), (48, 32), (72, 48)])
def test_a_small_map_is_upsampled_along_the_photos_edges(service, size):
    color, depth = street(384, 256)
    small = cv2.resize(depth, size, interpolation=cv2.INTER_NEAREST_EXACT)
    actual = depth_of(service, small, color)
    blocky = cv2.resize(small, (384, 256), interpolation=cv2.INTER_NEAREST_EXACT)
    wrong, wrong_blocky = (np.sum(np.abs(z / depth - 1) > 0.02) for z in (actual, blocky))
    assert wrong < wrong_blocky / 10


def test_upsampling_keeps_a_textured_plane_flat(service):
    color = np.random.default_rng(5).integers(0, 256, COLOR.shape, np.uint8)
    plane, small = (np.tile(1 / (0.01 + (np.arange(rows)[:, None] + 0.5) / rows), rows * 3 // 2)
                    for rows in (64, 16))
    assert np.allclose(depth_of(service, small, color)[2:-2], plane[2:-2], rtol=1e-4)


def test_a_large_map_is_sampled(service):
    assert np.allclose(depth_of(service, DEPTH.repeat(3, 0).repeat(3, 1)), DEPTH)


def stored_as(upright, orientation):
    """The pixels that a file with this EXIF orientation holds."""
    ways = [upright, upright[:, ::-1], upright[::-1, ::-1], upright[::-1], upright.swapaxes(0, 1),
            np.rot90(upright), upright[::-1, ::-1].swapaxes(0, 1), np.rot90(upright, -1)]
    return np.ascontiguousarray(ways[orientation - 1])


def with_exif(upright, orientation, kind="JPEG", **options):
    exif = Image.Exif()
    exif[0x112] = orientation
    return pil_file(stored_as(upright, orientation), kind, exif=exif, **options)


@pytest.mark.parametrize("layout", ["stored", "upright"])
@pytest.mark.parametrize("width", [96, 64])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_depth_stays_aligned_under_exif(service, orientation, width, layout):
    color, depth = street(width, 64)
    file = with_exif(color, orientation)
    given = stored_as(depth, orientation) if layout == "stored" else depth
    assert np.allclose(depth_of(service, given, file), depth)
    shown = ImageOps.exif_transpose(Image.open(io.BytesIO(file)))
    assert np.array_equal(pixels_of(ask(service, file, given)), shown)


@pytest.mark.parametrize("kind, options", [("PNG", {}), ("WEBP", {"lossless": True})])
def test_exif_in_other_formats_and_in_the_depth_map(service, kind, options):
    file = with_exif(COLOR, 3, kind, **options)
    metres = np.uint8(DEPTH)
    assert np.array_equal(pixels_of(ask(service, file, DEPTH)), COLOR)
    assert np.allclose(depth_of(service, with_exif(metres, 3, "PNG"), file, depth_scale=1), metres)


@pytest.mark.parametrize("orientation, lens", [
    (3, {"fx": 70, "fy": 75, "cx": 50.5, "cy": 28}),
    (6, {"fx": 75, "fy": 70, "cx": 35, "cy": 50.5}), (6, LENS)])
def test_intrinsics_turn_with_the_photo(service, orientation, lens):
    actual = channel(service, "distance", with_exif(COLOR, orientation),
                     stored_as(DEPTH, orientation), camera={"intrinsics": lens})
    assert np.allclose(actual, DEPTH * np.linalg.norm(rays(DEPTH.shape, LENS), axis=2), rtol=1e-4)


def test_a_layout_that_cannot_be_told_is_asked_for(service):
    file = with_exif(COLOR * 0 + 128, 3)
    assert "depth_layout" in refusal(ask(service, file, DEPTH))
    assert np.allclose(depth_of(service, DEPTH, file, depth_layout="upright"), DEPTH)
    assert np.allclose(depth_of(service, DEPTH, file, depth_layout="stored"), DEPTH[::-1, ::-1])


FALSE_COLOR = cv2.applyColorMap(np.uint8(DEPTH * 15), cv2.COLORMAP_INFERNO)


@pytest.mark.parametrize("depth, photo, cause", [
    (pil_file(FALSE_COLOR), {"depth_scale": 1}, "False colour"),
    (pil_file(FALSE_COLOR, "JPEG"), {}, "False colour"),
    (png16(DEPTH * 1000), {}, "depth_scale"),
    (np.int32(DEPTH * 1000), {}, "depth_scale"),
    (np.round(DEPTH * 1000), {"preset": "nyu"}, "whole numbers"),
    (pil_file(np.uint8(DEPTH)), {"preset": "kitti"}, "8 bits"),
    (pil_file(np.dstack([np.uint8(DEPTH)] * 3)), {"preset": "carla"}, "raw depth"),
    (DEPTH[:, :80], {}, "80×64 but the photo is 96×64, a different aspect ratio"),
    (DEPTH[:63], {}, "aspect ratio"),
    (DEPTH.T, {}, "transposed"),
    (-DEPTH, {}, "no valid pixel"),
    (DEPTH, {"depth_kind": "disparity"}, "baseline"),
    (DEPTH, {"preset": "middlebury", "baseline": 0.2}, "intrinsics"),
    (DEPTH * 0, {"depth_kind": "inverse", "nearest": 1, "farthest": 9}, "two different values"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_mistakes_are_named(service, depth, photo, cause):
    assert cause in refusal(ask(service, COLOR, depth, photo))


def test_swapped_files_are_named(service):
    assert "depth map" in refusal(ask(service, cv_file(DEPTH, ".pfm"), pil_file(COLOR)))


@pytest.mark.parametrize("orientation", [2, 3, 4])
@pytest.mark.parametrize("name", ["corridor/color.png", "skatepark-night/color.jpg",
                                  "tum-office/color.png", "middlebury-motorcycle/color.png"])
def test_edges_tell_the_layout_of_real_pairs(service, corpus, name, orientation):
    path = corpus / "rgbd" / name
    file = with_exif(np.asarray(Image.open(path).convert("RGB")), orientation)
    depth = cv2.imread(str(next(path.parent.glob("depth.*"))), cv2.IMREAD_UNCHANGED)
    if (path.parent.name, orientation) == ("corridor", 2):  # nearly its own mirror image
        assert "depth_layout" in refusal(ask(service, file, depth, {"depth_scale": 1}))
        return
    for given in depth, stored_as(depth, orientation):
        actual = channel(service, "depth", file, given, {"depth_scale": 1, "holes": "clear"})
        assert np.allclose(actual, depth)
