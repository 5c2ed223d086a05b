#!/usr/bin/env python3
"""Times the first screen of `explore`, and its answers to keys: explore.py BINARY FILE [PROGRAM].

It fails if the first results take over 200 ms, or a key over 50 ms.
"""

import os
import pty
import select
import statistics
import sys
import termios
import time

PROGRAM = "[.. | numbers | select(. > 30)] | length"
# The screen has its final answer once nothing has been drawn for this long.
QUIET = 0.4


def drawing(terminal: int, start: float) -> tuple[float, float]:
    """The milliseconds until the first and the last byte of what is drawn next."""
    times: list[float] = []
    while select.select([terminal], [], [], QUIET if times else 10)[0]:
        os.read(terminal, 1 << 16)
        times.append(1000 * (time.perf_counter() - start))
    return times[0], times[-1]


def main() -> int:
    binary, file, program = [*sys.argv[1:], PROGRAM][:3]
    start = time.perf_counter()
    process, terminal = pty.fork()
    if process == 0:
        termios.tcsetwinsize(0, (40, 120))
        os.execv(binary, [binary, "explore", "", file])
    opened, filled = drawing(terminal, start)
    keys = []
    for character in program:
        start = time.perf_counter()
        os.write(terminal, character.encode())
        keys.append(drawing(terminal, start))
    os.write(terminal, b"\x03")
    os.waitpid(process, 0)
    print(f"first screen {opened:.0f} ms, with all results {filled:.0f} ms")
    echoes, results = zip(*keys, strict=True)
    for name, times in [("a key is shown", echoes), ("its results are shown", results)]:
        print(f"{name}: median {statistics.median(times):.1f} ms, worst {max(times):.1f} ms")
    return int(filled > 200 or max(echoes) > 50)


if __name__ == "__main__":
    sys.exit(main())
