"""Every test of the optics runs on both GL back ends."""
import numpy as np
import pytest

from support.service import Service


@pytest.fixture(scope="package", params=["osmesa", "egl"])
def backend(request):
    return request.param


@pytest.fixture(scope="package")
def brume(backend):
    """A server with one worker, so that each request meets what the one before left behind."""
    with Service("--backend", backend, "--workers", 1) as running:
        yield running


@pytest.fixture(autouse=True)
def ieee_arithmetic():
    """The reference lets infinities and NaNs stand for rays that miss."""
    with np.errstate(all="ignore"):
        yield
