"""Whatever Spark has done to a table, SQL gives Spark's answers."""

from sql.shapes import bag, shown_rows
from sql.spark_histories import History


def test_history(sql, spark, lake, history_seed):
    history = History(spark, lake, seed=history_seed, version=3 - history_seed % 3)
    history.live(rounds=1 if history_seed < 3 else 3)
    conditions = [history.condition() for _ in range(8)]
    verdicts = ", ".join(f"({each}) AS v{i}" for i, each in enumerate(conditions))
    rows = spark.sql(f"SELECT *, {verdicts} FROM {history.name}").collect()

    assert bag(sql("SELECT * FROM t")) == bag(shown_rows(lake.load("t").schema(), rows))
    assert sql.value("SELECT COUNT(*) FROM t") == len(rows)
    for i, condition in enumerate(conditions):
        expected = sorted((row.id,) for row in rows if row[f"v{i}"])
        assert sql(f"SELECT id FROM t WHERE {condition} ORDER BY id") == expected, condition
    unpruned = sql(f"SELECT id, {verdicts} FROM t")
    assert bag(unpruned) == bag((row.id, *row[-len(conditions) :]) for row in rows)

    rewrite_and_compare(sql, history)


def rewrite_and_compare(sql, history):
    """Rewrites files that deletes of every kind apply to, twice, and has Spark read the result."""
    lineage = "_row_id, _last_updated_sequence_number" if history.version == 3 else "NULL, NULL"

    def read():
        history.spark.sql(f"REFRESH TABLE {history.name}")
        rest = "to_json(struct(k, tag, ts, price, ratio, s, items, m))"
        rows = history.spark.sql(f"SELECT id, extra, {lineage}, {rest} FROM {history.name}")
        return sorted(map(tuple, rows.collect()), key=lambda row: row[0])

    def run(statement):
        count = sql.start(statement).result().num_dml_affected_rows
        sequence = history.lake.load("t").current_snapshot().sequence_number
        return count, sequence if history.version == 3 else None

    if history.version > 1:
        history.delete_by_key()
        assert sql.value("SELECT COUNTIF(content = 2) FROM `t$files`") > 0
    before = read()
    deleted, _ = run("DELETE t WHERE MOD(id, 4) = 1")
    updated, sequence = run("UPDATE t SET extra = 77 WHERE MOD(id, 4) = 2")
    assert [deleted, updated] == [sum(row[0] % 4 == n for row in before) for n in (1, 2)]
    assert read() == [
        (key, 77, row_id, sequence, rest) if key % 4 == 2 else (key, extra, row_id, last, rest)
        for key, extra, row_id, last, rest in before
        if key % 4 != 1
    ]


def test_a_condition_never_meets_a_deleted_row(sql, spark, namespace):
    name = f"lake.{namespace.levels[0]}.t"
    spark.sql(
        f"CREATE TABLE {name} USING iceberg TBLPROPERTIES ('write.delete.mode' = 'merge-on-read') "
        "AS SELECT /*+ COALESCE(1) */ * FROM VALUES ('1'), ('secret') AS v(text)"
    )
    spark.sql(f"DELETE FROM {name} WHERE text = 'secret'")
    assert sql("SELECT content FROM `t$files` ORDER BY 1") == [(0,), (1,)]
    assert sql("SELECT text FROM t WHERE CAST(text AS INT64) > 0") == [("1",)]
