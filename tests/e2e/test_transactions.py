"""Commits to several tables at once."""

import pytest

from support import bodies
from support.rest import failed, ok


@pytest.fixture
def tables(namespace):
    return [namespace.create_table(name) for name in "abc"]


def appends(tables, snapshot_id):
    return [(table, bodies.append(table.metadata(), snapshot_id)) for table in tables]


def test_every_table_changes(api, tables):
    assert api.transact(*appends(tables, 1)).status_code == 204
    assert [table.snapshot_ids() for table in tables] == [[1], [1], [1]]


def test_one_conflict_stops_all(api, tables):
    changes = appends(tables, 1)
    ok(tables[-1].append(2))
    failed(api.transact(*changes), 409, kind="CommitFailedException")
    assert [table.snapshot_ids() for table in tables] == [[], [], [2]]


def test_one_missing_table_stops_all(api, tables):
    changes = appends(tables, 1)
    ok(tables.pop().drop())
    failed(api.transact(*changes), 404)
    assert [table.snapshot_ids() for table in tables] == [[], []]


def test_a_transaction_sent_again_succeeds_once(api, tables):
    changes = appends(tables, 1)
    ok(api.transact(*changes))
    ok(tables[0].append(2))
    ok(api.transact(*changes))
    assert [bodies.head(table.metadata()) for table in tables] == [2, 1, 1]


def test_a_transaction_can_finish_a_staged_table(api, namespace, table):
    staged = ok(namespace.post("tables", bodies.new_table("new", stage_create=True)))["metadata"]
    ok(api.transact((namespace.table("new"), bodies.finish_staged(staged)), *appends([table], 1)))
    assert namespace.names() == ["new", "t"]
    assert table.snapshot_ids() == [1]
