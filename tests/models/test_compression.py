"""KTX2, AVIF and meshopt data beside three.js's decoders, and textures that are too large."""
import base64
import json
import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest

from models import ktx2, meshopt
from models.gltf import Gltf
from models.viewing import BLACK, QUARTERS, WHITE, View, at, image, quartered, quarters
from support.service import Service, decode

# Four quarters in red, green, blue and white, 16 pixels square and lossless, from avifenc.
AVIF = base64.b64decode(
    "AAAAIGZ0eXBhdmlmAAAAAGF2aWZtaWYxbWlhZk1BMUEAAADybWV0YQAAAAAAAAAoaGRscgAAAAAAAAAAcGljdAAAAAAA"
    "AAAAAAAAAGxpYmF2aWYAAAAADnBpdG0AAAAAAAEAAAAeaWxvYwAAAABEAAABAAEAAAABAAABGgAAACUAAAAoaWluZgAA"
    "AAAAAQAAABppbmZlAgAAAAABAABhdjAxQ29sb3IAAAAAamlwcnAAAABLaXBjbwAAABRpc3BlAAAAAAAAABAAAAAQAAAA"
    "EHBpeGkAAAAAAwgICAAAAAxhdjFDgSAAAAAAABNjb2xybmNseAABAA0AAIAAAAAXaXBtYQAAAAAAAAABAAEEAQKDBAAA"
    "AC1tZGF0EgAKCDgM/9hAQ0AIMhdEAACGw0N6cqBPBekpxnogYidpOBgmcA==")


def three_decodes(jobs):
    text = json.dumps(jobs, default=lambda data: base64.b64encode(data).decode())
    done = subprocess.run(["node", Path(__file__).with_name("three_decoders.mjs")], input=text,
                          stdout=subprocess.PIPE, text=True, check=True)
    return [base64.b64decode(line) for line in done.stdout.split()]


def pixels_of(service, file):
    """As a photo without fog, an image comes back as it was decoded."""
    width, height = struct.unpack_from("<2I", file, 20)
    depth = b"P5 %d %d 255\n" % (width, height) + b"\1" * width * height
    scene = {"photo": {"color": "color", "depth": "depth", "depth_scale": 1}}
    pixels = service.render(scene, {"color": file, "depth": depth})
    opaque = np.full((height, width, 4 - pixels.shape[2]), 255, np.uint8)
    return np.dstack([pixels, opaque])


def assert_decoded_like_three(service, files):
    for file, theirs in zip(files, three_decodes([{"ktx2": file} for file in files]), strict=True):
        ours = pixels_of(service, file)
        np.testing.assert_array_equal(ours, np.frombuffer(theirs, np.uint8).reshape(ours.shape))


def textured(texture, extension=None):
    gltf = Gltf(extensionsRequired=[extension] if extension else [])
    gltf.square(material=gltf.unlit(texture={"index": gltf.texture(texture)}))
    if extension:
        gltf["textures"] = [{"extensions": {extension: {"source": 0}}}]
    return gltf.glb()


def test_random_ktx2_files_decode_as_in_three(service):
    files = [ktx2.random_uastc(0, 512, 512), ktx2.random_uastc(1, 13, 7)]
    files += [ktx2.random_etc1s(seed, 130 + seed, 125 - seed) for seed in range(8)]
    assert_decoded_like_three(service, files)


def test_the_corpus_s_ktx2_files_decode_as_in_three(service, corpus):
    folder = corpus / "fidelity/formats"
    balloon = (folder / "CesiumBalloon_etc1s.glb").read_bytes()
    files = [ktx2.IDENTIFIER + part for part in balloon.split(ktx2.IDENTIFIER)[1:]]
    assert files
    assert_decoded_like_three(service, files + [next(folder.rglob("*color.ktx2")).read_bytes()])


def test_supercompression_changes_no_pixel(service):
    plain = ktx2.random_uastc(2, 32, 16)
    blocks = plain[-32 * 16:]
    stored = b"\x28\xb5\x2f\xfd\x00\x00" + struct.pack("<I", len(blocks) << 3 | 1)[:3] + blocks
    for packed in (ktx2.random_uastc(2, 32, 16, deflated=True),
                   ktx2.container(32, 16, stored, 166, [3], scheme=2, unpacked=len(blocks))):
        np.testing.assert_array_equal(pixels_of(service, packed), pixels_of(service, plain))


def test_ktx2_avif_and_tiff_textures_of_a_model(view):
    plain = ktx2.container(16, 16, decode(quartered()).tobytes(), vk_format=29)
    assert quarters(view.picture(textured(plain, "KHR_texture_basisu"))) == QUARTERS
    mipmapped = ktx2.encoded(decode(quartered()))
    assert quarters(view.picture(textured(mipmapped, "KHR_texture_basisu"))) == QUARTERS
    assert quarters(view.picture(textured(AVIF, "EXT_texture_avif"))) == QUARTERS
    assert quarters(view.picture(textured(quartered("TIFF")))) == QUARTERS


