"""The C++ contract of an object store, which ctest runs on local disk and built-in buckets."""

import subprocess

from rig.paths import ROOT
from rig.process import PATIENCE_SECONDS, environment


def test_the_contract_holds(cloud):
    given = {
        "CONTRACT_ROOT": cloud.create_bucket(),
        "CONTRACT_SETTINGS": "\n".join(f"{key}={value}" for key, value in cloud.settings().items()),
    }
    run = subprocess.run(
        [ROOT / "build/release/bin/object_stores_test", "--gtest_filter=Stores/*/cloud"],
        env=environment() | given,
        capture_output=True,
        text=True,
        timeout=PATIENCE_SECONDS,
    )
    assert run.returncode == 0, run.stdout + run.stderr
    assert "OK ] Stores/ObjectStoreContract.OneOfRacingCreatorsWins/cloud" in run.stdout
