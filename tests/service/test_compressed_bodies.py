"""Requests with a Content-Encoding."""
import gzip
import json
import random
import zlib

import pytest

from probes import RED, flat, middle, problem

TEXT = json.dumps(flat("#f00")).encode()


def post(service, path, data, encoding="gzip"):
    return service.post(path, data=data, headers={"Content-Encoding": encoding})


@pytest.mark.parametrize("encoding, data", [
    ("gzip", gzip.compress(TEXT)), ("GZIP", gzip.compress(TEXT.ljust(1 << 16))),
    ("deflate", zlib.compress(TEXT)), ("identity", TEXT),
    ("gzip", gzip.compress(TEXT[:9]) + gzip.compress(b"") + gzip.compress(TEXT[9:]))], ids=range(5))
def test_a_scene_may_be_compressed(service, encoding, data):
    for body in data, (data[i:i + 1] for i in range(len(data))):
        assert middle(post(service, "/v1/render", body, encoding).content)[:3] == RED


def test_an_asset_is_stored_decompressed(service):
    content = random.Random(1).randbytes(300_000) + bytes(3_000_000)
    asset = post(service, "/v1/assets", gzip.compress(content)).json()["id"]
    assert service.get(f"/v1/assets/{asset}").content == content


@pytest.mark.parametrize("path", ["/v1/render", "/v1/assets"])
@pytest.mark.parametrize("encoding, data, cause", [
    ("gzip", gzip.compress(TEXT)[:-4], "cut short"), ("gzip", b"", "cut short"),
    ("gzip", TEXT, "not the gzip"), ("gzip", gzip.compress(TEXT) + b"more", "not the gzip")],
    ids=range(4))
def test_a_bad_stream_is_named(service, path, encoding, data, cause):
    assert cause in problem(post(service, path, data, encoding), 400)["detail"]


@pytest.mark.parametrize("path", ["/v1/render", "/v1/assets"])
def test_an_unknown_encoding_is_a_415_that_offers_the_known_ones(service, path):
    reply = post(service, path, TEXT, "br")
    assert '"br"' in problem(reply, 415)["detail"]
    assert reply.headers["Accept-Encoding"] == "gzip, deflate"


def test_the_limit_applies_to_the_decompressed_size(service):
    bomb = gzip.compress(bytes(1 << 20)) * 4000
    assert "--max-json" in problem(post(service, "/v1/render", bomb), 413)["detail"]
