"""Backups, restores, and the move from SQLite to PostgreSQL."""

import itertools
import stat
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from rig.server import Server
from support import bodies
from support.gcs import Bucket, Storage
from support.rest import Api, Namespace, failed, files_under, ok

KINDS = ["sqlite", "postgres"]


@pytest.fixture
def new_store(postgres):
    return lambda kind: ["--store", postgres.new_database() if kind == "postgres" else "sqlite"]


def fill(server):
    """Returns a reader's token and a bucket's name."""
    shop = Api.of(server).create_namespace("shop", properties={"note": "a\x00b"})
    for name in "xy":
        shop.create_table(name)
    shop.create_view("v")
    shop.create_table("dropped")
    server.run(
        "grant", "bigquery.dataViewer", "ann@example.com", "--table=shop.dropped", check=True
    )
    ok(shop.table("dropped").drop())
    server.run("grant", "bigquery.dataViewer", "ann@example.com", "--table=shop.x", check=True)
    bucket = Storage(server).create_bucket()
    for number in range(120):
        bucket.put(f"é{number}", b"bytes")
    return server.run("token", "--as=ann@example.com").stdout.strip(), bucket.name


def expect_filled(server, token, bucket):
    shop = Namespace(Api.of(server), ("shop",))
    assert (shop.names(), shop.names("views")) == (["x", "y"], ["v"])
    assert ok(shop.api.get(shop.path))["properties"]["note"] == "a\x00b"
    assert len(Bucket(Storage(server), bucket).names()) == 120
    shop.create_table("new")
    theirs = Namespace(Api(server.iceberg_uri, token), ("shop",))
    assert theirs.names() == ["x"]
    return shop


def commit_to_both(server, done):
    shop = Namespace(Api.of(server), ("shop",))
    for snapshot_id in itertools.takewhile(lambda _: not done.is_set(), itertools.count(1)):
        tables = [shop.table(name) for name in "xy"]
        ok(shop.api.transact(*[(t, bodies.append(t.metadata(), snapshot_id)) for t in tables]))


@pytest.mark.parametrize(("source", "target"), list(itertools.product(KINDS, KINDS)))
def test_a_backup_under_load_restores_one_moment(tmp_path, new_store, source, target):
    backup, flags, done = tmp_path / "backup", new_store(source), threading.Event()
    with Server(tmp_path / "old", *flags, keep_dropped=None) as old, ThreadPoolExecutor() as pool:
        filled = fill(old)
        x = Namespace(Api.of(old), ("shop",)).table("x")
        writing = pool.submit(commit_to_both, old, done)
        try:
            before = old.process.wait_for("commits", x.snapshot_ids)
            old.run("backup", backup, *flags, check=True)
        finally:
            done.set()
        writing.result()
        cursor = ok(x.api.session.get(f"{old.url}/admin/v1/changes"))["next"]
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600

    flags = new_store(target)
    new = Server(tmp_path / "new", *flags, warehouse=old.warehouse)
    new.run("restore", backup, *flags, check=True)
    assert new.run("restore", backup, *flags).returncode == 1
    with new:
        shop = expect_filled(new, *filled)
        assert shop.table("x").snapshot_ids() == shop.table("y").snapshot_ids() >= before
        ok(shop.table("x").append(10**6))
        new.run("dropped", "restore", "shop.dropped", check=True)
        theirs = Namespace(Api(new.iceberg_uri, filled[0]), ("shop",))
        assert theirs.names() == ["dropped", "x"]
        failed(shop.api.session.get(f"{new.url}/admin/v1/changes?after={cursor}"), 410)


def test_a_restored_copy_deletes_none_of_the_originals_objects(own_tarn, tmp_path):
    bucket = Storage(own_tarn).create_bucket()
    bucket.put("before")
    own_tarn.run("backup", tmp_path / "backup", check=True)
    bucket.put("after", b"kept")

    drill = Server(tmp_path / "drill", warehouse=own_tarn.warehouse)
    drill.run("restore", tmp_path / "backup", check=True)
    (drill.data / "private/blobs").symlink_to(own_tarn.data / "private/blobs")
    with drill:
        known = files_under(own_tarn.data / "private/blobs")
        Bucket(Storage(drill), bucket.name).put("own")
        ok(Bucket(Storage(drill), bucket.name).on("DELETE", "own"))
        drill.process.wait_for(
            "a sweep", lambda: files_under(own_tarn.data / "private/blobs") <= known
        )
    assert bucket.read("after") == b"kept"


def test_what_is_no_whole_backup_is_refused(own_tarn, tmp_path):
    good, new = tmp_path / "good", Server(tmp_path / "new")
    own_tarn.run("backup", good, check=True)
    assert "is not replaced" in own_tarn.run("backup", good).stderr
    assert "There is no SQLite store" in new.run("backup", tmp_path / "none").stderr
    whole = good.read_bytes()
    for content in [b"", b"text" * 2000, whole[: len(whole) // 2]]:
        (tmp_path / "bad").write_bytes(content)
        assert "Cannot restore" in new.run("restore", tmp_path / "bad").stderr
    assert [file.name for file in files_under(new.data)] == ["lock"]


def test_one_command_moves_a_catalog_to_postgres(tmp_path, new_store):
    flags = new_store("postgres")
    with Server(tmp_path, "--store=sqlite") as server:
        token, bucket = fill(server)
        cursor = ok(Api.of(server).session.get(f"{server.url}/admin/v1/changes"))["next"]
        assert "in use by another server" in server.run("move-store", *flags).stderr
    server.run("move-store", *flags, check=True)
    assert "has moved to PostgreSQL" in server.run("serve", "--listen=127.0.0.1:0").stderr

    with Server(tmp_path / "stranger", *flags, warehouse=server.warehouse) as stranger:
        assert "does not share" in Bucket(Storage(stranger), bucket).upload("a", b"a").text
    with Server(tmp_path, *flags) as moved:
        shop = expect_filled(moved, token, bucket)
        assert Bucket(Storage(moved), bucket).read("é7") == b"bytes"
        feed = ok(shop.api.session.get(f"{moved.url}/admin/v1/changes?after={cursor}"))
        assert [change["name"] for change in feed["changes"]] == ["new"]
