"""Fog for torchvision pipelines.

    pipeline = v2.Compose([RandomFog(visibility=(50, 600)), v2.RandomHorizontalFlip()])
    sample = pipeline({"image": photo, "depth": tv_tensors.Mask(depth)})
"""
from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import torch

from ._client import Client
from ._transform import SAMPLE_KEYS, fog_sample


def _numpy(value: Any) -> Any:
    if not isinstance(value, torch.Tensor):
        return value
    return (value.float() if value.dtype == torch.bfloat16 else value).detach().cpu().numpy()


class RandomFog(torch.nn.Module):  # type: ignore[misc]
    """Puts fog into an image by its depth, with the probability `p`.

    It takes `(image, depth, ...)` or a dict with those keys, and returns the same with the image
    replaced. An image is a C×H×W tensor, a PIL image or an array. The arguments are those of
    `brume.fog`; with no `visibility` and no `fog`, visibility is drawn from 50 to 600 m. A dict may
    bring `intrinsics`, `points`, `projection` and `sky_mask`. The draw follows torch's random
    state, unless the dict has a `fog_name`.
    """

    def __init__(self, visibility: Any = None, *, p: float = 0.5, client: Client | None = None,
                 **options: Any) -> None:
        super().__init__()
        if not 0 <= p <= 1:
            raise ValueError(f"p is a probability from 0 to 1, not {p}")
        self.p, self.client, self.options = p, client, {"visibility": visibility, **options}

    def forward(self, *inputs: Any) -> Any:
        sample = inputs[0] if len(inputs) == 1 else inputs
        if torch.rand(()) >= self.p:
            return sample
        if isinstance(sample, Mapping):
            return {**sample, "image": self._fog(sample)}
        if isinstance(sample, (tuple, list)):
            keys = ("image",) if self.options.get("estimate_depth") else ("image", "depth")
            return (self._fog(dict(zip(keys, sample))), *sample[1:])
        return self._fog({"image": sample})

    def _fog(self, sample: Mapping[str, Any]) -> Any:
        image = sample["image"]
        name = sample.get("fog_name", str(torch.randint(1 << 62, ()).item()))
        options = {**self.options, "name": name,
                   **{key: _numpy(sample[key]) for key in SAMPLE_KEYS if key in sample}}
        foggy = fog_sample(self.client, _numpy(image), _numpy(sample.get("depth")), options)
        if not isinstance(image, torch.Tensor):
            return foggy
        return torch.from_numpy(foggy).to(image.device, image.dtype).as_subclass(type(image))

    def extra_repr(self) -> str:
        return ", ".join(f"{key}={value!r}" for key, value in {**self.options, "p": self.p}.items())
