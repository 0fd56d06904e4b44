"""A local Spark whose catalog `lake` is a Tarn server's."""

import os
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from pyspark.sql import SparkSession

from rig import jvm
from rig.process import NO_CLOUD_PROBES
from rig.server import Server


def start(
    tarn: Server,
    folder: Path,
    *,
    at_full_speed: bool = False,
    more_jars: Sequence[Path] = (),
    more_settings: Mapping[str, str] | None = None,
) -> SparkSession:
    """By default it starts quickly and uses one core. A process can have one at a time."""
    jars = [*jvm.jars(jvm.SPARK_POM), *more_jars]
    settings = {
        "spark.sql.extensions": "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
        "spark.sql.catalog.lake": "org.apache.iceberg.spark.SparkCatalog",
        "spark.sql.catalog.lake.type": "rest",
        "spark.sql.catalog.lake.uri": tarn.iceberg_uri,
        "spark.sql.catalog.lake.token": tarn.token,
        "spark.sql.catalog.lake.cache-enabled": "false",
        "spark.master": "local[*]" if at_full_speed else "local[1]",
        "spark.driver.memory": "2g",
        "spark.driver.extraClassPath": os.pathsep.join(map(str, jars)),
        "spark.driver.extraJavaOptions": "" if at_full_speed else " ".join(jvm.QUICK_START),
        "spark.sql.catalogImplementation": "in-memory",
        "spark.sql.session.timeZone": "UTC",
        "spark.sql.shuffle.partitions": str(os.cpu_count() if at_full_speed else 1),
        "spark.sql.warehouse.dir": str(folder / "spark-warehouse"),
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.log.level": "ERROR",
        **(more_settings or {}),
    }
    os.environ.update(NO_CLOUD_PROBES, SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable)
    return SparkSession.Builder().config(map=dict(settings)).getOrCreate()
