from pathlib import Path

import pytest

from models.viewing import View


@pytest.fixture
def view(service):
    return View(service)


@pytest.fixture(scope="session")
def samples():
    """Models from other people's exporters, in Debian's assimp-testmodels."""
    folder = Path("/usr/share/assimp/models")
    if not folder.is_dir():
        pytest.skip("the package assimp-testmodels is not installed")
    return folder
