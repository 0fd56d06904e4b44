"""Creating, renaming, registering and dropping tables."""

import gzip
import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from support import bodies
from support.lake import existing
from support.rest import Api, Namespace, failed, files_under, local, ok


def test_a_new_table_is_in_the_warehouse_before_the_reply(tarn, namespace):
    made = ok(namespace.post("tables", bodies.new_table("t")))
    file = local(made["metadata-location"])
    assert file.is_relative_to(tarn.warehouse)
    assert json.loads(file.read_bytes()) == made["metadata"] == namespace.table("t").metadata()
    failed(namespace.post("tables", bodies.new_table("t")), 409, kind="AlreadyExistsException")


def test_a_load_among_many_notices_at_once_that_the_file_has_gone(tarn, namespace):
    table, done = namespace.create_table("t"), threading.Event()
    file = local(table.metadata_location())

    def read():
        api = Api.of(tarn)
        while not done.is_set():
            assert api.get(table.path).status_code in (200, 404)

    with ThreadPoolExecutor() as pool:
        readers = [pool.submit(read) for _ in range(4)]
        try:
            for _ in range(50):
                ok(table.get())
                aside = file.rename(file.with_suffix(".aside"))
                failed(table.get(), 404)
                aside.rename(file)
        finally:
            done.set()
    for reader in readers:
        reader.result()


def test_a_staged_table_appears_only_on_commit(namespace):
    staged = ok(namespace.post("tables", bodies.new_table("t", stage_create=True)))
    table = namespace.table("t")
    assert staged.get("metadata-location") is None
    assert not files_under(local(staged["metadata"]["location"]))
    assert not table.exists()

    ok(table.post(bodies.finish_staged(staged["metadata"])))

    assert namespace.names() == ["t"]
    assert table.metadata()["table-uuid"] == staged["metadata"]["table-uuid"]


def test_the_second_of_two_staged_tables_loses(namespace):
    first, second = (
        ok(namespace.post("tables", bodies.new_table("t", stage_create=True)))["metadata"]
        for _ in range(2)
    )
    ok(namespace.table("t").post(bodies.finish_staged(first)))
    failed(namespace.table("t").post(bodies.finish_staged(second)), 409)
    assert namespace.table("t").metadata()["table-uuid"] == first["table-uuid"]


def test_another_commit_of_a_staged_table_is_no_replay(namespace):
    staged = ok(namespace.post("tables", bodies.new_table("t", stage_create=True)))["metadata"]
    first, other = (
        bodies.finish_staged(staged, *bodies.append(staged, n)["updates"]) for n in (1, 2)
    )
    table = namespace.table("t")
    ok(table.post(first))
    ok(table.post(first))
    failed(table.post(other), 409)
    assert table.snapshot_ids() == [1]


def test_rename_moves_the_name_alone(api, namespace, table):
    before = table.metadata()
    destination = api.create_namespace(*namespace.levels, "child").table("u")
    ok(table.rename(destination))
    assert not table.exists()
    assert destination.metadata() == before


def test_refused_renames(api, namespace, table):
    failed(table.rename(namespace.create_table("taken")), 409)
    failed(table.rename(namespace.create_view("view")), 409)
    nowhere = Namespace(api, ("nowhere",)).table("t")
    failed(table.rename(nowhere), 404, kind="NoSuchNamespaceException")
    failed(namespace.table("absent").rename(namespace.table("u")), 404, kind="NoSuchTableException")
    assert table.exists()


def test_a_metadata_tables_name_is_a_missing_table(api, namespace, table):
    snapshots = Namespace(api, (*namespace.levels, table.name)).table("snapshots")
    failed(snapshots.get(), 404, kind="NoSuchTableException")


def test_an_unregistered_table_keeps_its_files_and_can_return(lake):
    lake.write("t")
    files, table = lake.files("t"), lake.namespace.table("t")
    before = table.metadata()

    last = ok(table.api.post(f"{table.path}/unregister"))
    assert last["metadata"] == before
    assert not table.exists()
    assert existing(files) == files

    ok(lake.namespace.register("back", last["metadata-location"]))
    assert lake.rows("back") == 3


def test_register_overwrites_only_when_asked(namespace, table):
    first = table.metadata_location()
    ok(table.append(1))
    failed(namespace.register("t", first), 409)
    assert table.snapshot_ids() == [1]

    ok(namespace.register("t", first, overwrite=True))
    assert (table.metadata_location(), table.snapshot_ids()) == (first, [])
    ok(table.append(2))


@pytest.mark.parametrize("content", [b"", b"{}", b"not json", gzip.compress(b"{}")[:-4]])
def test_a_damaged_file_is_not_registered(namespace, folder, content):
    folder.mkdir()
    (folder / "v1.metadata.json").write_bytes(content)
    failed(namespace.register("t", folder / "v1.metadata.json"), 400)
    failed(namespace.register("t", folder / "absent.metadata.json"), 400, 404)
    assert namespace.names() == []


def test_unknown_fields_survive_a_commit(namespace, table):
    ok(table.append(1))
    metadata, file = table.metadata(), local(table.metadata_location())
    for holder in (metadata, metadata["snapshots"][0]):
        holder["from-the-future"] = {"ids": [2**62 + 1]}
    newer = file.with_name("newer.metadata.json")
    newer.write_text(json.dumps(metadata))
    ok(namespace.register("t", newer, overwrite=True))

    after = ok(table.append(2))["metadata"]
    for holder in (after, after["snapshots"][0]):
        assert holder["from-the-future"] == {"ids": [2**62 + 1]}


def test_compressed_metadata_is_gzip_and_registers(namespace, table):
    reply = ok(table.update(bodies.set_properties({"write.metadata.compression-codec": "gzip"})))
    location = reply["metadata-location"]
    assert location.endswith(".gz.metadata.json")
    assert json.loads(gzip.decompress(local(location).read_bytes())) == reply["metadata"]
    assert ok(namespace.register("again", location))["metadata"] == reply["metadata"]


def test_data_and_metadata_paths_may_lie_inside_the_table(table):
    location = table.metadata()["location"]
    paths = {"write.data.path": f"{location}/rows", "write.metadata.path": f"{location}/meta"}
    reply = ok(table.update(bodies.set_properties(paths)))
    assert reply["metadata-location"].startswith(f"{location}/meta/")


def test_old_metadata_files_go_when_asked(tarn, table):
    keep_two = {
        "write.metadata.delete-after-commit.enabled": "true",
        "write.metadata.previous-versions-max": "2",
    }
    ok(table.update(bodies.set_properties(keep_two)))
    files = [local(ok(table.append(n))["metadata-location"]) for n in range(1, 6)]
    tarn.process.wait_for("deletions", lambda: files_under(files[0].parent) == set(files[-3:]))


def test_metrics_are_taken(namespace, table):
    report = {
        "report-type": "commit-report",
        "table-name": "t",
        "snapshot-id": 1,
        "sequence-number": 1,
        "operation": "append",
        "metrics": {"attempts": {"unit": "count", "value": 1}},
    }
    assert namespace.post("tables/t/metrics", report).status_code == 204
    failed(namespace.post("tables/absent/metrics", report), 404)
