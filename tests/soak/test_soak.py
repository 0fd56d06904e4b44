"""Under steady work that leaves nothing behind, memory and descriptors stay level."""

import itertools
import os
import statistics
import time
from pathlib import Path

import requests

from rig.postgres import Postgres
from rig.replicas import replica
from rig.server import Server
from support import bodies
from support.gcs import Storage
from support.rest import Api, failed, ok
from support.sql import Sql

MINUTES = float(os.environ.get("SOAK_MINUTES", "20"))
PAUSE_SECONDS = 0.2
ROUNDS_PER_QUERY = 50

# Caches with bounds of their own are still filling, and the allocator keeps what it likes.
SPARE_MIB = 4
SPARE_DESCRIPTORS = 4


def one_round(server, other, number):
    """On new connections. `other` may be the same server."""
    space = Api.of(server).create_namespace(f"n{number}")
    table = space.create_table("t")
    there = type(space)(Api.of(other), space.levels).table("t")
    for snapshot_id in range(1, 4):
        stale = bodies.append(there.metadata(), -snapshot_id)
        ok(table.append(snapshot_id))
        failed(there.post(stale), 409)
    failed(
        requests.get(f"{server.iceberg_uri}/v1/config", headers={"Authorization": "Bearer x"}), 401
    )
    ok(space.api.session.get(f"{server.url}/admin/v1/changes?limit=10"))

    bucket = Storage(server).create_bucket()
    bucket.put("o", bytes(100_000))
    assert len(bucket.read("o")) == 100_000
    ok(bucket.on("DELETE", "o"))
    ok(bucket.call("DELETE"))

    if number % ROUNDS_PER_QUERY < 3:
        sql = Sql(server, space.levels[0])
        sql("CREATE TABLE q AS SELECT 1 AS n")
        assert sql.value("SELECT n FROM q") == 1
        ok(space.table("q").drop(purgeRequested="true"))
    ok(there.drop(purgeRequested="true"))
    ok(space.api.delete(space.path))


def usage(server):
    return server.process.memory_mib(), len(list(Path(f"/proc/{server.process.pid}/fd").iterdir()))


def test_memory_and_descriptors_stay_level(tmp_path):
    with (
        Postgres(tmp_path / "postgres") as postgres,
        replica(tmp_path, "a", postgres.url()) as a,
        replica(tmp_path, "b", postgres.url()) as b,
        Server(tmp_path / "alone") as alone,
    ):
        samples = {"replica a": [], "replica b": [], "on SQLite": []}
        turns = itertools.cycle(zip(samples, [(a, b), (b, a), (alone, alone)], strict=True))
        end = time.monotonic() + 60 * MINUTES
        for number, (name, servers) in enumerate(turns):
            if time.monotonic() > end:
                break
            one_round(*servers, number)
            time.sleep(PAUSE_SECONDS)
            samples[name].append(usage(servers[0]))

    for name, taken in samples.items():
        size = len(taken) // 4
        quarters = [
            [round(statistics.median(each), 1) for each in zip(*taken[start:][:size], strict=True)]
            for start in range(0, 4 * size, size)
        ]
        print(f"{name}, {len(taken)} rounds: MiB and descriptors by quarter: {quarters}")
        assert quarters[3][0] <= quarters[1][0] + SPARE_MIB
        assert quarters[3][1] <= quarters[1][1] + SPARE_DESCRIPTORS
