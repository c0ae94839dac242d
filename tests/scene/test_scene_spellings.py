"""A scene as people save and type it gives the clean one's picture, or an error that says why."""
import json

import pytest
from PIL import ImageColor

from support.service import decode

CLEAN = {
    "name": "Nebel über dem Feld",
    "output": {"width": 48, "height": 32},
    "camera": {"position": [0, 2, 8], "target": [0, 0, 0]},
    "objects": [{"shape": "plane", "scale": [20, 1, 20], "material": {"color": "#008080"}}],
    "fog": {"mode": "exp", "density": 0.1, "color": "#ffffff"},
}
TEXT = json.dumps(CLEAN, indent=2, ensure_ascii=False)

SAME = {
    "byte order mark": "\ufeff" + TEXT,
    "Windows lines": TEXT.replace("\n", "\r\n") + "\r\n",
    "old Mac lines": TEXT.replace("\n", "\r"),
    "tabs": TEXT.replace("  ", "\t"),
    "escapes": json.dumps(CLEAN),
    "sorted keys": json.dumps(CLEAN, sort_keys=True),
    "floats for integers": TEXT.replace("48", "48.0").replace("32", "3.2e1"),
    "capitals": TEXT.replace('"exp"', '"EXP"').replace("plane", "Plane").replace("fff", "FFF"),
    "colour names": TEXT.replace("#008080", "Teal").replace("#ffffff", "white"),
    "short colour": TEXT.replace("#ffffff", "#fff"),
    "colour list": TEXT.replace('"#ffffff"', "[1, 1, 1]"),
    "flat plane": json.dumps(CLEAN).replace("[20, 1, 20]", "[20, 0, 20]"),
    "list of one layer": json.dumps({**CLEAN, "fog": [{**CLEAN["fog"], "name": "haze"}]}),
    "nulls": json.dumps({**CLEAN, "photo": None, "lights": None, "$schema": "scene.schema.json"}),
}

REFUSED = {
    "UTF-16": TEXT.encode("utf-16"),
    "UTF-16 or UTF-32": TEXT.encode("utf-16-le"),
    "not UTF-8": TEXT.encode("cp1252"),
    "empty": b"",
    "code fence": f"```json\n{TEXT}\n```".encode(),
    "comments": TEXT.replace('"fog"', '// thick\n"fog"').encode(),
    "trailing comma": TEXT.replace("32", "32,").encode(),
    "single quotes": repr(CLEAN).encode(),
    "smart": TEXT.replace('"fog"', "“fog”").encode(),
    "keys need double quotes": TEXT.replace('"', "").encode(),
    "twice": TEXT.replace('"height"', '"width"').encode(),
    "ends early": TEXT[:-10].encode(),
}


@pytest.mark.parametrize("spelling", SAME)
def test_same_picture(service, spelling):
    reply = service.post("/v1/render", data=SAME[spelling].encode())
    assert reply.ok, reply.text
    assert (decode(reply.content) == service.render(CLEAN)).all()


@pytest.mark.parametrize("cause", REFUSED)
def test_cause_is_named(service, cause):
    reply = service.post("/v1/render", data=REFUSED[cause])
    assert reply.status_code == 400
    assert cause in reply.json()["detail"]


def test_css_names(service):
    names = sorted(ImageColor.colormap)
    for first in range(0, len(names), 64):
        some = names[first:first + 64]
        fog = [{"mode": "volume", "color": name} for name in some]
        report = service.request({"output": {"format": "json", "width": 8, "height": 8},
                                  "fog": fog}).json()
        assert [ImageColor.getrgb(layer["color"]) for layer in report["fog"]] == [
            ImageColor.getrgb(name) for name in some]
