"""A dropped table or view can be restored, until its time is up."""

import json
import shutil
import signal
from datetime import datetime, timedelta

import pytest

from access.people import Project, denied
from rig.server import Server
from support import bodies
from support.lake import Lake, existing
from support.rest import Api, ok
from support.upkeep import Kept


def dropped(server, *flags):
    return json.loads(server.run("dropped", "list", "--json", *flags, check=True).stdout)["dropped"]


def restore(kept, *flags):
    return kept.server.run("dropped", "restore", kept.name, *flags)


def test_a_purged_table_comes_back_after_a_crash(own_lake):
    kept, server = Kept.create(own_lake, appends=2), own_lake.server
    ok(kept.entry.drop(purgeRequested="true"))
    server.restart(signal.SIGKILL)
    [listed] = dropped(server)
    times = [datetime.fromisoformat(listed[key]) for key in ("dropped", "expires")]
    assert (times[1] - times[0], listed["purge"]) == (timedelta(days=7), True)
    assert "shop.t" in server.run("dropped", "list").stdout

    assert restore(kept).stdout == "Restored table shop.t\n"
    assert (kept.ids(), dropped(server)) == ([0, 1], [])
    assert "No such shop.t" in restore(kept).stderr
    kept.run("compact")


def test_the_name_is_free_at_once(lake):
    ok(Kept.create(lake, appends=1).entry.drop())
    ok(Kept.create(lake, appends=2).entry.drop())
    kept = Kept.create(lake, appends=3)
    assert "already exists" in restore(kept).stderr
    first = next(
        e for e in reversed(dropped(lake.server)) if e["namespace"] == [*lake.namespace.levels]
    )
    restore(kept, f"--as={kept.name}1", f"--id={first['id']}").check_returncode()
    restore(kept, f"--as={kept.name}2").check_returncode()
    assert [len(Kept(lake, name).ids()) for name in ("t1", "t2", "t")] == [1, 2, 3]


def test_a_view_comes_back_with_its_namespace(tarn, namespace):
    view = namespace.create_view("v")
    before = view.metadata()
    ok(view.drop())
    ok(namespace.api.delete(namespace.path))
    tarn.run("dropped", "restore", f"{namespace.levels[0]}.v", check=True)
    assert view.metadata() == before


@pytest.mark.parametrize("gone", ["", "data", "manifests"])
def test_a_restore_says_when_the_files_are_gone(lake, gone):
    kept = Kept.create(lake, appends=1)
    folder, manifests = kept.folder, kept.files(".avro")
    ok(kept.entry.drop())
    if gone == "manifests":
        manifests.pop().unlink()
    else:
        shutil.rmtree(folder / gone)
    assert "its files are gone" in restore(kept).stderr
    assert not kept.entry.exists()


def test_the_purge_waits_until_the_time_is_up(tmp_path):
    with Server(tmp_path, keep_dropped="1s") as server:
        lake = Lake(server, Api.of(server).create_namespace("shop"))
        purged, plain = (Kept.create(lake, name, appends=1) for name in ("purged", "plain"))
        doomed, spared = lake.files("purged"), lake.files("plain")
        ok(plain.entry.drop())
        ok(purged.entry.drop(purgeRequested="true"))
        assert existing(doomed) == doomed
        until = datetime.fromisoformat(dropped(server)[0]["expires"])
        server.process.wait_for("its time", lambda: datetime.now(until.tzinfo) > until)
        server.restart()  # Or else it would take up to a minute.
        server.process.wait_for("the purge", lambda: not existing(doomed))
        assert (existing(spared), dropped(server)) == (spared, [])


def test_forgetting_purges_now_and_frees_the_project(tarn):
    project = Project(tarn)
    shop = project.api.create_namespace("shop")
    ok(shop.create_table("kept").drop())
    ok(shop.create_table("t").drop(purgeRequested="true"))
    ok(project.api.delete(shop.path))
    assert "tarn dropped forget" in tarn.run("project", "delete", project.id).stderr
    output = tarn.run(
        "dropped", "forget", "-y", "shop.t", "--project", project.id, check=True
    ).stdout
    assert "began its purge" in output
    tarn.run("project", "delete", project.id, check=True)


def test_a_restore_does_not_take_a_folder_from_a_table_that_came_later(tarn):
    project = Project(tarn)
    shop, own = (project.api.create_namespace(name) for name in ("shop", "own"))
    stranger, folder = project.person(), f"{project.warehouse}/later"
    project.grant(stranger.member, "bigquery.dataOwner", own)
    for name, location in {"lurking": f"{folder}/data", "plain": None}.items():
        ok(stranger.at(own).create_table(name, location=location).drop())
    shop.create_table("t", location=folder)
    shop.create_table("root", location=project.warehouse)
    path = f"/admin/v1/catalogs/{project.id}/dropped"
    plain, lurking = ok(stranger.get(path))["dropped"]
    denied(stranger.post(f"{path}/{lurking['id']}/restore"), "updateData")
    ok(stranger.post(f"{path}/{plain['id']}/restore"))


def test_it_outlasts_a_change_of_warehouse(tmp_path):
    with Server(tmp_path, keep_dropped=None) as server:
        shop = Api.of(server).create_namespace("shop")
        ok(shop.create_table("t").drop())
        ok(shop.api.delete(shop.path))
    with Server(tmp_path, keep_dropped=None, warehouse=tmp_path / "other") as server:
        server.run("dropped", "restore", "shop.t", check=True)


def test_a_restored_backup_deletes_nothing_by_itself(own_lake, tmp_path):
    server, backup = own_lake.server, str(tmp_path / "backup")
    kept = Kept.create(own_lake, appends=1)
    ok(kept.entry.drop(purgeRequested="true"))
    server.run("upkeep", "on", check=True)
    server.run("backup", backup, *server.store_flags, check=True)
    copy = Server(tmp_path / "copy", keep_dropped=None, warehouse=server.warehouse)
    copy.run("restore", backup, *copy.store_flags, check=True)
    with copy:
        assert [each["purge"] for each in dropped(copy)] == [False]
        assert "Upkeep is off" in copy.run("upkeep", "show").stdout
        copy.run("dropped", "restore", "shop.t", check=True)
        assert copy.pyiceberg().load_table("shop.t").scan().count() == 1


def test_rights_follow_a_table_through_its_drop(tarn):
    project = Project(tarn)
    shop, own = (project.api.create_namespace(name) for name in ("shop", "own"))
    table, reader, stranger = shop.create_table("t"), project.person(), project.person()
    project.grant(reader.member, "bigquery.dataViewer", table)
    project.grant(stranger.member, "bigquery.dataOwner", own)
    file, location = table.metadata_location(), table.metadata()["location"]
    ok(table.drop(purgeRequested="true"))

    path = f"/admin/v1/catalogs/{project.id}/dropped"
    [listed] = ok(reader.get(path))["dropped"]
    assert ok(stranger.get(path))["dropped"] == []
    denied(stranger.post(f"{path}/{listed['id']}/restore", own.table("t").identifier))
    denied(stranger.at(own).register("t", file))
    denied(stranger.at(own).post("tables", bodies.new_table("t", location=location)))

    ok(project.admin.post(f"{path}/{listed['id']}/restore"))
    tarn.restart()
    ok(reader.at(table).get())
    denied(stranger.at(table).get())
