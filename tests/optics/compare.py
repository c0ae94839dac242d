"""Brume's pictures against the reference."""
import functools
import json

import numpy as np

from optics.reference.tracer import SAMPLES, Tracer
from optics.scenes import output


def channel(brume, scene, name):
    return brume.render(output(scene, channel=name, format="npy"))


def at(picture, pixels):
    return picture[pixels[:, 1], pixels[:, 0]].astype(float)


def once_per_scene(function):
    """The back ends share each result of the slow reference."""
    cached = functools.cache(lambda text, *rest: function(json.loads(text), *rest))
    return lambda scene, *rest: cached(json.dumps(scene), *rest)


def some_pixels(scene, count):
    width, height = scene["output"]["width"], scene["output"]["height"]
    chosen = np.random.default_rng(0).choice(width * height, min(count, width * height), False)
    return np.column_stack([chosen % width, chosen // width])


@once_per_scene
def interior_pixels(scene, margin=1):
    pixels = some_pixels(scene, 900)
    pixels = pixels[Tracer(scene).interior(pixels, margin)]
    assert len(pixels) > 300, "the scene leaves too little to compare"
    return pixels


@once_per_scene
def expected_colors(scene, margin):
    """At pixel centres and, with four samples, their mean: either is a right answer."""
    tracer, pixels = Tracer(scene), interior_pixels(scene, margin)
    patterns = [[(0, 0)]] + [SAMPLES] * (scene["output"]["samples"] == 4)
    return [tracer.color(pixels, offsets) for offsets in patterns]


@once_per_scene
def expected_data(scene):
    return Tracer(scene).data(interior_pixels(scene))


def assert_within(bound, errors, pixels, got, expected, scene):
    errors = np.nan_to_num(errors, nan=np.inf).reshape(len(pixels), -1).max(1)
    worst = errors.argmax()
    assert errors[worst] <= bound, (
        f"{(errors > bound).sum()} of {len(pixels)} pixels are off by more than {bound}; at "
        f"{pixels[worst]} Brume has {got[worst]}, the reference {expected[worst].round(4)}, in\n"
        f"{json.dumps(scene)}")


def assert_color_matches(brume, scene, margin=1):
    """Within 2 of 255, away from outlines."""
    pixels = interior_pixels(scene, margin)
    got = at(brume.render(scene), pixels)
    answers = np.array(expected_colors(scene, margin))[..., :got.shape[1]]
    errors = abs(got - np.clip(got, answers.min(0), answers.max(0)))
    if got.shape[1] == 4:
        errors[got[:, 3] < 1, :3] = 0  # what is wholly transparent has no colour
    assert_within(2, errors, pixels, got, answers[-1], scene)


def assert_transmittance_matches(brume, scene):
    pixels, expected = interior_pixels(scene), expected_data(scene)["transmittance"]
    got = at(channel(brume, scene, "transmittance"), pixels).reshape(len(pixels), -1)
    assert_within(0.002, abs(got - expected), pixels, got, expected, scene)


def assert_fog_matches(brume, scene):
    assert_color_matches(brume, scene)
    assert_transmittance_matches(brume, scene)


def assert_geometry_matches(brume, scene):
    """Ids exactly, depth and distance within 0.1%, and normals within 2°."""
    pixels, expected = interior_pixels(scene), expected_data(scene)
    for name, bound in (("id", 0), ("distance", 0.001), ("depth", 0.001), ("normal", 0.035)):
        got, right = at(channel(brume, scene, name), pixels), expected[name]
        errors = np.where(got == right, 0, abs(got - right))
        if name in ("distance", "depth"):
            errors /= right
        assert_within(bound, errors, pixels, got, right, output(scene, channel=name))


def largest_difference(picture, other):
    return abs(picture.astype(float) - other).max()
