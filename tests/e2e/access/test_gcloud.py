"""Runs gcloud_scenarios.py where the only network is loopback, so gcloud cannot reach Google."""

import subprocess
import sys
from pathlib import Path

import pytest

from access.gcloud_scenarios import SPARK_POM
from rig import jvm

SCENARIOS = Path(__file__).with_name("gcloud_scenarios.py")
ISOLATED = ["unshare", "--map-root-user", "--net"]


def test_gcloud_manages_access_and_spark_obeys_it(tmp_path):
    if subprocess.run([*ISOLATED, "true"], capture_output=True).returncode != 0:
        pytest.skip("this system gives ordinary users no network namespace")
    jvm.jars(SPARK_POM)  # While there is still a network.
    command = [sys.executable, "-m", "pytest", SCENARIOS, f"--basetemp={tmp_path / 'inner'}"]
    assert subprocess.run([*ISOLATED, *command]).returncode == 0
