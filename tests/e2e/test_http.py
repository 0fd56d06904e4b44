"""Encodings and connections."""

import gzip
import json

import pytest

from support import bodies, wire
from support.rest import failed, ok

COMMIT = json.dumps(bodies.commit(bodies.set_properties({"padding": "x" * 5000}))).encode()
GZIP = {"Content-Encoding": "gzip"}


@pytest.mark.parametrize("chunked", [False, True])
@pytest.mark.parametrize("compressed", [False, True])
def test_a_body_may_be_compressed_and_chunked(table, compressed, chunked):
    body = gzip.compress(COMMIT) if compressed else COMMIT
    data = (body[at : at + 7] for at in range(0, len(body), 7)) if chunked else body
    ok(table.post(None, data=data, headers=GZIP if compressed else {}))
    assert len(table.metadata()["properties"]["padding"]) == 5000


def test_a_body_in_a_broken_or_unknown_encoding_is_refused(table):
    failed(table.post(None, data=gzip.compress(COMMIT)[:-5], headers=GZIP), 400)
    failed(table.post(None, data=COMMIT, headers={"Content-Encoding": "br"}), 400, 415)


def test_a_reply_is_compressed_only_on_request(table):
    ok(table.post(None, data=COMMIT))
    plain, packed = (table.get(headers={"Accept-Encoding": e}) for e in ("identity", "gzip"))
    assert "Content-Encoding" not in plain.headers
    assert packed.headers["Content-Encoding"] == "gzip"
    assert packed.json() == plain.json()


@pytest.mark.parametrize(
    ("path", "headers", "body"),
    [
        ("/namespaces", ["Content-Length: many"], b""),
        ("/namespaces", ["Content-Length: 2", "Content-Length: 3"], b"{} "),
        ("/namespaces", ["Transfer-Encoding: chunked"], b"zz\r\n"),
        ("/namespaces/%zz/tables", ["Content-Length: 2"], b"{}"),
    ],
)
def test_malformed_http_gets_400(tarn, api, path, headers, body):
    with wire.connect(tarn) as connection:
        connection.sendall(wire.request_head(api, "POST", path, *headers) + body)
        failed(wire.read_reply(connection), 400)


def test_a_body_cut_short_changes_nothing(own_tarn, own_table):
    length = f"Content-Length: {len(COMMIT) + 1}"
    with wire.connect(own_tarn) as connection:
        connection.sendall(
            wire.request_head(own_table.api, "POST", own_table.path, length) + COMMIT
        )
    own_tarn.restart()
    assert "padding" not in own_table.metadata()["properties"]


def test_stalled_connections_hold_nobody_up_and_are_closed(tarn, table):
    stalled = [wire.connect(tarn) for _ in range(200)]
    for connection in stalled[::2]:
        connection.sendall(b"GET /healthz HTTP/1.1\r\n")
    ok(table.append(1))
    for connection in stalled:
        with connection, connection.makefile("rb") as stream:
            last_words = stream.read()
        assert last_words == b"" or last_words.startswith(b"HTTP/1.1 408")
