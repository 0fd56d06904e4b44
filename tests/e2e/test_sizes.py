"""Wide and deep schemas are ordinary; past the limits, requests are refused in bounded memory."""

import gzip

import pytest

from rig.server import Server
from support import bodies, wire
from support.bodies import field, struct
from support.rest import Api, failed, ok

MIB = 1024 * 1024


def nested(depth):
    kind = "long"
    for level in range(depth, 0, -1):
        kind = struct(field(level, "inner", kind))
    return kind


def gzip_bomb():
    """Four gibibytes of spaces in four mebibytes."""
    return gzip.compress(b" " * (16 * MIB)) * 256


def test_wide_tables_stay_within_the_caches_size(tmp_path):
    schema = struct(*(field(n, f"c{n}", "long") for n in range(1, 601)))
    with Server(tmp_path, "--cache-size=32MiB") as tarn:
        namespace = Api.of(tarn).create_namespace("shop")
        namespace.create_table("first", schema=schema)
        before = tarn.process.memory_mib(peak=True)
        for number in range(400):
            namespace.create_table(f"t{number}", schema=schema)
        assert tarn.process.memory_mib(peak=True) - before < 40


@pytest.mark.parametrize(
    "schema",
    [struct(*(field(n, f"c{n}", "string") for n in range(1, 10_001))), nested(31)],
    ids=["10,000 columns", "structs 30 deep"],
)
def test_a_large_schema_is_ordinary(namespace, reference, schema):
    table = namespace.create_table("t", schema=schema)
    wider = struct(*schema["fields"], field(20_000, "extra", "int"))
    ok(table.update(bodies.update("add-schema", schema=wider)))
    ok(table.append(1))
    read_by_java = ok(reference.register("t", table.metadata_location()))["metadata"]
    assert [s["fields"] for s in read_by_java["schemas"]] == [schema["fields"], wider["fields"]]


def test_too_deep_a_schema_is_refused(namespace):
    failed(namespace.post("tables", bodies.new_table("t", schema=nested(120))), 400, 413)


@pytest.mark.parametrize("opening", [b"[", b'{"a":'])
def test_too_deep_a_body_is_refused(table, opening):
    failed(table.post(None, data=opening * 1_000_000), 400, 413)


def test_too_long_a_body_is_refused_before_it_is_sent(tarn, api):
    with wire.connect(tarn) as connection:
        connection.sendall(
            wire.request_head(api, "POST", "/namespaces", "Content-Length: 9999999999")
        )
        failed(wire.read_reply(connection), 413)


def test_too_long_a_header_is_refused(table):
    failed(table.get(headers={"X-Padding": "x" * MIB}), 431)


@pytest.mark.parametrize(
    "make_request",
    [
        pytest.param(
            lambda: {"data": gzip_bomb(), "headers": {"Content-Encoding": "gzip"}}, id="gzip"
        ),
        pytest.param(lambda: {"data": (b" " * MIB for _ in range(100))}, id="chunked"),
        pytest.param(lambda: {"data": b"[" + b"[0]," * (7 * MIB) + b"0]"}, id="tiny values"),
    ],
)
def test_an_oversized_body_takes_bounded_memory(own_tarn, own_table, make_request):
    failed(own_table.post(None, **make_request()), 400, 413)
    assert own_tarn.process.memory_mib(peak=True) < 512
    ok(own_table.append(1))


def test_a_metadata_file_that_is_a_gzip_bomb_is_refused(own_tarn, own_table):
    file = own_tarn.warehouse / "bomb.gz.metadata.json"
    file.write_bytes(gzip_bomb())
    failed(own_table.namespace.register("bomb", file), 400, 413)
    assert own_tarn.process.memory_mib(peak=True) < 900
