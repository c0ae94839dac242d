"""Forward scattering in photos, against the small-angle approximation worked out here."""
import numpy as np
import pytest

from support.photos import assert_within_a_level, channel, fogged, refusal, street

SIZE, FOCAL, SHARE, ANGLE = 401, 600, 0.5, 2
CAMERA = {"intrinsics": {"fx": FOCAL, "cx": 200, "cy": 200}}
RADIUS = np.hypot(*np.mgrid[-200:201, -200:201])
SPOT = RADIUS < 4


def to_light(encoded):
    return np.where(encoded <= 0.04045, encoded / 12.92, ((encoded + 0.055) / 1.055) ** 2.4)


def seen(service, photo, depth, color="black", **forward):
    fog = {"mode": "exp", "density": 0.1, "distance": "planar", "color": color,
           "forward_scattering": {"share": SHARE, "angle": ANGLE, "lamps": 1, **forward}}
    return channel(service, "color", photo, np.float32(depth), camera=CAMERA, fog=fog)


def halo_of(service, depth, level=255, **options):
    photo = np.uint8(np.dstack([SPOT * level] * 3))
    return to_light(seen(service, photo, np.broadcast_to(depth, SPOT.shape), **options)[..., 1])


@pytest.mark.parametrize("optical_depth", [0.3, 2, 5])
def test_a_halo_has_the_light_and_the_width_of_a_random_walk(service, optical_depth):
    halo = halo_of(service, 10 * optical_depth) - np.exp(-optical_depth) * SPOT
    random = np.random.default_rng(0)
    turns = random.poisson(SHARE * optical_depth, 200_000)
    arriving = np.exp(-(1 - SHARE) * optical_depth) * np.mean(turns > 0)
    assert halo.sum() / SPOT.sum() == pytest.approx(arriving, rel=0.05)
    radius = FOCAL * np.radians(ANGLE) * np.sqrt(turns[turns > 0].mean())
    assert np.sqrt(np.average(RADIUS ** 2, weights=halo)) == pytest.approx(radius, rel=0.15)
    rings = [halo[(RADIUS >= inner) & (RADIUS < inner + 8)].mean() for inner in range(8, 120, 8)]
    assert (np.diff(rings) < 0).all()


def test_lamps_are_brighter_than_white_only_in_dark_fog(service):
    def gain(level, color):
        dim, bright = (halo_of(service, 10, level, color=color, lamps=lamps) for lamps in (1, 8))
        return (bright - dim)[(RADIUS > 8) & (RADIUS < 30)].mean()

    assert gain(255, "black") > 0.005
    assert gain(200, "black") == gain(255, "#cccccc") == 0


def test_a_far_lamps_halo_stays_off_near_things(service):
    near = np.arange(SIZE) > 210
    halo = halo_of(service, np.where(near, 0.1, 15.0))
    assert halo[190:210, 212:220].mean() < halo[190:210, 181:189].mean() / 10


def test_far_detail_softens_more_than_near(service):
    photo = np.uint8(np.dstack([np.arange(SIZE) // 20 % 2 * np.full((SIZE, 1), 200)] * 3))

    def sharpness(depth):
        row = to_light(seen(service, photo, np.full(SPOT.shape, depth))[200, 100:300, 1])
        return np.abs(np.diff(row)).max() / row.mean()

    assert sharpness(30) < 0.5 * sharpness(2)


@pytest.mark.parametrize("size", [(96, 64), (3, 2)])
def test_what_must_stay_as_it_was(service, size):
    photo, depth = street(*size)
    plain = fogged(photo, np.exp(-0.1 * depth), np.array([200, 210, 220]))
    assert_within_a_level(np.round(255 * seen(service, photo, depth, "#c8d2dc", share=0)), plain)
    uniform = np.uint8(photo * 0 + [200, 210, 220])
    assert_within_a_level(np.round(255 * seen(service, uniform, depth, "#c8d2dc")), uniform)
    fog = {"mode": "exp", "density": 0.1, "distance": "planar", "forward_scattering": True}
    assert np.allclose(channel(service, "transmittance", photo, depth, fog=fog),
                       np.exp(-0.1 * depth), atol=1e-5)


def test_a_scene_is_told_what_to_use_instead(service):
    assert "lamps" in refusal(service.request({"fog": {"forward_scattering": True}}))
