#!/usr/bin/env python3
"""Print an SVG bar chart of the leads in race.py's output, one column per file: chart.py RESULTS..."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

COLUMN, LABEL, LONGEST_BAR, ROW, TOP = 450, 150, 250, 18, 36  # pixels


def leads(path: Path) -> list[tuple[float, str]]:
    rows = re.findall(r"^(\S+) .* ([\d.]+)x +\d+$", path.read_text(encoding="utf-8"), re.MULTILINE)
    return sorted(((float(lead), name) for name, lead in rows), reverse=True)


def column(left: int, rows: list[tuple[float, str]], unit: int) -> Iterator[str]:
    """`unit` is the width of a lead of 1x."""
    axis = left + LABEL
    for position, (lead, name) in enumerate(rows):
        y, width = TOP + position * ROW, round(lead * unit)
        yield f'<text x="{axis - 6}" y="{y + 11}" text-anchor="end">{name}</text>'
        yield f'<rect x="{axis}" y="{y}" width="{width}" height="{ROW - 4}" fill="#5b8fd6"/>'
        yield f'<text x="{axis + width + 4}" y="{y + 11}">{lead:.1f}x</text>'
    yield f'<path d="M{axis + unit} {TOP - 4}v{len(rows) * ROW + 4}" stroke="#222" stroke-dasharray="3"/>'


def main() -> None:
    columns = [leads(Path(name)) for name in sys.argv[1:]]
    unit = int(LONGEST_BAR / max(rows[0][0] for rows in columns))
    size = f'width="{COLUMN * len(columns)}" height="{TOP + ROW * max(map(len, columns)) + 10}"'
    print(f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">')
    print(f'<rect {size} fill="white"/>')
    print('<text x="10" y="18" font-size="14">Speed of jstage over its fastest peer, which is the dashed line</text>')
    for number, rows in enumerate(columns):
        print(*column(number * COLUMN, rows, unit), sep="\n")
    print("</svg>")


if __name__ == "__main__":
    main()
