"""When the store or the disk fails, the reply is a 5xx and the table stays whole."""

import errno
import resource
import signal
import sqlite3
import subprocess
import uuid
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from rig.server import Server
from support import bodies
from support.rest import Api, failed, ok

FAULTS = (500, 503, 507)


@contextmanager
def store_refusing_updates(server, of_rows="TRUE"):
    with closing(sqlite3.connect(server.data / "private/catalog.db", timeout=30)) as database:
        database.execute(
            f"CREATE TRIGGER refuse BEFORE UPDATE ON entries WHEN {of_rows}"
            " BEGIN SELECT RAISE(ABORT, 'refused by the test'); END"
        )
        yield
        database.execute("DROP TRIGGER refuse")


def test_a_refused_swap_is_never_a_success(own_tarn, own_table):
    before = own_table.metadata()
    commit, key = bodies.append(before, 1), {"Idempotency-Key": str(uuid.uuid4())}
    with store_refusing_updates(own_tarn):
        failed(own_table.post(commit, headers=key), *FAULTS)
        assert own_table.metadata() == before
    ok(own_table.post(commit, headers=key))
    assert own_table.snapshot_ids() == [1]


@pytest.mark.parametrize("refused", ["t", "u"])
def test_a_refused_swap_undoes_its_whole_transaction(own_tarn, own_table, refused):
    tables = [own_table, own_table.namespace.create_table("u")]
    changes = [(table, bodies.append(table.metadata(), 1)) for table in tables]
    with store_refusing_updates(own_tarn, of_rows=f"OLD.name = '{refused}'"):
        failed(own_table.api.transact(*changes), *FAULTS)
    assert [table.snapshot_ids() for table in tables] == [[], []]
    own_tarn.restart()
    assert [table.snapshot_ids() for table in tables] == [[], []]


def test_a_write_cut_short_leaves_the_table_whole(own_tarn, own_table):
    before = own_table.metadata()
    limit = 4 * 1024 * 1024
    resource.prlimit(own_tarn.process.pid, resource.RLIMIT_FSIZE, (limit, limit))
    failed(own_table.update(bodies.set_properties({"large": "x" * limit})), *FAULTS)
    assert own_table.metadata() == before
    ok(own_table.append(1))


@pytest.fixture
def small_warehouse(tmp_path):
    """A server whose warehouse is a small disk of its own, and the way in to that disk."""
    mount = 'mkdir -p "$0" && mount -t tmpfs -o size=1m tmpfs "$0" && exec "$@"'
    launcher = ["unshare", "--map-root-user", "--mount", "sh", "-c", mount, f"{tmp_path}/warehouse"]
    if subprocess.run([*launcher, "true"], capture_output=True).returncode != 0:
        pytest.skip("this user may not mount a file system in a namespace")
    with Server(tmp_path, launcher=launcher) as server:
        yield server, Path(f"/proc/{server.process.pid}/root{server.warehouse}")


def test_a_full_warehouse(small_warehouse):
    server, disk = small_warehouse
    shop = Api.of(server).create_namespace("shop")
    table = shop.create_table("t")
    before = ok(table.append(1))["metadata"]
    with pytest.raises(OSError, match=rf"Errno {errno.ENOSPC}\b"):
        (disk / "filler").write_bytes(bytes(2 * 1024 * 1024))

    failed(table.append(2), *FAULTS)
    failed(shop.post("tables", bodies.new_table("u")), *FAULTS)
    assert (shop.names(), table.metadata()) == (["t"], before)

    (disk / "filler").unlink()
    ok(table.append(2))
    assert table.snapshot_ids() == [1, 2]


def test_a_store_that_cannot_grow(own_tarn, own_table):
    ok(own_table.append(1))
    log_size = (own_tarn.data / "private/catalog.db-wal").stat().st_size
    resource.prlimit(own_tarn.process.pid, resource.RLIMIT_FSIZE, (log_size, log_size))

    failed(own_table.append(2), *FAULTS)

    own_tarn.restart(signal.SIGKILL)
    assert own_table.snapshot_ids() == [1]
    ok(own_table.append(2))
