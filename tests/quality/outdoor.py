"""Measures depth from real sweeps and stereo, beside linear interpolation of inverse depth.

Every error is the mean absolute error of the transmittance at a visibility of 100 m.
"""
import functools
import json

import cv2
import numpy as np
from scipy.interpolate import griddata

from quality.clouds import clouded
from support.photos import channel, cv_pixels, pil_file, pixels_of, rays
from support.street import ask_with_points, lens_of, matrix_of, sample_rings

VISIBILITY = 100
SETS = {"kitti": "KITTI, 64 rings", "nuscenes": "nuScenes, 32 rings", "ddad": "DDAD"}


def clearness(depth, slant):
    return 0.05 ** (depth * slant / VISIBILITY)


def interpolate(pixels, depths, wanted):
    """The baseline: linear within the points' convex hull, and the nearest point outside it."""
    inverse = griddata(pixels, 1 / depths, wanted)
    outside = np.isnan(inverse)
    inverse[outside] = griddata(pixels, 1 / depths, wanted[outside], method="nearest")
    with np.errstate(divide="ignore"):
        return 1 / inverse.clip(0)


def every_pixel(shape):
    return np.dstack(np.meshgrid(np.arange(shape[1]), np.arange(shape[0])))


class Frame:
    """A photo with the points that land in it."""

    def __init__(self, service, photo, points, matrix, lens):
        self.service, self.photo, self.matrix = service, photo, matrix
        self.shape = cv_pixels(photo).shape[:2]
        self.rays = rays(self.shape, lens)
        self.slant = np.linalg.norm(self.rays, axis=2)
        projected = np.c_[points, np.ones(len(points))] @ np.transpose(matrix)
        ahead = projected[:, 2] > 0.1
        pixels = np.round(projected[ahead, :2] / projected[ahead, 2:]).astype(int)
        seen = ((pixels >= 0) & (pixels < self.shape[::-1])).all(axis=1)
        self.points, self.pixels = points[ahead][seen], pixels[seen]
        self.depths = projected[ahead, 2][seen]

    def complete(self, points):
        return pixels_of(ask_with_points(self.service, self.photo, points, self.matrix))

    @functools.cached_property
    def brume(self):
        return self.complete(self.points)

    @functools.cached_property
    def baseline(self):
        return interpolate(self.pixels, self.depths, every_pixel(self.shape))

    def withheld_errors(self, tenth):
        out = np.random.default_rng(0).integers(10, size=len(self.points)) == tenth
        at = tuple(self.pixels[out].T[::-1])
        guesses = (self.complete(self.points[~out])[at],
                   interpolate(self.pixels[~out], self.depths[~out], self.pixels[out]))
        truth = clearness(self.depths[out], self.slant[at])
        return np.abs([clearness(guess, self.slant[at]) - truth for guess in guesses])


def read_points(path):
    if path.suffix == ".npz":
        return np.load(path)["data"][:, :3]
    return np.fromfile(path, np.float32).reshape(-1, 5 if ".pcd" in path.suffixes else 4)[:, :3]


