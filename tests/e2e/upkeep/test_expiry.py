"""Expiry removes what retention lets go, with its files; and rollback."""

import pytest

from support import bodies
from support.lake import existing
from support.rest import ok
from support.upkeep import Kept, rows_of

AT_ONCE = {"history.expire.max-snapshot-age-ms": "1"}


def test_by_default_nothing_young_goes(lake):
    kept = Kept.create(lake, appends=3)
    assert kept.run("expire")["planned-snapshots"] == 0
    assert len(kept.entry.snapshot_ids()) == 3


def test_the_tables_properties_tags_and_branches_decide(lake):
    kept = Kept.create(lake, properties=AT_ONCE | {"history.expire.min-snapshots-to-keep": "2"})
    heads = []
    for number in range(8):
        kept.load().overwrite(rows_of(number)) if number else kept.load().append(rows_of(number))
        heads.append(bodies.head(kept.entry.metadata()))
    chain = bodies.ancestry(kept.entry.metadata())
    branch = chain[chain.index(heads[4]) :][:3]
    ok(
        kept.entry.update(
            bodies.set_ref("tag", heads[0], "tag"),
            bodies.set_ref("stale", heads[1], "tag", max_ref_age_ms=1),
            bodies.set_ref("side", heads[4], min_snapshots_to_keep=3),
        )
    )
    files, location = kept.files(), kept.entry.metadata_location()
    planned = kept.run("expire", "--dry-run")
    assert (kept.files(), kept.entry.metadata_location()) == (files, location)

    done = kept.run("expire")
    assert (done["expired-refs"], done["deleted-files"]) == (1, planned["planned-files"])
    assert set(kept.entry.snapshot_ids()) == {heads[0], *branch, *chain[:2]}
    assert [kept.ids(heads[n]) for n in (0, 3, 4, 7)] == [[0], [3], [4], [7]]
    assert kept.files() == lake.files("t")


def test_gc_enabled_false_refuses(lake):
    kept = Kept.create(lake, appends=2, properties=AT_ONCE | {"gc.enabled": "false"})
    for task in ("expire", "clean"):
        assert "gc.enabled=false" in kept.refusal(task)
    assert len(kept.entry.snapshot_ids()) == 2


def test_a_malformed_property_is_named(lake):
    kept = Kept.create(lake, properties={"history.expire.max-snapshot-age-ms": "5 days"})
    assert "history.expire.max-snapshot-age-ms must be" in kept.refusal("expire")


@pytest.mark.parametrize(
    "marker", ["flink.job-id", "spark.sql.streaming.queryId", "kafka.connect.offsets.topic.group"]
)
def test_the_chain_to_an_active_writers_last_marker_stays(lake, marker):
    kept = Kept.create(lake, properties=AT_ONCE)
    for number in range(5):
        kept.load().append(rows_of(number), snapshot_properties={marker: "w"} if number < 2 else {})
    assert "Older snapshots stay" in kept.attempt("expire").stdout
    assert len(kept.entry.snapshot_ids()) == 4
    kept.run("expire", "--writer-age=1ms")
    assert len(kept.entry.snapshot_ids()) == 1


@pytest.mark.parametrize("dropped", [False, True])
@pytest.mark.parametrize("way", ["registered", "added"])
def test_files_that_another_table_reaches_stay(lake, way, dropped):
    kept = Kept.create(lake, appends=2, properties=AT_ONCE)
    if way == "registered":
        ok(lake.namespace.register("other", kept.entry.metadata_location()))
    else:
        paths = [f"file://{path}" for path in kept.files(".parquet")]
        Kept.create(lake, "other").load().add_files(paths)
    other, files = Kept(lake, "other"), lake.files("other")
    if dropped:
        ok(other.entry.drop())
    kept.tidy()
    assert len(kept.entry.snapshot_ids()) == 1
    assert existing(files) == files
    if dropped:
        lake.server.run("dropped", "restore", other.name, check=True)
    assert other.ids() == [0, 1]


def test_a_damaged_manifest_lets_snapshots_go_but_no_file(lake):
    kept = Kept.create(lake, appends=3, properties=AT_ONCE)
    next(path for path in kept.files("-m0.avro")).write_bytes(b"damaged")
    files = kept.files()
    assert "No file is deleted" in kept.attempt("expire").stdout
    assert kept.files() >= files


def test_rollback_to_a_snapshot_or_a_time_and_forward_again(lake):
    kept = Kept.create(lake, appends=3)
    first, _, last = kept.entry.snapshot_ids()
    second_at = kept.load().inspect.history()["made_current_at"][1].as_py()
    ok(kept.entry.update(bodies.set_ref("main", last, min_snapshots_to_keep=9)))
    assert f"it was at {last}" in kept.attempt("rollback", f"--snapshot={first}").stdout
    assert kept.ids() == [0]
    kept.attempt("rollback", f"--time={second_at.isoformat()}+00:00")
    assert kept.ids() == [0, 1]
    kept.attempt("rollback", f"--snapshot={last}")
    assert kept.ids() == [0, 1, 2]
    assert kept.entry.metadata()["refs"]["main"]["min-snapshots-to-keep"] == 9

    assert "no snapshot 5" in kept.refusal("rollback", "--snapshot=5")
    assert "no snapshot that was current" in kept.refusal("rollback", "--time=30d")
    assert "with its zone" in kept.refusal("rollback", "--time=2026-01-31T12:00:00")
    assert kept.refusal("rollback")
