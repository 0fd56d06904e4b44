"""A request sent again with its Idempotency-Key gets its first outcome, and is not run again."""

import signal
import uuid

from support import bodies
from support.rest import failed, ok


def new_key():
    return {"Idempotency-Key": str(uuid.uuid4())}


def test_a_create_is_replayed(namespace):
    key, body = new_key(), bodies.new_table("t")
    first = ok(namespace.post("tables", body, headers=key))
    assert ok(namespace.post("tables", body, headers=key))["metadata"] == first["metadata"]
    failed(namespace.post("tables", body, headers=new_key()), 409)


def test_a_replayed_drop_spares_a_new_table_of_that_name(api, namespace, table):
    key = new_key()
    ok(api.delete(table.path, headers=key))
    namespace.create_table(table.name)
    ok(api.delete(table.path, headers=key))
    assert table.exists()


def test_a_refusal_is_replayed(namespace, table):
    key, body = new_key(), bodies.new_table(table.name)
    failed(namespace.post("tables", body, headers=key), 409)
    ok(table.drop())
    failed(namespace.post("tables", body, headers=key), 409)
    assert not table.exists()


def test_a_key_cannot_vouch_for_another_request(namespace):
    key = new_key()
    ok(namespace.post("tables", bodies.new_table("a"), headers=key))
    failed(namespace.post("tables", bodies.new_table("b"), headers=key), 400, 422)
    assert namespace.names() == ["a"]


def test_keys_outlive_a_crash(own_tarn, own_table):
    key, first = new_key(), bodies.commit(bodies.set_properties({"owner": "first"}))
    ok(own_table.post(first, headers=key))
    ok(own_table.update(bodies.set_properties({"owner": "second"})))

    own_tarn.restart(signal.SIGKILL)

    ok(own_table.post(first, headers=key))
    assert own_table.metadata()["properties"]["owner"] == "second"
