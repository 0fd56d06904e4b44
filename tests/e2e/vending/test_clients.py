from pathlib import Path

from buckets.test_clients import GCSFS
from support.scenarios import run_scenarios
from vending import clients


def test_engines_need_only_a_token(tmp_path):
    clients.bundles()
    scenarios = Path(__file__).with_name("client_scenarios.py")
    # PyIceberg's threads race to install its signer: see docs/credentials.md.
    run_scenarios(
        scenarios, tmp_path, PYTHONPATH=clients.s3fs(), PYICEBERG_MAX_WORKERS="1", **GCSFS
    )
