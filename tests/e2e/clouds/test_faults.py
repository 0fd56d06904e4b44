"""What clients are told when a cloud fails."""

from pathlib import Path

import pytest

from clouds.relay import CUT, LATE_REPLY, LOSE_REPLY, writes
from rig.cloud import storage_flags
from rig.server import Server
from support import bodies
from support.rest import Api, failed, ok

CHANGE = bodies.set_properties({"changed": "yes"})


@pytest.mark.parametrize("fault", [LOSE_REPLY, LATE_REPLY, CUT, 503])
def test_a_write_that_is_sent_again_succeeds_whether_or_not_it_had_landed(relayed, relay, fault):
    table = relayed.shop.create_table("t")
    if fault == LATE_REPLY:
        ok(relayed.change({"storage.timeout-seconds": "2"}))
    relay.seen.clear()
    relay.fail_writes(fault)
    ok(table.update(CHANGE))
    assert sum(writes(request.method) for request in relay.seen) >= 2
    assert b'"changed"' in relayed.cloud.read(table.metadata_location())


@pytest.mark.parametrize("fault", [400, 403, 404, 500, CUT])
def test_a_commit_that_the_cloud_fails_is_a_fault_after_bounded_retries(relayed, relay, fault):
    table = relayed.shop.create_table("t")
    before = table.metadata_location()
    ok(relayed.change({"storage.retries": "1"}))
    relay.seen.clear()
    relay.fail(fault)
    failed(table.update(CHANGE), 500, kind="ServiceFailureException")
    # An SDK may take a closed connection for a stale one, and not count that attempt.
    assert len(relay.seen) in {500: [2], CUT: range(2, 21)}.get(fault, [1])
    relay.fail(None)
    assert table.metadata_location() == before
    ok(table.update(CHANGE))


def test_a_server_starts_without_its_cloud_and_misses_no_table(cloud, relay, tmp_path):
    settings = cloud.settings(relay.url) | {"storage.retries": "0"}
    flags = ["--warehouse", cloud.create_bucket(), *storage_flags(settings)]
    with Server(tmp_path, *flags) as server:
        table = Api.of(server).create_namespace("shop").create_table("t")
        relay.fail(CUT)
        relay.seen.clear()
        assert server.stop() == 0
        server.start()
        assert relay.seen == []
        assert "cloud-" not in Path(f"/proc/{server.process.pid}/maps").read_text()
        for fault in (CUT, 403, 500):
            relay.fail(fault)
            failed(table.get(), 500)
            assert table.exists()
        relay.fail(None)
        ok(table.get())


def test_a_purge_that_the_cloud_refuses_goes_on_later(cloud, relay, tmp_path):
    bucket = cloud.create_bucket()
    flags = ["--warehouse", bucket, *storage_flags(cloud.settings(relay.url))]
    with Server(tmp_path, *flags) as server:
        table = Api.of(server).create_namespace("shop").create_table("t")
        relay.fault = lambda method: 403 if method == "DELETE" else None
        ok(table.drop(purgeRequested="true"))
        server.process.wait_for("a warning", lambda: "will go on later" in server.log.read_text())
        assert cloud.list(bucket)
        relay.fail(None)
        server.restart()
        server.process.wait_for("the purge", lambda: not cloud.list(bucket))
