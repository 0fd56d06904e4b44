"""What one replica has acknowledged, the next request to another sees."""

import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests
from google.api_core.exceptions import ServiceUnavailable

from rig.replicas import replica
from support import bodies
from support.gcs import Bucket, Storage, Upload
from support.rest import Api, Namespace, failed, ok
from support.sql import Sql


def as_caller(server, token, namespace):
    return Namespace(Api(server.iceberg_uri, token), namespace.levels)


def say(server, *arguments):
    return server.run(*arguments, check=True).stdout.strip()


def test_commits_are_seen_at_once(table, there):
    tables = [table, there.table("t")]
    for snapshot_id in range(1, 41):
        writer, reader = tables[snapshot_id % 2], tables[1 - snapshot_id % 2]
        ok(writer.append(snapshot_id))
        assert bodies.head(reader.metadata()) == snapshot_id


def test_renames_drops_and_namesakes_are_seen_at_once(namespace, table, there):
    first = there.table("t").metadata()["table-uuid"]
    ok(table.rename(namespace.table("u")))
    failed(there.table("t").get(), 404)
    assert there.table("u").metadata()["table-uuid"] == first
    ok(namespace.table("u").drop())
    namespace.create_table("u")
    assert there.table("u").metadata()["table-uuid"] != first


def test_a_revoked_right_is_gone_at_once(tarn, other, namespace, table):
    reader = as_caller(other, say(tarn, "token", "--as", "ann@example.com"), namespace).table("t")
    role = ["bigquery.dataViewer", "group:readers", "--namespace", namespace.levels[0]]
    for give, take in [
        (["grant", *role], ["revoke", *role]),
        (["grant", *role], ["group", "remove", "readers", "ann@example.com"]),
    ]:
        say(tarn, "group", "add", "readers", "ann@example.com")
        failed(reader.get(), 403)
        say(tarn, *give)
        ok(reader.get())
        say(tarn, *take)
        failed(reader.get(), 403)


def test_accounts_catalogs_and_keys_are_seen_at_once(postgres, tmp_path):
    store = postgres.new_database()
    with replica(tmp_path, "a", store) as a, replica(tmp_path, "b", store) as b:
        client, secret = say(a, "account", "secret", say(a, "account", "create", "writer")).split(
            ":"
        )
        grant = {"grant_type": "client_credentials", "client_id": client, "client_secret": secret}
        token = ok(requests.post(f"{b.iceberg_uri}/v1/oauth/tokens", grant))["access_token"]
        Api(a.iceberg_uri, token)

        say(a, "catalog", "create", "second")
        Api.of(b, "lakehouse.second").create_namespace("shop")

        say(b, "rotate-key", "--revoke")
        failed(
            requests.get(
                f"{a.iceberg_uri}/v1/config", headers={"Authorization": f"Bearer {token}"}
            ),
            401,
        )
        Api(a.iceberg_uri, say(b, "token"))


def in_parallel(pair, namespace, work, each=3):
    spaces = [as_caller(server, server.token, namespace) for server in pair * each]
    with ThreadPoolExecutor(len(spaces)) as pool:
        return list(pool.map(work, range(len(spaces)), spaces))


def test_commits_that_need_not_conflict_all_land(pair, namespace, table):
    ok(table.update(bodies.set_properties({
        "write.metadata.delete-after-commit.enabled": "true",
        "write.metadata.previous-versions-max": "1",
    })))  # fmt: skip

    def set_own(number, space):
        for value in range(20):
            ok(space.table("t").update(bodies.set_properties({f"w{number}": str(value)})))
            assert space.table("t").metadata()["properties"][f"w{number}"] == str(value)

    in_parallel(pair, namespace, set_own)
    assert [table.metadata()["properties"][f"w{number}"] for number in range(6)] == ["19"] * 6


def test_one_of_racing_appends_wins(pair, namespace, table):
    base = table.metadata()
    replies = in_parallel(
        pair, namespace, lambda n, s: s.table("t").post(bodies.append(base, n + 1))
    )
    assert sorted(reply.status_code for reply in replies) == [200] + [409] * 5
    assert len(table.snapshot_ids()) == 1


def test_copies_of_one_request_all_succeed_and_land_once(pair, namespace, table):
    for snapshot_id in range(1, 11):
        commit = bodies.append(table.metadata(), snapshot_id)
        in_parallel(pair, namespace, lambda _, s, commit=commit: ok(s.table("t").post(commit)))
        key, body = {"Idempotency-Key": str(uuid.uuid4())}, bodies.new_table(f"n{snapshot_id}")
        in_parallel(pair, namespace, lambda _, s, k=key, b=body: ok(s.post("tables", b, headers=k)))
    assert table.snapshot_ids() == list(range(1, 11))


def test_objects_and_uploads_are_shared(tarn, other, namespace, there):
    bucket = Storage(tarn).create_bucket()
    same = Bucket(Storage(other), bucket.name)
    upload, chunk = bucket.start("big"), bytes(256 * 1024)
    assert upload.send(f"0-{len(chunk) - 1}/*", chunk).status_code == 308
    ok(Upload(same, upload.id).send(f"{len(chunk)}-{len(chunk)}/{len(chunk) + 1}", b"!"))
    assert bucket.read("big") == chunk + b"!"

    file = namespace.create_table("t", location=f"{bucket.uri}/t").metadata_location()
    ok(there.table("t").get())
    ok(bucket.on("DELETE", file.removeprefix(f"{bucket.uri}/")))
    failed(there.table("t").get(), 404)


def test_sql_writes_through_both_at_once(pair, namespace):
    Sql(pair[0], namespace.levels[0])("CREATE TABLE counts (n INT64)")

    def insert(number, _):
        for _ in range(3):
            Sql(pair[number % 2], namespace.levels[0])(f"INSERT counts VALUES ({number})")

    in_parallel(pair, namespace, insert, each=2)
    assert Sql(pair[1], namespace.levels[0])("SELECT COUNT(*), SUM(n) FROM counts") == [(12, 18)]


def test_a_query_is_known_everywhere_and_its_result_stays_where_it_ran(tarn, other, namespace):
    job = Sql(tarn, namespace.levels[0]).start("SELECT 1")
    seen = Sql(other, namespace.levels[0]).client.get_job(job.job_id)
    other.process.wait_for("the job", seen.done)
    assert seen.error_result is None
    with pytest.raises(ServiceUnavailable, match="on another replica"):
        list(seen.result(retry=None, job_retry=None))
