"""The latency of each workload as an SVG bar chart."""
from html import escape

from bench.report import NAMES, lead, number

COLORS = {"brume": "#2563c9", "three": "#9aa3ad", "vtk": "#d9a441"}
LEFT, SPAN, BAR, ROW, TOP = 210, 420, 11, 46, 56


def text(x, y, content, style=""):
    return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{escape(content)}</text>'


def bars(top, title, row):
    """Bars are scaled to the slowest in their row, as the workloads differ a thousandfold."""
    slowest = max(figures["latency"] for figures in row.values())
    yield text(LEFT - 12, top + 21, title, 'text-anchor="end" font-size="13"')
    for index, (name, figures) in enumerate(row.items()):
        y, width = top + index * (BAR + 1), SPAN * figures["latency"] / slowest
        yield f'<rect x="{LEFT}" y="{y}" width="{width:.1f}" height="{BAR}" fill="{COLORS[name]}"/>'
        yield text(LEFT + width + 5, y + 9, f"{number(1000 * figures['latency'])} ms")
    yield text(LEFT + SPAN + 115, top + 21, f"{lead(row, 'latency'):.1f}×",
               'text-anchor="end" font-size="14" font-weight="bold"')


def svg(frames):
    rows = {title: row for title, row in frames.items() if lead(row, "latency")}
    width, height = LEFT + SPAN + 130, TOP + ROW * len(rows)
    parts = [f'<rect width="{width}" height="{height}" fill="#fff"/>',
             text(LEFT, 20, "From request to PNG, and Brume's lead over the fastest peer",
                  'font-size="14" font-weight="bold"')]
    for index, (name, label) in enumerate(NAMES.items()):
        x = LEFT + 90 * index
        parts += [f'<rect x="{x}" y="31" width="{BAR}" height="{BAR}" fill="{COLORS[name]}"/>',
                  text(x + 16, 41, label, 'font-size="12"')]
    for index, (title, row) in enumerate(rows.items()):
        parts += bars(TOP + ROW * index, title, row)
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" '
                      f'width="{width}" font-family="sans-serif" font-size="10" fill="#222">',
                      *parts, "</svg>\n"])
