"""Tarn, Iceberg's reference server and the machine's own limits, in turns, under the same load."""

import argparse
import json
import math
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from parts import limits
from parts.catalogs import REFERENCE_POM, Catalog, reference_catalog, tarn_catalog
from parts.chart import ratio_chart
from parts.load import heading, row, wrk
from rig import jvm, sealed
from rig.paths import BENCH_PROGRAMS, ROOT, TOOLS

DRIVER = TOOLS / "yardstick"
WORKLOADS = ["load", "create", "append", "append8", "contended", "load10k", "append10k"]
RESTARTS = 5
GIB_PER_ROUND = 12  # No file is removed before the end, which would slow the making of others.
WARM_AGAIN = 2  # Seconds, where there is no compiler to wait for.


@dataclass(frozen=True)
class Run:
    folder: Path
    tarn: Catalog
    reference: Catalog
    options: argparse.Namespace


@dataclass(frozen=True)
class Turn:
    """The driver's reports on one workload."""

    ours: dict[str, float]
    theirs: dict[str, float]
    limit: float

    @property
    def ratio(self) -> float:
        return self.ours["per_second"] / self.theirs["per_second"]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", default=WORKLOADS)
    parser.add_argument("--driver", type=Path, default=ROOT.parent / "shared/yardstick")
    parser.add_argument("--seconds", type=int, default=5, help="measured, for each workload")
    parser.add_argument("--warm", type=int, default=30, help="seconds for the JVM, in round 1")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--chart", type=Path, help="an SVG file to write")
    return parser.parse_args()


def build_driver(source: Path) -> None:
    offline = {"CGO_ENABLED": "0", "GOPROXY": "off", "GOTOOLCHAIN": "local"}
    command: list[str | Path] = [
        BENCH_PROGRAMS / "go",
        "build",
        "-buildvcs=false",
        "-o",
        DRIVER,
        ".",
    ]
    subprocess.run(command, cwd=source, env=os.environ | offline, check=True)


def drive(catalog: Catalog, workload: str, warm: int, seconds: int) -> Any:
    os.sync()  # What the last one left unwritten would be charged to this one.
    flags = ["-uri", catalog.uri, "-token", catalog.token, f"-warm={warm}", f"-seconds={seconds}"]
    done = subprocess.run([DRIVER, *flags, workload], stdout=subprocess.PIPE)
    if done.returncode != 0:
        raise SystemExit(f"{workload} failed at {catalog.uri}. {catalog.process.log_tail()}")
    return json.loads(done.stdout)


def limit_of(run: Run, workload: str) -> float:
    """With files like those that Tarn has just written for the workload."""
    space = max((run.folder / "tarn/warehouse").glob(f"{workload}_*"))
    sizes = {file: file.stat().st_size for file in space.rglob("*.json")}
    largest = max(sizes, key=sizes.__getitem__)
    os.sync()
    if workload.startswith("load"):
        with limits.nginx(largest.parent) as url:
            readers = 16 if workload == "load" else 1
            return wrk(f"{url}/{largest.name}", connections=readers, seconds=2).per_second
    if workload == "contended":
        return math.inf  # Commits can share files, so syncs set no limit.
    return limits.durable_commits(
        run.folder,
        sizes[largest] if workload == "append10k" else round(statistics.mean(sizes.values())),
        writers=8 if workload == "append8" else 1,
        new_folders=2 if workload == "create" else 0,
        seconds=2,
    )


def take_turns(run: Run, workload: str, warm: int) -> Turn:
    with run.tarn.paused():
        theirs = drive(run.reference, workload, warm, run.options.seconds)
    with run.reference.paused():
        ours = drive(run.tarn, workload, WARM_AGAIN, run.options.seconds)
        turn = Turn(ours, theirs, limit_of(run, workload))
    print(f"{workload}: {turn.ratio:.3g} times the reference", file=sys.stderr)
    return turn


def report_workloads(rounds: list[dict[str, Turn]]) -> dict[str, float]:
    """Each row is the round with the median ratio, but for the failures of all rounds."""
    ratios = {}
    heading("Per second", "Tarn", "Reference", "Ratio", "Range", "Limit", "p99, ms", "Failed")
    for name in rounds[0]:
        turns = sorted((each[name] for each in rounds), key=lambda turn: turn.ratio)
        middle = turns[(len(turns) - 1) // 2]
        ratios[name] = middle.ratio
        row(
            *(name, middle.ours["per_second"], middle.theirs["per_second"], middle.ratio),
            f"{turns[0].ratio:.3g} to {turns[-1].ratio:.3g}",
            "None" if math.isinf(middle.limit) else middle.limit,
            f"{middle.ours['p99_ms']:.3g} / {middle.theirs['p99_ms']:.4g}",
            f"{sum(t.ours['failed'] for t in turns)} / {sum(t.theirs['failed'] for t in turns)}",
        )
    return ratios


def footprint(catalog: Catalog, peak: float) -> dict[str, float]:
    start = statistics.median(catalog.restart() for _ in range(RESTARTS))
    time.sleep(2)
    return {"start": start, "idle memory": catalog.process.memory_mib(), "peak memory": peak}


def report_footprints(ours: dict[str, float], theirs: dict[str, float]) -> dict[str, float]:
    heading("ms or MiB", "Tarn", "Reference", "Ratio")
    for name in ours:
        row(name, ours[name], theirs[name], theirs[name] / ours[name])
    return {name: theirs[name] / ours[name] for name in ours}


def compare(run: Run) -> dict[str, float]:
    def one_round(warm: int) -> dict[str, Turn]:
        return {name: take_turns(run, name, warm) for name in run.options.workloads}

    catalogs = run.tarn, run.reference
    rounds = [one_round(run.options.warm)]
    peaks = [catalog.process.memory_mib(peak=True) for catalog in catalogs]
    rounds += [one_round(WARM_AGAIN) for _ in range(1, run.options.rounds)]
    return report_workloads(rounds) | report_footprints(*map(footprint, catalogs, peaks))


def main() -> None:
    options = parse_arguments()
    if not options.driver.is_dir():
        raise SystemExit(f"Skipped: there is no load driver at {options.driver}; see --driver")
    needed = options.rounds * GIB_PER_ROUND
    if shutil.disk_usage(tempfile.gettempdir()).free < needed * 2**30:
        raise SystemExit(f"{options.rounds} rounds need {needed} GiB in {tempfile.gettempdir()}")
    build_driver(options.driver)
    jvm.jars(REFERENCE_POM)
    sealed.restart()
    with (
        tempfile.TemporaryDirectory() as folder,
        tarn_catalog(Path(folder, "tarn")).running() as tarn,
        reference_catalog(Path(folder, "reference")).running() as reference,
    ):
        ratios = compare(Run(Path(folder), tarn, reference, options))
    if options.chart:
        title = "How many times faster, or smaller, Tarn is than Iceberg's reference server"
        options.chart.write_text(ratio_chart(title, ratios))


if __name__ == "__main__":
    main()
