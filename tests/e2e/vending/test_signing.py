"""What is special to remote signing. The C++ tests have the many ways to spell a request."""

import hashlib

import requests

from support.rest import failed, ok
from vending.engines import copying
from vending.lakes import READER, WRITER, SigningLake, file_of


def test_many_objects_are_deleted_only_if_all_are_the_tables(signing):
    table, other = signing.table(), signing.table()
    engine = signing.engine(signing.person(WRITER, table), table)
    own, foreign = file_of(table, "a&b"), file_of(other)
    signing.put(own)
    assert foreign in failed(engine.send(*engine.deletion(own, foreign)), 403)

    method, url, body, headers = engine.deletion(own)
    signature = engine.sign(method, url, body, headers)
    assert signature["x-amz-content-sha256"] == hashlib.sha256(body).hexdigest()
    loose = signature | headers | {"x-amz-content-sha256": "UNSIGNED-PAYLOAD"}
    assert requests.post(url, body, headers=loose).status_code == 403

    assert engine.send(method, url, body, headers).ok
    assert engine.read(own) == 404


def test_a_signature_is_for_one_method_and_one_object(signing):
    table, other = signing.table(), signing.table()
    engine = signing.engine(signing.person(READER, table), table)
    url = engine.url(file_of(table))
    signature = engine.sign("GET", url, b"", {})
    assert requests.get(url, headers=signature | {"Range": "bytes=1-2"}).content == b"ow"
    assert requests.delete(url, headers=signature).status_code == 403
    assert requests.get(engine.url(file_of(other)), headers=signature).status_code == 403


def test_a_store_with_sts_holds_a_signed_write_to_the_table(tarn, minio):
    """MinIO itself takes headers that are not signed, and another list than the one that is."""
    lake = SigningLake(tarn, minio).open()
    table, other = lake.table(), lake.table()
    engine = lake.engine(lake.person(WRITER, table), table)
    assert engine.write(file_of(table)) == 200
    url = engine.url(file_of(table, "copy"))
    assert engine.send("PUT", url, unsigned=copying(file_of(other))).status_code == 403

    method, url, body, _ = engine.deletion(file_of(table))
    *_, swapped, digest = engine.deletion(file_of(other))
    requests.post(url, swapped, headers=engine.sign(method, url, body, {}) | digest)
    assert lake.read(file_of(other)) == b"rows"


def test_only_reads_may_be_reused(signing):
    table = signing.table()
    engine = signing.engine(signing.project.admin, table)
    url = engine.url(file_of(table))
    assert engine.ask("GET", url).headers["Cache-Control"] == "private"
    assert engine.ask("PUT", url).headers["Cache-Control"] == "no-cache"


def test_a_revoked_right_stops_the_next_signature(signing):
    table = signing.table()
    engine = signing.engine(signing.person(READER, table), table)
    assert engine.read(file_of(table)) == 200
    signing.project.revoke_all(table)
    assert engine.read(file_of(table)) == 403


def test_the_route_needs_no_query_and_names_bad_input(signing, table):
    own = signing.table()
    url = signing.engine(signing.project.admin, own).url(file_of(own))
    request = {"region": "us-east-1", "method": "GET", "uri": url, "headers": {}}

    def sign(entry=own, **changes):
        return entry.api.post(f"{entry.path}/sign", request | changes)

    assert ok(sign())["uri"] == url
    assert "catalog's store" in failed(sign(uri=url.replace("127.0.0.1", "localhost")), 403)
    assert "uri" in failed(sign(uri=None), 400)
    assert "header" in failed(sign(headers={"a": "b"}), 400)
    assert "gcs" in failed(sign(provider="gcs"), 400)
    assert "only for S3" in failed(sign(table), 400)
    failed(sign(signing.shop.table("absent")), 404, kind="NoSuchTableException")
