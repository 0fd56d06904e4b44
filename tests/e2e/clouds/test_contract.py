"""The C++ contract of an object store, which ctest runs on local disk and built-in buckets."""

import itertools
import subprocess

from clouds.conftest import only
from clouds.relay import LOSE_REPLY, writes
from rig.paths import ROOT
from rig.process import PATIENCE_SECONDS, environment


def run_contract(cloud, settings, tests="*"):
    given = {
        "CONTRACT_ROOT": cloud.create_bucket(),
        "CONTRACT_SETTINGS": "\n".join(f"{key}={value}" for key, value in settings.items()),
    }
    run = subprocess.run(
        [ROOT / "build/release/bin/object_stores_test", f"--gtest_filter=Stores/*.{tests}/cloud"],
        env=environment() | given,
        capture_output=True,
        text=True,
        timeout=PATIENCE_SECONDS,
    )
    assert run.returncode == 0, run.stdout + run.stderr
    assert "OK ] Stores/" in run.stdout


def test_the_contract_holds(cloud):
    run_contract(cloud, cloud.settings())


# fake-gcs-server ends an upload when it is asked how much of it has arrived.
@only("s3", "azure")
def test_an_upload_in_parts_survives_the_loss_of_each_first_reply(cloud, relay):
    faults = itertools.cycle([LOSE_REPLY, None])
    relay.fault = lambda method: next(faults) if writes(method) else None
    settings = cloud.settings(relay.url) | {"storage.timeout-seconds": "3"}
    run_contract(cloud, settings, "CreatesAFileFromPieces")
