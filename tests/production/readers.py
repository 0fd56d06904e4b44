"""Trino and iceberg-go, as readers of the column `id`."""

import os
import subprocess
from pathlib import Path

import requests

from rig import jvm
from rig.paths import ROOT, SERVICE_PROGRAMS, TOOLS
from rig.ports import free_port, is_listening
from rig.process import PATIENCE_SECONDS, Process, environment

TRINO = ROOT / ".pixi/envs/readers/opt/trino-server"
GO_READER = TOOLS / "go_reader"


def build_go_reader():
    """Fetches modules, so call it before sealing the network."""
    subprocess.run(
        [SERVICE_PROGRAMS / "go", "build", "-buildvcs=false", "-o", GO_READER],
        cwd=Path(__file__).parent / "go_reader",
        env=os.environ | {"CGO_ENABLED": "0"},
        check=True,
    )


def read_with_go(uri, warehouse, token, table):
    command = [GO_READER, uri, warehouse, *table.split(".")]
    done = subprocess.run(
        command, env=environment() | {"TOKEN": token}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return [int(line) for line in done.stdout.split()]


def read_with_trino(folder, uri, warehouse, token, table, vended):
    """Trino 434 cannot ask for credentials, so it is started with those that were `vended`."""
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    (folder / "plugin").mkdir(parents=True)
    (folder / "plugin/iceberg").symlink_to(TRINO / "plugin/iceberg")
    node = {
        "node.environment": "test",
        "node.bind-ip": "127.0.0.1",
        "node.internal-address": "127.0.0.1",
        "http-server.http.port": port,
        "http-server.log.enabled": "false",
        "discovery.uri": url,
        "plugin.dir": "plugin",
    }
    catalog = {
        "connector.name": "iceberg",
        "iceberg.catalog.type": "rest",
        "iceberg.rest-catalog.uri": uri,
        "iceberg.rest-catalog.warehouse": warehouse,
        "iceberg.rest-catalog.security": "OAUTH2",
        "iceberg.rest-catalog.oauth2.token": token,
        "hive.s3.endpoint": vended["s3.endpoint"],
        "hive.s3.region": vended["client.region"],
        "hive.s3.path-style-access": "true",
    }
    _write_properties(folder / "etc/config.properties", node)
    _write_properties(folder / "etc/catalog/lake.properties", catalog)
    flags = [*jvm.QUICK_START, "-Xmx2g", "-Dconfig=etc/config.properties"]
    flags += ["-Djdk.attach.allowAttachSelf=true", f"-Djava.io.tmpdir={folder}"]
    trino = Process(
        ["java", *flags, "-cp", f"{TRINO}/lib/*", "io.trino.server.TrinoServer"],
        folder / "trino.log",
        AWS_ACCESS_KEY_ID=vended["s3.access-key-id"],
        AWS_SECRET_ACCESS_KEY=vended["s3.secret-access-key"],
        AWS_SESSION_TOKEN=vended["s3.session-token"],
    )
    try:
        trino.wait_for("Trino", lambda: is_listening(port) and _has_started(url), pause=0.5)
        return [value for [value] in _query(url, f"SELECT id FROM lake.{table}")]
    finally:
        trino.stop()


def _write_properties(file, properties):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("".join(f"{key}={value}\n" for key, value in properties.items()))


def _has_started(url):
    reply = requests.get(f"{url}/v1/info", timeout=PATIENCE_SECONDS)
    return reply.ok and not reply.json()["starting"]


def _query(url, sql):
    options = {"headers": {"X-Trino-User": "reader"}, "timeout": PATIENCE_SECONDS}
    page = requests.post(f"{url}/v1/statement", sql, **options).json()
    while True:
        assert "error" not in page, page["error"]
        yield from page.get("data", [])
        if "nextUri" not in page:
            return
        page = requests.get(page["nextUri"], **options).json()
