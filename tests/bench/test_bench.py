"""The benchmark still runs, and its arithmetic is right. No test here depends on speed."""
import json
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from bench import chart, report
from support.service import ROOT, decode

FRAMES = {
    "A & B": {"brume": {"latency": 0.01, "saturated": 100}, "vtk": {"latency": 0.02},
              "three": {"latency": 0.09, "saturated": 20}},
    "C": {"brume": {"latency": 0.01, "saturated": 50}, "vtk": {"latency": 0.5, "saturated": 10},
          "three": {"latency": 0.08, "saturated": 5}},
    "No peer": {"brume": {"latency": 1}},
}


def test_a_short_run_times_every_interface(tmp_path):
    done = subprocess.run([sys.executable, "-m", "bench", "--workloads", "thumbnail", "--peers",
                           "--seconds", "0", "--output", tmp_path],
                          cwd=ROOT / "tests", stdout=subprocess.PIPE, text=True, check=True)
    row, = json.loads((tmp_path / "results.json").read_text())["frames"].values()
    assert all(row["brume"][key] > 0 for key, *_ in report.INTERFACES)
    assert "256 × 256" in done.stdout
    picture = decode((tmp_path / "thumbnail.brume.png").read_bytes())
    assert picture.shape[:2] == (256, 256) and picture.std() > 10


def test_leads_are_over_the_fastest_peer():
    assert report.leads(FRAMES, "latency") == pytest.approx({"A & B": 2, "C": 8})
    assert report.leads(FRAMES, "saturated") == pytest.approx({"A & B": 5, "C": 5})
    assert "| One client | 4.0× | 2.0× (A & B) |" in report.summary(FRAMES)


def test_the_chart_is_xml_with_each_compared_workload():
    words = list(ElementTree.fromstring(chart.svg(FRAMES)).itertext())
    assert "A & B" in words and "8.0×" in words and "No peer" not in words


def test_results_replace_only_what_lies_between_the_markers():
    page = (ROOT / "docs/benchmark.md").read_text()
    once = report.replace_results(page, "first figures")
    assert "first figures" in once and "## Method" in once
    assert report.replace_results(once, "later") == report.replace_results(page, "later")
