"""Light in fog against Blender's Cycles. A scene without a stored reference runs Blender."""
import numpy as np
import pytest

from cycles.path_tracer import HERE, reference, reference_path, trace
from cycles.scenes import MULTIPLE, SINGLE
from support.exr import render_light
from support.geometry import psnr, to_srgb
from support.service import Service


@pytest.fixture(scope="module")
def brume():
    with Service("--workers", 1) as running:
        yield running


def shrunk(light, width):
    factor = light.shape[1] // width
    return light.reshape(-1, factor, width, factor, 3).mean((1, 3))


def brume_light(brume, case, width):
    """Drawn large enough for rays to be shared, and averaged as Cycles's box filter does."""
    return shrunk(render_light(brume, case.scene, case.files, width=320, height=200), width)


def shown(light):
    return 255 * to_srgb(light.clip(0, 1))


@pytest.mark.parametrize("name", SINGLE)
def test_single_scattering_is_within_38_db(brume, name):
    case = SINGLE[name]
    expected = reference(case.scene, case.files, case.samples)
    assert psnr(shown(brume_light(brume, case, 64)), shown(expected)) >= 38


@pytest.mark.parametrize("name", MULTIPLE)
def test_multiple_scattering_is_within_12_percent(brume, name):
    """Over 8 × 5 blocks, in which little of Cycles's own noise is left."""
    case = MULTIPLE[name]
    expected = shrunk(reference(case.scene, case.files, case.samples), 8)
    assert np.abs(brume_light(brume, case, 8) - expected).mean() <= 0.12 * expected.mean()


def test_blender_still_draws_what_is_stored():
    case = SINGLE["sunlit ball"]
    light, _ = trace(case.scene, case.files, 64)
    assert psnr(shown(light), shown(reference(case.scene, case.files, case.samples))) >= 38


def test_no_reference_has_outlived_its_scene():
    used = {reference_path(case.scene, case.files, case.samples)
            for case in [*SINGLE.values(), *MULTIPLE.values()]}
    assert set((HERE / "references").iterdir()) <= used
