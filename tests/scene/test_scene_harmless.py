"""A field that asks for nothing may stand where it has no effect, and changes no pixel."""
import jsonschema
import pytest

BASE = {"output": {"width": 32, "height": 24}, "objects": [{"shape": "sphere", "scale": 3}],
        "camera": {"position": [0, 2, 8], "target": [0, 0, 0]}}

# The part of the scene, what it needs, and the harmless addition.
CASES = [
    ("fog", {"mode": "height"}, {"distance": "Radial"}),
    ("fog", {"mode": "volume", "scale": 9}, {"distance": "radial", "sky": 1, "max_opacity": 1}),
    ("fog", {"mode": "ramp"}, {"distance": "radial", "start_distance": 0, "lamps": False}),
    ("fog", {"mode": "exp"}, {"start": 0, "falloff": 0, "base": 0, "noise": False, "name": "a"}),
    ("fog", {"mode": "exp"}, {"end_distance": 1e30, "cutoff_distance": 3.4e38, "sky": 1}),
    ("lights", {"type": "ambient"}, {"shadows": False}),
    ("objects", {"shape": "cone"}, {"children": [], "model_lights": False, "up_axis": "y"}),
    ("objects", {"shape": "cone"}, {"mesh": False, "terrain": False, "scatter": False}),
    ("objects", {"scatter": {"size": 4}}, {"instances": []}),
    ("camera", {**BASE["camera"], "projection": "orthographic", "height": 5}, {"fov": 60}),
    ("camera", BASE["camera"], {"near": 0, "far": 1e20, "pose_axes": "opencv"}),
    ("output", BASE["output"], {"quality": 90}),
    ("output", {**BASE["output"], "format": "jpeg"}, {"compression": "fast"}),
]


@pytest.mark.parametrize("part, needed, harmless", CASES, ids=[str(case[2]) for case in CASES])
def test_addition(service, part, needed, harmless):
    plain, fuller = ({**BASE, part: [fields] if part in ("lights", "objects") else fields}
                     for fields in (needed, {**needed, **harmless}))
    assert (service.render(fuller) == service.render(plain)).all()


@pytest.mark.parametrize("fog", [None, [], False, "none", {"mode": "exp", "density": 0},
                                 {"engine": "babylon", "fogEnabled": False}], ids=str)
def test_no_fog(service, fog):
    assert (service.render({**BASE, "fog": fog}) == service.render(BASE)).all()
    if fog is not None:
        jsonschema.validate({"fog": fog}, service.get("/v1/schema").json())


def test_a_seed_may_be_unsigned(service):
    signed, unsigned, other = (
        service.render({**BASE, "fog": {"noise": {"seed": seed, "scale": 1}}})
        for seed in (-2, 2 ** 32 - 2, 2 ** 31 - 1))
    assert (signed == unsigned).all() and (signed != other).any()
