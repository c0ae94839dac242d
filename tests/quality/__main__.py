"""Remakes the picture of docs/photos.md, and its table from the files in BRUME_CORPUS."""
import os
import re
from pathlib import Path

from quality import picture
from quality.clouds import WEATHERS
from quality.outdoor import SETS, Outdoor
from support.service import ROOT, Service

METHODS = "brume", "baseline"


def rows(outdoor):
    for title, kind in (("Marked sky with a transmittance under 0.02", "sky"),
                        ("Marked walls, crowns and bridges between 2 and 150 m", "not_sky")):
        yield title, [f"{outdoor.marked(kind, method):.1%}" for method in METHODS]
    for weather in WEATHERS:
        frames = outdoor.under(weather)
        shares = (f"{outdoor.marked(kind, 'brume', frames):.1%}" for kind in ("sky", "not_sky"))
        yield f"Those two under synthetic cloud: {weather}", [", ".join(shares), "As above"]
    errors = [(f"Error at withheld points: {title}", outdoor.withheld(name))
              for name, title in SETS.items()]
    errors += [(f"Error over whole frames: {rings} simulated rings, {time}",
                outdoor.simulated(rings, time == "at night"))
               for time in ("by day", "at night") for rings in (32, 64)]
    errors += [("Mean change of a pixel from frame to frame", map(outdoor.flicker, METHODS)),
               ("The same, more than 2 pixels from the sky's outline",
                [outdoor.flicker(method, outline=False) for method in METHODS]),
               ("Greatest jump of a parked car", map(outdoor.parked_cars, METHODS)),
               ("Error of stereo", outdoor.stereo(10 ** 6)),
               ("Error of stereo in the first 64 columns", outdoor.stereo(64))]
    for title, figures in errors:
        yield title, [f"{figure:.4f}" for figure in figures]


def main():
    with Service() as service:
        picture.draw(service, ROOT / "docs/pictures/street.webp")
        outdoor = Outdoor(service, Path(os.environ["BRUME_CORPUS"]))
        table = "| Measure | Brume | Baseline |\n| --- | --- | --- |\n" + "".join(
            f"| {title} | {ours} | {theirs} |\n" for title, (ours, theirs) in rows(outdoor))
    print(table)
    page = ROOT / "docs/photos.md"
    page.write_text(re.sub(r"\| Measure \| Brume .*\n(\|.*\n)*", table, page.read_text()))


if __name__ == "__main__":
    main()
