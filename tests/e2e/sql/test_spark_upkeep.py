"""Whatever Spark has done to a table, upkeep leaves the same rows in Spark's eyes, on every ref."""

from rig.server import Server
from sql.spark_histories import History
from support.rest import Api
from support.upkeep import Kept


class KeptHistory(History):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.kept = Kept(self.lake)
        self.refs = {}

    def read(self, ref):
        """A branch is read with the table's schema, and a tag with its own."""
        columns = "to_json(struct(k, tag, ts, price, ratio, s, items, m, extra))"
        lineage = ", _row_id, _last_updated_sequence_number" if self.version == 3 else ""
        rows = self.spark.sql(
            f"SELECT id, {columns}{lineage} FROM {self.name} VERSION AS OF '{ref}'"
        )
        return sorted(map(tuple, rows.collect()), key=lambda row: row[0])

    def add_ref(self):
        name, kind = f"r{len(self.refs)}", self.random.choice(["TAG", "BRANCH"])
        self.refs[name] = kind
        self.alter(f"CREATE {kind} {name}")
        if kind == "BRANCH":
            self.run(f"DELETE FROM {self.name}.branch_{name} WHERE id % 5 = 0")

    def upkeep(self, *tasks):
        before = {ref: self.read(ref) for ref in ["main", *self.refs]}
        flags = {"expire": ["--snapshot-age=0s"], "clean": ["--orphan-age=0s", "--no-writers"]}
        for task in tasks:
            print("--", task, self.kept.run(task, *flags.get(task, [])))
        assert {ref: self.read(ref) for ref in before} == before

    def some_upkeep(self):
        self.upkeep(*self.random.sample(["compact", "expire", "clean"], 2))

    def live(self, rounds):
        steps = [self.append, self.append, self.change_rows, self.change_rows, self.repartition]
        steps += [self.add_ref, self.add_ref, self.some_upkeep, self.swap_names, self.promote]
        steps += [self.delete_by_key] if self.version > 1 else []
        for _ in range(rounds):
            for step in self.random.sample(steps, len(steps)):
                step()


def test_history(spark, lake, history_seed):
    history = KeptHistory(spark, lake, 100 + history_seed, 3 - history_seed % 3)
    history.live(rounds=1 if history_seed < 3 else 2)
    history.upkeep("compact", "expire", "clean")
    assert len(history.kept.entry.snapshot_ids()) <= 1 + len(history.refs)
    health = history.kept.json("health")["figures"]
    assert (health["delete-files"], health["files-with-deletes"]) == (0, 0)


def test_sparks_own_purge_leaves_nothing_to_restore(spark, tmp_path):
    with Server(tmp_path, keep_dropped=None) as server:
        Api.of(server).create_namespace("shop")
        settings = {"": "org.apache.iceberg.spark.SparkCatalog", ".type": "rest"}
        for key, value in (settings | {".uri": server.iceberg_uri, ".token": server.token}).items():
            spark.conf.set(f"spark.sql.catalog.keeping{key}", value)
        for name, ending in {"kept": "", "purged": "PURGE"}.items():
            spark.sql(f"CREATE TABLE keeping.shop.{name} USING iceberg AS SELECT 1 AS id")
            spark.sql(f"DROP TABLE keeping.shop.{name} {ending}")
        assert "its files are gone" in server.run("dropped", "restore", "shop.purged").stderr
        server.run("dropped", "restore", "shop.kept", check=True)
        assert spark.sql("SELECT id FROM keeping.shop.kept").first() == (1,)
