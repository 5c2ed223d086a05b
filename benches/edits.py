#!/usr/bin/env python3
"""Time one assignment under -i beside yq, in many small YAML files and in one large: edits.py BINARY CORPUS."""

import statistics
import sys
import tempfile
from pathlib import Path

from race import seconds

RUNS = 3


def race(name: str, binary: str, files: list[Path]) -> None:
    """Each run assigns another value, so that every file changes. yq takes one file at a time."""
    ours, theirs = [], []
    for run in range(RUNS):
        ours.append(seconds([binary, "-i", f".version = {2 * run + 2}", *map(str, files)]))
        theirs.append(sum(seconds(["yq", "-i", f".version = {2 * run + 3}", str(file)]) for file in files))
    own, other = statistics.median(ours) * 1e3, statistics.median(theirs) * 1e3
    print(f"{name:22} {own:8.1f} {other:8.1f} {other / own:7.2f}x", flush=True)


def main() -> None:
    binary, corpus = sys.argv[1], Path(sys.argv[2])
    documents = filter(str.strip, (corpus / "telemetry.yaml").read_text(encoding="utf-8").split("---\n"))
    items = ["- " + document.rstrip("\n").replace("\n", "\n  ") + "\n" for document in documents]
    print(f"{'ms':22} {'jstage':>8} {'yq':>8} {'lead':>8}")
    for name, count, each in [("small-files", 500, 10), ("large-file", 1, len(items))]:
        with tempfile.TemporaryDirectory() as folder:
            files = [Path(folder, f"{number}.yaml") for number in range(count)]
            for file in files:
                file.write_text("version: 1  # raised by each run\nitems:\n" + "".join(items[:each]), encoding="utf-8")
            race(name, binary, files)


if __name__ == "__main__":
    main()
