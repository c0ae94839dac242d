"""Runs the browser tests, which are written for Node's own runner."""
import os
import subprocess
from pathlib import Path

# One flow through each part of the page, by words of its name.
MAIN_FLOWS = ["a fog slider", "a click selects", "typed text with a slip", "version 0.1.0",
              "the wipe uncovers", "a saved scene opens", "a folder's photos", "a double click"]


def run_flows(browser, *options):
    tests = Path(__file__).with_name("page.test.mjs")
    result = subprocess.run(["node", "--test", "--test-reporter=spec", *options, tests], text=True,
                            env={**os.environ, "BRUME_BROWSER": browser},
                            stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    assert result.returncode == 0, result.stdout
    return result.stdout


def test_every_flow_in_chromium():
    run_flows("chromium")


def test_the_main_flows_in_firefox():
    report = run_flows("firefox", "--test-name-pattern=" + "|".join(MAIN_FLOWS))
    assert f"pass {len(MAIN_FLOWS)}\n" in report
