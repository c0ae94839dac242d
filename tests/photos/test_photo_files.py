"""Photos and depth maps as phones, sensors, simulators and estimators write them."""
import io
import json
import struct

import cv2
import numpy as np
import pytest
from PIL import Image, ImageCms
from PIL.TiffImagePlugin import IFDRational

from support.folders import Folder, put
from support.photos import (ask, channel, cv_file, npy_file, pil_file, pixels_of, refusal, street)

COLOR = street()[0]
RAMP = np.repeat(np.linspace(40, 4, 64, dtype="f4")[:, None], 96, axis=1)
RANGE = {"nearest": 4, "farthest": 40}
LEVELS = np.uint8(np.round((1 / RAMP - 1 / 40) / (1 / 4 - 1 / 40) * 255))
OF_LEVELS = 1 / (1 / 40 + LEVELS / 255 * (1 / 4 - 1 / 40))


def depth_of(service, file, **photo):
    return channel(service, "depth", COLOR, file, photo)


def report_of(service, color, depth=RAMP, photo=None, **scene):
    reply = ask(service, color, depth, photo, output={"format": "json"}, **scene)
    assert reply.status_code == 200, reply.text
    return reply.json()


def test_a_sensors_greatest_value_is_a_hole_but_a_renderers_is_far(service):
    stored = np.full((64, 96), 8000, np.uint16)
    stored[50:55, 28:33] = 65535
    assert np.allclose(depth_of(service, cv_file(stored, ".png"), depth_scale=0.001), 8, rtol=1e-3)
    far = depth_of(service, cv_file(stored, ".png"), depth_scale=0.01)[52, 30]
    assert far == pytest.approx(655.35)


def test_airsim_writes_the_top_row_first_only_in_a_pfm(service):
    file = b"Pf\n96 64\n-1.0\n" + RAMP.astype("<f4").tobytes()
    assert np.allclose(depth_of(service, file, preset="airsim"), RAMP)
    assert np.allclose(depth_of(service, RAMP, preset="airsim"), RAMP)
    assert "airsim" in " ".join(report_of(service, COLOR, file)["warnings"])


def test_tartanair_packs_floats_into_colours(service):
    file = cv_file(RAMP.astype("<f4").view("u1").reshape(64, 96, 4), ".png")
    assert np.allclose(depth_of(service, file, preset="tartanair"), RAMP)


def test_relative_depth_is_taken_as_such_only_when_it_looks_so(service):
    relative = (RAMP - 4) / 36
    assert np.allclose(depth_of(service, relative, **RANGE), RAMP, rtol=1e-5)
    grey = cv_file(np.uint16(relative * 65535), ".png")
    assert np.allclose(depth_of(service, grey, depth_kind="relative", **RANGE), RAMP, atol=1e-3)
    for other in (np.float32(LEVELS / 255), RAMP):
        assert '"inverse" if' in refusal(ask(service, COLOR, other, RANGE))
    wrong = report_of(service, COLOR, relative, {"depth_kind": "inverse", **RANGE})
    assert "back to front" in " ".join(wrong["warnings"])


@pytest.mark.parametrize("size", [(160, 48), (32, 32), (40, 100), (96, 32)])
def test_a_map_in_a_networks_shape_is_stretched_on_request(service, size):
    slope = np.float32(500 / (RAMP + 20))
    squeezed = 1 / cv2.resize(1 / slope, size)
    assert "stretch" in refusal(ask(service, COLOR, squeezed))
    assert np.allclose(depth_of(service, squeezed, stretch=True)[2:-2], slope[2:-2], rtol=0.01)


def spectral_r(levels):
    stops = np.frombuffer(bytes.fromhex("9e0142d53e4ff46d43fdae61fee08bffffbfe6f598abdda466c2a5"
                                        "3288bd5e4fa2"), "u1").reshape(-1, 3)[::-1] / 255
    channels = [np.interp(levels / 255, np.linspace(0, 1, 11), values) for values in stops.T]
    return np.uint8(np.dstack(channels) * 255)


@pytest.mark.parametrize("colors", [
    spectral_r(LEVELS), cv2.applyColorMap(LEVELS, cv2.COLORMAP_INFERNO)[..., ::-1],
    np.dstack([LEVELS] * 3)], ids=["spectral", "inferno", "grey"])
@pytest.mark.parametrize("caption", [None, 0, 60])
def test_depth_anythings_pictures(service, colors, caption):
    if caption is not None:
        colors = np.hstack([COLOR, np.full((64, 50, 3), 255, np.uint8), colors])
        colors = np.pad(colors, [(caption, 0), (0, 0), (0, 0)], constant_values=255)
    depth = depth_of(service, pil_file(colors), depth_kind="inverse", **RANGE)
    assert np.allclose(depth, OF_LEVELS, rtol=1e-5)


