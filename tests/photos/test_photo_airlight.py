"""The `auto` fog colour of photos."""
import cv2
import numpy as np
import pytest

from support.photos import pil_file, pixels_of, refusal
from support.street import Street, overcast


@pytest.fixture(scope="module")
def street(service):
    return Street(service)


def ask_airlight(service, photo, others=()):
    """Fog so thick that the picture is its colour."""
    files = {f"p{i}": each if isinstance(each, bytes) else pil_file(each)
             for i, each in enumerate([photo, *others])}
    use = {"color": "p0", "estimate_depth": True,
           "airlight_from": [{"color": name} for name in list(files)[1:]]}
    return service.request({"photo": use, "fog": {"mode": "exp", "density": 50, "color": "auto"}},
                           files)


def airlight(*arguments):
    return pixels_of(ask_airlight(*arguments))[0, 0].astype(int)


def with_lamps(photo):
    photo = photo.copy()
    for place in (60, 150), (200, 135), (420, 140), (330, 3):
        cv2.circle(photo, place, 14, (255, 255, 255), -1)
    return photo


@pytest.mark.parametrize("level", [120, 190])
def test_it_is_the_clouds_colour_and_not_a_highlights(service, street, level):
    photo = overcast(street.photo, street.sky, level)
    low, high = np.percentile(photo[street.sky], [50, 99], axis=0)
    found = airlight(service, with_lamps(photo))
    assert (low < found).all() and (found < high).all()


@pytest.mark.parametrize("sky", [(255, 255, 255), (110, 160, 240)])
def test_by_day_it_is_a_pale_grey(service, street, sky):
    found = airlight(service, np.uint8(np.where(street.sky[..., None], sky, street.photo)))
    assert 140 < found.min() and found.max() < 240 and np.ptp(found) < 20


@pytest.mark.parametrize("rows", [np.s_[:], np.s_[110:]], ids=["sky", "no sky"])
def test_at_night_it_is_dark(service, street, rows):
    night = np.uint8(np.where(street.sky[..., None], 6, street.photo * [0.3, 0.25, 0.2]))
    assert 8 < airlight(service, with_lamps(night)[rows]).max() < 70


def test_frames_that_name_the_same_photos_get_their_median(service, street):
    frames = [overcast(street.photo, street.sky, level) for level in (190, 100, 150)]
    own = [airlight(service, frame) for frame in frames]
    assert own[1].max() < own[2].min() and own[2].max() < own[0].min()
    for frame in frames:
        assert np.array_equal(airlight(service, frame, frames), own[2])
    reply = ask_airlight(service, frames[0], [frames[1], b"no picture"])
    assert refusal(reply) and reply.json()["pointer"] == "/photo/airlight_from/1/color"


def test_real_photos(service, corpus):
    def of(pattern):
        return np.array([airlight(service, path.read_bytes())
                         for path in sorted((corpus / "outdoor").glob(pattern))])

    drive = of("kitti_tracking/training/image_02/0001/*")
    assert 180 < drive.min() and drive.max() < 240 and np.ptp(drive, axis=0).max() <= 6
    assert of("robotcar/**/*.png").max() < 70 and of("shift/**/*.jpg").max() < 70
    assert of("nuscenes/samples/CAM_*/*").min() > 140
