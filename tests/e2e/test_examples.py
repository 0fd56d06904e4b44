"""The examples, run as a user runs them."""

import os
import subprocess
import sys

from rig.paths import ROOT


def run_example(name, **variables):
    done = subprocess.run(
        [sys.executable, ROOT / "examples" / name],
        env=os.environ | {"PYTHONPATH": str(ROOT / "scripts")} | variables,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_first_table(own_tarn):
    output = run_example("first_table.py", ICEBERG_URI=own_tarn.iceberg_uri, TOKEN=own_tarn.token)
    assert output == "[{'id': 1, 'name': 'Ada'}, {'id': 2, 'name': 'Grace'}]\n"


def test_main_job():
    before, after = run_example("main_job/main.py").split("Tarn restarts.")
    for output in (before, after):
        assert "Niklaus" in output
        assert "Spark reads orders 1 to" in output
        assert "PyIceberg reads orders 1 to" in output
