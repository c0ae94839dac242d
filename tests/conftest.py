"""Fixtures that every test folder shares."""
import os
from pathlib import Path

import pytest

from support.service import Service


@pytest.fixture(scope="session")
def service():
    """One server with default settings, for the tests that do not disturb it."""
    with Service() as running:
        yield running


@pytest.fixture(scope="session")
def corpus():
    folder = os.environ.get("BRUME_CORPUS")
    if not folder:
        pytest.skip("BRUME_CORPUS does not name the folder of public test files")
    return Path(folder)
