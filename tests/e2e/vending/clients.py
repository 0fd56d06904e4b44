"""Real engines that hold nothing but a Tarn token."""

import hashlib
import subprocess
import sys
from pathlib import Path

from pyiceberg.catalog.rest import RestCatalog

from rig import jvm
from rig.paths import TOOLS

HEADER = "header.X-Iceberg-Access-Delegation"


def bundles():
    """Fetches what Spark needs, so call it before sealing the network."""
    jvm.jars(jvm.SPARK_POM)
    return jvm.jars(Path(__file__).parent / "bundles/pom.xml")


def s3fs():
    """A folder with the package that PyIceberg signs through, fetched the first time."""
    pins = Path(__file__).with_name("requirements.txt")
    folder = TOOLS / f"s3fs-{hashlib.sha256(pins.read_bytes()).hexdigest()[:12]}"
    if not folder.exists():
        partial = folder.with_suffix(".partial")
        install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--upgrade"]
        subprocess.run([*install, "--target", partial, "--requirement", pins], check=True)
        partial.rename(folder)
    return folder


def properties(uri, lake, caller, delegation):
    return {"uri": uri, "warehouse": lake.project.id, "token": caller.token, HEADER: delegation}


def pyiceberg(uri, lake, caller, **more):
    return RestCatalog("lake", **properties(uri, lake, caller, lake.delegation) | more)


def spark_catalog(name, settings):
    """The settings of a session that add a catalog with those properties."""
    key = f"spark.sql.catalog.{name}"
    own = settings | {"type": "rest", "cache-enabled": "false"}
    return {key: "org.apache.iceberg.spark.SparkCatalog"} | {
        f"{key}.{each}": value for each, value in own.items()
    }
