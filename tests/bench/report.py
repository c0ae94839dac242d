"""The benchmark's results as Markdown.

`frames` maps each workload's title to the figures of each renderer; `tasks`, each task's name to
its figures. Times are in seconds.
"""
import os
import re
import statistics
import subprocess
from pathlib import Path

from bench.peer_runs import PEERS
from support.service import ROOT

NAMES = {"brume": "Brume", **PEERS}
GROWTH = [("9× the pixels (720p to 4K)", "shapes", "4k"),
          ("14× the objects (700 to 10,000)", "forest", "woods")]
START, END = "<!-- results -->", "<!-- end of results -->"


def number(value):
    return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}" if value >= 1 else f"{value:#.2g}"


def cell(figures, key, scale=1):
    return number(figures[key] * scale) if key in figures else "–"


def table(header, rows):
    lines = [header, ["---"] + ["---:"] * (len(header) - 1), *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def fastest_peer(row, key):
    """The least seconds that any peer needs for a picture, or None."""
    values = [figures[key] for name, figures in row.items() if name in PEERS and key in figures]
    return min((1 / value if key == "saturated" else value for value in values), default=None)


def lead(row, key):
    """How many times faster than the fastest peer Brume is, or None."""
    # The peers have no batches: their best is to be saturated.
    peer = fastest_peer(row, "saturated" if key == "batch" else key)
    own = row.get("brume", {}).get(key)
    return peer and own and (peer * own if key == "saturated" else peer / own)


def leads(frames, key):
    return {title: lead(row, key) for title, row in frames.items() if lead(row, key)}


def comparison(frames, key, scale):
    names = [name for name in NAMES if any(key in row.get(name, {}) for row in frames.values())]
    ratios = leads(frames, key)
    rows = [[title, *(cell(row.get(name, {}), key, scale) for name in names),
             f"{ratios[title]:.1f}×" if title in ratios else "–"] for title, row in frames.items()]
    return names and table(["Workload", *(NAMES[name] for name in names), "Brume's lead"], rows)


INTERFACES = [("latency", "One client", "ms a picture", 1000),
              ("saturated", "Saturated", "pictures a second", 1),
              ("batch", "Batch", "ms a picture", 1000),
              ("first", "First picture of a new scene", "ms", 1000),
              ("cli", "Command line", "ms from start to picture", 1000)]


def summary(frames):
    """Of the workloads that every peer draws, so that a slow peer alone cannot raise the mean."""
    renderers = {name for row in frames.values() for name in row}
    frames = {title: row for title, row in frames.items() if row.keys() == renderers}
    rows = []
    for key, title, _, _ in INTERFACES:
        if ratios := leads(frames, key):
            worst = min(ratios, key=ratios.get)
            rows.append([title, f"{statistics.geometric_mean(ratios.values()):.1f}×",
                         f"{ratios[worst]:.1f}× ({worst})"])
    return rows and table(["Lead over the fastest peer", "Geometric mean", "Worst"], rows)


def sizes(frames):
    def joined(row, key, scale=1, names=NAMES):
        return " / ".join(cell(row.get(name, {}), key, scale) for name in names)

    rows = [[title, joined(row, "bytes", 1e-3), joined(row, "memory"),
             joined(row, "worker", names=["brume"]), joined(row, "psnr", names=PEERS)]
            for title, row in frames.items()]
    header = ["Workload", "PNG, kB", "Memory, MB", "Largest worker, MB", "Peers' PSNR, dB"]
    return rows and f"Each cell is {' / '.join(NAMES.values())}.\n\n{table(header, rows)}"


def estimated_lead(seconds, cycles):
    """Cycles's time is scaled up from a small picture, so only its first digit means anything."""
    if not cycles:
        return ""
    return f", about {float(f'{cycles / seconds:.1g}'):,.0f}× as fast as Cycles at equal error"


def other_rows(frames, tasks, titles):
    def ms(seconds):
        return f"{number(1000 * seconds)} ms"

    def against(seconds, peer, name):
        return f"{ms(seconds)}, {peer / seconds:.1f}× as fast as {name}" if peer else ms(seconds)

    peer = fastest_peer(frames.get(titles["forest"], {}), "latency")
    peer_frame = "the fastest peer's plain forest"
    if "sweep" in tasks:
        yield "35-step fog sweep, a picture", against(tasks["sweep"]["picture"], peer, peer_frame)
    own = {name: frames[title]["brume"] for name, title in titles.items() if title in frames}
    shadows, shafts = (own.get(name, {}).get("latency") for name in ("shadows", "volumetric"))
    if shadows:
        yield "Forest with shadows", against(shadows, peer, peer_frame)
    if shadows and shafts:
        yield "The same with 3D noise and shafts", f"{ms(shafts)}, {shafts / shadows:.1f}× as long"
    for growth, small, large in GROWTH:
        if small in own and large in own:
            time, memory = (own[large][key] / own[small][key] for key in ("latency", "memory"))
            yield growth, f"{time:.1f}× the time, {memory:.1f}× the memory"
    if photo := tasks.get("photo"):
        yield "2048 × 1024 photo at three visibilities", against(
            photo["brume"], photo["numpy"], "NumPy and OpenCV")
    if kitti := tasks.get("kitti"):
        frame = "KITTI frame" if kitti["real"] else "Frame like KITTI's"
        yield f"{frame}, from its sweep", against(kitti["brume"], kitti["scipy"],
                                                  "SciPy and OpenCV")
    if stereo := tasks.get("cityscapes"):
        yield "Frame like Cityscapes', from its disparity", against(
            stereo["brume"], stereo["scipy"], "SciPy and OpenCV")
    if python := tasks.get("python"):
        frame = "1242 × 375 frame from Python"
        yield frame, against(python["brume"], python["numpy"], "the same formula in NumPy")
        yield f"{frame}, mixed as light", against(python["linear"], python.get("albumentations"),
                                                  "albumentations' RandomFog")
        yield f"{frame}, through a named server", ms(python["named"])
    for title, row in tasks.get("cycles", {}).items():
        yield title, ms(row["brume"]) + estimated_lead(row["brume"], row["cycles"])
    if page := tasks.get("page"):
        yield "Studio, from slider to picture", ms(page["slider"])
        yield "Studio, orbiting", f"{page['orbit']:.0f} frames a second"
    if "ready" in tasks:
        yield "From start to ready", ms(tasks["ready"]["seconds"])
    if compiles := tasks.get("compiles"):
        yield "The same with an empty shader cache", (
            f"{ms(compiles['ready'])}; all is warm after {compiles['warm']:.0f} s")
        yield "Varied requests that then compile a program", (
            f"{compiles['compiling']} of {compiles['requests']}")
    if cores := tasks.get("cores"):
        yield "Throughput of two cores", f"{cores['two'] / cores['one']:.2f}× that of one"


def markdown(frames, tasks, titles):
    others = list(other_rows(frames, tasks, titles))
    sections = [("Summary", summary(frames))]
    sections += [(f"{title}, {unit}", comparison(frames, key, scale))
                 for key, title, unit, scale in INTERFACES]
    sections += [("Size, memory and likeness", sizes(frames)),
                 ("Other work", others and table(["Task", "Result"], others))]
    return "\n\n".join(f"### {title}\n\n{body}" for title, body in sections if body)


def hardware():
    def output(*command):
        return subprocess.run(command, cwd=ROOT, capture_output=True, text=True,
                              check=True).stdout.strip()

    description = Path("/proc/cpuinfo").read_text()
    processor = re.search(r"model name\s*: (.*)", description)
    vectors = next((f"{name} and " for flag, name in (("avx512bw", "AVX-512"), ("avx2", "AVX2"))
                    if flag in description), "")
    mesa = output("dpkg-query", "--show", "--showformat=${source:Upstream-Version}",
                  "libosmesa6")
    chromium = output("chromium", "--product-version").split(".")[0]
    three = output("node", "--input-type=module", "--eval",
                   "console.log((await import('three')).REVISION)")
    vtk = output(os.environ["VTK_PYTHON"], "-c",
                 "from vtkmodules.vtkCommonCore import vtkVersion as v; print(v.GetVTKVersion())")
    return (f"Measured on {len(os.sched_getaffinity(0))} cores of "
            f"{processor[1] if processor else os.uname().machine} with {vectors}no GPU: "
            f"Mesa {mesa}, three.js r{three} in Chromium {chromium}, and VTK {vtk}.")


def replace_results(page, results):
    before, rest = page.split(START)
    return f"{before}{START}\n\n{results}\n\n{END}{rest.split(END)[1]}"
