"""A scene's pixels, one exact ray at a time."""
import numpy as np

from optics.reference import lights
from optics.reference.camera import rays_through
from optics.reference.fog import Fog
from optics.reference.world import cast, flatten, sunlit
from support.geometry import linear_color, to_srgb

# The standard pattern of four samples, as offsets from a pixel's centre.
SAMPLES = np.array([[-1, 3], [3, 1], [-3, -1], [1, -3]]) / 8
RAYS_AT_ONCE = 128  # few enough for their steps to stay in the processor's cache


class Tracer:
    """Methods take rows of pixel coordinates (x, y), and give one row of results for each."""

    def __init__(self, scene, steps=96):
        self.scene, self.parts = scene, flatten(scene.get("objects", []))
        self.solids = [part for part in self.parts if part.material["opacity"] == 1]
        self.panes = [part for part in self.parts if part.material["opacity"] < 1]
        self.fog = Fog(scene, self.parts, steps)
        self.suns = lights.of_type(scene, "directional")

    def all_pixels(self):
        output = self.scene["output"]
        return np.mgrid[:output["height"], :output["width"]][::-1].reshape(2, -1).T

    def in_sun(self, points):
        if not (self.suns and self.suns[0].get("shadows")):
            return np.ones(len(points), bool)
        return sunlit(self.parts, points, lights.towards(self.suns[0]))

    def shade(self, part, rays, lengths, normals):
        material, points = part.material, rays.at(lengths)
        base = linear_color(material["color"])
        if material["unlit"]:
            return base
        arriving = [(lights.towards(sun), lights.power(sun) * (
            self.in_sun(points)[:, None] if sun is self.suns[0] else 1)) for sun in self.suns]
        for lamp in lights.of_type(self.scene, "point", "spot"):
            direction, light = lights.lamp_light(lamp, points)
            share = self.fog.dimming(lamp, points) if part.fog else 1
            arriving.append((direction, light * share))
        return (linear_color(material["emissive"]) * material["emissive_intensity"] +
                sum(base * lights.power(light) / np.pi
                    for light in lights.of_type(self.scene, "ambient")) +
                sum(light * lights.reflectance(material, normals, -rays.directions, direction)
                    for direction, light in arriving))

    def fogged(self, parts, rays):
        """The nearest of `parts` or the background, behind its fog: hits, light, transmittance."""
        hits = cast(parts, *rays[:2])
        background = self.scene.get("background", "#dfe4ea").replace("transparent", "#000000")
        light = np.tile(linear_color(background), (len(hits.lengths), 1))
        transmittance, in_fog = np.ones_like(light), np.ones(len(light), bool)
        for index in np.unique(hits.parts[hits.parts >= 0]):
            own = hits.parts == index
            light[own] = self.shade(parts[index], rays.take(own), hits.lengths[own],
                                    hits.normals[own])
            in_fog[own] = parts[index].fog
        by_length = np.flatnonzero(in_fog)[np.argsort(hits.lengths[in_fog])]
        for start in range(0, len(by_length), RAYS_AT_ONCE):
            some = by_length[start:start + RAYS_AT_ONCE]
            light[some], transmittance[some] = self.fog.apply(
                rays.take(some), hits.lengths[some], light[some])
        return hits, light, transmittance

    def light(self, pixels):
        """Linear light and alpha, premultiplied."""
        rays = rays_through(self.scene, pixels)
        hits, light, transmittance = self.fogged(self.solids, rays)
        result = np.column_stack([light, np.ones(len(light))])
        if self.scene.get("background") == "transparent":
            result[:, 3] -= np.isinf(hits.lengths) * transmittance.mean(1)
        lengths = np.array([cast([pane], *rays[:2]).lengths for pane in self.panes])
        for farthest in np.argsort(-lengths, axis=0):
            for index, pane in enumerate(self.panes):
                seen = (farthest == index) & (lengths[index] < hits.lengths)
                own = np.insert(self.fogged([pane], rays.take(seen))[1], 3, 1, axis=1)
                result[seen] += pane.material["opacity"] * (own - result[seen])
        return result

    def color(self, pixels, offsets=((0, 0),)):
        """Straight sRGB and alpha from 0 to 255, not rounded."""
        light = np.mean([np.minimum(self.light(pixels + each), 1) for each in offsets], 0)
        alpha = light[:, 3:]
        return 255 * np.hstack([to_srgb(light[:, :3] / np.maximum(alpha, 1e-9)), alpha])

    def data(self, pixels):
        """The ground-truth channels by name."""
        rays = rays_through(self.scene, pixels)
        parts = [part for part in self.parts if part.material["opacity"] >= 0.5]
        hits, _, transmittance = self.fogged(parts, rays)
        return {"distance": hits.lengths, "depth": hits.lengths * (rays.directions @ rays.forward),
                "normal": hits.normals, "transmittance": transmittance,
                "id": np.array([part.id for part in parts] + [0])[hits.parts]}

    def regions(self, pixels):
        """Rows that differ across every outline, crease, shadow's edge, cut-off and horizon."""
        rays = rays_through(self.scene, pixels)
        hits = cast(self.solids, *rays[:2])
        hit = hits.parts >= 0
        marks = [hits.parts, hits.faces * hit, ~hit & (rays.directions[:, 1] > 0),
                 hit & self.in_sun(rays.at(np.where(hit, hits.lengths, 0)))]
        marks += [hits.lengths > layer.cutoff_distance for layer in self.fog.layers
                  if layer.cutoff_distance < np.inf]
        for pane in self.panes:
            own = cast([pane], *rays[:2])
            marks.append((own.lengths < hits.lengths) * (1 + own.faces))
        return np.column_stack(marks)

    def interior(self, pixels, margin=1):
        """Which pixels are more than `margin` pixels from an outline."""
        ring = margin * np.array([[x, y] for x in (-1, 0, 1) for y in (-1, 0, 1)])
        offsets = np.vstack([ring, SAMPLES])
        around = self.regions((pixels + offsets[:, None]).reshape(-1, 2))
        around = around.reshape(len(offsets), len(pixels), -1)
        return (around == around[0]).all((0, 2))
