"""Time every feature beside its peer, and print the table for docs/performance.md.

./run python -m benchmarks [PART ...]

The part "million" takes longer than all the others, and runs only if it is named.
"""

import os
import platform
import sys
from importlib import import_module

from benchmarks.timing import Timing

# "million" comes first, because a command inherits its parent's peak memory.
PARTS = ("million", "interfaces", "scale", "trees", "pconf", "inference", "reading")


def ratio(speed_up: float) -> str:
    return f"{speed_up:.1f}x faster" if speed_up >= 1 else f"{1 / speed_up:.1f}x the time"


def line(timing: Timing) -> str:
    target = "" if timing.target is None else ratio(timing.target)
    if not timing.met:
        target += ", missed"
    cells = [timing.work, f"{timing.ours_seconds:.3g}", timing.peer, f"{timing.peer_seconds:.3g}"]
    return f"| {' | '.join([*cells, ratio(timing.speed_up), target])} |"


if __name__ == "__main__":
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}\n")
    print("| Work | Seconds | Beside | Seconds | Ratio | Target |\n|---|--:|---|--:|---|---|")
    for part in sorted(sys.argv[1:] or PARTS[1:], key=PARTS.index):
        for timing in import_module(f"benchmarks.{part}").measure():
            print(line(timing), flush=True)