@pytest.mark.parametrize("texture, cause", [
    (ktx2.random_uastc(0, 16, 16)[:-9], "truncated"), (ktx2.IDENTIFIER, "truncated"),
    (ktx2.container(16, 16, bytes(16), 166), "damaged"), (AVIF[:-9], "truncated"),
    (ktx2.container(4, 4, bytes(16), 166, faces=6), "cube map"),
    (ktx2.container(4, 4, bytes(16), vk_format=145), "format 145"),
    (ktx2.container(40000, 40000, bytes(16), 166), "limit")], ids=range(7))
def test_a_texture_that_cannot_be_read_is_named(view, texture, cause):
    reply = view.reply(textured(texture))
    assert reply.status_code == 422 and cause in reply.json()["detail"]


def test_a_texture_past_the_limit_is_scaled_down():
    with Service("--workers", "1", "--max-texture-size", "300") as service:
        view = View(service)
        for repeat in (151, 299):
            large = image([QUARTERS[:2], QUARTERS[2:]], repeat=repeat)
            assert quarters(view.picture(textured(large))) == QUARTERS
        stripes = image([[BLACK] * 256, [WHITE] * 256] * 600, repeat=1)
        assert at(view.picture(textured(stripes)), 0, 0) == pytest.approx([188] * 3, abs=1)
        assert "limit" in view.reply(textured(image([[WHITE]], repeat=601))).json()["detail"]


def coloured_points(data, count, stride, dtype, offset=0, packed_as=None):
    """A point in each pixel, whose colour is four numbers at `offset` in its element."""
    gltf = Gltf(extensionsRequired=["KHR_meshopt_compression"])
    index = gltf.view(data, byteStride=stride)
    if packed_as:
        gltf["bufferViews"][index].update(byteLength=count * stride, extensions={
            "KHR_meshopt_compression": {"buffer": 0, "byteLength": len(data), "count": count,
                                        "byteStride": stride, "mode": "ATTRIBUTES",
                                        "filter": packed_as}})
    rows, columns = np.divmod(np.arange(count), 40)
    places = np.stack([columns / 10 - 1.95, rows / 10 - 1.95, np.zeros(count)], 1)
    colors = gltf.accessor(np.zeros((count, 4), dtype), bufferView=index, byteOffset=offset,
                           normalized=True)
    gltf.square({"POSITION": gltf.accessor(places, "f4"), "COLOR_0": colors}, indices=None, mode=0,
                material=gltf.unlit(alphaMode="BLEND"))
    del gltf["meshes"][0]["primitives"][0]["attributes"]["TEXCOORD_0"]
    return gltf.glb()


def ycocg(dtype, bits):
    chance, top = np.random.default_rng(bits), 1 << bits
    luma, alpha = chance.integers(top // 4, 3 * top // 4, 200), chance.integers(top // 2, top, 200)
    chroma = chance.integers(-top // 8, top // 8, (2, 200))
    return np.stack([luma, *chroma, alpha], 1).astype(dtype).view("u1")


def test_meshopt_streams_decode_as_in_three(view):
    jobs = [{"meshopt": meshopt.random_stream(seed, count, stride), "count": count,
             "stride": stride, "filter": "NONE", "dtype": "u1"}
            for seed, (count, stride) in enumerate([(1600, 4), (999, 12), (517, 64), (1, 8)])]
    jobs += [{"meshopt": meshopt.literal_stream(ycocg(dtype, bits)), "count": 200, "dtype": dtype,
              "stride": 4 * int(dtype[1]), "filter": "COLOR"}
             for dtype, bits in (("u1", 8), ("u1", 5), ("u2", 16), ("u2", 11))]
    for job, plain in zip(jobs, three_decodes(jobs), strict=True):
        element = 4 * int(job["dtype"][1])
        for offset in range(0, job["stride"], element)[-3:]:
            layout = job["count"], job["stride"], job["dtype"], offset
            ours = view.picture(coloured_points(job["meshopt"], *layout, job["filter"]))
            theirs = view.picture(coloured_points(plain, *layout))
            assert theirs.any() and np.abs(ours.astype(int) - theirs).max() <= 1


def test_a_damaged_meshopt_stream_is_refused(view):
    stream = meshopt.random_stream(0, 100, 4)
    for damaged in (stream[:30] + stream[-24:], stream[:-24] + bytes(9) + stream[-24:],
                    stream[:-1] + b"\3", stream[:9]):
        assert "damaged" in view.refusal(coloured_points(damaged, 100, 4, "u1", 0, "NONE"))
