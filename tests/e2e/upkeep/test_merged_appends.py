"""An append that lost a race is rebased, under exactly the stated conditions."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from pyiceberg.exceptions import CommitFailedException

from rig.appends import append_with_java, write_files
from support import bodies
from support.lake import Lake
from support.rest import failed, ok
from support.upkeep import Kept, rows_of

MERGING = {"tarn.merge-appends": "true"}
WRITERS, APPENDS = 8, 120


def check_history_and_tidy(kept):
    assert kept.ids() == list(range(APPENDS))
    metadata = kept.entry.metadata()
    assert len(bodies.ancestry(metadata)) == APPENDS
    summaries = [each["summary"] for each in metadata["snapshots"]]
    assert [int(each["total-records"]) for each in summaries] == list(range(1, APPENDS + 1))
    assert any("tarn.merged-from" in each for each in summaries)

    kept.run("compact")
    tagged = kept.load().metadata.current_snapshot_id
    ok(kept.entry.update(bodies.set_ref("compacted", tagged, "tag")))
    kept.run("expire", "--snapshot-age=0s")
    kept.run("clean", "--orphan-age=0s", "--no-writers")
    assert kept.entry.snapshot_ids() == [tagged]
    assert len(kept.files(".parquet")) == 1
    assert kept.files() == kept.lake.files("t")
    assert kept.ids() == list(range(APPENDS))


@pytest.mark.parametrize("version", ["1", "2"])
def test_eight_pyiceberg_writers_land_every_append(tarn, lake, version):
    kept = Kept.create(lake, properties=MERGING | {"format-version": version})
    tables = [Lake(tarn, lake.namespace).load("t") for _ in range(WRITERS)]

    def write(writer):
        for number in range(writer, APPENDS, WRITERS):
            tables[writer].append(rows_of(number))

    with ThreadPoolExecutor(WRITERS) as pool:
        list(pool.map(write, range(WRITERS)))
    check_history_and_tidy(kept)


def test_eight_java_writers_do_in_format_3(tarn, lake):
    kept = Kept.create(lake, properties=MERGING | {"format-version": "3"})
    write_files(kept.load(), ({"id": [number]} for number in range(APPENDS)))
    [(_, row_ids)] = append_with_java([(tarn.iceberg_uri, tarn.token, kept.name)])
    assert sorted(map(int, row_ids)) == list(range(APPENDS))
    assert kept.entry.metadata()["next-row-id"] == APPENDS
    check_history_and_tidy(kept)


def prepared(table, change=lambda transaction: transaction.append(rows_of(9))):
    """The request that PyIceberg would send."""
    transaction = table.transaction()
    change(transaction)
    updates, requirements = (
        [each.model_dump(mode="json", by_alias=True) for each in part]
        for part in (transaction._updates, transaction._requirements)
    )
    return bodies.commit(*updates, requirements=requirements)


@pytest.fixture
def kept(lake):
    return Kept.create(lake, appends=1, properties=MERGING)


def test_a_merged_append_that_is_sent_again_lands_once(kept):
    late = prepared(kept.load())
    kept.load().append(rows_of(1))
    respelled = late | {"identifier": kept.entry.identifier}
    for request in (late, late, respelled):
        ok(kept.entry.post(request))
    assert kept.ids() == [0, 1, 9]
    numbers = {each["sequence_number"] for each in kept.load().inspect.entries().to_pylist()}
    assert numbers == {1, 2, 3}


def test_a_transaction_of_one_table_is_merged_too(kept):
    late = prepared(kept.load())
    kept.load().append(rows_of(1))
    ok(kept.entry.api.transact((kept.entry, late)))
    assert kept.ids() == [0, 1, 9]


def add_column(kept):
    with kept.load().update_schema() as update:
        update.add_column("more", kept.load().schema().fields[0].field_type)


def partition(kept):
    with kept.load().update_spec() as update:
        update.add_identity("id")


def roll_back_and_append(kept):
    first = kept.entry.snapshot_ids()[0]
    assert kept.attempt("rollback", f"--snapshot={first}").returncode == 0
    kept.load().append(rows_of(7))


BETWEEN = {
    "delete": lambda kept: kept.load().delete("id = 0"),
    "schema": add_column,
    "spec": partition,
    "format": lambda k: ok(
        k.entry.update(bodies.update("upgrade-format-version", format_version=3))
    ),
    "rollback": roll_back_and_append,
    "expiry": lambda kept: kept.run("expire", "--snapshot-age=0s"),
    "off": lambda k: ok(k.entry.update(bodies.update("remove-properties", removals=[*MERGING]))),
    "retention": lambda kept: ok(
        kept.entry.update(
            bodies.set_ref("main", bodies.head(kept.entry.metadata()), min_snapshots_to_keep=5)
        )
    ),
}


@pytest.mark.parametrize("between", BETWEEN)
def test_other_changes_in_between_give_409(kept, between):
    kept.load().append(rows_of(1))
    late = prepared(kept.load())
    kept.load().append(rows_of(2))
    BETWEEN[between](kept)
    files = kept.files()
    failed(kept.entry.post(late), 409)
    assert kept.files() == files


def with_summary(**summary):
    return lambda transaction: transaction.append(rows_of(9), snapshot_properties=summary)


def merging_manifests(transaction):
    settings = {"commit.manifest-merge.enabled": "true", "commit.manifest.min-count-to-merge": "1"}
    transaction._table.metadata.properties.update(settings)
    transaction.append(rows_of(9))


NOT_PLAIN = {
    "overwrite": lambda transaction: transaction.overwrite(rows_of(9)),
    "properties": lambda transaction: transaction.set_properties(a="b").append(rows_of(9)),
    "staged": with_summary(**{"wap.id": "1"}),
    "picked": with_summary(**{"source-snapshot-id": "1"}),
    "merged manifests": merging_manifests,
}


@pytest.mark.parametrize("change", NOT_PLAIN)
def test_what_is_no_plain_append_gives_409(kept, change):
    late = prepared(kept.load(), NOT_PLAIN[change])
    kept.load().append(rows_of(1))
    failed(kept.entry.post(late), 409)
    assert kept.ids() == [0, 1]


def test_a_list_that_drops_the_parents_files_gives_409(lake, kept):
    empty = kept.load()
    empty.metadata = empty.metadata.model_copy(update={"refs": {}, "current_snapshot_id": None})
    late = prepared(empty)
    parent = bodies.head(kept.entry.metadata())
    late["updates"][0]["snapshot"]["parent-snapshot-id"] = parent
    late["requirements"] = [bodies.requirement("ref-snapshot-id", ref="main", snapshot_id=parent)]
    kept.load().append(rows_of(1))
    failed(kept.entry.post(late), 409)


@pytest.mark.parametrize(
    "key", ["flink.job-id", "spark.sql.streaming.queryId", "kafka.connect.offsets.{}.group"]
)
@pytest.mark.parametrize("other", ["same", "other"])
def test_a_streaming_writer_is_not_merged_past_itself(kept, key, other):
    late = prepared(kept.load(), with_summary(**{key.format("same"): "same"}))
    kept.load().append(rows_of(1), snapshot_properties={key.format(other): other})
    assert kept.entry.post(late).status_code == (409 if other == "same" else 200)


@pytest.mark.parametrize("setting", [None, "false"])
def test_without_the_property_an_append_goes_past_only_tarns_compaction(lake, setting):
    kept = Kept.create(lake, appends=2, properties=setting and {"tarn.merge-appends": setting})
    stale = kept.load()
    kept.run("compact")
    if setting is None:
        stale.append(rows_of(2))
        assert kept.ids() == [0, 1, 2]
        kept.load().append(rows_of(3))
    with pytest.raises(CommitFailedException):
        stale.append(rows_of(4))
