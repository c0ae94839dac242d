import os

import pytest

import brume
from support.service import BRUME


@pytest.fixture(scope="module", autouse=True)
def program_on_path(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", f"{BRUME.parent}:{os.environ['PATH']}")
        patch.setenv("XDG_DATA_HOME", str(tmp_path_factory.mktemp("data")))
        patch.delenv("BRUME_URL", raising=False)
        yield
        brume.fog.__self__.close()


@pytest.fixture(params=["private", "named"])
def client(request):
    if request.param == "private":
        yield brume
    else:
        with brume.Client(request.getfixturevalue("service").url) as named:
            yield named
