"""A lamp in endless, even fog, by Monte Carlo.

Such fog looks the same from every side. So all photons leave the lamp along one axis, and each time
that one crosses the sphere on which the camera lies, its path is turned to pass through the camera.
That leaves far less noise than a path tracer has.
"""
import numpy as np

TURNS = 8  # of each path, about the line from the lamp to the camera


def axes_across(directions):
    helper = np.where(np.abs(directions[..., :1]) < 0.7, [1.0, 0, 0], [0, 1.0, 0])
    first = np.cross(directions, helper)
    first /= np.linalg.norm(first, axis=-1, keepdims=True)
    return first, np.cross(directions, first)


def scattered(random, directions, g):
    """By the Henyey-Greenstein phase function; g is not 0."""
    share, turn = random.random((2, len(directions), 1))
    cosine = (1 + g * g - ((1 - g * g) / (1 - g + 2 * g * share)) ** 2) / (2 * g)
    first, second = axes_across(directions)
    aside = first * np.cos(2 * np.pi * turn) + second * np.sin(2 * np.pi * turn)
    return directions * cosine + aside * np.sqrt((1 - cosine ** 2).clip(0))


def crossings(random, photons, radius, density, albedo, g):
    """Where scattered photons that set out along +Z leave the unit sphere, and their directions."""
    directions = np.tile([0, 0, 1.0], (photons, 1))
    places = directions * random.exponential(1 / density, (photons, 1))
    while len(places):
        beyond = (np.linalg.norm(places, axis=1) - radius) * density * (1 - g)
        lives = (random.random(len(places)) < albedo) & (beyond < 3)
        places, directions = places[lives], scattered(random, directions[lives], g)
        lengths = random.exponential(1 / density, len(places))
        along = (places * directions).sum(1)
        square = along ** 2 - (places ** 2).sum(1) + radius ** 2
        out = np.sqrt(square.clip(0)) - along
        leaves = (square > 0) & (out > 0) & (out < lengths)
        yield (places + directions * out[:, None])[leaves] / radius, directions[leaves]
        places = places + directions * lengths[:, None]


def spot_light(lamp, density, albedo, g, photons=250_000):
    """8 × 5 blocks of what a camera at the origin sees along −Z, 45° high. The lamp lies ahead."""
    random = np.random.default_rng(0)
    radius = np.linalg.norm(lamp["position"])
    onward = -np.array(lamp["position"]) / radius
    to_world = np.array([onward, *axes_across(onward)])
    places, directions = map(np.concatenate,
                             zip(*crossings(random, photons, radius, density, albedo, g)))
    to_local = np.stack([places, *axes_across(places)], 1)
    arriving, leaving = np.einsum("nij,nj->ni", to_local, directions), to_local[..., 2]
    inner, outer = np.cos(np.radians([lamp["inner_angle"], lamp["outer_angle"]]))
    axis = np.array(lamp["direction"]) / np.linalg.norm(lamp["direction"])
    half = np.tan(np.radians(22.5)) * np.array([1, 1.6])
    blocks, start = np.zeros((5, 8)), 2 * np.pi * random.random(len(places))
    for turn in np.exp(1j * (start + 2 * np.pi * np.arange(TURNS)[:, None] / TURNS)):
        def in_world(local):
            aside = (local[:, 1] + 1j * local[:, 2]) * turn
            return np.stack([local[:, 0], aside.real, aside.imag], 1) @ to_world
        cone = ((in_world(leaving) @ axis - outer) / (inner - outer)).clip(0, 1) ** 2
        x, y, z = in_world(arriving).T
        seen = z > 0.5
        weights = cone / (radius ** 2 * arriving[:, 0].clip(0.05) * z.clip(0.5) ** 3)
        blocks += np.histogram2d((y / z)[seen], (-x / z)[seen], (5, 8), np.outer(half, [-1, 1]),
                                 weights=weights[seen])[0]
    return lamp["intensity"] * blocks / (photons * TURNS * half.prod() / 10)
