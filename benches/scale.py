#!/usr/bin/env python3
"""Show the time and memory of each total on its input and on ten times as much: scale.py BINARY CORPUS."""

import sys
import tempfile
from pathlib import Path

from race import commands, megabytes, seconds

RUNS = 3
STREAMS = ("transform-reshape", "split-document")


def enlarge(small: Path, large: Path) -> None:
    """Lines and gzip members can simply be joined. The one document gets its elements ten times."""
    data = small.read_bytes()
    if small.suffix == ".json":
        start, end = data.index(b"[") + 1, data.rindex(b"]")
        large.write_bytes(data[:start] + b",".join([data[start:end]] * 10) + data[end:])
    else:
        large.write_bytes(data * 10)


def main() -> None:
    binary, corpus, here = sys.argv[1], Path(sys.argv[2]), Path(__file__).parent
    rows = [row for row in (here / "races.tsv").read_text(encoding="utf-8").splitlines() if row.startswith(STREAMS)]
    rows += (here / "totals.tsv").read_text(encoding="utf-8").splitlines()
    print(f"{'':22}", *(f"{column:>10}" for column in ["ms", "MB", "ms at 10x", "MB at 10x", "growth"]))
    with tempfile.TemporaryDirectory(dir=corpus) as folder:
        for row in rows:
            name, file = row.split("\t")[:2]
            if not Path(folder, file).exists():
                enlarge(corpus / file, Path(folder, file))
            figures = []
            for inputs in (corpus, Path(folder)):
                command = [*commands(row, inputs, binary)[0]["jstage"], "--memory", "128MB"]
                figures += [min(seconds(command) for _ in range(RUNS)) * 1e3, megabytes(command)]
            cells = (f"{figure:10.0f}" for figure in figures)
            print(f"{name:22}", *cells, f"{figures[2] / figures[0]:9.1f}x", flush=True)


if __name__ == "__main__":
    main()
