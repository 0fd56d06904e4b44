"""Data files for a table, and Java writers that race to append them."""

import subprocess
import uuid
from collections.abc import Iterable, Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from pyiceberg.io.pyarrow import schema_to_pyarrow
from pyiceberg.table import Table

from rig import jvm
from rig.paths import ROOT
from rig.process import environment

JAVA = ROOT / "tests/e2e/java"


def write_files(table: Table, batches: Iterable[dict[str, list[object]]]) -> list[str]:
    """One in the table's data folder for each batch of columns. Commits none of them."""
    folder = Path(table.location().removeprefix("file:"), "data")
    folder.mkdir(parents=True, exist_ok=True)
    schema = schema_to_pyarrow(table.schema())
    files = []
    for columns in batches:
        files.append(folder / f"{uuid.uuid4()}.parquet")
        pq.write_table(pa.table(columns, schema=schema), files[-1], compression="zstd")
    return [f"file:///{str(file).lstrip('/')}" for file in files]


def append_with_java(tables: Sequence[tuple[str, str, str]]) -> list[tuple[float, list[str]]]:
    """For each URI, token and name in turn: the seconds taken, and the files' first row ids."""
    words = [word for table in tables for word in table]
    command = jvm.java(JAVA / "pom.xml", JAVA / "AppendTogether.java", *words)
    done = subprocess.run(command, env=environment(), capture_output=True, text=True)
    if done.returncode != 0:
        raise RuntimeError(done.stderr[-4000:])
    lines = [line.split() for line in done.stdout.splitlines()]
    return [(float(seconds), ids) for seconds, *ids in lines]
