"""Where Tarn departs from the reference on purpose. docs/engines.md gives the reasons."""

import uuid

import pytest

from differential.twins import Twins, canonical
from support import bodies
from support.bodies import field, struct, update
from support.rest import failed, ok


@pytest.fixture
def twins(namespace, reference, folder):
    """A version 3 table with one snapshot, whose rows have the ids 0 to 9."""
    made = Twins(namespace.table("t"), reference.table("t"))
    v3 = {"format-version": "3"}
    assert made.create_table(bodies.new_table("t", location=f"file://{folder}", properties=v3))
    assert made.commit(bodies.append(made.metadata, 1, timestamp_ms=bodies.now_ms() - 2000))
    return made


def only_tarn_accepts(twins, commit):
    ours, theirs = twins.send(commit)
    assert not theirs.ok
    twins.check_java_reads_ours()
    return ok(ours)["metadata"]


def only_tarn_refuses(twins, *updates):
    ours, theirs = twins.send(bodies.commit(*updates))
    ok(theirs)
    return failed(ours, 400)


def both_accept(twins, commit):
    ours, theirs = twins.send(commit)
    twins.check_java_reads_ours()
    return ok(ours)["metadata"], ok(theirs)["metadata"]


@pytest.mark.parametrize(
    ("items", "add", "select"),
    [
        ("schemas", "schema", update("set-current-schema", schema_id=-1)),
        ("partition-specs", "spec", update("set-default-spec", spec_id=-1)),
        ("sort-orders", "sort-order", update("set-default-sort-order", sort_order_id=-1)),
    ],
)
def test_last_added_may_mean_an_equal_object_already_there(twins, items, add, select):
    again = {"action": f"add-{add}", add: twins.metadata[items][0]}
    assert only_tarn_accepts(twins, bodies.commit(again, select))[items] == twins.metadata[items]


def test_last_added_may_mean_an_equal_view_version(namespace, reference, folder):
    views = Twins(namespace.view("v"), reference.view("v"))
    assert views.create_view(bodies.new_view("v", location=f"file://{folder}"))
    commit = bodies.commit(
        update("add-view-version", view_version=bodies.view_version()),
        update("set-current-view-version", view_version_id=-1),
    )
    assert only_tarn_accepts(views, commit)["current-version-id"] == 1


def test_a_new_view_keeps_the_clients_summary_and_time(namespace, reference, folder):
    version = bodies.view_version(timestamp_ms=1000, summary={"engine-name": "spark"})
    ours, theirs = (
        canonical(each.create_view("v", view_version=version, location=str(folder)).metadata())
        for each in (namespace, reference)
    )
    assert ours["versions"] == [version] != theirs["versions"]

    theirs["versions"][0] |= {"timestamp-ms": 1000, "summary": version["summary"]}
    theirs["version-log"][0]["timestamp-ms"] = 1000
    assert ours == theirs | {"view-uuid": ours["view-uuid"]}


def test_a_commit_that_landed_may_be_sent_again(twins):
    commit = bodies.append(twins.metadata, 2)
    both_accept(twins, commit)
    assert len(only_tarn_accepts(twins, commit)["snapshots"]) == 2


def test_the_last_sequence_number_never_falls(twins):
    both_accept(twins, bodies.append(twins.metadata, 2, sequence_number=5))
    replacement = bodies.snapshot(twins.metadata, 3, parent=None, first_row_id=20)
    commit = bodies.commit(update("add-snapshot", snapshot=replacement))
    assert only_tarn_accepts(twins, commit)["last-sequence-number"] == 5


def test_the_next_row_id_follows_a_gap(twins):
    ours, theirs = both_accept(twins, bodies.append(twins.metadata, 2, first_row_id=100))
    assert (ours["next-row-id"], theirs["next-row-id"]) == (110, 20)


@pytest.mark.parametrize("minutes", [5, -5])
def test_a_skewed_snapshot_is_logged_at_the_servers_time(twins, minutes):
    skewed = bodies.now_ms() + minutes * 60_000
    ours = only_tarn_accepts(twins, bodies.append(twins.metadata, 2, timestamp_ms=skewed))
    assert ours["snapshots"][-1]["timestamp-ms"] == skewed
    assert ours["snapshot-log"][-1]["timestamp-ms"] == ours["last-updated-ms"]


def test_a_schema_that_a_snapshot_uses_stays(twins):
    message = only_tarn_refuses(
        twins,
        update("add-schema", schema=struct(field(1, "id", "long"))),
        update("set-current-schema", schema_id=-1),
        update("remove-schemas", schema_ids=[0]),
    )
    assert "snapshot 1" in message


def test_main_is_never_a_tag(twins):
    assert "branch" in only_tarn_refuses(twins, bodies.set_ref("main", 1, "tag"))


def test_the_draft_of_version_4_is_refused(twins):
    assert "v4" in only_tarn_refuses(twins, update("upgrade-format-version", format_version=4))


def test_a_table_keeps_its_uuid(twins):
    other = str(uuid.uuid4())
    ours, _ = twins.send(bodies.commit(update("assign-uuid", uuid=other)))
    failed(ours, 400)
    assert [entry.metadata()["table-uuid"] == other for entry in twins.entries] == [False, True]


def test_more_snapshots_may_be_removed_than_exist(twins):
    commit = bodies.commit(update("remove-snapshots", snapshot_ids=[1, 2]))
    assert only_tarn_accepts(twins, commit)["snapshots"] == []


def test_a_schema_may_be_removed_and_added_again(twins):
    add = update("add-schema", schema=struct(field(1, "id", "long")))
    assert twins.commit(bodies.commit(add))
    remove = update("remove-schemas", schema_ids=[1])
    commit = bodies.commit(remove, add, update("set-current-schema", schema_id=1))
    assert only_tarn_accepts(twins, commit)["current-schema-id"] == 1
