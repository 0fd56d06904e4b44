"""Spark, Flink and PyIceberg share tables through Tarn, which restarts while they work.

Run it with `./run example`. It starts its own server, and cleans up after itself.
"""

import tempfile
from pathlib import Path

from pyspark.sql import SparkSession

from engines import flink_job, run_spark_script, start_spark
from rig.process import Process
from rig.server import Server

CUSTOMERS = [
    (1, "Ada", 1, None),
    (2, "Grace", 5, None),
    (3, "Edsger", 1, None),
    (4, "Barbara", 1, None),
    (5, "Niklaus", 2, "CH"),
]


def main(folder: Path) -> None:
    with Server(folder) as tarn, start_spark(tarn, folder) as spark:
        print(f"Tarn is at {tarn.url}.")

        print("Spark creates a table, inserts, merges, evolves and renames it.")
        run_spark_script(spark, "customers.sql")
        show_customers(spark)

        print("Flink streams ten orders a second into shop.sales.")
        with flink_job(tarn, folder, "sales.sql") as flink:
            wait_for_orders(tarn, flink, more_than=0)
            read_orders(tarn, spark)

            print("Tarn stops until a commit of Flink's has failed.")
            tarn.stop()
            flink.wait_for("a failure", lambda: "Connection refused" in flink.log.read_text())

            print("Tarn restarts. Flink goes on from its last checkpoint.")
            tarn.start()
            for _ in ("the commit that failed", "a new one"):
                wait_for_orders(tarn, flink, more_than=len(orders_by_pyiceberg(tarn)))
            read_orders(tarn, spark)

        show_customers(spark)


def show_customers(spark: SparkSession) -> None:
    customers = spark.sql("SELECT * FROM shop.customers ORDER BY id")
    customers.show()
    if [tuple(row) for row in customers.collect()] != CUSTOMERS:
        raise SystemExit(f"shop.customers should hold {CUSTOMERS}")


def wait_for_orders(tarn: Server, flink: Process, more_than: int) -> None:
    flink.wait_for("new orders", lambda: len(orders_by_pyiceberg(tarn)) > more_than, pause=1)


def read_orders(tarn: Server, spark: SparkSession) -> None:
    """Flink numbers its orders from 1, so a gap or a repeat would show."""
    readers = {"PyIceberg": orders_by_pyiceberg(tarn), "Spark": orders_by_spark(spark)}
    for reader, orders in readers.items():
        if not orders or sorted(orders) != list(range(1, len(orders) + 1)):
            raise SystemExit(f"{reader} found orders missing or repeated: {sorted(orders)}")
        print(f"  {reader} reads orders 1 to {len(orders)}, each exactly once.")


def orders_by_pyiceberg(tarn: Server) -> list[int]:
    lake = tarn.pyiceberg()
    if not lake.table_exists("shop.sales"):
        return []
    return list(lake.load_table("shop.sales").scan().to_arrow()["order_number"].to_pylist())


def orders_by_spark(spark: SparkSession) -> list[int]:
    return [row.order_number for row in spark.sql("SELECT * FROM shop.sales").collect()]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="tarn-example-") as scratch:
        main(Path(scratch))
