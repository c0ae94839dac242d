"""What the transforms of both libraries do with one sample."""
from __future__ import annotations

from typing import Any

import numpy as np

import brume

from ._photos import is_pil

DEFAULT_VISIBILITY = (50, 600)

# What differs from sample to sample, and may come along with it.
SAMPLE_KEYS = ("intrinsics", "points", "projection", "sky_mask")


def _size(image: Any) -> tuple[int, ...]:
    if is_pil(image):
        return image.height, image.width
    shape = np.shape(image)
    return shape[1:] if len(shape) == 3 and shape[0] <= 4 < shape[2] else shape[:2]


def fog_sample(client: brume.Client | None, image: Any, depth: Any, options: dict[str, Any]) -> Any:
    if depth is None:
        if options.get("points") is None and not options.get("estimate_depth"):
            raise ValueError("fog needs each sample's depth beside its image; with none, "
                             "give the transform estimate_depth=True")
    # The service would scale the map, and the fog would then lie in the wrong places.
    elif _size(depth) != _size(image):
        raise ValueError(f"the image is {_size(image)} and its depth {_size(depth)}: put the fog "
                         "before transforms that crop or resize, or apply those to the depth too")
    if options.get("visibility") is None and options.get("fog") is None:
        options = {**options, "visibility": DEFAULT_VISIBILITY}
    return (client.fog if client else brume.fog)(image, depth, **options)
