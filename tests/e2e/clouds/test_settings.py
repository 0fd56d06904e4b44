"""Adding a warehouse in a cloud, and changing its settings."""

import base64
import json

import pytest

from access.people import Caller
from clouds.conftest import Lakehouse, only
from clouds.relay import CUT, writes
from rig.cloud import storage_flags
from rig.server import Server
from support import bodies
from support.gcs import Storage
from support.rest import Api, failed, ok

WRONG = base64.b64encode(b"not the key at all").decode()


def refusal(tarn, warehouse, settings):
    made = tarn.run("catalog", "create", "no", "--warehouse", warehouse, *storage_flags(settings))
    assert made.returncode != 0
    assert "lakehouse.no" not in tarn.run("catalog", "list").stdout
    return made.stderr


def test_a_check_leaves_nothing_behind(house):
    assert house.files() == set()


def test_a_warehouse_that_does_not_work_is_refused_with_advice(tarn, cloud, relay):
    assert "exist" in refusal(tarn, cloud.uri("no-such-bucket"), cloud.settings())
    bucket, settings = cloud.create_bucket(), cloud.settings(relay.url) | {"storage.retries": "0"}
    relay.fail(CUT)
    assert "Check that the" in refusal(tarn, bucket, settings)
    relay.fault = lambda method: 403 if method == "DELETE" else None
    message = refusal(tarn, bucket, settings)
    assert "Cannot remove" in message
    assert any(right in message for right in ("s3:DeleteObject", "objectUser", "Contributor"))


@only("s3")
def test_a_store_that_ignores_conditions_is_refused(tarn, cloud, relay):
    bucket = cloud.create_bucket()
    relay.fault = lambda method: 200 if writes(method) else None
    assert "conditional writes" in refusal(tarn, bucket, cloud.settings(relay.url))


def test_a_local_warehouse_must_be_a_folder(tarn, tmp_path):
    (tmp_path / "file").touch()
    assert "is not a folder" in refusal(tarn, f"{tmp_path}/file/w", {})


@only("s3", "azure")
def test_a_wrong_key_is_refused_and_no_key_is_ever_shown(house, cloud):
    [key] = cloud.settings().keys() & {"s3.secret-access-key", "adls.account-key"}
    table = house.shop.create_table("t")
    message = failed(house.change({key: WRONG}), 400)
    assert "Check the" in message
    ok(table.update(bodies.set_properties({"a": "b"})))

    server = house.server
    listed = server.run("catalog", "list", "--project", house.id, "--json").stdout
    assert json.loads(listed)["catalogs"][0]["storage"] == cloud.settings() | {key: "(hidden)"}
    told = [message, listed, str(house.api.config), table.get().text, server.log.read_text()]
    told += [house.change({}).text, server.run("audit", "--json").stdout]
    for secret in (WRONG, cloud.settings()[key]):
        assert not any(secret in text for text in told)


@only("s3")
def test_keys_rotate_while_the_server_runs(cloud, tmp_path):
    with type(cloud)(tmp_path / "minio") as minio, Server(tmp_path) as server:
        house = Lakehouse(server, minio, minio.settings())
        table = house.shop.create_table("t")
        minio.stop()
        minio.SECRET_KEY = "another-secret"
        minio.start()
        failed(table.update(bodies.set_properties({"a": "b"})), 500)
        (tmp_path / "secret").write_text("another-secret\n")
        change = f"s3.secret-access-key=@{tmp_path}/secret"
        update = ["catalog", "update", house.id, "--project", house.id, "--storage", change]
        server.run(*update, check=True)
        ok(table.update(bodies.set_properties({"a": "b"})))


@only("s3")
def test_without_keys_the_sdk_finds_the_servers_own(cloud, tarn, tmp_path):
    settings = {key: value for key, value in cloud.settings().items() if "access-key" not in key}
    own = [f"AWS_ACCESS_KEY_ID={cloud.ACCESS_KEY}", f"AWS_SECRET_ACCESS_KEY={cloud.SECRET_KEY}"]
    with Server(tmp_path, launcher=["env", *own]) as server:
        Lakehouse(server, cloud, settings).shop.create_table("t")
    assert "s3.access-key-id" in refusal(tarn, cloud.create_bucket(), settings)


@only("s3")
def test_a_catalog_never_borrows_anothers_keys(house, cloud):
    house.sql("CREATE TABLE t AS SELECT 1 AS id")
    assert house.sql("SELECT id FROM t") == [(1,)]
    wrong = cloud.settings() | {"s3.secret-access-key": WRONG}
    other = {"name": "other", "allowed-locations": [house.warehouse], "storage": wrong}
    ok(house.admin.post(f"/admin/v1/projects/{house.id}/catalogs", other))
    space = Api.of(house.server, f"{house.id}.other").create_namespace("shop")
    failed(space.register("t", house.shop.table("t").metadata_location()), 500)


@only("s3")
def test_flags_are_checked_when_they_change(cloud, relay, tmp_path):
    bucket = cloud.create_bucket()

    def server(warehouse, **changes):
        settings = cloud.settings(relay.url) | changes
        return Server(tmp_path, "--warehouse", warehouse, *storage_flags(settings))

    with pytest.raises(RuntimeError, match="NoSuchBucket"):
        server("s3://no-such-bucket").start()
    with server(bucket) as first:
        assert (
            Api.of(first).config["defaults"].items()
            >= {
                "s3.endpoint": relay.url,
                "s3.path-style-access": "true",
                "client.region": cloud.REGION,
            }.items()
        )
    with pytest.raises(RuntimeError, match="SignatureDoesNotMatch"):
        server(bucket, **{"s3.secret-access-key": WRONG}).start()
    relay.fail(CUT)
    with server(bucket, **{"storage.retries": "0"}) as third:
        assert "untried" in third.log.read_text()
    with pytest.raises(RuntimeError, match="no answer"):
        server(f"{bucket}/moved").start()


@only("gcs")
def test_a_built_in_bucket_cannot_stand_in_for_googles(house, cloud):
    server, name = house.server, cloud.path(house.bucket)
    admin = Caller(server, server.token)
    assert admin.post("/storage/v1/b?project=lakehouse", {"name": name}).status_code == 409
    assert house.api.config["defaults"]["gcs.service.host"] == cloud.url
    assert Api.of(server, house.warehouse).base == house.api.base

    built_in = Storage(server, project=house.id).create_bucket()
    assert "built-in bucket has that name" in refusal(server, built_in.uri, cloud.settings())
    failed(house.shop.post("tables", bodies.new_table("t", location=f"{built_in.uri}/t")), 403)
    unset = dict.fromkeys(cloud.settings(), "")
    assert "only in an empty catalog" in failed(house.change(unset), 400)


def test_the_file_and_the_variable_set_keys_and_leave_the_rest(tmp_path):
    (tmp_path / "region").write_text("eu-west-1\n")
    (tmp_path / "tarn.toml").write_text('storage = ["client.region=@region", "storage.retries=1"]')
    with Server(tmp_path, "--config", str(tmp_path / "tarn.toml")):
        pass
    variable = "TARN_STORAGE=storage.retries=,s3.path-style-access=true"
    with Server(tmp_path, launcher=["env", variable]) as server:
        [catalog] = json.loads(server.run("catalog", "list", "--json").stdout)["catalogs"]
    assert catalog["storage"] == {"client.region": "eu-west-1", "s3.path-style-access": "true"}
    with pytest.raises(RuntimeError, match=r"Unknown storage setting s3\.region"):
        Server(tmp_path, "--storage", "s3.region=x").start()
