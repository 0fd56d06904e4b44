"""Writers commit while the server is killed again and again."""

import itertools
import json
import random
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import requests

from support import bodies
from support.bigquery import BigQuery, reasoned
from support.rest import Api, Namespace, failed, local, ok

KILLS = 25
STALE_EVERY = 5

# Writers race on "a", and transactions take "x" and "y" in both orders.
WRITERS = ["a", "a", "b", "xy", "yx"]
PLUGINS = ["a", "p"]


class Writer:
    """Appends the same snapshot id to each of its tables, and notes what it is told."""

    def __init__(self, server, names, ids):
        self.api = Api.of(server)
        self.tables = [Namespace(self.api, ("shop",)).table(name) for name in names]
        self.ids = ids
        self.acknowledged, self.rejected, self.unanswered = set(), set(), set()

    def run(self, done):
        while not done.is_set():
            try:
                self.append(next(self.ids))
            except requests.RequestException:
                time.sleep(0.01)  # Leaves the cores to the server that is starting.

    def append(self, snapshot_id):
        commits = [bodies.append(t.metadata(snapshots="refs"), snapshot_id) for t in self.tables]
        if snapshot_id % STALE_EVERY == 0:
            commits[-1]["requirements"].append(
                bodies.requirement("default-spec-id", default_spec_id=9)
            )
        self.unanswered.add(snapshot_id)
        if len(commits) == 1:
            reply = self.tables[0].post(commits[0])
        else:
            reply = self.api.transact(*zip(self.tables, commits, strict=True))
        if not reply.ok:
            failed(reply, 409)
        self.note(snapshot_id, reply)

    def note(self, snapshot_id, reply):
        self.unanswered.remove(snapshot_id)
        (self.acknowledged if reply.ok else self.rejected).add(snapshot_id)


class PluginWriter(Writer):
    """Writes each metadata file itself, and commits it through the BigQuery door."""

    def __init__(self, server, name, ids):
        super().__init__(server, [name], ids)
        self.bq, self.path = BigQuery(server), f"/shop/tables/{name}"

    def append(self, snapshot_id):
        body, etag = self.bq.prepare_append(self.path, snapshot_id)
        self.unanswered.add(snapshot_id)
        reply = self.bq.call("PATCH", self.path, body, etag if snapshot_id % STALE_EVERY else "old")
        if not reply.ok:
            reasoned(reply, 412, "conditionNotMet")
        self.note(snapshot_id, reply)


def history(table):
    """The ids on the main branch, newest first, once the table is shown to be whole."""
    loaded = ok(table.get())
    metadata = loaded["metadata"]
    assert json.loads(local(loaded["metadata-location"]).read_bytes()) == metadata
    return bodies.ancestry(metadata)


def kill_repeatedly(server, writers, running):
    rng = random.Random(0)

    def commits():
        for future in running:
            assert not future.done(), future.exception()
        return sum(len(writer.acknowledged) for writer in writers)

    for _ in range(KILLS):
        goal = commits() + rng.randint(5, 30)
        server.process.wait_for("commits", lambda goal=goal: commits() >= goal, pause=0.002)
        server.restart(signal.SIGKILL)


def test_kills_lose_no_acknowledged_commit_and_show_no_rejected_one(own_tarn):
    shop = Api.of(own_tarn).create_namespace("shop")
    tables = {name: shop.create_table(name) for name in set("".join(WRITERS + PLUGINS))}
    ids, done = itertools.count(1), threading.Event()
    writers = [Writer(own_tarn, names, ids) for names in WRITERS]
    writers += [PluginWriter(own_tarn, name, ids) for name in PLUGINS]
    with ThreadPoolExecutor(len(writers)) as pool:
        running = [pool.submit(writer.run, done) for writer in writers]
        try:
            kill_repeatedly(own_tarn, writers, running)
        finally:
            done.set()
    for future in running:
        future.result()

    histories = {name: history(table) for name, table in tables.items()}
    assert histories["x"] == histories["y"]
    assert any(writer.unanswered for writer in writers), "no kill caught a commit in flight"
    for writer in writers:
        assert writer.acknowledged
        assert writer.rejected
        for table in writer.tables:
            assert writer.acknowledged <= set(histories[table.name])
            assert not writer.rejected & set(histories[table.name])
