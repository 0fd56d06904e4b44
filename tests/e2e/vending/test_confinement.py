"""What a table's credentials reach: in built-in buckets, through MinIO's STS, and by signing."""

import pytest

from support import bodies
from support.rest import failed, ok
from vending.lakes import READER, WRITER, SessionLake, file_of


def assert_shut_out(lake, engine, file, own):
    """Of `file` and its folder. `own` is a file that the engine has every right to."""
    folder = file.rpartition("/")[0]
    assert engine.read(file) == 403
    assert engine.list(f"{folder}/") == 403
    assert engine.write(file) == 403
    assert engine.write_in_parts(f"{folder}/new") == 403
    assert engine.copy(file, f"{own}.copy") == 403
    assert engine.copy(own, file) == 403
    assert engine.delete(file) == 403
    assert lake.read(file) == b"rows"


def test_a_reader_reads_and_changes_nothing(lake):
    table = lake.table()
    engine, file = lake.engine(lake.person(READER, table), table), file_of(table)
    assert engine.read(file) == engine.read(table.metadata_location()) == 200
    assert engine.list(table.metadata()["location"] + "/") == 200
    assert engine.write(file) == engine.write(f"{file}2") == 403
    assert engine.write_in_parts(f"{file}2") == engine.copy(file, f"{file}2") == 403
    assert engine.delete(file) == 403
    assert lake.read(file) == b"rows"


@pytest.mark.parametrize("name", ["plain", "city=a b+c&d%2F~é*'(x):@,;$/f"])
def test_a_writer_does_all_that_engines_need(lake, name):
    table = lake.table()
    engine, file = lake.engine(lake.person(WRITER, table), table), file_of(table, name)
    assert engine.write(file) == engine.copy(file, f"{file}2") == 200
    assert engine.write_in_parts(f"{file}3") == engine.list(file) == 200
    assert lake.read(f"{file}2") == lake.read(f"{file}3") == b"written"
    assert engine.delete(file) == 204
    assert engine.read(file) == 404


@pytest.mark.parametrize("role", [READER, "owner"])
def test_no_other_table_is_reached_whatever_the_callers_rights(lake, role):
    table = lake.table("sales")
    engine = lake.engine(lake.person(role), table)
    assert engine.read(file_of(table)) == 200
    for other in [lake.table(), lake.table("sales2"), lake.table("sales-old"), lake.table("sale")]:
        assert_shut_out(lake, engine, file_of(other), file_of(table))
    assert engine.list(f"{lake.root}/sales") == engine.list(f"{lake.root}/") == 403


@pytest.mark.parametrize("inside", ["inner", "data/inner", "data/in*r", "metadata/$inner"])
def test_a_table_inside_is_not_reached(lake, inside):
    outer, inner = lake.table("outer"), lake.table(f"outer/{inside}")
    engine = lake.engine(lake.person(WRITER), outer)
    assert engine.read(file_of(outer)) == engine.write(file_of(outer, "new")) == 200
    assert engine.read(outer.metadata_location()) == 200
    assert_shut_out(lake, engine, file_of(inner), file_of(outer))
    assert engine.list(inner.metadata()["location"].rpartition("/")[0] + "/") == 403


@pytest.mark.parametrize("inside", ["inner", "data/inner"])
def test_nor_is_one_that_waits_for_its_purge(lake, inside):
    outer, inner = lake.table("outer"), lake.table(f"outer/{inside}")
    file = file_of(inner)
    ok(inner.drop(purgeRequested="true"))
    assert_shut_out(lake, lake.engine(lake.person(WRITER), outer), file, file_of(outer))


def test_a_shared_folder_takes_the_right_on_one_that_waits_for_its_purge(lake):
    one, other = lake.table("shared"), lake.table("shared")
    ok(other.drop(purgeRequested="true"))
    ann = lake.person(WRITER, one)
    assert "another table" in failed(ann.at(one).api.get(f"{one.path}/credentials"), 403)


