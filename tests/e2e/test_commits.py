"""Commits that race, repeat or come from a wrong clock."""

import json
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest

from support import bodies
from support.rest import Api, failed, local, ok


def at_once(tarn, table, commits):
    barrier = threading.Barrier(len(commits))

    def send(commit):
        api = Api.of(tarn)
        barrier.wait()
        return api.post(table.path, commit)

    with ThreadPoolExecutor(len(commits)) as pool:
        return list(pool.map(send, commits))


def test_one_of_eight_racing_appends_wins(tarn, table):
    base = table.metadata()
    replies = at_once(tarn, table, [bodies.append(base, n) for n in range(1, 9)])

    assert sorted(reply.status_code for reply in replies) == [200] + [409] * 7
    won = next(reply.json() for reply in replies if reply.ok)
    assert json.loads(local(won["metadata-location"]).read_bytes()) == won["metadata"]
    assert table.metadata() == won["metadata"]


def test_racing_commits_that_do_not_conflict_all_land(tarn, table):
    names = [f"p{n}" for n in range(16)]
    commits = [bodies.commit(bodies.set_properties({name: "set"})) for name in names]
    for name, reply in zip(names, at_once(tarn, table, commits), strict=True):
        stored = json.loads(local(ok(reply)["metadata-location"]).read_bytes())
        assert name in stored["properties"]
    assert set(names) <= set(table.metadata()["properties"])


@pytest.mark.parametrize(("version", "fresh"), [("2", {}), ("3", {"sequence_number": 3})])
def test_a_counter_made_stale_by_another_branch_is_a_conflict(namespace, version, fresh):
    table = namespace.create_table("t", properties={"format-version": version})
    base = ok(table.append(1))["metadata"]
    ok(table.post(bodies.append(base, 2, "x")))
    failed(table.post(bodies.append(base, 3, "y", **fresh)), 409, kind="CommitFailedException")
    ok(table.append(3, branch="y"))


@pytest.mark.parametrize(
    ("version", "fresh", "cause"),
    [("2", {}, "sequence number"), ("3", {"sequence_number": 3}, "first-row-id")],
)
def test_a_stale_counter_within_a_new_table_is_no_conflict(namespace, version, fresh, cause):
    request = bodies.new_table("t", stage_create=True, properties={"format-version": version})
    staged = ok(namespace.post("tables", request))["metadata"]
    first = bodies.append(staged, 1)["updates"]
    second = bodies.append(staged, 2, "x", parent_snapshot_id=1, **fresh)["updates"]
    reply = namespace.table("t").post(bodies.finish_staged(staged, *first, *second))
    failed(reply, 400)
    assert cause in reply.text


@pytest.mark.parametrize("with_key", [False, True])
def test_a_commit_sent_again_after_a_lost_reply_succeeds_once(table, with_key):
    headers = {"Idempotency-Key": str(uuid.uuid4())} if with_key else {}
    first = bodies.append(table.metadata(), 1)
    ok(table.post(first, headers=headers))
    ok(table.append(2))

    ok(table.post(first, headers=headers))

    assert table.snapshot_ids() == [1, 2]
    assert bodies.head(table.metadata()) == 2


def test_a_commit_that_changes_nothing_writes_nothing(table):
    before = table.metadata_location()
    assert ok(table.update())["metadata-location"] == before


def test_a_refused_commit_applies_none_of_its_updates(table):
    before = table.metadata()
    failed(table.update(bodies.set_properties({"a": "1"}), bodies.set_ref("main", 404)), 400)
    assert table.metadata() == before


@pytest.mark.parametrize("seconds", [5, -5, 300, -300])
def test_java_loads_a_table_whatever_the_writers_clock(table, reference, seconds):
    ok(table.append(1))
    skewed = table.append(2, timestamp_ms=bodies.now_ms() + seconds * 1000)
    if abs(seconds) < 60 or skewed.ok:
        ok(skewed)
    else:
        failed(skewed, 400)
    ok(reference.register("after_skew", table.metadata_location()))

    ok(table.update(bodies.set_properties({"a": "1"})))
    ok(reference.register("after_property", table.metadata_location()))
    ok(table.append(3))
    ok(reference.register("after_append", table.metadata_location()))
