"""A scene whose objects the service has read before must fare just as one that is new to it."""
import json

import pytest

from probes import BLUE, RED, SIZE, middle, png, problem, textured
from support.service import run

OBJECTS = [{"shape": "sphere", "name": f'{n} "objects": ]}}\\', "position": [n % 6, n // 6, 0]}
           for n in range(30)]
LISTED = json.dumps(OBJECTS, indent=1)
OUTPUT = f'"output": {json.dumps(SIZE)}'


@pytest.mark.parametrize("template", [
    '{OUTPUT, "objects": LISTED}', '{"objects"  :\nLISTED, "fog": {"end": 40}, OUTPUT}',
    '{"name": "objects", "lights": [], "objects": LISTED, OUTPUT}',
    '{"name": "\\"objects\\": [", OUTPUT, "objects": LISTED}',
    '{OUTPUT, "objects": [{"children": LISTED, "rotation": [0, 0, 40]}]}',
    '{OUTPUT, "\\u006fbjects": LISTED}'])
def test_the_picture_is_the_commands(service, template):
    text = template.replace("OUTPUT", OUTPUT).replace("LISTED", LISTED)
    expected = run("render", "-", input=text.encode(), check=True).stdout
    replies = [service.post("/v1/render", data=text) for _ in range(2)]
    assert [reply.content for reply in replies] == [expected] * 2
    assert replies[0].headers["ETag"] == replies[1].headers["ETag"]


@pytest.mark.parametrize("template, status", [
    ('{"objects": LISTED,\n "fog": ?}', 400), ('{"objects": LISTED', 400),
    ('{"objects": LISTED, "objects": []}', 400), ('[{"objects": LISTED}]', 422),
    ('{"objects": LISTED, "photo": {"color": "a", "depth": "b"}}', 422)])
def test_a_fault_is_reported_as_before(service, template, status):
    def fault(listed):
        reply = service.post("/v1/render", data=template.replace("LISTED", listed))
        return {**problem(reply, status), "request_id": None}
    assert service.post("/v1/render", data=f'{{{OUTPUT}, "objects": {LISTED}}}').ok
    assert fault(LISTED) == fault(LISTED.replace("sphere", "Sphere"))


def test_files_are_looked_up_anew(service):
    scene = textured("t")
    scene["objects"] *= 30
    for color in RED, BLUE:
        assert middle(service.request(scene, {"t": png(color)}).content)[:3] == color
    assert problem(service.request(scene), 422)["pointer"] == "/objects/0/material/texture"
