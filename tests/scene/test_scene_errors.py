"""A bad field is refused with its place, its cause and the mend."""
import pytest

PHOTO = {"color": "a.png", "depth": "b.npy"}
TRIANGLE = [0, 0, 0, 1, 0, 0, 0, 1, 0]


def one(**fields):
    return {"objects": [fields]}


def fog(**fields):
    return {"fog": fields}


def pose(*rows):
    return {"camera": {"pose": rows}}


CASES = [
    ([], "", "an object"),
    ('{"fog": {}}', "", "remove the quotes"),
    ({"camra": {}}, "/camra", 'did you mean "camera"'),
    ({"a/b~": 1}, "/a~1b~0", "the fields here are output, camera"),
    ({"width": 5}, "/width", 'inside "output"'),
    ({"camera": {"lookAt": [0, 0, 0]}}, "/camera/lookAt", 'did you mean "target"'),
    ({"time": "3"}, "/time", "remove the quotes"),
    ({"time": 1e300}, "/time", "at most"),
    ({"output": {"width": 0}}, "/output/width", "at least 1"),
    ({"output": {"width": 10.5}}, "/output/width", "whole number"),
    ({"output": {"width": 16000, "height": 16000}}, "/output/width", "the limit is"),
    ({"output": {"samples": 2}}, "/output/samples", "1 or 4"),
    ({"output": {"format": "jpg"}}, "/output/format", 'did you mean "jpeg"'),
    ({"output": {"format": "jpeg", "channel": "depth"}}, "/output/format", "npy"),
    ({"output": {"format": "webp", "bit_depth": 16}}, "/output/bit_depth", "png"),
    ({"output": {"format": "jpeg"}, "background": "transparent"}, "/output/format", "transparent"),
    ({"quality": {"fog_steps": 100000}}, "/quality/fog_steps", "at most 256"),
    ({"camera": {"position": [1, 2, 3], "target": [1, 2, 3]}}, "/camera/target", "position"),
    ({"camera": {"position": [1, 2]}}, "/camera/position", "3 numbers"),
    ({"camera": {"position": [1, None, 2]}}, "/camera/position/1", "a number"),
    ({"camera": {"up": [0, 0, 0]}}, "/camera/up", "direction"),
    ({"camera": {"fov": 180}}, "/camera/fov", "at most 179"),
    ({"camera": {"height": 3}}, "/camera/height", "orthographic"),
    ({"camera": {"projection": "orthographic", "fov": 30}}, "/camera/fov", '"height"'),
    ({"camera": {"near": 5, "far": 5}}, "/camera/far", "less than"),
    ({"camera": {"intrinsics": {"fx": 5, "cx": 1}}}, "/camera/intrinsics/cy", "missing"),
    (pose([2, 0, 0, 0], [0, 2, 0, 0], [0, 0, 2, 0]), "/camera/pose", "length 1"),
    (pose([-1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0]), "/camera/pose", "mirrors"),
    (pose([1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [1, 2, 3, 1]), "/camera/pose", "transpose"),
    ({"background": "transparant"}, "/background", 'did you mean "transparent"'),
    ({"background": "87a8d0"}, "/background", 'did you mean "#87a8d0"'),
    ({"background": "#87a8d080"}, "/background", "alpha"),
    ({"background": "lightgrean"}, "/background", 'did you mean "lightgreen"'),
    ({"background": [255, 128, 0]}, "/background", "#ff8000"),
    ({"background": {"type": "panorama"}}, "/background/panorama", "missing"),
    ({"lights": {"type": "ambient"}}, "/lights", "a list"),
    ({"lights": [{"type": "point"}] * 65}, "/lights", "limit is 64"),
    ({"lights": [{"direction": [0, 0, 0]}]}, "/lights/0/direction", "zero"),
    ({"lights": [{"position": [0, 1, 0]}]}, "/lights/0/position", '"point" or "spot"'),
    ({"lights": [{"shadows": True}] * 5}, "/lights/4/shadows", "at most 3"),
    (one(shape="spere"), "/objects/0/shape", 'did you mean "sphere"'),
    (one(color="red"), "/objects/0/color", 'inside "material"'),
    (one(shape="box", model="a.glb"), "/objects/0/model", "together"),
    (one(entry="a.glb"), "/objects/0/entry", '"model"'),
    (one(scale=[1, 0, 1]), "/objects/0/scale", "zero"),
    (one(children=[{}, {"material": {"opacity": 50}}]),
     "/objects/0/children/1/material/opacity", "at most 1"),
    (one(mesh={"positions": TRIANGLE[:8]}), "/objects/0/mesh/positions", "multiple of 3"),
    (one(mesh={"positions": TRIANGLE, "indices": [1, 2, 3]}), "/objects/0/mesh/indices/2",
     "from 0 to 2"),
    (one(mesh={"positions": TRIANGLE, "uvs": [0, 0]}), "/objects/0/mesh/uvs", "has 3"),
    (one(scatter={"on": "hills"}), "/objects/0/scatter/on", "no earlier terrain"),
    (one(scatter={"size": 10, "clearing": 8}), "/objects/0/scatter/clearing", "no room"),
    (one(scatter={"count": 2000}, children=[{"scatter": {"count": 2000}}]),
     "/objects/0/children/0", "4000000 parts"),
    (one(scatter={"count": 2000}, children=[{"scatter": {"count": 2000}, "children": []}]),
     "/objects/0/children/0", "4000000 parts"),
    ({"objects": [{"terrain": {"resolution": 2048}}] * 2}, "/objects/1", "triangles"),
    ({"photo": PHOTO, **one()}, "/photo", '"objects"'),
    ({"photo": {**PHOTO, "preset": "vkitti"}}, "/photo/preset", 'mean "virtual_kitti"'),
    ({"photo": {**PHOTO, "depth_kind": "inverse depth"}}, "/photo/depth_kind", 'mean "inverse"'),
    (fog(mode="ExponentialSquared"), "/fog/mode", 'did you mean "exp2"'),
    ({"photo": {"color": "a.png"}}, "/photo/depth", "missing"),
    ({"photo": {**PHOTO, "depth_kind": "inverse"}}, "/photo/nearest", "missing"),
    ({"fog": 5}, "/fog", "preset"),
    ({"fog": ["mist", "smogg"]}, "/fog/1", 'did you mean "smog"'),
    (fog(preset="myst"), "/fog/preset", 'did you mean "mist"'),
    (fog(preset="fog", top=3), "/fog/top", "does not apply"),
    (fog(mode="exp", densty=1), "/fog/densty", 'did you mean "density"'),
    (fog(mode="exp", falloff=1), "/fog/falloff", 'set "mode" to "height"'),
    (fog(mode="exp", density=-1), "/fog/density", "at least 0"),
    (fog(mode="exp", density=1, visibility=9), "/fog/visibility", "together"),
    (fog(mode="linear", density=0.05), "/fog/density", "does not apply"),
    (fog(mode="linear", density=0), "/fog/density", "does not apply"),
    (fog(mode="exp", start=5), "/fog/start", "does not apply"),
    (fog(mode="exp", shape="box"), "/fog/shape", "does not apply"),
    (fog(mode="height", distance="planar"), "/fog/distance", "does not apply"),
    (fog(density=0.1), "/fog/density", '"mode" is "smoothstep"'),
    (fog(start=20), "/fog/start", "15 by default"),
    (fog(mode="ground", bottom=1, top=1), "/fog/top", "less than"),
    (fog(mode="ramp", noise={"kind": "3d"}), "/fog/noise/kind", "surface"),
    ({"fog": [{}, {"space": "srgb"}]}, "/fog/1/space", "same"),
    ({"fog": [{}, {"engine": "three"}]}, "/fog/1/space", "same"),
    ({"fog": [{}] * 9}, "/fog/8", "at most 8"),
    ({"fog": [{"mode": "volume"}] * 65}, "/fog/64", "at most 64"),
    (fog(engine="unrael"), "/fog/engine", 'did you mean "unreal"'),
    (fog(engine="unreal", fog_densty=1), "/fog/fog_densty", 'did you mean "FogDensity"'),
    (fog(engine="unreal", second_fog_data={"fog_density": -1}), "/fog/second_fog_data/fog_density",
     "at least 0"),
    (fog(engine="unity", fogDensity=1, m_FogDensity=2), "/fog/fogDensity", "twice"),
    (fog(engine="godot", fog_aerial_perspective=1), "/fog/fog_aerial_perspective", "false"),
    (fog(engine="three", noise={"octaves": 0}), "/fog/noise/octaves", "at least 1"),
    (fog(engine="godot", fog_light_color="Color(1, 1)"), "/fog/fog_light_color", "3 numbers"),
    (fog(engine="unreal", FogMaxOpacity=0.5, FogHeightFalloff=1, SecondFogData={"FogDensity": 1}),
     "/fog/FogMaxOpacity", "FogHeightFalloff"),
    (fog(engine="three", type="Fog", density=1), "/fog/density", "FogExp2"),
    (fog(engine="three", near=9, far=2), "/fog/far", '"near" (9)'),
    (fog(engine="unity", fogEndDistance=50), "/fog/fogEndDistance", "Linear"),
    (fog(engine="godot", fog_aerial_perspective=0.5), "/fog/fog_aerial_perspective", "0"),
    (fog(engine="bevy", falloff={"Linear": {"density": 1}}), "/fog/falloff/Linear/density",
     "Exponential"),
]


@pytest.mark.parametrize("scene, pointer, words", CASES, ids=[case[1] for case in CASES])
def test_refusal(service, scene, pointer, words):
    reply = service.request(scene)
    assert reply.status_code == 422, reply.text
    problem = reply.json()
    assert problem.get("pointer", "") == pointer
    assert words in problem["detail"]


def test_many_tiny_objects_cannot_take_much_memory(service):
    reply = service.post("/v1/render", data='{"objects": [' + "{}," * 500_000 + "{}]}")
    assert reply.status_code == 422
    assert "too long" in reply.json()["detail"]
