"""Runs the browser tests, which are written for Node's own runner."""
import subprocess
from pathlib import Path


def test_every_flow_in_chromium():
    tests = Path(__file__).with_name("page.test.mjs")
    result = subprocess.run(["node", "--test", "--test-reporter=spec", tests], text=True,
                            stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    assert result.returncode == 0, result.stdout
