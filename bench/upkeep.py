"""Compaction beside a warm Spark's, and contending appends beside Iceberg's reference server."""

import multiprocessing
import random
import statistics
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import pyarrow as pa
from pyiceberg.catalog.rest import RestCatalog
from pyspark.sql import SparkSession

from parts.catalogs import REFERENCE_POM, reference_catalog
from parts.load import heading, row
from rig import jvm, sealed, spark
from rig.appends import append_with_java, write_files
from rig.server import Server

FILES, ROWS_PER_FILE, FILES_PER_COMMIT = 2000, 100, 100
WRITERS, APPENDS = 8, 120
WARMING, ROUNDS = 2, 7
ORDERS = pa.schema({"id": pa.int64(), "price": pa.float64(), "buyer": pa.string()})
# With the usual four retries, writers would give up on the reference.
CONTENDED = {"tarn.merge-appends": "true", "commit.retry.num-retries": "1000"}

Door = tuple[str, str]  # A catalog's URI and token.


def connect(door: Door) -> RestCatalog:
    return RestCatalog("lake", uri=door[0], token=door[1])


def orders(first: int, count: int) -> dict[str, list[object]]:
    dice = random.Random(first)
    return {
        "id": list(range(first, first + count)),
        "price": [round(dice.uniform(0, 10000), 2) for _ in range(count)],
        "buyer": [dice.randbytes(10).hex() for _ in range(count)],
    }


def small_files(catalog: RestCatalog, name: str) -> None:
    table = catalog.create_table(name, ORDERS)
    files = write_files(table, (orders(n * ROWS_PER_FILE, ROWS_PER_FILE) for n in range(FILES)))
    for first in range(0, FILES, FILES_PER_COMMIT):
        table.add_files(files[first : first + FILES_PER_COMMIT], check_duplicate_files=False)


def compaction(tarn: Server, session: SparkSession) -> None:
    """Spark warms up on its own table, which is rolled back. So are both between rounds."""
    catalog = tarn.pyiceberg()
    work: dict[str, Callable[[str], object]] = {
        "shop.by_tarn": lambda name: tarn.run("table", "compact", name, check=True),
        "shop.by_spark": lambda name: session.sql(f"CALL lake.system.rewrite_data_files('{name}')"),
    }
    for name in work:
        small_files(catalog, name)

    def seconds(name: str) -> float:
        before = str(catalog.load_table(name).metadata.current_snapshot_id)
        tarn.restart()  # So that it has cached none of the table's manifests and footers.
        began = time.perf_counter()
        work[name](name)
        took = time.perf_counter() - began
        scan = catalog.load_table(name).scan()
        if (len(list(scan.plan_files())), scan.to_arrow().num_rows) != (1, FILES * ROWS_PER_FILE):
            raise SystemExit(f"{name} is not one file with all the rows")
        tarn.run("table", "rollback", name, "--snapshot", before, check=True)
        return took

    for _ in range(WARMING):
        seconds("shop.by_spark")
    rounds = [[seconds(name) for name in work] for _ in range(ROUNDS)]
    ours, theirs = map(statistics.median, zip(*rounds, strict=True))
    heading("Files", "Tarn, s", "Spark, s", "Ratio")
    row(FILES, ours, theirs, theirs / ours)


def pyiceberg_writer(door: Door, name: str, writer: int) -> None:
    table = connect(door).load_table(name)
    for number in range(writer, APPENDS, WRITERS):
        table.append(pa.table(orders(number, 1), schema=ORDERS))


def report_contention(client: str, seconds: list[float]) -> None:
    """`seconds` has Tarn's and the reference's in turn, with the rounds of warming first."""
    ours, theirs = (statistics.median(seconds[2 * WARMING + n :: 2]) for n in (0, 1))
    row(client, APPENDS / ours, APPENDS / theirs, theirs / ours)


def require_all_rows(door: Door, name: str) -> None:
    ids = connect(door).load_table(name).scan().to_arrow()["id"].to_pylist()
    if sorted(ids) != list(range(APPENDS)):
        raise SystemExit(f"{name} at {door[0]} does not have each row once")


def contention(doors: list[Door]) -> None:
    heading("Appends a second", "Tarn", "Reference", "Ratio")
    turns = [(door, n) for n in range(WARMING + ROUNDS) for door in doors]
    java = [(*door, f"shop.java_{n}") for door, n in turns]
    for uri, token, name in java:
        table = connect((uri, token)).create_table(name, ORDERS, properties=CONTENDED)
        write_files(table, (orders(number, 1) for number in range(APPENDS)))
    report_contention("Java", [seconds for seconds, _ in append_with_java(java)])
    for uri, token, name in java:
        require_all_rows((uri, token), name)

    seconds = []
    with ProcessPoolExecutor(WRITERS, multiprocessing.get_context("spawn")) as pool:
        for door, n in turns:
            name = f"shop.python_{n}"
            connect(door).create_table(name, ORDERS, properties=CONTENDED)
            began = time.perf_counter()
            list(pool.map(partial(pyiceberg_writer, door, name), range(WRITERS)))
            seconds.append(time.perf_counter() - began)
            require_all_rows(door, name)
    report_contention("PyIceberg", seconds)


def main() -> None:
    jvm.jars(REFERENCE_POM)
    jvm.jars(jvm.SPARK_POM)
    sealed.restart()
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder)) as tarn:
        with reference_catalog(Path(folder, "reference")).running() as reference:
            doors = [(tarn.iceberg_uri, tarn.token), (reference.uri, "unused")]
            for door in doors:
                connect(door).create_namespace("shop")
            contention(doors)
        with spark.start(tarn, Path(folder), at_full_speed=True) as session:
            compaction(tarn, session)


if __name__ == "__main__":
    main()