def test_the_table_around_is_not_reached(lake):
    outer, inner = lake.table("outer"), lake.table("outer/inner")
    engine = lake.engine(lake.person(WRITER), inner)
    assert engine.read(file_of(inner)) == 200
    assert_shut_out(lake, engine, file_of(outer), file_of(inner))


@pytest.mark.parametrize("folder", ["", "shop"])
def test_a_table_where_others_will_be_made_does_not_reach_them(lake, folder):
    first = lake.table(folder)
    engine = lake.engine(lake.person(WRITER), first)
    assert engine.write(file_of(first, "new")) == 200
    assert_shut_out(lake, engine, file_of(lake.table()), file_of(first))


def test_a_folder_with_many_tables_inside_is_left_out(lake):
    outer = lake.table("outer")
    inner = [lake.table(f"outer/data/{i}") for i in range(10)]
    engine = lake.engine(lake.person(READER), outer)
    assert engine.read(outer.metadata_location()) == 200
    assert {engine.read(file_of(each)) for each in inner} == {403}


def test_a_shared_folder_takes_the_right_on_both_tables(lake):
    one, other = lake.table("shared"), lake.table("shared")
    ann = lake.person(WRITER, one)
    assert lake.load(ann, one)["config"] == {}
    assert "another table" in failed(ann.at(one).api.get(f"{one.path}/credentials"), 403)
    lake.project.grant(ann.member, READER, other)
    engine = lake.engine(ann, one)
    assert (engine.read(file_of(one)), engine.write(file_of(one))) == (200, 403)
    lake.project.grant(ann.member, WRITER, other)
    assert lake.engine(ann, one).write(file_of(one)) == 200


def test_data_paths_and_former_locations_are_covered(lake):
    table = lake.table("old", properties={"write.data.path": f"{lake.root}/elsewhere"})
    former = file_of(table)
    ok(table.update(bodies.update("set-location", location=f"{lake.root}/new")))
    engine = lake.engine(lake.person(WRITER, table), table)
    assert engine.read(former) == 200
    assert engine.write(f"{lake.root}/elsewhere/f") == engine.write(file_of(table)) == 200
    assert engine.write(f"{lake.root}/f") == 403


@pytest.mark.parametrize(
    ("folder", "lookalike"),
    [
        ("a*", "ab"),
        ("*", "b"),
        ("a?", "ab"),
        ("a${*}", "a${b}"),
        ("${aws:username}", "tarn-root"),
        ('a","arn:aws:s3:::*', "b"),
        ('a"]},{"x\\', "a"),
        ("a'b é", "a"),
    ],
)
def test_characters_special_to_a_policy_widen_nothing(lake, folder, lookalike):
    table, other = lake.table(folder), lake.table(lookalike)
    ann = lake.person(WRITER, table)
    if isinstance(lake, SessionLake) and set(folder) & set("*?$"):
        assert lake.load(ann, table)["config"] == {}
        assert "literally" in failed(ann.at(table).api.get(f"{table.path}/credentials"), 400)
        return
    engine = lake.engine(ann, table)
    assert engine.read(file_of(table)) == 200
    assert_shut_out(lake, engine, file_of(other), file_of(table))


def test_a_staged_table_is_writable_before_and_after_its_commit(lake):
    other, ann = lake.table(), lake.person(WRITER)
    staged = lake.stage(ann, "new")
    engine, file = lake.engine_of(ann, staged), staged["metadata"]["location"] + "/data/f"
    assert engine.write(file) == 200
    assert_shut_out(lake, engine, file_of(other), file)
    ok(ann.at(lake.shop).table("new").post(bodies.finish_staged(staged["metadata"])))
    assert engine.write(f"{file}2") == 200


def test_whoever_may_only_see_metadata_gets_nothing(lake):
    table, ann = lake.table(), lake.person("bigquery.metadataViewer")
    loaded = lake.load(ann, table)
    assert loaded["config"] == {}
    assert "storage-credentials" not in loaded
    assert "getData" in failed(ann.at(table).api.get(f"{table.path}/credentials"), 403)
