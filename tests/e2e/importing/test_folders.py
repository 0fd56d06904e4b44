"""`tarn import FOLDER`, on folders that PyIceberg and Spark wrote."""

import gzip
import shutil
import uuid

import pytest

from importing.support import ROWS, Import, file_of, rows_in
from rig import spark
from support.gcs import Storage
from support.rest import Api, files_under, local, ok


def imported_file(server, space, name):
    return local(server.pyiceberg().load_table((space, name)).metadata_location)


def leftover_beside(table):
    """What a writer leaves that loses a race: a file with the winner's number."""
    winner = file_of(table)
    return shutil.copy(winner, winner.with_name(f"{winner.name[:5]}-{uuid.uuid4()}.metadata.json"))


def test_each_table_is_named_after_its_folders_and_read_at_its_newest(new, old, write):
    write(old / "shop.db/sales", appends=5, **{"write.metadata.previous-versions-max": "1"})
    write(old / f"shop.db/eu/returns-{uuid.uuid4().hex}", appends=2)
    write(old / "hr/staff", **{"format-version": "1"})
    before = files_under(old)
    names = ["hr", "hr.staff", "shop", "shop.eu", "shop.eu.returns", "shop.sales"]

    assert Import(new, old, "--dry-run").ok() == dict.fromkeys(names, "imported")
    assert new.pyiceberg().list_namespaces() == []
    assert Import(new, old).ok() == dict.fromkeys(names, "imported")
    assert Import(new, old).ok() == dict.fromkeys(names, "unchanged")

    assert [rows_in(new, n) for n in ("shop.sales", "shop.eu.returns", "hr.staff")] == [15, 6, 3]
    assert files_under(old) == before


def test_a_source_that_deleted_the_imported_version_is_followed(new, old, write):
    table = write(old / "shop/t")
    Import(new, old).ok()
    imported = file_of(table)
    table.append(ROWS)
    imported.unlink()
    assert Import(new, old).ok()["shop.t"] == "followed"
    assert rows_in(new, "shop.t") == 6


def test_sparks_hadoop_tables(new, old, tmp_path):
    session = spark.start(new, tmp_path)
    try:
        session.conf.set("spark.sql.catalog.old", "org.apache.iceberg.spark.SparkCatalog")
        session.conf.set("spark.sql.catalog.old.type", "hadoop")
        session.conf.set("spark.sql.catalog.old.warehouse", f"file://{old}")
        session.sql(
            "CREATE TABLE old.shop.sales (id INT) "
            "TBLPROPERTIES ('write.metadata.compression-codec' = 'gzip')"
        )
        session.sql("INSERT INTO old.shop.sales VALUES (1), (2)")
        assert Import(new, old).ok()["shop.sales"] == "imported"
        assert imported_file(new, "shop", "sales").name == "v2.gz.metadata.json"

        session.sql("INSERT INTO old.shop.sales VALUES (3)")
        # Hadoop writes the hint after its commit, and may never get that far.
        (old / "shop/sales/metadata/version-hint.text").write_text("2")
        assert Import(new, old).ok()["shop.sales"] == "followed"
        assert session.table("lake.shop.sales").count() == 3
    finally:
        session.stop()


def test_hadoops_uncommitted_file_and_its_older_name_for_gzip(new, old, write):
    table = write(old / "shop/t", appends=2)
    folder = file_of(table).parent
    first, second, third = sorted(folder.glob("*.json"))
    first.rename(folder / "v9.metadata.json")
    (folder / "v10.metadata.json.gz").write_bytes(gzip.compress(second.read_bytes()))
    second.unlink()
    third.rename(folder / "12345678-0000-4000-8000-000000000000.metadata.json")
    Import(new, old).ok()
    assert imported_file(new, "shop", "t").name == "v10.metadata.json.gz"


def test_tables_that_share_a_folder_are_told_apart(new, old, write):
    tables = [write(old / "shop/t", appends=n) for n in (3, 1)]
    Import(new, old).ok()
    rows = [rows_in(new, f"shop.t_{str(table.metadata.table_uuid)[:8]}") for table in tables]
    assert rows == [9, 3]


def test_a_table_that_moved_is_imported_once(new, old, write):
    table = write(old / "shop/before")
    table.transaction().set_properties(
        {"write.metadata.path": f"{old}/shop/after"}
    ).commit_transaction()
    assert Import(new, old).ok() == {"shop": "imported", "shop.after": "imported"}


@pytest.mark.parametrize("way_out", ["hint", "file", "commit"])
def test_two_files_with_the_highest_number_are_not_guessed_between(new, old, write, way_out):
    table = write(old / "shop/t")
    write(old / "shop/other")
    leftover = leftover_beside(table)
    first = Import(new, old)
    assert leftover.name in first.failed()
    assert first.outcomes == {"shop": "imported", "shop.other": "imported"}

    if way_out == "hint":
        leftover.with_name("version-hint.text").write_text(file_of(table).name + "\n")
    if way_out == "commit":
        table.append(ROWS)
    Import(new, *([file_of(table), "--into", "shop"] if way_out == "file" else [old])).ok()
    assert imported_file(new, "shop", "t") == file_of(table)


def test_an_older_file_does_not_stand_in_for_a_damaged_one(new, old, write):
    newest = file_of(write(old / "shop/t", appends=2))
    write(old / "shop/other")
    newest.write_bytes(newest.read_bytes()[:100])
    run = Import(new, old)
    assert f"{newest} is not valid" in run.failed()
    assert "shop.t" not in run.outcomes


def test_a_table_in_no_namespace_needs_one(new, old, write):
    write(old / "t")
    assert "--into" in Import(new, old / "t").failed()
    assert list(Import(new, old / "t", "--into", "a.b").ok()) == ["a", "a.b", "a.b.t"]


def test_links_are_reported_and_not_followed(new, old, write, tmp_path):
    write(old / "shop/t")
    write(tmp_path / "elsewhere/u")
    (old / "linked").symlink_to(tmp_path / "elsewhere")
    run = Import(new, old)
    assert "symbolic link" in run.failed()
    assert list(run.outcomes) == ["shop", "shop.t"]


def test_refusals_say_what_to_fix(tarn, old, write):
    write(old / "shop/t")
    assert "--allow-location" in Import(tarn, old).failed()
    assert "no table or view" in Import(tarn, tarn.warehouse / "nothing").failed()
    assert "Catalog does not exist" in Import(tarn, old, "--catalog", "nothing").failed()


def test_a_built_in_bucket_with_a_view_and_more_than_a_page_of_names(new):
    bucket = Storage(new).create_bucket()
    shop = Api.of(new).create_namespace("shop", properties={"location": f"{bucket.uri}/old/shop"})
    table, view = shop.create_table("t"), shop.create_view("v")
    ok(table.append(1))
    folder = table.metadata()["location"].removeprefix(f"{bucket.uri}/")
    bucket.put(f"{folder}/metadata/")
    for number in range(1000):
        bucket.put(f"{folder}/metadata/0-{number}.avro")
    files = [each.metadata_location() for each in (table, view)]
    ok(table.drop())
    ok(view.drop())
    assert Import(new, f"{bucket.uri}/old").ok()["shop.v"] == "imported"
    assert [each.metadata_location() for each in (table, view)] == files
