from pathlib import Path

import readers
from support.scenarios import run_scenarios
from vending import clients


def test_failover(tmp_path):
    clients.bundles()
    readers.build_go_reader()
    run_scenarios(Path(__file__).with_name("failover_scenarios.py"), tmp_path)
