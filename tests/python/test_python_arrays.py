"""What goes into brume.fog and brume.render, and what comes out."""
import numpy as np
import pytest
from PIL import Image

import brume
from support.photos import (FOG, assert_within_a_level, fogged, pil_file, rays, street,
                            transmittance)
from support.service import decode

pytestmark = pytest.mark.filterwarnings("ignore:the photo's camera is a guess")

COLOR, DEPTH = street(width=97)
CLEARNESS = transmittance(DEPTH, FOG["visibility"])
FOGGY = fogged(COLOR, CLEARNESS)
ALPHA = np.arange(DEPTH.size).reshape(DEPTH.shape).astype(np.uint8)
SCENE = {"output": {"width": 64, "height": 48}, "camera": {"position": [0, 0, 5]}, "fog": FOG,
         "objects": [{"shape": "box", "name": "crate"}]}


@pytest.mark.parametrize("dtype, white", [("u1", 255), ("u2", 65535), (">u2", 65535), ("f2", 1),
                                          ("f4", 1), ("f8", 1)])
def test_the_result_has_the_photos_type(client, dtype, white):
    foggy = client.fog((COLOR * (white / 255)).astype(dtype), DEPTH, fog=FOG)
    assert foggy.dtype == dtype and foggy.flags.writeable
    assert np.abs(foggy / white * 255 - FOGGY).max() < {"u1": 0.6, "f2": 0.3}.get(dtype, 0.05)


@pytest.mark.parametrize("arrange", [
    lambda rgb: rgb.transpose(2, 0, 1), lambda rgb: np.ascontiguousarray(rgb.transpose(2, 0, 1)),
    lambda rgb: np.dstack([rgb, ALPHA]), lambda rgb: np.dstack([rgb, 255 + 0 * ALPHA]),
    np.asfortranarray, lambda rgb: rgb[::-1, ::-1].copy()[::-1, ::-1]],
    ids=["view", "planar", "alpha", "opaque", "fortran", "reversed"])
def test_the_result_has_the_photos_layout(client, arrange):
    assert_within_a_level(client.fog(arrange(COLOR), np.float64(DEPTH.T.copy()).T, fog=FOG),
                          arrange(FOGGY))


@pytest.mark.parametrize("shape", [DEPTH.shape, (*DEPTH.shape, 1), (1, *DEPTH.shape)])
def test_a_grey_photo_stays_grey(shape):
    grey = COLOR[..., :1]
    expected = fogged(grey, CLEARNESS, np.array([255]))
    assert_within_a_level(brume.fog(grey.reshape(shape), DEPTH[None], visibility=20),
                          expected.reshape(shape))


@pytest.mark.parametrize("mode, result", [("RGB", "RGB"), ("RGBA", "RGBA"), ("L", "L"),
                                          ("P", "RGB"), ("CMYK", "RGB")])
def test_pil_images_come_back_as_such(mode, result):
    image = Image.fromarray(COLOR).convert(mode)
    foggy = brume.fog(image, Image.fromarray(DEPTH), visibility=20)
    assert foggy.mode == result
    assert_within_a_level(np.asarray(foggy.convert("RGB")),
                          fogged(np.asarray(image.convert("RGB")), CLEARNESS, np.array([255])))


def test_files_and_depth_in_millimetres(client, tmp_path):
    (tmp_path / 'a "b".png').write_bytes(pil_file(COLOR))
    millimetres = np.uint16(DEPTH * 1000)
    for photo, depth in [(tmp_path / 'a "b".png', millimetres),
                         (str(tmp_path / 'a "b".png'), pil_file(millimetres))]:
        assert_within_a_level(client.fog(photo, depth, fog=FOG, depth_scale=0.001), FOGGY)


