"""Times Brume beside three.js and VTK. A run with nothing left out rewrites docs/benchmark.md."""
import argparse
import json
import sys
import tempfile
from pathlib import Path

from bench import brume_runs, chart, compiles, peer_runs, peer_scene, report
from bench.tasks import TASKS
from bench.workloads import all_workloads
from support.geometry import psnr
from support.service import BRUME, ROOT, Service, decode


def read_options(workloads):
    parser = argparse.ArgumentParser(prog="tests/bench/run.sh", description=__doc__)
    lists = {"workloads": [*workloads, *TASKS], "interfaces": ["saturated", "batch", "cli"],
             "peers": list(peer_runs.PEERS)}
    for name, choices in lists.items():
        parser.add_argument(f"--{name}", nargs="*", choices=choices, default=choices,
                            metavar="NAME", help=f"any of: {' '.join(choices)}")
    parser.add_argument("--seconds", type=float, default=1.2, help="of each measurement")
    parser.add_argument("--output", type=Path, default=BRUME.parent / "bench", metavar="FOLDER",
                        help="for the pictures and results.json")
    parser.add_argument("--dump", type=Path, metavar="FOLDER",
                        help="write the scenes and their files there, and time nothing")
    options = parser.parse_args()
    options.complete = all(getattr(options, name) == choices for name, choices in lists.items())
    return options


def measure_frames(name, workload, folder, options):
    """Each renderer's figures. Their pictures are saved, to be compared."""
    row, pictures = {}, {}
    workload.save(folder, name)  # generates its files before any clock starts
    row["brume"], pictures["brume"] = brume_runs.measure(workload, folder, options)
    if peers := [peer for peer in options.peers if peer in workload.peers]:
        description = peer_scene.describe(workload, folder)
        for peer in peers:
            row[peer], pictures[peer] = peer_runs.measure(
                peer, workload, description, folder, options)
            row[peer]["psnr"] = psnr(*(decode(pictures[each])[..., :3] for each in (peer, "brume")))
    for renderer, picture in pictures.items():
        (options.output / f"{name}.{renderer}.png").write_bytes(picture)
    return row


def publish(frames, tables):
    page = ROOT / "docs/benchmark.md"
    picture = "![Latency, with each row to its own scale](benchmark.svg)"
    results = "\n\n".join([report.hardware(), picture, tables])
    page.write_text(report.replace_results(page.read_text(), results))
    page.with_suffix(".svg").write_text(chart.svg(frames))


def main():
    workloads = all_workloads()
    options = read_options(workloads)
    if options.dump:
        for name in workloads.keys() & options.workloads:
            workloads[name].save(options.dump, name)
        return
    options.output.mkdir(parents=True, exist_ok=True)
    frames, tasks = {}, {}
    with tempfile.TemporaryDirectory(prefix="brume-bench-") as temporary:
        folder = Path(temporary)
        with Service() as service:  # fills Mesa's disk cache, as any earlier start would have
            compiles.wait_until_idle(service)
        for name in options.workloads:
            print(f"Timing {name}", file=sys.stderr)
            if name in TASKS:
                tasks[name] = TASKS[name](forest=workloads["forest"], folder=folder,
                                          seconds=options.seconds)
            else:
                workload = workloads[name]
                frames[workload.title] = measure_frames(name, workload, folder, options)
            (options.output / "results.json").write_text(
                json.dumps({"frames": frames, "tasks": tasks}, indent=1))
    tables = report.markdown(frames, tasks, {name: each.title for name, each in workloads.items()})
    print(tables)
    if options.complete:
        publish(frames, tables)


if __name__ == "__main__":
    main()
