"""Holds depth from real sweeps to its targets. `python3 -m quality` prints all the figures."""
import pytest

from quality.clouds import WEATHERS
from quality.outdoor import SETS, Outdoor


@pytest.fixture(scope="module")
def outdoor(service, corpus):
    return Outdoor(service, corpus)


def test_marked_sky_and_surfaces(outdoor):
    assert outdoor.marked("sky", "brume") >= 0.98
    assert outdoor.marked("not_sky", "brume") >= 0.97


@pytest.mark.parametrize("weather", WEATHERS)
def test_marked_sky_and_surfaces_under_cloud(outdoor, weather):
    frames = outdoor.under(weather)
    assert outdoor.marked("sky", "brume", frames) >= 0.98
    assert outdoor.marked("not_sky", "brume", frames) >= 0.97


@pytest.mark.parametrize("first_seed", [2000, 3000])
def test_a_grey_bridge_is_not_taken_for_dark_cloud(outdoor, first_seed):
    name = "nuscenes-CAM_FRONT_RIGHT"
    frames = {name: outdoor.under("dark", first_seed)[name]}
    assert outdoor.marked("sky", "brume", frames) >= 0.98
    assert outdoor.marked("not_sky", "brume", frames) >= 0.9


@pytest.mark.parametrize("data_set", SETS)
def test_withheld_points_beat_linear_interpolation(outdoor, data_set):
    ours, baseline = outdoor.withheld(data_set, tenths=10 if data_set == "nuscenes" else 2)
    assert ours < baseline


@pytest.mark.parametrize("rings", [32, 64])
def test_whole_frames_have_half_the_error(outdoor, rings):
    ours, baseline = outdoor.simulated(rings, night=False)
    assert ours < baseline / 2


def test_parked_cars_do_not_jump(outdoor):
    assert outdoor.parked_cars("brume") < 0.02


def test_the_left_border_of_stereo(outdoor):
    ours, baseline = outdoor.stereo(64)
    assert ours < baseline / 2
