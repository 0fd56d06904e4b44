"""Load on a server, and what the server spends on it."""

import json
import os
import statistics
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from rig.paths import BENCH_PROGRAMS

MIB = 2**20


@dataclass(frozen=True)
class Rate:
    per_second: float
    p99_ms: float
    failed: int


def wrk(
    url: str, token: str = "", *, connections: int = 16, seconds: int = 5, names: int = 0
) -> Rate:
    """Each connection gets `url` again as soon as it has the last reply. With `names`, a random
    number from 1 to that is added to its end each time."""
    flags = ["-t1", f"-c{connections}", f"-d{seconds}s", "--timeout=30s"]
    flags += [
        "-s",
        str(Path(__file__).with_name("wrk.lua")),
        "-H",
        f"Authorization: Bearer {token}",
    ]
    output = subprocess.check_output([BENCH_PROGRAMS / "wrk", *flags, url, str(names)])
    return Rate(**json.loads(output.splitlines()[-1]))


def median_ms(step: Callable[[int], object], runs: int) -> float:
    """`step` gets the number of the run."""
    times = []
    for run in range(runs):
        start = time.perf_counter()
        step(run)
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)


def cpu_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def row(*cells: object) -> None:
    """Prints a row of a Markdown table, with numbers to about three digits."""

    def text(cell: object) -> str:
        if isinstance(cell, int | float):
            return f"{cell:,.0f}" if cell >= 100 else f"{cell:.3g}"
        return str(cell)

    print("|", " | ".join(map(text, cells)), "|", flush=True)


def heading(*names: str) -> None:
    print()
    row(*names)
    print("|---" * len(names) + "|")
