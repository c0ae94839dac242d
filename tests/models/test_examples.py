"""The example scenes."""
import json

import pytest

from support.service import ROOT


@pytest.mark.parametrize("path", sorted(ROOT.glob("docs/examples/*.json")), ids=lambda p: p.stem)
def test_an_example_has_a_name_and_fog_that_shows(service, path):
    scene = json.loads(path.read_text())
    assert scene["name"]
    output = {**scene.get("output", {}), "width": 160, "height": 90}
    foggy, clear = (service.render({**scene, "output": {**output, "channel": channel}}).astype(int)
                    for channel in ("color", "clear"))
    assert foggy.std(axis=(0, 1)).max() > 15
    assert abs(foggy - clear).mean() > 5
