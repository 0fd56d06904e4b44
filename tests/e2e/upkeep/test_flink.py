"""Flink streams under an aggressive policy, and is restarted from a checkpoint."""

import contextlib
import signal

from rig import jvm
from rig.process import Process
from support.rest import files_under
from support.sql import Sql
from support.upkeep import Kept

SCRIPT = """
SET 'execution.checkpointing.interval' = '1s';
SET 'execution.checkpointing.dir' = 'file://{folder}/checkpoints';
SET 'execution.checkpointing.externalized-checkpoint-retention' = 'RETAIN_ON_CANCELLATION';
SET 'restart-strategy.type' = 'none';
SET 'parallelism.default' = '1';
SET 'table.dml-sync' = 'true';
{recovery}
CREATE CATALOG lake WITH (
  'type' = 'iceberg', 'catalog-type' = 'rest', 'uri' = '{uri}', 'token' = '{token}');
CREATE TEMPORARY TABLE orders (id BIGINT) WITH (
  'connector' = 'datagen', 'rows-per-second' = '10',
  'fields.id.kind' = 'sequence', 'fields.id.start' = '0', 'fields.id.end' = '100000');
INSERT INTO lake.shop.t SELECT * FROM orders;
"""
PROPERTIES = {
    "commit.retry.num-retries": "4",  # As by default.
    "write.metadata.delete-after-commit.enabled": "true",
    "write.metadata.previous-versions-max": "3",
}
POLICY = ["--interval=1s", "--min-files=3", "--snapshot-age=2s"]
CHECKPOINTS = 15


@contextlib.contextmanager
def stream(server, folder, checkpoint=None):
    """Flink does not restart by itself, so a commit that failed would end it."""
    recovery = f"SET 'execution.state-recovery.path' = '{checkpoint}';" if checkpoint else ""
    script = folder / "orders.sql"
    script.write_text(
        SCRIPT.format(folder=folder, recovery=recovery, uri=server.iceberg_uri, token=server.token)
    )
    command = jvm.flink(folder, *jvm.FLINK_SQL_CLIENT, "--file", script)
    flink = Process(command, folder / "flink.log", FLINK_CONF_DIR=str(jvm.FLINK_POM.parent))
    try:
        yield flink
    finally:
        flink.stop(signal.SIGKILL)


def committed(kept):
    summaries = [each["summary"] for each in kept.entry.metadata().get("snapshots", [])]
    return max((int(s.get("flink.max-committed-checkpoint-id", 0)) for s in summaries), default=0)


def test_every_order_arrives_once_and_the_table_stays_level(own_lake, tmp_path):
    kept, server = Kept.create(own_lake, properties=PROPERTIES), own_lake.server
    server.run("upkeep", "on", *POLICY, check=True)

    def is_level():
        data = [path for path in files_under(kept.folder / "data") if path.suffix == ".parquet"]
        return len(kept.entry.snapshot_ids()) <= 8 and len(data) <= 8

    def run(flink, until):
        flink.wait_for("checkpoints", lambda: committed(kept) >= until, pause=0.2)
        flink.wait_for("upkeep", is_level, pause=0.2)

    with stream(server, tmp_path) as flink:
        run(flink, CHECKPOINTS)
    # With a newer head, only the marker's protection keeps Flink's last commit from expiring.
    kept.run("compact")
    Sql(server, "shop")("INSERT t VALUES (-1)")
    kept.run("expire", "--snapshot-age=0s")
    stopped_at = committed(kept)
    assert stopped_at >= CHECKPOINTS

    complete = [path.parent for path in tmp_path.glob("checkpoints/*/chk-*/_metadata")]
    newest = max(complete, key=lambda path: int(path.name.removeprefix("chk-")))
    with stream(server, tmp_path, f"file://{newest}") as flink:
        flink.wait_for("the new job", lambda: committed(kept) > stopped_at + 1, pause=0.2)
        server.run("upkeep", "on", *POLICY, "--writer-age=5s", check=True)
        run(flink, 2 * CHECKPOINTS)
    server.run("upkeep", "off", check=True)
    kept.run("compact")  # Waits for any run that is under way.
    ids = kept.ids()
    assert len(ids) > 10 * CHECKPOINTS
    assert ids == list(range(-1, len(ids) - 1))
    assert [run["error"] for run in kept.runs() if run["state"] == "failed"] == []