@pytest.mark.parametrize("name, stored", [
    ("a_disp.npy", cv2.resize(1 / RAMP, (160, 64))[None, None]),
    ("a-dpt_large_384.pfm", 900 / RAMP), ("depth_npy/a_pred.npy", (RAMP - 4) / 36)])
def test_an_estimators_folder_needs_only_the_range(tmp_path, name, stored):
    folder = Folder(tmp_path, 0)
    put(folder.input / "a.png", pil_file(COLOR))
    put(tmp_path / "maps" / name, npy_file(stored) if "npy" in name else cv_file(stored, ".pfm"))
    flags = ["--depth", tmp_path / "maps", "--visibility", "50", "--channels", "depth"]
    assert "nearest" in folder.fog(*flags, status=1)
    folder.fog(*flags, "--nearest", "4", "--farthest", "40")
    assert np.allclose(np.load(folder.output / "depth/a.npy"), RAMP, rtol=0.01)


def with_exif(tags):
    exif = Image.Exif()
    exif[0x8769] = tags
    return pil_file(COLOR, "JPEG", exif=exif)


def test_the_camera_is_the_scenes_then_exifs_then_the_presets_then_a_guess(service):
    def focal(color, photo=None, **scene):
        report = report_of(service, color, RAMP, photo, **scene)
        return report["camera"]["intrinsics"]["fx"], json.dumps(report["warnings"])

    phone, at_45 = with_exif({0xA405: 26}), pytest.approx(32 / np.tan(np.pi / 8))
    simulator = {"preset": "airsim"}
    assert focal(phone, simulator, camera={"fov": 45}) == (at_45, "[]")
    assert focal(phone, simulator) == (pytest.approx(26 / 36 * 96, rel=1e-4), "[]")
    reflex = with_exif({0x920A: IFDRational(18), 0xA20E: IFDRational(2000), 0xA210: 3,
                        0xA002: 4800, 0xA003: 3200})
    assert focal(reflex) == (pytest.approx(18 / 24 * 96), "[]")
    assert focal(COLOR, simulator) == (pytest.approx(48), "[]")
    fx, warnings = focal(COLOR, {"preset": "tum"})  # whose photos have another shape
    assert fx == at_45 and "guess" in warnings
    half = report_of(service, COLOR[:60, :80], RAMP[:60, :80], {"preset": "tum"})
    assert half["camera"]["intrinsics"]["fx"] == pytest.approx(525 / 8)


def test_intrinsics_of_another_size_are_named(service):
    def warnings(cx, cy):
        camera = {"intrinsics": {"fx": 90, "cx": cx, "cy": cy}}
        return " ".join(report_of(service, COLOR, camera=camera)["warnings"])

    assert "96x64" in warnings(95.5, 63.5) and "192x128" in warnings(95.5, 63.5)
    assert "48x32" in warnings(23.5, 15.5) and not warnings(40, 34)


SRGB = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
P3_TO_SRGB = np.array([[1.2249, -0.2249, 0], [-0.0421, 1.0421, 0], [-0.0196, -0.0786, 1.0983]])


def display_p3():
    """sRGB's profile with Display P3's primaries, adapted to D50."""
    profile = bytearray(SRGB)
    for tag, xyz in [(b"rXYZ", (0.5151, 0.2412, -0.001)), (b"gXYZ", (0.292, 0.6922, 0.0419)),
                     (b"bXYZ", (0.1571, 0.0666, 0.7841))]:
        offset, = struct.unpack_from(">I", profile, profile.index(tag) + 4)
        struct.pack_into(">3i", profile, offset + 8, *(round(value * 65536) for value in xyz))
    return bytes(profile)


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP", "TIFF"])
def test_a_colour_profile_is_applied_unless_it_is_srgb(service, kind):
    file = pil_file(COLOR, kind, icc_profile=SRGB)
    stored = np.asarray(Image.open(io.BytesIO(file)))
    assert np.array_equal(pixels_of(ask(service, file, RAMP)), stored)
    light = ((stored / 255 + 0.055) / 1.055) ** 2.4 @ P3_TO_SRGB.T
    expected = 255 * (1.055 * np.clip(light, 0, 1) ** (1 / 2.4) - 0.055)
    actual = pixels_of(ask(service, pil_file(COLOR, kind, icc_profile=display_p3()), RAMP))
    assert np.abs(actual - expected)[expected > 25].max() < 2


def test_a_damaged_profile_is_named(service):
    file = pil_file(COLOR, "JPEG", icc_profile=SRGB[:90])
    assert "colour profile" in " ".join(report_of(service, file)["warnings"])