class Outdoor:
    """Each method gives Brume's figure and the baseline's, or Brume's alone."""

    def __init__(self, service, corpus):
        self.service, self.folder = service, corpus / "outdoor"
        self.facts = json.loads((self.folder / "sky.json").read_text())["frames"]
        self.frames = {name: Frame(service, (self.folder / facts["photo"]).read_bytes(),
                                   read_points(self.folder / facts["points"]),
                                   facts["projection"], facts["intrinsics"])
                       for name, facts in self.facts.items()}

    def under(self, weather, first_seed=1000):
        """The frames that have marked sky, with cloud painted over the sky that was found."""
        frames = {}
        for seed, (name, frame) in enumerate(self.frames.items()):
            if self.facts[name]["sky"]:
                photo = clouded(cv_pixels(frame.photo), np.isinf(frame.brume), weather,
                                first_seed + seed)
                frames[name] = Frame(self.service, pil_file(photo, "BMP"), frame.points,
                                     frame.matrix, self.facts[name]["intrinsics"])
        return frames

    def marked(self, kind, method, frames=None):
        """The share of the marked pixels that are right."""
        right = []
        for name, frame in (frames or self.frames).items():
            for left, top, end, bottom in self.facts[name][kind]:
                depth, slant = (each[top:bottom, left:end].ravel()
                                for each in (getattr(frame, method), frame.slant))
                right.append(clearness(depth, slant) < 0.02 if kind == "sky"
                             else (depth > 2) & (depth < 150))
        return np.concatenate(right).mean()

    def withheld(self, data_set, tenths=10):
        return np.hstack([frame.withheld_errors(tenth) for name, frame in self.frames.items()
                          if name.startswith(data_set) for tenth in range(tenths)]).mean(axis=1)

    def dense_frames(self, night):
        def unpack(path):
            metres = cv_pixels(path.read_bytes())[..., :3] @ [1, 256, 65536] / 0xFFFFFF * 1000
            return np.where(metres > 999, np.inf, metres)

        if night:
            return zip(sorted(self.folder.glob("shift/**/*.jpg")),
                       map(unpack, sorted(self.folder.glob("shift/**/*_depth_*.png"))))
        tartan = cv2.imread(str(next(self.folder.glob("tartanair_v2/**/*_depth.png"))), -1)
        tartan = tartan.view("<f4")[..., 0]
        return [(self.folder / "carla/capture_scenefinal.png",
                 unpack(self.folder / "carla/capture_depth.png")),
                (next(self.folder.glob("tartanair_v2/**/*_front.png")),
                 np.where(tartan > 2e4, np.inf, tartan))]

    def simulated(self, rings, night):
        errors = []
        for photo, truth in self.dense_frames(night):
            lens = lens_of(*truth.shape[::-1], truth.shape[1] / 2)
            frame = Frame(self.service, photo.read_bytes(), sample_rings(truth, lens, rings),
                          matrix_of(lens), lens)
            errors.append([np.abs(clearness(depth, frame.slant) - clearness(truth, frame.slant))
                           .mean() for depth in (frame.brume, frame.baseline)])
        return np.mean(errors, axis=0)

    def flicker(self, method, outline=True):
        """Follows each pixel into the next frame, in a drive along a straight, still street."""
        frames = [frame for name, frame in self.frames.items() if name.startswith("kitti-0001")]
        speeds = np.loadtxt(self.folder / "kitti_tracking/training/oxts/0001.txt")[:, 8]
        changes = []
        for before, after, speed in zip(frames, frames[1:], speeds):
            greys = [cv2.cvtColor(cv_pixels(each.photo), cv2.COLOR_RGB2GRAY)
                     for each in (after, before)]
            flow = cv2.DISOpticalFlow_create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM).calc(*greys, None)
            origins = np.float32(every_pixel(after.shape) + flow)
            earlier = cv2.remap(np.float32(getattr(before, method)), origins, None,
                                cv2.INTER_NEAREST, borderValue=np.nan) - speed / 10
            changes.append(np.abs(clearness(earlier, after.slant)
                                  - clearness(getattr(after, method), after.slant)))
            if not outline:
                sky = np.uint8(np.isinf(after.brume))
                changes[-1][cv2.morphologyEx(sky, cv2.MORPH_GRADIENT, np.ones((5, 5))) > 0] = np.nan
        return np.nanmean(changes)

    def parked_cars(self, method):
        """The greatest jump of the median in the middle of a car's box, beyond its approach."""
        path = self.folder / "kitti_tracking/training/label_02/0001.txt"
        tracks = {}
        for words in map(str.split, path.read_text().splitlines()):
            if words[2] == "Car" and float(words[3]) == 0 and int(words[4]) <= 1:
                frame = self.frames[f"kitti-0001-{int(words[0]):06}"]
                left, top, right, bottom = map(float, words[6:10])
                box = np.s_[round((3 * top + bottom) / 4):round((top + 3 * bottom) / 4),
                            round((3 * left + right) / 4):round((left + 3 * right) / 4)]
                seen = np.median(clearness(getattr(frame, method)[box], frame.slant[box]))
                distance = np.linalg.norm(np.float64(words[13:16]))
                tracks.setdefault(words[1], []).append(seen - clearness(distance, 1))
        return max(np.abs(np.diff(track)).max(initial=0) for track in tracks.values())

    def stereo(self, columns):
        """Against the sweep of the same instant."""
        frame, lens = self.frames["kitti-0001-000000"], self.facts["kitti-0001-000000"]
        file = next(self.folder.glob("kitti_stereo/**/*_disparity.png")).read_bytes()
        camera = json.loads(next(self.folder.glob("kitti_stereo/**/*_camera.json")).read_text())
        baseline, stored = camera["extrinsic"]["baseline"], cv_pixels(file)
        depth = channel(self.service, "depth", frame.photo, file,
                        {"preset": "cityscapes", "baseline": baseline},
                        camera={"intrinsics": lens["intrinsics"]})
        chosen = frame.pixels[:, 0] < columns
        at = tuple(frame.pixels[chosen].T[::-1])
        matched = baseline * lens["intrinsics"]["fx"] * 256 / np.maximum(stored - 1.0, 1e-3)
        rims = (cv2.dilate(np.uint8(stored == 0), None) > 0) & (stored > 0)
        filled = interpolate(every_pixel(frame.shape)[rims], matched[rims], frame.pixels[chosen])
        plain = np.where(stored[at] > 0, matched[at], filled)
        truth = clearness(frame.depths[chosen], frame.slant[at])
        return [np.abs(clearness(each, frame.slant[at]) - truth).mean()
                for each in (depth[at], plain)]
