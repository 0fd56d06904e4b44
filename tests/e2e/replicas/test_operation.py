"""Outages, folders that are not shared, and work that only one replica may do."""

import signal

import pytest
import requests

from rig.postgres import PASSWORD, Postgres
from rig.replicas import replica
from rig.server import Server
from support import bodies
from support.gcs import Bucket, Storage, blobs
from support.rest import Api, Namespace, failed, files_under, local, ok
from support.upkeep import Kept


def status(server, path):
    return requests.get(server.url + path).status_code


def test_a_server_outlives_its_database_and_says_when_it_is_ready(tmp_path):
    with Postgres(tmp_path / "pg") as postgres, replica(tmp_path, "a", postgres.url()) as server:
        table = Api.of(server).create_namespace("shop").create_table("t")
        assert status(server, "/readyz") == 200

        postgres.stop(crash=True)
        assert (status(server, "/healthz"), status(server, "/readyz")) == (200, 503)
        assert table.get().headers["Retry-After"]
        failed(table.get(), 503)
        assert table.api.session.get(f"{server.url}/metrics").ok

        postgres.start()
        assert status(server, "/readyz") == 200
        ok(table.append(1))
        postgres.stop()
        postgres.start()
        ok(table.append(2))
        assert PASSWORD not in server.log.read_text()


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda url: url.replace(PASSWORD, PASSWORD + "x"), "password authentication failed"),
        (lambda url: url + "x", "does not exist"),
        (lambda url: url.replace(PASSWORD, f"a@{PASSWORD}"), "%40"),
        (lambda url: url.replace(PASSWORD, f"{PASSWORD}/a"), "%2F"),
        (lambda url: url.replace(PASSWORD, f"{PASSWORD}%zz"), "%25"),
    ],
)
def test_a_bad_url_is_explained_without_its_password(postgres, tmp_path, spoil, cause):
    done = Server(tmp_path).run("serve", "--listen=127.0.0.1:0", "--store", spoil(postgres.url()))
    assert done.returncode != 0
    assert cause in done.stderr
    assert PASSWORD not in done.stderr


def elsewhere(folder, store):
    """A replica that finds an empty folder at the warehouse's path, as another machine would."""
    mount = ["sh", "-c", 'mount -t tmpfs none "$0" && exec "$@"', str(folder / "warehouse")]
    launcher = ["unshare", "--map-root-user", "--mount", *mount]
    return Server(folder / "b", "--store", store, warehouse=folder / "warehouse", launcher=launcher)


def test_a_replica_refuses_folders_that_it_does_not_share(postgres, tmp_path):
    store = postgres.new_database()
    with replica(tmp_path, "a", store) as a:
        table = Api.of(a).create_namespace("shop").create_table("t")
        file = local(table.metadata_location())
        bucket = Storage(a).create_bucket()
        bucket.put("o", b"x")
        with elsewhere(tmp_path, store) as b:
            shop, same = Namespace(Api.of(b), ("shop",)), Bucket(Storage(b), bucket.name)
            for reply in [
                shop.table("t").get(),
                shop.post("tables", bodies.new_table("u")),
                same.download("o"),
                same.upload("p", b"y"),
            ]:
                assert reply.status_code == 500
                assert "does not share" in reply.text
            assert (shop.names(), same.names()) == (["t"], ["o"])

            ok(shop.table("t").drop(purgeRequested="true"))
            assert file.exists()
            a.restart()
            a.process.wait_for("the purge", lambda: not file.exists())


def test_garbage_is_swept_but_not_another_replicas_upload(pair):
    a, b = pair
    bucket = Storage(a).create_bucket()
    bucket.put("first")
    before = blobs(a)

    def slowly():
        yield bytes(4 << 20)
        a.process.wait_for("the upload's file", lambda: blobs(a) - before)
        known = blobs(a)
        Bucket(Storage(b), bucket.name).put("gone")
        ok(Bucket(Storage(b), bucket.name).on("DELETE", "gone"))
        b.restart(signal.SIGKILL)
        b.process.wait_for("a sweep", lambda: blobs(a) <= known)
        yield b"!"

    bucket.put("slow", slowly())
    assert len(Bucket(Storage(b), bucket.name).read("slow")) == (4 << 20) + 1


def test_a_purge_is_done_by_the_time_either_answers(lake, there, tarn):
    table = lake.write("t")
    ok(there.table("t").drop(purgeRequested="true"))
    assert not files_under(local(table.location()))


def test_a_policy_runs_once_and_both_show_its_history(lake, other):
    kept = Kept.create(lake, appends=3)
    other.run("upkeep", "on", "--table", kept.name, "--min-files=3", "--interval=1s", check=True)
    other.process.wait_for("a run", lambda: any("ended" in run for run in kept.runs()), pause=0.1)
    assert [(run["task"], run["state"]) for run in kept.runs()] == [("compact", "done")]
    assert "3 files rewritten as 1" in other.run("table", "runs", kept.name).stdout
    other.run("table", "expire", kept.name, "--snapshot-age=0s", check=True)
    assert (len(kept.files(".parquet")), kept.ids()) == (1, [0, 1, 2])


def test_a_table_dropped_at_one_is_restored_at_another(postgres, tmp_path):
    store, flag = postgres.new_database(), "--keep-dropped=7d"
    with replica(tmp_path, "a", store, flag) as a, replica(tmp_path, "b", store, flag) as b:
        table = Api.of(a).create_namespace("shop").create_table("t")
        before = table.metadata()
        ok(table.drop(purgeRequested="true"))
        b.run("dropped", "restore", "shop.t", check=True)
        assert table.metadata() == before
        ok(table.append(1))


def test_only_one_replica_runs_jobs(postgres, tmp_path):
    store = postgres.new_database()
    with replica(tmp_path, "a", store, "--jobs") as a:
        second = Server(tmp_path / "b").run(
            "serve", "--listen=127.0.0.1:0", "--store", store, "--jobs"
        )
        assert "Only one replica can run jobs, and that at " in second.stderr
        assert str(a.data) in second.stderr
        a.restart(signal.SIGKILL)
    with replica(tmp_path, "c", store, "--jobs"):
        pass
