"""Fog for albumentations pipelines.

    pipeline = A.Compose([RandomFog(visibility=(50, 600)), A.HorizontalFlip()],
                         additional_targets={"depth": "mask"})
    foggy = pipeline(image=photo, depth=depth)["image"]
"""
from __future__ import annotations

import random
from typing import Any

from albumentations import ImageOnlyTransform

from ._client import Client
from ._transform import SAMPLE_KEYS, fog_sample

_INPUTS = ("depth", "fog_name", *SAMPLE_KEYS)


class RandomFog(ImageOnlyTransform):  # type: ignore[misc]
    """Puts fog into `image` by the sample's `depth`, with the probability `p`.

    The arguments are those of `brume.fog`; with no `visibility` and no `fog`, visibility is drawn
    from 50 to 600 m. A sample may bring `intrinsics`, `points`, `projection` and `sky_mask`. The
    draw follows the pipeline's random state, unless the sample has a `fog_name`.
    """

    def __init__(self, visibility: Any = None, *, p: float = 0.5, client: Client | None = None,
                 always_apply: bool = False, **options: Any) -> None:
        super().__init__(p=1.0 if always_apply else p)
        self.client, self.options = client, {"visibility": visibility, **options}

    @property
    def targets(self) -> dict[str, Any]:
        """Makes the keys known to a pipeline that checks them."""
        return dict.fromkeys(("image", *_INPUTS), self.apply)

    def get_params(self) -> dict[str, Any]:
        # In version 2, each pipeline has a generator of its own.
        return {"name": str(getattr(self, "py_random", random).getrandbits(64))}

    def apply_with_params(self, params: dict[str, Any], **data: Any) -> dict[str, Any]:
        options = {**self.options, "name": data.get("fog_name", params["name"]),
                   **{key: data[key] for key in SAMPLE_KEYS if key in data}}
        images = ["image", *(key for key, kind in self._additional_targets.items()
                             if kind == "image" and key in data and key not in _INPUTS)]
        return {**data, **{key: fog_sample(self.client, data[key], data.get("depth"), options)
                           for key in images}}

    def get_transform_init_args(self) -> dict[str, Any]:
        return dict(self.options)
