"""Physically right fog for photos and scenes, as NumPy arrays.

    foggy = brume.fog(photo, depth, visibility=100)
    picture = brume.render({"objects": [{"shape": "box"}], "fog": "mist"})

These functions use the server that BRUME_URL names, or else a private one. `Client` names a server
in code. The transforms are in `brume.albumentations` and `brume.torchvision`.
"""
from ._client import Client
from ._errors import BrumeError, BrumeWarning
from ._scenes import between, one_of

__all__ = ["BrumeError", "BrumeWarning", "Client", "batch", "between", "encode", "fit", "fog",
           "one_of", "render"]

_default = Client()
fog = _default.fog
fit = _default.fit
render = _default.render
encode = _default.encode
batch = _default.batch
