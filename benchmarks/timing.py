"""Timing whole processes and calls, side by side."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

BIN = Path(sys.executable).parent

# A child starts out with its parent's peak memory, so a small process does the starting.
LAUNCHER = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print("", time.perf_counter() - start, usage.ru_maxrss, file=sys.stderr)
sys.exit(status != 0)
"""


@dataclass(frozen=True)
class Timing:
    seconds: float
    peak_mb: float | None = None
    output: str = ""


def time_process(*command: object, cwd: Path | None = None, **variables: object) -> Timing:
    """Wall time, and the peak memory of the process or of its largest child."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("SPORTSD_", "DBT_"))}
    environment = inherited | {name: str(value) for name, value in variables.items()}
    launcher = [sys.executable, "-S", "-c", LAUNCHER, *map(str, command)]
    result = subprocess.run(launcher, cwd=cwd, env=environment, capture_output=True, text=True)
    if result.returncode:
        sys.exit(f"{command[:3]} failed:\n{result.stdout[-3000:]}{result.stderr[-3000:]}")
    seconds, peak = map(float, result.stderr.split()[-2:])
    return Timing(seconds, peak / (2**20 if sys.platform == "darwin" else 2**10), result.stdout)


def time_call(function: Callable[[], object]) -> Timing:
    start = time.perf_counter()
    function()
    return Timing(time.perf_counter() - start)


def time_side_by_side(contenders: Sequence[Callable[[], Timing]], repeats: int) -> list[Timing]:
    """The median of each, interleaved so that a change in the machine's speed affects all of them."""
    rounds = [[contender() for contender in contenders] for _ in range(repeats)]
    return [
        next(t for t in timings if t.seconds == statistics.median_low(t.seconds for t in timings))
        for timings in zip(*rounds, strict=True)
    ]


def format_duration(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.1f} s"
