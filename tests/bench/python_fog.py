"""Times the Python module on one frame of a data loader."""
import json
import os
import shutil
import subprocess
import sys

from bench.peer_runs import FOLDER
from support.service import BRUME, ROOT, Service


def measure(seconds, **_):
    """Without micromamba there is no albumentations, and NumPy is the system's."""
    python = ROOT / "tests/python/libraries.sh" if shutil.which("micromamba") else sys.executable
    environment = {**os.environ, "PATH": f"{BRUME.parent}:{os.environ['PATH']}", "BRUME_URL": "",
                   "PYTHONPATH": str(ROOT / "clients/python/src")}
    with Service() as service:
        command = [python, FOLDER / "python_photos.py", str(seconds), service.url]
        return json.loads(subprocess.check_output(command, env=environment))
