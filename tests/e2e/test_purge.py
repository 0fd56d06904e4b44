"""Purge deletes what a table's metadata reaches and owns, and nothing else."""

import pyarrow.parquet as pq
import pytest

from support import bodies
from support.lake import ROWS, Lake, existing
from support.rest import Api, local, ok


def stray_parquet(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(ROWS, path)
    return path


def purge_and_check(lake, purged, spared):
    """The files of one table go, and every file of the other stays."""
    doomed, kept = lake.files(purged), lake.files(spared)
    lake.purge(purged)
    assert existing(doomed | kept) == kept
    assert lake.rows(spared) == 3


def test_purge_deletes_every_version_but_no_stray_file(lake):
    table = lake.write("t")
    table.overwrite(ROWS)
    stray = stray_parquet(local(table.location()) / "data/stray.parquet")
    files = lake.files("t")
    lake.purge("t")
    assert existing(files | {stray}) == {stray}


def test_a_plain_drop_deletes_nothing(lake):
    lake.write("t")
    lake.write("other")
    files = lake.files("t")
    lake.catalog.drop_table((*lake.namespace.levels, "t"))
    lake.purge("other")
    assert existing(files) == files


def test_a_table_with_gc_off_keeps_its_files(lake):
    lake.write("t", **{"gc.enabled": "false"})
    files = lake.files("t")
    lake.purge("t")
    assert not lake.namespace.table("t").exists()
    assert existing(files) == files


def test_a_renamed_table_is_safe_from_the_next_of_its_name(lake):
    first = lake.write("t")
    ok(lake.namespace.table("t").rename(lake.namespace.table("old")))
    assert lake.write("t").location() != first.location()
    purge_and_check(lake, "t", "old")


@pytest.mark.parametrize(
    ("purged", "spared"), [("a", "a"), ("a", "a/b"), ("a/b", "a"), ("a", "ab"), ("ab", "a")]
)
def test_overlapping_locations(lake, folder, purged, spared):
    lake.write("purged", folder / purged)
    lake.write("spared", folder / spared)
    purge_and_check(lake, "purged", "spared")


@pytest.mark.parametrize(("purged", "spared"), [("root", "plain"), ("plain", "root")])
def test_a_table_at_the_warehouse_root(own_tarn, purged, spared):
    lake = Lake(own_tarn, Api.of(own_tarn).create_namespace("shop"))
    lake.write("root", own_tarn.warehouse)
    lake.write("plain")
    purge_and_check(lake, purged, spared)


def test_a_file_registered_twice_goes_with_its_last_table(lake):
    ok(lake.namespace.register("twin", lake.write("t").metadata_location))
    lake.load("t").append(ROWS)
    files = lake.files("t")
    purge_and_check(lake, "t", "twin")
    lake.purge("twin")
    assert not existing(files)


@pytest.mark.parametrize("through_link", [False, True])
def test_a_manifest_entry_outside_the_warehouse_is_spared(lake, tmp_path, through_link):
    table = lake.write("t")
    outside = named = stray_parquet(tmp_path / "outside.parquet")
    if through_link:
        link = local(table.location()) / "link"
        link.symlink_to(tmp_path)
        named = link / outside.name
    own = lake.files("t")
    table.add_files([f"file://{named}"])
    lake.purge("t")
    assert existing(own | {outside}) == {outside}


@pytest.mark.parametrize("inner", ["beside", "thief/inside"])
def test_a_manifest_entry_in_another_table_is_spared(lake, folder, inner):
    thief = lake.write("thief", folder / "thief")
    owner = lake.write("owner", folder / inner)
    unlisted = stray_parquet(folder / inner / "data/uncommitted.parquet")
    thief.add_files([f"file://{unlisted}", *(t.file.file_path for t in owner.scan().plan_files())])
    named, kept = lake.files("thief"), lake.files("owner") | {unlisted}
    lake.purge("thief")
    assert existing(named | kept) == kept


def test_a_file_that_another_table_has_added_is_spared(lake):
    paths = [task.file.file_path for task in lake.write("t").scan().plan_files()]
    lake.write("heir").add_files(paths)
    files = lake.files("t")
    lake.purge("t")
    assert (existing(files), lake.rows("heir")) == (set(map(local, paths)), 6)


def test_a_manifest_list_in_another_table_is_spared(lake):
    borrowed = lake.write("owner").current_snapshot().manifest_list
    thief = lake.namespace.create_table("thief")
    ok(thief.post(bodies.append(thief.metadata(), 1, manifest_list=borrowed)))
    files = lake.files("owner")
    lake.purge("thief")
    assert existing(files) == files
