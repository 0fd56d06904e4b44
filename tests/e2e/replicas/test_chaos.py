"""Writers commit through two replicas while those, PostgreSQL and the object store fail."""

import collections
import itertools
import json
import random
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import requests

from rig.cloud import storage_flags
from rig.minio import Minio
from rig.postgres import Postgres
from rig.relay import Relay
from rig.replicas import replica
from support import bodies
from support.rest import Api, Namespace, failed, ok

# Writers race on "a", and transactions take "x" and "y" in both orders.
WRITERS = ["a", "a", "b", "xy", "yx"]
KILLS_PER_OUTAGE = 5


class Writer:
    """Appends one snapshot id to each of its tables, and sends that again until it is answered."""

    def __init__(self, balancer, token, names, ids):
        self.api = Api(f"{balancer.url}/iceberg", token)
        self.api.session.headers["Connection"] = "close"  # So that replicas take turns.
        self.tables = [Namespace(self.api, ("shop",)).table(name) for name in names]
        self.ids = ids
        self.acknowledged, self.rejected = set(), set()
        self.troubles = collections.Counter()

    def run(self, done):
        while not done.is_set():
            self.append(next(self.ids))

    def append(self, snapshot_id):
        changes = []
        for table in self.tables:
            base = ok(self.insist(lambda table=table: table.get(params={"snapshots": "refs"})))
            changes.append((table, bodies.append(base["metadata"], snapshot_id)))
        reply = self.insist(lambda: self.api.transact(*changes), note=True)
        if not reply.ok:
            failed(reply, 409)
        (self.acknowledged if reply.ok else self.rejected).add(snapshot_id)

    def insist(self, send, *, note=False):
        for _ in range(6000):
            try:
                reply = send()
                if reply.status_code < 500:
                    return reply
                trouble = reply.json()["error"]["type"]
            except requests.RequestException:
                trouble = "no reply"
            self.troubles[trouble] += note
            time.sleep(0.05)
        raise AssertionError(trouble)


def history(table, minio):
    """The ids on the main branch, newest first, once the table is shown to be whole."""
    loaded = ok(table.get())
    metadata = loaded["metadata"]
    assert json.loads(minio.read(loaded["metadata-location"])) == metadata
    logged = {entry["metadata-file"] for entry in metadata["metadata-log"]}
    assert logged <= minio.list(metadata["location"])
    return bodies.ancestry(metadata)


def wreak(kills, pair, postgres, to_store, progress):
    rng = random.Random(0)
    for kill in range(kills):
        progress(rng.randint(3, 12))
        victim = rng.choice(pair)
        victim.stop(signal.SIGKILL)
        progress(2)
        victim.start()
        if kill % KILLS_PER_OUTAGE == 1:
            postgres.stop(crash=rng.random() < 0.7)
            postgres.start()
        elif kill % KILLS_PER_OUTAGE == 3:
            progress(3)
            to_store.cut()
            time.sleep(rng.uniform(0, 1.5))  # Sometimes for longer than Tarn goes on trying.
            to_store.mend()


def test_nothing_is_lost(tmp_path, pytestconfig):
    with (
        Postgres(tmp_path / "postgres") as postgres,
        Minio(tmp_path / "minio") as minio,
        Relay(minio.port) as to_store,
    ):
        flags = ["--warehouse", minio.create_bucket(), *storage_flags(minio.settings(to_store.url))]
        with (
            replica(tmp_path, "a", postgres.url(), *flags) as a,
            replica(tmp_path, "b", postgres.url(), *flags) as b,
            Relay(a.port, b.port) as balancer,
            ThreadPoolExecutor(len(WRITERS)) as pool,
        ):
            shop = Api.of(a).create_namespace("shop")
            tables = {name: shop.create_table(name) for name in set("".join(WRITERS))}
            ids, done = itertools.count(1), threading.Event()
            writers = [Writer(balancer, a.token, names, ids) for names in WRITERS]
            running = [pool.submit(writer.run, done) for writer in writers]

            def commits():
                for future in running:
                    assert not future.done(), future.exception()
                return sum(len(writer.acknowledged) for writer in writers)

            def progress(count):
                goal = commits() + count
                postgres.process.wait_for("commits", lambda: commits() >= goal, pause=0.005)

            try:
                wreak(pytestconfig.getoption("kills"), (a, b), postgres, to_store, progress)
            finally:
                done.set()
            for future in running:
                future.result()
            histories = {name: history(table, minio) for name, table in tables.items()}

    troubles = sum((writer.troubles for writer in writers), collections.Counter())
    print(sum(len(w.acknowledged) for w in writers), "acknowledged,", end=" ")
    print(sum(len(w.rejected) for w in writers), "rejected,", dict(troubles))
    assert troubles["no reply"], "no kill caught a commit in flight"
    assert histories["x"] == histories["y"]
    for name, landed in histories.items():
        told = [
            i
            for w, names in zip(writers, WRITERS, strict=True)
            if name in names
            for i in w.acknowledged
        ]
        assert sorted(landed) == sorted(told)
