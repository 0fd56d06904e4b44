"""Cleaning deletes old files that nothing reaches, and in doubt nothing."""

import uuid

import pytest

from rig.appends import write_files
from support.lake import existing
from support.rest import files_under, local, ok
from support.upkeep import Kept, make_old, rows_of


def plant(folder, name=None):
    path = folder / (name or f"{uuid.uuid4()}.parquet")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("orphan")
    return path


@pytest.fixture
def kept(lake):
    return Kept.create(lake, appends=2)


def test_only_old_orphans_go(kept):
    orphans = {plant(kept.folder / inner) for inner in ("data", "data/k=1", "metadata", ".")}
    orphans.add(plant(kept.folder / "data", ".lost.parquet.crc").with_name("lost.parquet"))
    plant(kept.folder / "data", "lost.parquet")
    hidden = {plant(kept.folder / "data", name) for name in ("_SUCCESS", ".keep", "_tmp/part")}
    make_old(*kept.files())
    young = plant(kept.folder / "data")

    output = kept.attempt("clean", "--dry-run").stdout
    assert all(str(path) in output for path in existing(orphans))
    assert kept.run("clean")["deleted-files"] == len(orphans)
    assert kept.files() == kept.lake.files("t") | hidden | {young}


def test_a_stopped_streams_files_stay_for_the_writer_age(kept):
    kept.load().append(rows_of(2), snapshot_properties={"flink.job-id": "stopped"})
    pending = plant(kept.folder / "data")
    make_old(pending)
    kept.run("clean")
    assert pending.exists()
    kept.run("clean", "--no-writers")
    assert not pending.exists()


def test_an_unsafe_age_needs_the_operators_word(kept):
    young = plant(kept.folder / "data")
    assert "--no-writers" in kept.refusal("clean", "--orphan-age=1h")
    assert young.exists()


@pytest.mark.parametrize("damage", [lambda path: path.unlink(), lambda path: path.write_text("x")])
@pytest.mark.parametrize("suffix", ["-m0.avro", "list"])
def test_a_manifest_that_cannot_be_read_stops_it(kept, damage, suffix):
    plant(kept.folder / "data")
    first = local(kept.load().snapshots()[0].manifest_list)
    damage(first if suffix == "list" else kept.files(suffix).pop())
    files = kept.files()
    make_old(*files)
    assert "any file may be in use" in kept.refusal("clean")
    assert kept.files() == files


def test_a_file_that_is_named_through_a_link_stays(kept, tmp_path):
    (tmp_path / "link").symlink_to(kept.folder)
    table = kept.load()
    [file] = write_files(table, [{"id": [2]}])
    table.add_files([f"file://{tmp_path}/link/data/{local(file).name}"])
    outside = plant(tmp_path / "outside")
    (kept.folder / "data/out").symlink_to(outside.parent)
    make_old(outside, *kept.files())
    assert kept.run("clean").get("deleted-files", 0) == 0
    assert (kept.ids(), outside.exists()) == ([0, 1, 2], True)


@pytest.mark.parametrize("inner", ["a", "a/data", "a/data/b"])
@pytest.mark.parametrize("state", ["live", "dropped", "purged"])
def test_a_neighbours_files_stay(lake, folder, inner, state):
    kept = Kept.create(lake, appends=1, location=folder / "a")
    other = Kept.create(lake, "other", appends=1, location=folder / inner)
    files, orphan = lake.files("other"), plant(kept.folder / "metadata")
    if state != "live":
        ok(other.entry.drop(purgeRequested=str(state == "purged")))
    make_old(*files_under(folder))
    kept.run("clean")
    assert existing(files | {orphan}) == files


def test_a_neighbour_that_lacks_a_manifest_stops_it(lake, folder):
    kept, other = (Kept.create(lake, name, 1, location=folder) for name in ("t", "other"))
    local(other.load().current_snapshot().manifest_list).unlink()
    files = kept.files()
    make_old(*files)
    assert "other, which shares the location" in kept.refusal("clean")
    assert kept.files() == files


def test_a_file_that_another_table_names_through_a_link_stays(lake, kept, tmp_path):
    (tmp_path / "link").symlink_to(kept.folder)
    [file] = map(local, write_files(kept.load(), [{"id": [2]}]))
    Kept.create(lake, "other").load().add_files([f"file://{tmp_path}/link/data/{file.name}"])
    make_old(file)
    assert kept.run("clean")["others-files"] == 1
    assert file.exists()


@pytest.mark.parametrize("cleaned", ["root", "plain"])
def test_the_table_at_the_warehouse_root(own_lake, cleaned):
    warehouse = own_lake.server.warehouse
    root = Kept.create(own_lake, "root", appends=1, location=warehouse)
    plain = Kept.create(own_lake, "plain", appends=1)
    borrowed = write_files(plain.load(), [{"id": [5]}])
    root.load().add_files(borrowed)
    # Tables in a namespace called `data` lie inside the root table's data folder.
    own_lake.catalog.create_namespace("data")
    own_lake.catalog.create_table("data.gone", rows_of().schema).append(rows_of(1))
    own_lake.catalog.drop_table("data.gone")
    own_lake.server.run("dropped", "forget", "-y", "--all", check=True)
    for name in ("data/prices.csv", f"data/part-0-{uuid.uuid4()}.parquet", "jars/job.jar"):
        plant(warehouse, name)
    files = files_under(warehouse)
    orphan = plant(Kept(own_lake, cleaned).folder / "data")
    make_old(orphan, *files)
    Kept(own_lake, cleaned).run("clean")
    assert files_under(warehouse) == files
