#!/usr/bin/env python3
"""Checks that time grows no faster than the job: cliffs.py BINARY."""

import subprocess
import sys
import time

PATTERNS = 'tostring as $s | [range($n) as $i | $s | test("^id-\\($i)-[a-z]+$")] | length'
QUEUE = "reduce range($n) as $i ([range($n)]; .[1:] + [$i]) | length"
INPUT_SLICES = "[range($n)] | tojson | fromjson | [range($n) as $i | .[$i:][0]] | length"

# The name, the program, its number of messages, two sizes, and how many times as long the larger may take.
CHECKS: list[tuple[str, str, int, int, int, float]] = [
    ("slices", "[range($n)] | until(length == 0; .[1:])", 1, 100_000, 1_000_000, 20),
    ("slices of input", INPUT_SLICES, 1, 100_000, 1_000_000, 20),
    ("queue", QUEUE, 1, 100_000, 1_000_000, 20),
    ("many patterns", PATTERNS, 2000, 200, 400, 4),
    ("more patterns than are kept", PATTERNS, 20, 20_000, 40_000, 20),
]


def seconds(binary: str, program: str, messages: int, size: int) -> float:
    """The best of three runs."""
    command = [binary, "transform", "--argjson", "n", str(size), program]
    text = "".join(f"{number}\n" for number in range(messages))
    times = []
    for _ in range(3):
        start = time.perf_counter()
        subprocess.run(command, input=text, text=True, stdout=subprocess.DEVNULL, check=True)
        times.append(time.perf_counter() - start)
    return min(times)


def main() -> int:
    failed = False
    for name, program, messages, small, large, allowed in CHECKS:
        short, long = (seconds(sys.argv[1], program, messages, size) for size in (small, large))
        verdict = "ok" if long <= allowed * short else "FAIL"
        failed |= verdict != "ok"
        print(f"{verdict:4} {name}: {short * 1000:.0f} ms for {small}, {long * 1000:.0f} ms for {large}")
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
