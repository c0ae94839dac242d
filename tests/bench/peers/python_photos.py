"""Times brume.fog beside NumPy and albumentations in one process, and prints the seconds as JSON.

    python_photos.py SECONDS URL

Each takes its turn in every round, so that all meet the same machine. No photo comes twice running.
"""
import itertools
import json
import statistics
import sys
import time

import numpy as np

import brume

WIDTH, HEIGHT, FOCAL, VISIBILITY, FOG_LEVEL = 1242, 375, 721.5, 100, 224
ROUNDS = 5


def make_frames():
    """A street between two walls, as large as KITTI's, with dense depth."""
    y, x = np.mgrid[:HEIGHT, :WIDTH] - np.array([HEIGHT - 1, WIDTH - 1])[:, None, None] / 2
    depth = np.minimum(1.65 * FOCAL / np.maximum(y, 1e-3), 7 * FOCAL / abs(x)).clip(max=300)
    generator = np.random.default_rng(0)
    frames = [(generator.integers(0, 256, (HEIGHT, WIDTH, 3), np.uint8), np.float32(depth + index))
              for index in range(4)]
    return frames, np.float32(np.hypot(1, np.hypot(x, y) / FOCAL))


FRAMES, DISTANCE_PER_DEPTH = make_frames()


def with_numpy(photo, depth):
    """It mixes encoded values, as scripts do, which spares it the conversion to linear light."""
    clear = np.exp(depth * DISTANCE_PER_DEPTH * np.float32(np.log(0.05) / VISIBILITY))[..., None]
    return (photo * clear + (FOG_LEVEL * (1 - clear) + 0.5)).astype(np.uint8)


def with_brume(client, space):
    return lambda photo, depth: client.fog(
        photo, depth, visibility=VISIBILITY, color=[FOG_LEVEL / 255] * 3, fog={"space": space},
        intrinsics=(FOCAL, FOCAL, (WIDTH - 1) / 2, (HEIGHT - 1) / 2))


def contenders(url):
    found = {"brume": with_brume(brume, "srgb"), "linear": with_brume(brume, "linear"),
             "named": with_brume(brume.Client(url), "srgb"), "numpy": with_numpy}
    assert np.abs(found["brume"](*FRAMES[0]) - with_numpy(*FRAMES[0]).astype(int)).max() <= 1
    try:
        import albumentations
    except ImportError:
        return found
    random_fog = albumentations.RandomFog(p=1)
    return {**found, "albumentations": lambda photo, _: random_fog(image=photo)}


def measure(seconds, url):
    fogs = contenders(url)
    durations = {name: [] for name in fogs}
    frames = itertools.cycle(FRAMES)
    for _, (name, fog) in itertools.product(range(ROUNDS), fogs.items()):
        fog(*next(frames))  # to warm up
        end = time.perf_counter() + seconds / ROUNDS
        while not durations[name] or time.perf_counter() < end:
            start = time.perf_counter()
            fog(*next(frames))
            durations[name].append(time.perf_counter() - start)
    return {name: statistics.median(each) for name, each in durations.items()}


if __name__ == "__main__":
    print(json.dumps(measure(float(sys.argv[1]), sys.argv[2])))
