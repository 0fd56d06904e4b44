"""Loading a table: conditional requests, partial histories and long ones."""

import json

from support import bodies
from support.rest import failed, local, ok


def test_an_unchanged_table_gets_304(table):
    tag = table.get().headers["ETag"]
    unchanged = table.get(headers={"If-None-Match": tag})
    assert (unchanged.status_code, unchanged.content) == (304, b"")

    committed = table.append(1)

    changed = table.get(headers={"If-None-Match": tag})
    assert changed.status_code == 200
    assert tag != changed.headers["ETag"] == committed.headers["ETag"]


def test_a_new_table_of_the_same_name_has_another_etag(namespace, table):
    tag = table.get().headers["ETag"]
    ok(table.drop())
    assert namespace.create_table("t").get(headers={"If-None-Match": tag}).status_code == 200


def test_refs_mode_gives_referenced_snapshots_under_its_own_etag(table):
    for snapshot_id in (1, 2, 3):
        ok(table.append(snapshot_id))
    ok(table.update(bodies.set_ref("first", 1, "tag")))

    assert table.snapshot_ids(snapshots="refs") == [1, 3]
    assert len(table.metadata(snapshots="refs")["snapshot-log"]) == 3
    assert table.snapshot_ids(snapshots="all") == [1, 2, 3]
    partial_tag = table.get(params={"snapshots": "refs"}).headers["ETag"]
    assert table.get(headers={"If-None-Match": partial_tag}).status_code == 200
    failed(table.get(params={"snapshots": "some"}), 400)


def test_a_long_history_is_kept(table):
    start, count = table.metadata(), 9000
    updates = []
    for n in range(1, count + 1):
        snapshot = bodies.snapshot(start, n, n - 1 or None, sequence_number=n)
        updates += [bodies.update("add-snapshot", snapshot=snapshot), bodies.set_ref("main", n)]
    ok(table.update(*updates))

    partial = table.metadata(snapshots="refs")
    assert [each["snapshot-id"] for each in partial["snapshots"]] == [count]
    ok(table.post(bodies.append(partial, count + 1)))
    assert table.snapshot_ids() == list(range(1, count + 2))


def test_large_ids_are_exact(own_tarn, own_table):
    ids = [9007199254740992, 9007199254740993, 2**63 - 1]
    for snapshot_id in ids:
        ok(own_table.append(snapshot_id))
    own_tarn.restart()
    stored = json.loads(local(own_table.metadata_location()).read_bytes())
    assert stored == own_table.metadata()
    assert own_table.snapshot_ids() == [entry["snapshot-id"] for entry in stored["snapshot-log"]]
    assert own_table.snapshot_ids() == ids


def test_a_missing_metadata_file_is_noticed_until_it_returns(table):
    file = local(table.metadata_location())
    away = file.rename(file.with_suffix(".away"))
    assert str(file) in failed(table.get(), 404, kind="NotFoundException")
    away.rename(file)
    ok(table.get())
