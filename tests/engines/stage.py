"""The unlit scene that every engine is compared on."""
import numpy as np

WIDTH, HEIGHT, FOV = 160, 96, 60
POSITION, TARGET = [2, 5, 14], [0, 2, -10]
BACKGROUND = "#6f96c8"

# Centre, size and colour. No corner is behind the camera, because Mesa interpolates the absolute
# depths of a polygon's corners for its fog.
BOXES = [
    ([0, -0.5, -42], [60, 1, 100], "#55803c"),
    ([-5, 1.5, 4], [3, 3, 3], "#d04828"),
    ([5, 3, -4], [3, 6, 3], "#f0e0b0"),
    ([-9, 5, -18], [6, 10, 4], "#303848"),
    ([16, 7, -40], [12, 14, 6], "#8850b0"),
    ([-4, 12, -75], [20, 24, 6], "#404040"),
]


def scene(fog, **output):
    return {
        "output": {"width": WIDTH, "height": HEIGHT, "samples": 1, **output},
        "camera": {"position": POSITION, "target": TARGET, "fov": FOV},
        "background": BACKGROUND,
        "objects": [{"position": centre, "scale": size, "material": {"color": color, "unlit": True}}
                    for centre, size, color in BOXES],
        "fog": fog,
    }


def away_from_outlines(service):
    """The pixels whose eight neighbours show the same object."""
    ids = np.pad(service.render(scene([], channel="id", format="npy")), 1, mode="edge")
    around = np.lib.stride_tricks.sliding_window_view(ids, (3, 3))
    inside = around.min((2, 3)) == around.max((2, 3))
    assert inside.mean() > 0.75
    return inside


def assert_close(service, fog, expected, lights=None):
    """Brume's picture is within 2 levels of `expected`, and the fog is thick enough to tell."""
    inside = away_from_outlines(service)
    picture = service.render({**scene(fog), "lights": lights})[..., :3].astype(float)
    assert np.abs(picture - expected)[inside].max() <= 2
    assert np.abs(picture - service.render(scene([]))[..., :3])[inside].max() > 20
