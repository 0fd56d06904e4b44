"""Two replicas on PostgreSQL behind a balancer. test_failover.py runs these, sealed."""

import itertools
import signal
import threading
from collections import Counter

import pyarrow as pa
import pytest

import readers
from access.people import Caller
from rig import spark as local_spark
from rig.minio import Minio
from rig.postgres import Postgres
from rig.relay import Relay
from rig.replicas import replica
from support.rest import ok
from vending import clients
from vending.lakes import CREDENTIALS, READER, SIGNING, WRITER, BuiltInLake, SessionLake, file_of

BATCH = 10
TABLE = "shop.events"


@pytest.fixture
def replicas(tmp_path):
    with Postgres(tmp_path / "postgres") as postgres:
        store = postgres.new_database()
        with replica(tmp_path, "a", store) as a, replica(tmp_path, "b", store) as b:
            yield a, b


class Writer(threading.Thread):
    """Appends batches of rows with consecutive ids, and never tries one twice."""

    def __init__(self, first_batch, append):
        super().__init__(daemon=True)
        self.batches, self.append = itertools.count(first_batch), append
        self.acknowledged, self.failed = [], {}
        self.stopping = threading.Event()

    def run(self):
        while not self.stopping.is_set():
            batch = next(self.batches)
            try:
                self.append(range(batch * BATCH, (batch + 1) * BATCH))
                self.acknowledged.append(batch)
            except Exception as error:
                self.failed[batch] = str(error)[:300]
                self.stopping.wait(0.2)


def await_progress(server, writers):
    """Until each has two more commits. `server` is one that runs."""
    goals = {writer: len(writer.acknowledged) + 2 for writer in writers}

    def arrived():
        for writer in writers:
            assert len(writer.failed) < 50, writer.failed
        return all(len(writer.acknowledged) >= goal for writer, goal in goals.items())

    server.process.wait_for("commits", arrived)


def test_engines_with_only_a_token_lose_nothing_when_a_replica_dies(replicas, tmp_path):
    a, b = replicas
    with Minio(tmp_path / "minio") as minio, Relay(a.port, b.port) as balancer:
        lake, uri = SessionLake(a, minio).open(), f"{balancer.url}/iceberg"
        ann, rita = lake.person(WRITER), lake.person(READER)
        settings = {}
        for name, delegation in [("vended", CREDENTIALS), ("signed", SIGNING)]:
            settings |= clients.spark_catalog(name, clients.properties(uri, lake, ann, delegation))
        spark = local_spark.start(a, tmp_path, more_jars=clients.bundles(), more_settings=settings)
        spark.sql(f"CREATE TABLE vended.{TABLE} (id BIGINT)")
        catalog = clients.pyiceberg(uri, lake, ann)

        def with_spark(name):
            insert = f"INSERT INTO {name}.{TABLE} SELECT id FROM range"
            return lambda ids: spark.sql(f"{insert}({ids.start}, {ids.stop})")

        def with_pyiceberg(ids):
            catalog.load_table(TABLE).append(pa.table({"id": ids}))
            writers[0].stopping.wait(1)  # Or Spark, which is slower, would lose every race.

        appends = [with_pyiceberg, with_spark("vended"), with_spark("signed")]
        writers = [Writer(i * 1_000_000, append) for i, append in enumerate(appends)]
        for writer in writers:
            writer.start()
        try:
            # Each in turn, so that every client loses its connection, wherever it was sent.
            for victim, survivor in [(a, b), (b, a)]:
                await_progress(survivor, writers)
                victim.stop(signal.SIGKILL)
                await_progress(survivor, writers)
                victim.start()
        finally:
            for writer in writers:
                writer.stopping.set()
            for writer in writers:
                writer.join()
            spark.stop()

        ids = sorted(readers.read_with_go(uri, lake.project.id, rita.token, TABLE))
        assert len(ids) == len(set(ids))
        sizes = Counter(each // BATCH for each in ids)
        assert set(sizes.values()) == {BATCH}
        acknowledged = {batch for writer in writers for batch in writer.acknowledged}
        failed = {batch for writer in writers for batch in writer.failed}
        assert acknowledged <= sizes.keys() <= acknowledged | failed
        print(f"{len(acknowledged)} acknowledged, {len(failed)} failed, {len(sizes)} in the table")

        path = f"/iceberg/v1/{lake.project.id}/namespaces/shop/tables/events/credentials"
        [vended] = ok(Caller(b, rita.token).get(path))["storage-credentials"]
        by_trino = readers.read_with_trino(
            tmp_path / "trino", uri, lake.project.id, rita.token, TABLE, vended["config"]
        )
        assert sorted(by_trino) == ids


def test_a_token_from_one_replica_works_at_another_until_it_is_revoked(replicas):
    a, b = replicas
    lake = BuiltInLake(a).open()
    table, other = lake.table(), lake.table()
    ann = lake.person(READER, table)
    engine = lake.engine_of(Caller(b, None), lake.load(ann, table))
    assert (engine.read(file_of(table)), engine.read(file_of(other))) == (200, 403)
    lake.project.revoke_all(table)
    assert engine.read(file_of(table)) == 403
