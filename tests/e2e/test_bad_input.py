"""Malformed requests get a 4xx in the protocol's shape, and change nothing."""

import json
import uuid

import pytest

from support import bodies
from support.bodies import field, struct, update
from support.rest import failed, ok

NOT_A_REQUEST = [
    b"",
    b"{",
    b"null",
    b"[]",
    b"{}",
    b'{"name": 1, "namespace": 1, "updates": 1, "source": 1, "table-changes": 1}',
    b'{"name": "\xff"}',
    b'{"requirements": [], "updates": []} trailing',
]


@pytest.mark.parametrize("body", NOT_A_REQUEST)
def test_a_body_that_is_no_request(api, namespace, table, body):
    view = namespace.create_view("v")
    inside = ["tables", "views", "register", "register-view"]
    paths = ["/namespaces", "/tables/rename", "/views/rename", "/transactions/commit"]
    for path in [*paths, table.path, view.path, *(f"{namespace.path}/{end}" for end in inside)]:
        failed(api.post(path, data=body), 400)


@pytest.mark.parametrize(
    ("bad", "named"),
    [
        (update("explode"), "explode"),
        (update("set-properties", updates={"a": 1}), "a"),
        (update("set-current-schema"), "schema-id"),
        (update("set-current-schema", schema_id=2**31), "schema-id"),
        (update("remove-snapshots", snapshot_ids=[2**63]), "snapshot-ids"),
        (update("remove-snapshots", snapshot_ids=[1.5]), "snapshot-ids"),
        (update("add-schema", schema=struct(field(1, "a", "integer"))), "integer"),
        (update("add-schema", schema=struct(field(1, "a", "decimal(39, 0)"))), "39"),
        (update("add-schema", schema=struct(field(7, "a", "int"), field(7, "b", "int"))), "7"),
        (update("set-current-view-version", view_version_id=1), "set-current-view-version"),
        (bodies.set_properties({"write.metadata.previous-versions-max": "many"}), "many"),
        (bodies.set_properties({"write.metadata.compression-codec": "rar"}), "rar"),
    ],
)
def test_a_bad_update_is_named(table, bad, named):
    before = table.metadata()
    assert named in failed(table.update(bodies.set_properties({"first": "1"}), bad), 400)
    assert table.metadata() == before


def test_an_unknown_requirement_is_not_ignored(table):
    commit = bodies.commit(requirements=[bodies.requirement("full-moon")])
    assert "full-moon" in failed(table.post(commit), 400)


@pytest.mark.parametrize("name", ["", "a\0b", "a\x1fb", "x" * 100_000], ids=len)
def test_a_bad_name(api, namespace, name):
    failed(api.post("/namespaces", {"namespace": [name]}), 400)
    failed(namespace.post("tables", bodies.new_table(name)), 400)


@pytest.mark.parametrize("query", ["pageToken=&pageSize=-1", "pageToken=&pageSize=x"])
def test_a_bad_query(api, query):
    failed(api.get(f"/namespaces?{query}"), 400)


def test_a_name_that_is_not_utf8_gets_a_reply_that_is(api):
    reply = api.get("/namespaces?parent=%FF")
    failed(reply, 400, 404)
    assert reply.content.isascii()


def test_an_unknown_route_or_method(api, table):
    failed(api.get("/nothing"), 404)
    failed(api.call("PUT", table.path), 405)


def places_in(value, path=()):
    children = value.items() if isinstance(value, dict) else enumerate(value)
    for key, child in children:
        yield (*path, key)
        if isinstance(child, dict | list):
            yield from places_in(child, (*path, key))


def replaced(body, place, value):
    holder = copy = json.loads(json.dumps(body))
    for key in place[:-1]:
        holder = holder[key]
    holder[place[-1]] = value
    return copy


def test_no_wrong_value_anywhere_in_a_commit_is_a_server_error(namespace, reference):
    staged = ok(namespace.post("tables", bodies.new_table("t", stage_create=True)))["metadata"]
    good = bodies.finish_staged(staged, *bodies.append(staged, 1)["updates"])
    table, accepted = namespace.table("t"), 0
    for place in places_in(good):
        for wrong in (None, -2, 2**63 - 1, "", "?", [], {}):
            # With the same UUID, an equal request would be a repeat of one that has landed.
            good["updates"][0]["uuid"] = str(uuid.uuid4())
            reply = table.post(replaced(good, place, wrong))
            if reply.ok:
                accepted += 1
                read = reference.register(f"t{accepted}", reply.json()["metadata-location"])
                assert read.ok, f"Java cannot read the result of {wrong!r} at {place}"
                ok(table.drop())
            else:
                failed(reply, 400, 403, 404, 409)
    good["updates"][0]["uuid"] = staged["table-uuid"]
    ok(table.post(good))
