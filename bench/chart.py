"""Draws speed-ups as an SVG chart. They span orders of magnitude, so the scale is logarithmic."""

import math
from html import escape

WIDTH, LEFT, RIGHT, TOP, ROW = 720, 190, 60, 44, 24
# The chart brings its own background, since a page's theme need not be the browser's.
STYLE = """<style>
svg { --paper: #ffffff; --ink: #1f2328; --grid: #d1d9e0; --bar: #0969da; font: 13px sans-serif }
@media (prefers-color-scheme: dark) {
  svg { --paper: #0d1117; --ink: #e6edf3; --grid: #3d444d; --bar: #4493f8 }
}
text { fill: var(--ink) } line { stroke: var(--grid) } rect { fill: var(--bar) }
.paper { fill: var(--paper) }
</style>"""


def text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(words)}</text>'


def draw(title: str, bars: dict[str, float]) -> str:
    decades = math.ceil(math.log10(max(10, *bars.values())))
    bottom = TOP + ROW * len(bars)

    def position(value: float) -> float:
        return LEFT + (WIDTH - LEFT - RIGHT) * math.log10(max(value, 1)) / decades

    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{bottom + 32}" '
        f'viewBox="0 0 {WIDTH} {bottom + 32}" role="img">',
        f"<title>{escape(title)}</title>",
        STYLE,
        '<rect class="paper" width="100%" height="100%" rx="6"/>',
        text(WIDTH / 2, 24, title, "middle"),
    ]
    for mark in (10**decade for decade in range(decades + 1)):
        x = position(mark)
        lines.append(f'<line x1="{x:.0f}" x2="{x:.0f}" y1="{TOP - 4}" y2="{bottom}"/>')
        lines.append(text(x, bottom + 18, f"{mark:,}", "middle"))
    for row, (name, value) in enumerate(sorted(bars.items(), key=lambda bar: -bar[1])):
        y, end = TOP + ROW * row, position(value)
        lines.append(text(LEFT - 8, y + 13, name, "end"))
        lines.append(f'<rect x="{LEFT}" y="{y}" width="{end - LEFT:.0f}" height="16"/>')
        lines.append(text(end + 6, y + 13, f"{value:,.1f}"))
    return "\n".join([*lines, "</svg>\n"])
