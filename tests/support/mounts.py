"""Programs that see a file system of their own."""
import shlex
import subprocess

import pytest

UNSHARE = ["unshare", "--map-root-user", "--mount"]


def after_mounts(mounts, program, folder):
    """A script in `folder` that runs `program` after a private `mount` with each argument list."""
    if subprocess.run([*UNSHARE, "true"]).returncode != 0:
        pytest.skip("this user may not make a mount namespace")
    steps = [shlex.join(["mount", *map(str, words)]) for words in mounts] + ['exec "$0" "$@"']
    command = shlex.join([*UNSHARE, "sh", "-c", " && ".join(steps), str(program)])
    script = folder / "after-mounts"
    script.write_text(f'#!/bin/sh\ncd / && exec {command} "$@"\n')
    script.chmod(0o755)
    return script
