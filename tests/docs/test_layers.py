"""The lint step that holds the architecture page's order of folders finds what breaks it."""
import pytest

from layers import faults

CLEAN = {"base/a.h": "", "frame/b.h": '#include "base/a.h"', "gl/c.h": "gl.Finish();"}


@pytest.mark.parametrize("change, words", [
    ({"frame/b.h": '#include "gl/c.h"'}, "lies above it"),
    ({"base/a.h": '#include "base/d.h"', "base/d.h": '#include "base/a.h"'}, "in a circle"),
    ({"render.c": "gl.Finish();"}, "calls GL"),
    ({"base/a.h": '#include "http/routes.h"'}, "no part of the renderer"),
    ({"misc/e.h": ""}, "no place in the order"),
])
def test_each_breach_is_named(change, words):
    assert not faults(CLEAN)
    fault, = faults({**CLEAN, **change})
    assert words in fault
