"""The volume rendering equation with single scattering, summed along each ray."""
import numpy as np

from optics.reference import lights
from optics.reference.layer import FAR, Layer
from optics.reference.shapes import dot
from optics.reference.world import sunlit
from support.geometry import linear_color, to_linear, to_srgb


def henyey_greenstein(cosine, g):
    return (1 - g * g) / (4 * np.pi * (1 + g * g - 2 * g * cosine) ** 1.5)


def shares(depths):
    """Each optical depth as a share of their sum."""
    total = np.maximum(sum(depths), 1e-300)
    return [depth / total for depth in depths]


class Fog:
    def __init__(self, scene, parts, steps):
        fog = scene.get("fog", [])
        self.layers = [Layer(fields, scene.get("time", 0))
                       for fields in (fog if isinstance(fog, list) else [fog])]
        if scene.get("background") == "transparent":
            self.layers = [layer if layer.mode == "volume" else layer.changed(sky=0)
                           for layer in self.layers]
        self.suns = lights.of_type(scene, "directional")[:1]
        glowing = any(layer.lamps is not None for layer in self.layers)
        self.lamps = lights.of_type(scene, "point", "spot") if glowing else []
        self.parts, self.steps = parts, steps
        encoded = any(layer.space == "srgb" for layer in self.layers)
        self.encode, self.decode = (to_srgb, to_linear) if encoded else (np.asarray, np.asarray)

    def stops(self, rays, lengths):
        """The ends of the steps: closer near the camera and near lamps, and on every edge."""
        reach = np.minimum(lengths, FAR)[:, None]
        near = np.minimum(reach, 200)
        stops = [10 * np.expm1(np.log1p(near / 10) * np.linspace(0, 1, self.steps))]
        if (reach > near).any():
            stops.append(near * (reach / near) ** np.linspace(0, 1, 96))
        for layer in self.layers:
            stops += layer.stops(rays)
        for lamp in self.lamps:
            closest = dot(lamp["position"] - rays.origins, rays.directions)
            gap = np.linalg.norm(rays.at(closest) - lamp["position"], axis=1, keepdims=True)
            stops.append(closest[:, None] + gap * np.tan(np.linspace(-1.5, 1.5, 64)))
        return np.sort(np.clip(np.nan_to_num(np.concatenate(stops, 1)), 0, reach), 1)

    def dimming(self, lamp, points):
        share = 1
        for layer in self.layers:
            share = share * layer.dimming(lamp, points)
        return share

    def color(self, layer, rays, stops, lengths, points):
        """cᵢ at `points`, without lamps."""
        def opacity_ratio(**fields):
            changed, real = (each.opacities(rays, stops, lengths)[0][:, -1:]
                             for each in (layer.changed(**fields), layer))
            return changed / np.maximum(real, 1e-30)

        color = linear_color(layer.color) * layer.brightness * np.ones((len(lengths), 1, 3))
        if layer.inscattering is not None:
            color = color * opacity_ratio(extinction=layer.inscattering)
        for light in self.suns if layer.sun is not None else []:
            sun, cosine = layer.sun, (rays.directions @ lights.towards(light))[:, None, None]
            phase = (np.maximum(cosine, 0) ** sun.get("exponent", 8) if sun.get("phase") == "power"
                     else henyey_greenstein(cosine, sun.get("anisotropy", 0.6)))
            glow = sun.get("strength", 1) * linear_color(sun.get("color", "#ffffff")) * phase
            if "start_distance" in sun:
                glow = glow * opacity_ratio(start_distance=sun["start_distance"])
            if sun.get("shafts"):
                glow = glow * sunlit(self.parts, points, lights.towards(light))[..., None]
            color = color + glow * lights.power(light)
        return self.encode(color)

    def lamp_glow(self, layer, rays, points):
        glow = 0
        for lamp in self.lamps if layer.lamps is not None else []:
            direction, light = lights.lamp_light(lamp, points, least_distance=0.05)
            phase = henyey_greenstein(dot(direction, rays.directions[:, None]),
                                      layer.lamps.get("anisotropy", 0.3))[..., None]
            glow += layer.lamps.get("strength", 1) * phase * light * layer.dimming(lamp, points)
        return glow

    def apply(self, rays, lengths, surface):
        """The light that reaches the camera from surfaces `lengths` away, and the transmittance."""
        if not self.layers:
            return surface, np.ones_like(surface)
        stops = self.stops(rays, lengths)
        points = rays.at((stops + np.insert(stops[:, :-1], 0, 0, 1)) / 2)
        depths, veils = [], []
        for layer in self.layers:
            along, whole = (-np.log(np.maximum(1 - opacity, 1e-15))
                            for opacity in layer.opacities(rays, stops, lengths))
            depths.append(np.diff(along, axis=1, prepend=0).clip(min=0))
            veils.append((whole - along[:, -1:]).clip(min=0))
        # What each step hides, it replaces with its layers' colours; the veils are a last step.
        through = np.exp(-np.cumsum(sum(depths), 1))
        hidden = -np.diff(through, axis=1, prepend=1)
        transmittance = through[:, -1:] * np.exp(-sum(veils))
        light, glow = self.encode(surface) * transmittance[:, 0], 0
        for layer, share, veil_share in zip(self.layers, shares(depths), shares(veils)):
            color = self.color(layer, rays, stops, lengths, points)
            light += (color * (hidden * share)).sum(1)
            light += (color[:, -1:] * (through[:, -1:] - transmittance) * veil_share)[:, 0]
            glow = glow + (hidden * share * self.lamp_glow(layer, rays, points)).sum(1)
        return self.decode(light) + glow, transmittance[:, 0] * np.ones(3)
