"""Paints seeded cloud over the sky of a photo."""
import cv2
import numpy as np

# The cloud's level, its lumps and sharp edges as shares of that, the roughness of the lumps, the
# share of the sky that it leaves blue, and how much dimmer the street is than in sunlight.
WEATHERS = {
    "overcast": (190, 0.05, 0.0, 0.5, 0.0, 0.8),
    "textured": (165, 0.13, 0.1, 0.68, 0.0, 0.75),
    "broken": (195, 0.14, 0.05, 0.6, 0.35, 0.9),
    "heavy": (130, 0.13, 0.1, 0.6, 0.0, 0.7),
    "dark": (85, 0.13, 0.1, 0.6, 0.0, 0.6),
}


def lumps(shape, roughness, random):
    total = sum(roughness ** octave * cv2.resize(
        np.float32(random.normal(size=(3 << octave, 4 << octave))), shape[::-1],
        interpolation=cv2.INTER_CUBIC) for octave in range(6))
    return total[..., None]


def clouded(photo, sky, weather, seed):
    level, lumpy, edged, roughness, blue, dimmed = WEATHERS[weather]
    random = np.random.default_rng(seed)
    field = lumps(sky.shape, roughness, random)
    cloud = level * (1 + lumpy * field + edged * np.tanh(6 * field)) * np.float32([0.96, 1, 1.04])
    if blue:
        gaps = lumps(sky.shape, roughness, random)
        clear = 0.5 + 0.5 * np.tanh(5 * (gaps - np.quantile(gaps[sky], 1 - blue)))
        cloud += clear * (np.float32([105, 150, 215]) - cloud)
    cloud += 1.5 * random.standard_normal(field.shape, np.float32)
    cover = cv2.GaussianBlur(np.float32(sky), (0, 0), 0.7)[..., None]
    street = np.minimum(photo * np.float32(dimmed), 1.3 * level)
    return np.uint8((street + cover * (cloud - street)).clip(0, 255))