def test_any_channels_come_in_one_call(client):
    lens = {"fx": 60, "fy": 70, "cx": 40, "cy": 30}
    matrix = np.array([[60, 0, 40], [0, 70, 30], [0, 0, 1]], np.float32)
    got = client.fog(COLOR, DEPTH, visibility=(10, 40), intrinsics=matrix,
                     channels=["color", "clear", "transmittance", "distance", "report"])
    visibility = -np.log(0.05) / got["report"]["fog"][0]["density"]
    clearness = transmittance(DEPTH, visibility, lens)
    assert np.allclose(got["transmittance"], clearness, atol=1e-5)
    assert np.allclose(got["distance"], DEPTH * np.linalg.norm(rays(DEPTH.shape, lens), axis=2))
    assert_within_a_level(got["color"], fogged(COLOR, clearness, np.array([255])))
    assert np.array_equal(got["clear"], COLOR)


def test_a_draw_is_fixed_by_seed_and_name_and_else_new():
    def density(**options):
        return brume.fog(COLOR, DEPTH, visibility=(50, 600), channels="report",
                         **options)["fog"][0]["density"]

    assert -np.log(0.05) / density(seed=7, name="a.png") == pytest.approx(116.222)
    assert len({density(), density(), density(seed=1), density(seed=np.int64(1))}) == 3


def test_visibility_changes_the_first_layer():
    def layers(fog):
        return brume.fog(COLOR, DEPTH, visibility=30, color=("#888", "#888"), fog=fog,
                         channels="report")["fog"]

    for fog in ["mist", {"mode": "height", "density": 5}, brume.one_of("mist", "haze")]:
        first, second = layers([fog, {"mode": "exp", "density": brume.between(1, 2, log=True)}])
        assert (first["mode"], first["density"]) == ("height", pytest.approx(0.0998577))
        assert first["color"] == "#888888"
        assert 1 <= second["density"] <= 2


def test_a_changed_array_is_never_taken_for_the_last_one():
    photo = COLOR.copy()
    first = brume.fog(photo, DEPTH, fog=FOG)
    photo[:] = 0
    assert_within_a_level(brume.fog(photo, DEPTH, fog=FOG), fogged(photo, CLEARNESS))
    large = np.tile(COLOR, (9, 9, 1))
    assert np.array_equal(brume.fog(large, np.tile(DEPTH, (9, 9)), channels="clear"), large)
    assert_within_a_level(first, FOGGY)


def test_scenes_give_the_pixels_of_their_files(client, service):
    picture = service.render(SCENE)
    assert np.array_equal(client.render(SCENE), picture)
    assert np.array_equal(decode(client.encode(SCENE)), picture)
    got = client.render({**SCENE, "camera": {"position": np.array([0, 0, 5])}},
                        channels=("depth", "id"))
    assert got["depth"][24, 32] == pytest.approx(4.5) and got["depth"][0, 0] == np.inf
    assert got["id"].dtype == np.int32 and np.array_equal(got["id"], np.isfinite(got["depth"]))
    for output, dtype in [({"format": "npy"}, np.float32), ({"bit_depth": 16}, np.uint16),
                          ({"format": "jpeg", "quality": 5}, np.uint8)]:
        assert client.render({**SCENE, "output": {**SCENE["output"], **output}}).dtype == dtype


def test_a_model_finds_its_files_and_warnings_are_raised(client, tmp_path):
    model = tmp_path / "wall.obj"
    model.write_text("mtllib wall.mtl\nusemtl m\nv -9 -9 0\nv 9 -9 0\nv 0 9 0\nf 1 2 3\n")
    scene = {**SCENE, "fog": None, "objects": [{"model": model, "material": {"unlit": True}}]}
    red = client.render(scene, {"wall.mtl": b"newmtl m\nKd 1 0 0\n"})
    assert red[24, 32].tolist() == [255, 0, 0]
    for channels in (None, ["color", "depth"]):
        with pytest.warns(brume.BrumeWarning, match="wall.mtl") as caught:
            client.render(scene, channels=channels)
        assert [each.filename for each in caught] == [__file__]
    green = {"unlit": True, "texture": np.full((2, 2, 3), (0, 200, 0), np.uint8)}
    scene["objects"] = [{"shape": "box", "material": green}]
    assert client.render(scene)[24, 32].tolist() == [0, 200, 0]


