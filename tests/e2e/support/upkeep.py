"""A table as its operator sees it."""

import json
import os
import time

import pyarrow as pa

from support.rest import files_under, local

IDS = pa.schema({"id": pa.int64()})
NO_RETRIES = {"commit.retry.num-retries": "0"}
FIVE_DAYS = 5 * 24 * 3600


def rows_of(*ids):
    return pa.table({"id": list(ids)}, schema=IDS)


def make_old(*paths):
    for path in paths:
        os.utime(path, (time.time() - FIVE_DAYS,) * 2)


class Kept:
    def __init__(self, lake, name="t"):
        self.lake = lake
        self.server = lake.server
        self.entry = lake.namespace.table(name)
        self.name = ".".join([*lake.namespace.levels, name])

    @classmethod
    def create(cls, lake, name="t", appends=0, location=None, properties=None):
        """Append number n adds the row n. Clients do not retry a commit that gets 409."""
        kept = cls(lake, name)
        place = location and f"file://{location}"
        table = lake.catalog.create_table(
            kept.name, IDS, place, properties=NO_RETRIES | (properties or {})
        )
        for number in range(appends):
            table.append(rows_of(number))
        return kept

    def load(self):
        return self.lake.load(self.entry.name)

    def ids(self, snapshot_id=None):
        return sorted(self.load().scan(snapshot_id=snapshot_id).to_arrow()["id"].to_pylist())

    @property
    def folder(self):
        return local(self.entry.metadata()["location"])

    def files(self, suffix=""):
        return {path for path in files_under(self.folder) if path.name.endswith(suffix)}

    def attempt(self, verb, *flags):
        return self.server.run("table", verb, self.name, *flags)

    def json(self, verb, *flags):
        done = self.attempt(verb, "--json", *flags)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    def run(self, task, *flags):
        """The figures of a run that must succeed."""
        return self.json(task, *flags)["figures"]

    def refusal(self, verb, *flags):
        done = self.attempt(verb, *flags)
        assert done.returncode != 0, done.stdout
        return done.stderr

    def runs(self):
        return self.json("runs")["runs"]

    def tidy(self):
        """Leaves only what the refs' heads need."""
        self.run("compact")
        self.run("expire", "--snapshot-age=0s")
        self.run("clean", "--orphan-age=0s", "--no-writers")
