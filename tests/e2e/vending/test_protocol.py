"""When credentials come with a table, and how they are renewed."""

import time
import uuid

import pytest

from access.people import Caller
from rig.server import Server
from support import bodies
from support.rest import failed, ok
from vending.lakes import (
    CREDENTIALS,
    NO_STS,
    READER,
    SIGNING,
    WRITER,
    BuiltInLake,
    SessionLake,
    asking,
    file_of,
)

vending = pytest.mark.parametrize("lake", ["built_in", "sessions"], indirect=True)


def renew(caller, config):
    [endpoint] = [value for key, value in config.items() if "refresh-credentials" in key]
    return caller.get(f"/iceberg/{endpoint}")


def mints(server):
    text = Caller(server, server.token).get("/metrics").text
    [line] = [each for each in text.splitlines() if each.startswith("tarn_credential_mints_total")]
    return float(line.split()[1])


@vending
def test_creating_registering_and_loading_all_vend(lake):
    created = ok(lake.shop.post("tables", bodies.new_table("t"), headers=asking()))
    file, table = created["metadata-location"], lake.shop.table("t")
    ok(table.drop())
    body = {"name": "t", "metadata-location": file}
    registered = ok(lake.shop.post("register", body, headers=asking()))
    for result in [created, registered, ok(table.get(headers=asking(f"x, {CREDENTIALS}")))]:
        [credential] = result["storage-credentials"]
        assert credential["prefix"] == result["metadata"]["location"]
        assert credential["config"] == result["config"]
        assert lake.engine_of(lake.project.admin, result).read(file) == 200
    assert ok(table.get())["config"] == ok(table.get(headers=asking("none")))["config"] == {}


@vending
def test_a_reply_with_credentials_is_never_a_304(lake):
    table = lake.table(properties={"long enough to compress": "x" * 5000})
    tag = {"If-None-Match": table.get().headers["ETag"]}
    assert table.get(headers=tag).status_code == 304
    for params in [{}, {"snapshots": "refs"}]:
        reply = table.get(headers=tag | asking(), params=params)
        assert ok(reply)["storage-credentials"]
        assert reply.headers["Content-Encoding"] == "gzip"
        assert reply.headers["Cache-Control"] == "no-store"
        assert "ETag" not in reply.headers
    assert ok(table.get())["config"] == {}


def test_a_local_table_or_a_view_is_answered_as_if_nothing_were_asked(table, built_in):
    for entry in [table, built_in.shop.create_view("v")]:
        tag = {"If-None-Match": entry.get().headers["ETag"]}
        assert entry.get(headers=tag | asking(f"{CREDENTIALS},{SIGNING}")).status_code == 304
    assert ok(table.api.get(f"{table.path}/credentials")) == {"storage-credentials": []}


@vending
def test_renewal_follows_the_callers_rights_and_a_rename(lake):
    table = lake.table()
    ann, file = lake.person(WRITER, table), file_of(table)
    config = lake.load(ann, table)["config"]
    renamed = lake.shop.table("a/b c+d")
    ok(table.rename(renamed))
    lake.shop.create_table(table.name)
    lake.project.revoke_all(renamed)
    lake.project.grant(ann.member, READER, renamed)
    [renewed] = ok(renew(ann, config))["storage-credentials"]
    engine = lake.engine_of(ann, renewed)
    assert (engine.read(file), engine.write(file)) == (200, 403)
    config = lake.load(ann, renamed)["config"]
    ok(renew(ann, config))
    lake.project.revoke_all(renamed)
    failed(renew(ann, config), 403)


@vending
def test_a_staged_tables_credentials_are_renewed_only_for_a_creator(lake):
    ann = lake.person(WRITER)
    staged = lake.stage(ann, "new")
    [renewed] = ok(renew(ann, staged["config"]))["storage-credentials"]
    assert lake.engine_of(ann, renewed).write(staged["metadata"]["location"] + "/f") == 200
    assert "tables.create" in failed(renew(lake.person(READER), staged["config"]), 403)


@vending
def test_the_query_of_the_endpoint_gives_no_right(lake):
    other = lake.table().metadata()
    mine = lake.project.api.create_namespace("mine")
    ann = lake.person(WRITER, mine)

    def claim(folder, name=None):
        query = {"uuid": name or str(uuid.uuid4()), "folders": folder}
        return ann.at(mine).api.get(f"{mine.table('t').path}/credentials", params=query)

    failed(claim(other["location"]), 403)
    failed(claim(other["location"] + "/data"), 403)
    failed(claim(other["location"], other["table-uuid"]), 403)
    failed(claim("s3://another-bucket/t"), 403)
    assert "not a UUID" in failed(claim(f"{lake.root}/mine/t-x/data", "x/data"), 400)


def test_an_expired_token_is_refused_and_a_load_brings_a_new_one(tmp_path):
    with Server(tmp_path, "--token-lifetime=2s") as server:
        server.token = server.run("token", "--lifetime=1h", check=True).stdout.strip()
        lake = BuiltInLake(server).open()
        table = lake.table()
        loaded = lake.load(lake.project.admin, table)
        expiry = int(loaded["config"]["gcs.oauth2.token-expires-at"]) / 1000
        server.process.wait_for("the token to expire", lambda: time.time() > expiry + 2)
        assert lake.engine_of(lake.project.admin, loaded).read(file_of(table)) == 401
        again = ok(table.get(headers=asking() | {"If-None-Match": "*"}))
        assert int(again["config"]["gcs.oauth2.token-expires-at"]) / 1000 > expiry + 2


def test_sts_is_asked_once_for_each_caller_and_coverage(tarn, sessions):
    table = sessions.table("outer")
    ann = sessions.person(READER)
    first = sessions.load(ann, table)["config"]
    before = mints(tarn)
    assert all(sessions.load(ann, table)["config"] == first for _ in range(5))
    assert mints(tarn) == before
    inner = sessions.table("outer/inner")
    assert sessions.engine(ann, table).read(file_of(inner)) == 403
    assert mints(tarn) == before + 1


def test_the_lifetime_is_the_catalogs(tarn, minio):
    lake = SessionLake(tarn, minio, **{"vending.lifetime-seconds": "900"}).open()
    start = time.time()
    config = lake.load(lake.project.admin, lake.table())["config"]
    assert start + 899 <= int(config["s3.session-token-expires-at-ms"]) / 1000 <= time.time() + 901
    assert minio.SECRET_KEY not in str(config)


def test_a_client_that_can_use_either_gets_credentials_if_there_are_any(tarn, minio, sessions):
    either = asking(f"{SIGNING},{CREDENTIALS}")
    assert "signer.endpoint" not in ok(sessions.table().get(headers=either))["config"]
    table = SessionLake(tarn, minio, **NO_STS).open().table()
    assert "signer.endpoint" in ok(table.get(headers=either))["config"]
    assert ok(table.get(headers=asking()))["config"] == {}
    assert "s3.sts.enabled" in failed(table.api.get(f"{table.path}/credentials"), 400)


def test_a_catalog_can_refuse_to_vend(tarn, minio):
    table = SessionLake(tarn, minio, **{"vending.enabled": "false"}).open().table()
    assert ok(table.get(headers=asking(f"{SIGNING},{CREDENTIALS}")))["config"] == {}
    assert "vending.enabled" in failed(table.api.get(f"{table.path}/credentials"), 400)
    request = {"method": "GET", "uri": minio.url, "headers": {}}
    assert "vending.enabled" in failed(table.api.post(f"{table.path}/sign", request), 400)