def test_batches(client):
    frames = client.batch({**SCENE, "output": {**SCENE["output"], "channel": "depth"}}, frames=3,
                          path=[{"position": [0, 0, 3]}, {"position": [0, 0, 7]}])
    assert [frame[24, 32] for frame in frames] == pytest.approx([2.5, 4.5, 6.5])
    picture, report = client.batch(SCENE, variants=[{}, {"output": {"format": "json"}}])
    assert np.array_equal(picture, client.render(SCENE)) and report["width"] == 64
    with pytest.raises(brume.BrumeError, match="variant 1: .*model"):
        client.batch(SCENE, variants=[{}, {"objects": [{"model": b"not a model"}]}])


@pytest.mark.parametrize("channels", [None, ["color", "depth"]])
@pytest.mark.parametrize("change, pointer, words", [
    ({"visibility": -1}, "/fog/visibility", "at least"),
    ({"depth_scael": 1}, "/photo/depth_scael", '"depth_scale"'),
    ({"photo": np.float32(COLOR)}, "/photo/color", "divide by 255"),
    ({"depth": np.uint16(DEPTH)}, "/photo/depth_scale", "integers"),
    ({"depth": np.zeros((0, 0))}, "/photo/depth", "no pixels"),
])
def test_errors_are_the_services_own(client, channels, change, pointer, words):
    with pytest.raises(brume.BrumeError, match=words) as raised:
        client.fog(**{"photo": COLOR, "depth": DEPTH, "visibility": 9, **change}, channels=channels)
    assert (raised.value.status, raised.value.pointer) == (422, pointer)
    assert "variant" not in str(raised.value)


def test_mistakes_in_the_call_are_named():
    with pytest.raises(TypeError, match="visibility"):
        brume.fog(COLOR, DEPTH)
    with pytest.raises(ValueError, match="shape"):
        brume.fog(COLOR[None], DEPTH, visibility=9)
    with pytest.raises(FileNotFoundError, match="missing.glb"):
        brume.render({"objects": [{"model": "missing.glb"}]})


def test_depth_can_come_from_points_or_be_estimated():
    lens = np.array([[60, 0, 48, 0], [0, 60, 32, 0], [0, 0, 1, 0]])
    x, y = np.mgrid[-9:9:0.4, -6:6:0.4].reshape(2, -1)
    wall = np.c_[x, y, np.full_like(x, 10)]
    depth = brume.fog(COLOR, points=wall, projection=lens, channels="depth")
    assert np.allclose(depth, 10, rtol=0.01)
    guess = brume.fog(COLOR, estimate_depth=True, intrinsics=lens, camera_height=2,
                      channels=["depth", "depth_source"])
    assert guess["depth"][62, 48] == pytest.approx(2 * 60 / 30, rel=0.05)
    assert guess["depth_source"][62, 48] == 3


def test_fog_is_fitted_to_a_pair_or_to_one_photo(client):
    clear = np.random.default_rng(0).integers(0, 256, (120, 160, 3), np.uint8)
    depth = np.linspace(100, 5, 120)[:, None].repeat(160, 1)
    foggy = np.uint8(np.round(fogged(clear, transmittance(depth, 80))))
    layer = client.fit(Image.fromarray(foggy), depth, clear=clear.transpose(2, 0, 1) / 255)
    assert layer["visibility"] == pytest.approx(80, rel=0.05)
    assert np.abs(client.fog(clear, depth, fog=layer) - foggy.astype(int)).max() <= 3
    assert client.fit(foggy, depth, space="linear")["visibility"] == pytest.approx(80, rel=0.25)
