"""Tarn deletes no file of an imported table until the operator hands it over."""

import json

import pytest

from importing.support import ROWS, Import, file_of
from rig.server import Server
from support import bodies
from support.lake import Lake, existing
from support.rest import Api, Namespace, files_under, ok
from support.sql import Sql
from support.upkeep import Kept

TIDY = {
    "write.metadata.delete-after-commit.enabled": "true",
    "write.metadata.previous-versions-max": "1",
}


@pytest.fixture
def source(old, write):
    return write(old / "shop/t", appends=2)


@pytest.fixture
def lake(new, old, source):
    Import(new, old).ok()
    return Lake(new, Namespace(Api.of(new), ("shop",)))


def held(server):
    imports = json.loads(server.run("imported", "list", "--json", check=True).stdout)["imports"]
    return {each["name"]: each["dropped"] for each in imports}


def purge(lake, name):
    lake.purge(name)


def commit_and_tidy(lake, name):
    for properties in (TIDY, {"a": "1"}, {"a": "2"}):
        ok(lake.namespace.table(name).update(bodies.set_properties(properties)))


@pytest.mark.parametrize("delete", [purge, commit_and_tidy])
@pytest.mark.parametrize("handed_over", [False, True])
def test_only_a_hand_over_lets_files_be_deleted(new, lake, delete, handed_over):
    files = lake.files("t")
    lake.catalog.rename_table("shop.t", "shop.u")
    new.restart()
    assert held(new) == {"shop.u": False}
    if handed_over:
        new.run("imported", "hand-over", "-y", "shop.u", check=True)
        assert held(new) == {}
    delete(lake, "u")
    assert (existing(files) != files) == handed_over


def test_upkeep_deletes_nothing_either(lake):
    files, kept = lake.files("t"), Kept(lake)
    kept.run("compact")
    assert "not been handed over" in kept.attempt("expire", "--snapshot-age=0s").stdout
    assert "not been handed over" in kept.refusal("clean", "--orphan-age=0s", "--no-writers")
    assert existing(files) == files


def test_sql_deletes_nothing_either(new, lake):
    files = lake.files("t")
    sql = Sql(new, "shop")
    sql("CREATE OR REPLACE TABLE t AS SELECT 1 AS id")
    sql("DROP TABLE t")
    assert existing(files) == files


def test_the_hold_outlives_the_table(new, lake, source):
    files = lake.files("t")
    ok(lake.namespace.table("t").drop())
    assert "dropped table" in new.run("imported", "list", check=True).stdout
    ok(lake.namespace.register("again", source.metadata_location))
    lake.purge("again")
    assert existing(files) == files

    new.run("imported", "hand-over", "-y", "--all", check=True)
    ok(lake.namespace.register("again", source.metadata_location))
    lake.purge("again")
    assert existing(files) == set()


def test_a_hand_over_sets_off_no_earlier_purge(tmp_path, old, source):
    with Server(tmp_path / "new", "--allow-location", str(old), keep_dropped=None) as server:
        Import(server, old).ok()
        files = files_under(old)
        server.pyiceberg().purge_table("shop.t")
        server.run("imported", "hand-over", "-y", "--all", check=True)
        server.run("dropped", "forget", "-y", "--all", check=True)
        assert files_under(old) == files


def test_a_table_inside_it_does_not_clean_them(lake, source, old):
    inner = Kept.create(lake, "inner", properties={"write.data.path": f"{source.location()}/data"})
    source.append(ROWS)
    files = files_under(old)
    assert "not been handed over" in inner.refusal("clean", "--orphan-age=0s", "--no-writers")
    assert files_under(old) == files


def test_a_table_around_it_does_not_delete_them(lake, source, old):
    files = files_under(old)
    around = json.loads(file_of(source).read_text()) | {"location": f"file://{old}"}
    (old / "around.metadata.json").write_text(json.dumps(around))
    ok(lake.namespace.table("t").drop())
    ok(lake.namespace.register("around", old / "around.metadata.json"))
    lake.purge("around")
    assert files_under(old) == files


def test_what_is_handed_over_no_longer_follows_its_source(new, old, lake, source):
    new.run("imported", "hand-over", "-y", "shop.t", check=True)
    assert Import(new, old).ok()["shop.t"] == "unchanged"
    source.append(ROWS)
    assert Import(new, old).outcomes["shop.t"] == "conflict"
    assert (held(new), lake.rows("t")) == ({}, 6)
    audit = new.run("audit", check=True).stdout
    assert audit.index("table.import") < audit.index("table.hand-over")


@pytest.mark.parametrize("words", [[], ["shop.t", "shop.other"], ["shop.t", "--all"]])
def test_an_unclear_hand_over_releases_nothing(new, lake, words):
    assert new.run("imported", "hand-over", "-y", *words).returncode != 0
    assert held(new) == {"shop.t": False}
