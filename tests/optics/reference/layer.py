"""One fog layer. Wherever it has a density, that is summed in small steps: no closed forms."""
import numpy as np

from optics.reference.noise import noise_factor
from optics.reference.shapes import chord, dot, to_local
from support.geometry import placement_matrix

DEFAULTS = {
    "mode": "smoothstep", "color": "#ffffff", "brightness": 1, "start": 5, "end": 15,
    "density": 0.05, "base": 0, "falloff": 0.1, "constant_below": False, "bottom": 0, "top": 2,
    "shape": "box", "softness": 0, "distance": "radial", "curve": 1, "opacity": 1,
    "max_opacity": 1, "sky": 1, "space": "linear", "start_distance": 0, "start_rule": "skip",
    "end_distance": np.inf, "cutoff_distance": np.inf, "sky_distance": np.inf, "extinction": 1,
    "inscattering": None, "pool": None, "noise": None, "sun": None, "lamps": None,
}
FAR = 1e7  # stands in for infinity along a ray
OPAQUE = 1e4  # and for an infinite optical depth


def optical_depth(transmittance):
    return np.minimum(-np.log(np.clip(transmittance, 0, 1)), OPAQUE)


class Layer:
    def __init__(self, fields, time):
        self.fields, self.time = fields, time
        vars(self).update(DEFAULTS, **fields)
        if "visibility" in fields:
            self.density = np.log(20) ** (0.5 if self.mode == "exp2" else 1) / fields["visibility"]
        self.matrix = placement_matrix(fields)
        usual_kind = "surface" if self.mode == "ramp" else "3d"
        self.noise_kind = None if self.noise is None else self.noise.get("kind", usual_kind)

    def changed(self, **fields):
        return Layer({**self.fields, **fields}, self.time)

    def density_at(self, points):
        y = points[..., 1]
        if self.mode == "height":
            above = np.maximum(y - self.base, 0 if self.constant_below else -np.inf)
            return self.density * np.exp(np.minimum(-self.falloff * above, 60))
        if self.mode == "ground":
            return self.density * np.clip((self.top - y) / (self.top - self.bottom), 0, 1)
        if self.mode == "exp":
            return np.full(y.shape, self.density)
        q, edge = 2 * to_local(self.matrix, points, np.zeros(3))[0], max(self.softness, 1e-12)
        if self.shape == "sphere":
            return self.density * np.clip((1 - dot(q, q)) / (1 - (1 - edge) ** 2), 0, 1)
        return self.density * np.clip((1 - abs(q)) / edge, 0, 1).prod(-1)

    def chord(self, origins, directions):
        return chord(self.shape, *to_local(self.matrix, origins, directions))

    def axis_share(self, rays):
        """The layer's own distance x, for each metre along a ray."""
        planar = self.distance == "planar"
        return (rays.directions @ rays.forward if planar else np.ones(len(rays.origins)))[:, None]

    def stops(self, rays):
        """Lengths along each ray where the density jumps, bends or needs finer steps."""
        limits = [self.start_distance, self.end_distance, self.sky_distance]
        if self.mode in ("linear", "smoothstep"):
            limits += list(self.start_distance + np.linspace(self.start, self.end, 33))
        yield limits / self.axis_share(rays)
        if self.mode == "volume":
            yield np.linspace(*self.chord(*rays[:2]), 25 if self.softness else 2, axis=1)
        if self.mode in ("height", "ground"):
            levels = ([self.bottom, self.top] if self.mode == "ground" else
                      self.base + np.sinh(np.linspace(-1, 3, 65)) / self.falloff)
            yield (levels - rays.origins[:, 1:2]) / rays.directions[:, 1:2]

    def clean_depths(self, rays, stops, start):
        """τ at each stop, from the mode, the start and the end."""
        if self.mode in ("height", "ground", "volume"):
            stops = np.clip(stops, start, self.end_distance)
            middles = rays.at((stops[:, 1:] + stops[:, :-1]) / 2)
            return np.pad(np.cumsum(self.density_at(middles) * np.diff(stops), 1), [(0, 0), (1, 0)])
        x = np.maximum(np.minimum(stops * self.axis_share(rays), self.end_distance) - start, 0)
        if self.mode in ("exp", "exp2"):
            return (self.density * x) ** (2 if self.mode == "exp2" else 1)
        t = np.clip((x - self.start) / (self.end - self.start), 0, 1)
        return optical_depth(1 - (t if self.mode == "linear" else t * t * (3 - 2 * t)))

    def own_lengths(self, lengths):
        return np.where(np.isinf(lengths), min(self.sky_distance, FAR), lengths)

    def depths(self, rays, stops, lengths):
        """τ at each stop, before `extinction`. A ramp has it at the surface alone."""
        own = self.own_lengths(lengths)
        stops, ends = np.minimum(stops, own[:, None]), rays.at(own)
        if self.mode == "ramp":
            tau = optical_depth((ends[:, 1:2] - self.bottom) / (self.top - self.bottom))
        elif self.start_rule == "scale":
            share = np.maximum(own - self.start_distance, 0) / own
            tau = self.clean_depths(rays, stops, 0) * share[:, None]
        else:
            tau = self.clean_depths(rays, stops, self.start_distance)
        if self.noise_kind == "surface":
            tau *= np.where(np.isinf(lengths), 1, self.noise_at(ends))[:, None]
        elif self.noise_kind == "3d":
            factors = self.noise_at(rays.at((stops[:, 1:] + stops[:, :-1]) / 2))
            tau[:, 1:] = tau[:, :1] + np.cumsum(np.diff(tau) * factors, 1)
        return tau

    def noise_at(self, points):
        return noise_factor(self.noise, points, self.time)

    def opacities(self, rays, stops, lengths):
        """The opacity at each stop, and that at the end with the veil, by colour."""
        tau = self.depths(rays, stops, lengths)[..., None] * self.extinction
        along = self.opacity * (-np.expm1(-tau)) ** self.curve
        own, whole = self.own_lengths(lengths), along[:, -1:]
        if self.pool is not None:
            below = rays.at(own)[:, 1, None, None] - self.pool.get("height", 0)
            pooled = -np.expm1(np.minimum(0, below * self.pool.get("density", 0.1)))
            whole = np.maximum(whole, pooled)
        if self.mode == "ramp":
            along = np.zeros((*stops.shape, 1))
        share = np.where(np.isinf(lengths), self.sky, 1) * (own <= self.cutoff_distance)
        return [np.minimum(each, self.max_opacity) * share[:, None, None]
                for each in (along, whole)]

    def dimming(self, lamp, points):
        """The share of a lamp's light that reaches each point through this layer."""
        if self.lamps is None or not self.lamps.get("dim", True):
            return 1
        origin = np.asarray(lamp["position"], float)
        spans = points - origin
        first, last = np.zeros(spans.shape[:-1]), np.ones(spans.shape[:-1])
        if self.mode == "volume":
            first, last = np.clip(self.chord(origin, spans), 0, 1)
        count = 1 if self.mode == "exp" else 12
        mean = sum(self.density_at(origin + (first + (last - first) * share)[..., None] * spans)
                   for share in (np.arange(count) + 0.5) / count) / count
        tau = mean * (last - first) * np.linalg.norm(spans, axis=-1)
        return np.exp(-tau[..., None] * self.extinction)
