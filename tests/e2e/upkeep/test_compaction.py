"""Compaction keeps the rows, whatever happens beside it."""

import itertools
import random
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pyiceberg.transforms import IdentityTransform

from access.people import Caller
from rig.appends import write_files
from support.rest import failed, local, ok
from support.sql import Sql
from support.upkeep import Kept, rows_of


def data_files(kept):
    return [task.file for task in kept.load().scan().plan_files()]


def add_small_files(kept, count, rows=1):
    table = kept.load()
    batches = ({"id": list(range(n * rows, (n + 1) * rows))} for n in range(count))
    table.add_files(write_files(table, batches), check_duplicate_files=False)


def runs_path(kept):
    return f"/admin/v1/catalogs/lakehouse{kept.entry.path}/upkeep/runs"


def test_a_dry_run_says_what_a_run_then_does_and_a_second_does_nothing(lake):
    kept = Kept.create(lake, appends=6)
    files = kept.files()
    assert "6 files would be rewritten as 1" in kept.attempt("compact", "--dry-run").stdout
    assert kept.files() == files
    assert "6 files rewritten as 1" in kept.attempt("compact").stdout
    assert (len(data_files(kept)), kept.ids()) == (1, list(range(6)))
    assert kept.load().current_snapshot().summary.operation.value == "replace"

    location = kept.entry.metadata_location()
    assert "rewritten-files" not in kept.run("compact")
    assert kept.entry.metadata_location() == location
    history = [(run["task"], run["state"], run["dry-run"]) for run in kept.runs()]
    assert history == [("compact", "done", dry) for dry in (False, False, True)]
    assert "6 files rewritten as 1" in kept.attempt("runs").stdout


def test_files_stay_in_their_partitions_and_specs(lake):
    kept = Kept(lake)
    table = lake.catalog.create_table(kept.name, pa.schema({"id": pa.int64(), "k": pa.string()}))
    keys = ["a", None, "", "a/b"]
    for step in range(4):
        if step == 2:
            with table.update_spec() as update:
                update.add_identity("k")
        table.append(pa.table({"id": range(4 * step, 4 * step + 4), "k": keys}))
    assert kept.run("compact")["new-files"] == 5
    counts = {(f.spec_id, *f.partition._data): f.record_count for f in data_files(kept)}
    assert counts == {(0,): 8} | {(1, key): 2 for key in keys}
    assert sorted(kept.load().scan("k = ''").to_arrow()["id"].to_pylist()) == [2, 6, 10, 14]


def test_the_sort_order_holds_throughout_a_file(lake):
    kept = Kept.create(lake)
    table = kept.load()
    with table.update_sort_order() as update:
        update.desc("id", IdentityTransform())
    ids = random.Random(0).sample(range(600_000), 600_000)
    table.add_files(write_files(table, ({"id": ids[n::4]} for n in range(4))))
    kept.run("compact")
    [file] = data_files(kept)
    assert file.sort_order_id == kept.load().sort_order().order_id
    written = pq.ParquetFile(local(file.file_path))
    assert written.num_row_groups > 1
    assert written.read()["id"].to_pylist() == sorted(ids, reverse=True)


def test_bins_keep_to_the_target_size_and_the_budget(lake):
    kept = Kept.create(lake)
    add_small_files(kept, 12)
    size = max(file.file_size_in_bytes for file in data_files(kept))
    kept.load().transaction().set_properties(
        {"write.target-file-size-bytes": str(4 * size)}
    ).commit_transaction()
    assert kept.run("compact", f"--budget={5 * size}")["rewritten-files"] == 4
    assert kept.run("compact", "--dry-run")["planned-new-files"] == 2
    assert kept.ids() == list(range(12))


def test_small_manifests_are_merged_even_if_no_file_is(lake):
    kept = Kept.create(lake, appends=6, properties={"write.target-file-size-bytes": "100"})
    files = {file.file_path for file in data_files(kept)}
    assert kept.run("compact")["merged-manifests"] == 6
    table = kept.load()
    assert len(table.current_snapshot().manifests(table.io)) == 1
    assert {file.file_path for file in data_files(kept)} == files


def test_a_missing_file_is_named_and_nothing_changes(lake):
    kept = Kept.create(lake, appends=3)
    lost = kept.files(".parquet").pop()
    lost.unlink()
    files = kept.files()
    assert f"{lost.name} is missing" in kept.refusal("compact")
    assert kept.files() == files
    assert kept.runs()[0]["state"] == "failed"


def test_a_stream_without_retries_goes_on_beside_it(lake):
    kept = Kept.create(lake, appends=2)
    done = threading.Event()

    def stream(table):
        for number in itertools.count(2):
            table.append(rows_of(number))
            if done.is_set():
                return number + 1
        return None

    with ThreadPoolExecutor(1) as pool:
        streaming = pool.submit(stream, kept.load())
        try:
            rewritten = 0
            while rewritten < 5 and not streaming.done():
                rewritten += "rewritten-files" in kept.run("compact")
        finally:
            done.set()
    assert kept.ids() == list(range(streaming.result()))


def test_a_row_that_is_deleted_meanwhile_stays_deleted(tarn, lake):
    kept = Kept.create(lake)
    add_small_files(kept, 300)
    admin, sql = Caller(tarn, tarn.token), Sql(tarn, lake.namespace.levels[0])
    sql("SELECT 1")
    deleted = set()
    for number in range(3):
        run = ok(admin.post(runs_path(kept), {"task": "compact"}))["id"]
        job = sql.start(f"DELETE t WHERE id = {number}")
        if job.exception() is None:
            deleted.add(number)
        tarn.process.wait_for(
            "the run", lambda run=run: "ended" in ok(admin.get(f"{runs_path(kept)}/{run}"))
        )
    assert deleted
    assert kept.ids() == sorted(set(range(300)) - deleted)


def test_a_kill_at_any_point_loses_nothing(own_lake):
    kept, server = Kept.create(own_lake), own_lake.server
    admin, dice, cut = Caller(server, server.token), random.Random(0), set()
    requests = [
        {"task": "compact"},
        {"task": "expire", "settings": {"snapshot-age-ms": 0}},
        {"task": "clean", "settings": {"orphan-age-ms": 0}, "no-writers": True},
    ]
    for round_number in range(1, 6):
        add_small_files(kept, 150)
        for request in requests:
            ok(admin.post(runs_path(kept), request))
            threading.Event().wait(dice.uniform(0, 0.03 * round_number**2) * (round_number > 1))
            server.restart(signal.SIGKILL)
            assert kept.ids() == sorted(list(range(150)) * round_number)
    for run in kept.runs():
        assert run["state"] == "done" or "server stopped" in run["error"]
        cut |= {run["task"]} if run["state"] == "failed" else set()
    assert "compact" in cut
    kept.tidy()
    assert kept.files() == own_lake.files("t")
    assert len(kept.files(".parquet")) == 1


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"task": "vacuum"}, "compact, expire or clean"),
        ({"task": "clean", "dryRun": True}, "dryRun"),
        ({"task": "expire", "settings": {"age": 1}}, "no setting age"),
        ({"task": "expire", "settings": {"keep-snapshots": 0}}, "from 1"),
    ],
)
def test_a_bad_request_starts_nothing(tarn, lake, body, cause):
    kept = Kept.create(lake)
    assert cause in failed(Caller(tarn, tarn.token).post(runs_path(kept), body), 400, 406, 501)
    assert kept.runs() == []
