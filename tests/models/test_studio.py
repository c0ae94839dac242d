"""The light that a lone model gets, and the contact shadow."""
import io
import json
import zipfile

import numpy as np
import pytest

from models.test_material_extensions import linear, sheet

OUTPUT = {"width": 96, "height": 96, "format": "npy"}
STUDIO = [{"type": "environment", "studio": True}]
FROM_ABOVE = {"projection": "orthographic", "height": 2.4, "position": [0, 9, 0],
              "target": [0, 0, 0]}


def test_only_a_lone_model_without_a_sky_stands_in_the_studio(service):
    def is_neutral(objects, **scene):
        picture = service.render({"output": OUTPUT, "objects": objects, **scene},
                                 {"m": sheet((0.5, 0.5, 0.5))})
        return np.ptp(picture[48, 48, :3]) < 1e-3
    model = {"model": "m"}
    assert is_neutral([model]) and is_neutral([model], background="transparent")
    assert not is_neutral([model], background="sky") and not is_neutral([model, model])


def test_a_lone_model_stays_in_the_studio_when_its_objects_are_known(service):
    """The server keeps a long `objects` text as it was read, and then reads only the rest."""
    model = {"model": service.upload(sheet((0.5, 0.5, 0.5)))}
    for rest in ({}, {"background": "sky"}, {"lights": [{"type": "ambient"}]}, {}):
        scene = {"output": OUTPUT, **rest, "objects": [model]}
        padded = json.dumps(scene)[:-2] + " " * 2000 + "]}"
        assert service.post("/v1/render", data=padded).content == service.request(scene).content


def test_a_lone_model_stands_in_the_studio_in_a_batch_too(service):
    scene = {"output": OUTPUT, "objects": [{"model": service.upload(sheet((0.5, 0.5, 0.5)))}]}
    variants = [{}, {"background": "sky"}, {"lights": [{"type": "ambient"}]}, {"time": 1}]
    reply = service.post("/v1/batch", json={"scene": scene, "variants": variants})
    archive = zipfile.ZipFile(io.BytesIO(reply.content))
    for index, variant in enumerate(variants):
        assert archive.read(f"{index:04}.npy") == service.request({**scene, **variant}).content


def test_blur_keeps_the_studio_s_light_and_a_mirror_has_contrast(service):
    """A ball shows each direction over an equal area."""
    def ball(**material):
        picture = service.render({
            "output": {**OUTPUT, "width": 200, "height": 200, "exposure": 1 / 32, "samples": 1},
            "camera": {"projection": "orthographic"}, "background": "transparent", "lights": STUDIO,
            "objects": [{"shape": "sphere",
                         "material": {"color": "#fff", "metallic": 1, **material}}]})
        return 32 * linear(picture[picture[..., 3] == 1][:, 0])
    mirror = ball(roughness=0)
    assert 0 < mirror.min() < 0.2 and mirror.max() > 3 and 0.6 < mirror.mean() < 0.9
    assert ball(roughness=0.4).mean() == pytest.approx(mirror.mean(), rel=0.04)


def shadow(service, lift=0, output=None, material=None, **options):
    """Alpha around a box that is seen from above."""
    box = {"shape": "box", "position": [0, lift, 0], "material": material or {}}
    peg = {"shape": "box", "scale": [0.01, 1, 0.01]}
    return service.render({"output": {**OUTPUT, **(output or {})}, "camera": FROM_ABOVE,
                           "background": "transparent", "objects": [box, peg],
                           "contact_shadow": options or True})


def test_a_contact_shadow_fades_outwards_and_with_height(service):
    row = shadow(service)[48, :, 3]
    outwards = row[69:]
    assert outwards[0] > 0.2 and (np.diff(outwards) <= 1e-6).all() and outwards[-10] == 0
    assert row[:27] == pytest.approx(outwards[::-1], abs=0.01)
    assert shadow(service, lift=0.4)[48, 69, 3] < 0.6 * outwards[0]
    assert shadow(service, opacity=0.4)[48, 69, 3] == pytest.approx(outwards[0] / 2, abs=0.005)
    assert shadow(service, softness=0)[48, 72, 3] < 0.2 * outwards[3]
    assert shadow(service, material={"transmission": 1})[48, 69, 3] == outwards[0]


def test_a_contact_shadow_lies_under_its_object_and_is_no_ground_truth(service):
    objects = [{"shape": "box", "scale": 0.3, "position": [x, y, z]}
               for x, y, z in ((0.7, 0, -0.7), (-0.7, 3, 0.7))]
    scene = {"camera": FROM_ABOVE, "background": "transparent", "objects": objects}
    alpha = service.render({**scene, "output": OUTPUT, "contact_shadow": True})[..., 3]
    assert alpha[20, 68] > 0.1 and alpha[76, 68] == alpha[20, 28] == alpha[76, 28] == 0
    for channel in ("depth", "instance", "transmittance"):
        scene.update(output={**OUTPUT, "channel": channel}, fog={"mode": "exp", "density": 0.1})
        np.testing.assert_array_equal(service.render({**scene, "contact_shadow": {"opacity": 1}}),
                                      service.render(scene))
