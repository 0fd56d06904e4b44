import sys

import pytest

from console.visitor import Visitor
from rig.browser import chromium
from support.fake_spark import job_server


@pytest.fixture(scope="package")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="package")
def lake(tmp_path_factory):
    """A server with the demo and jobs. A stand-in for Zeppelin serves a folder."""
    folder = tmp_path_factory.mktemp("console")
    zeppelin = folder / "zeppelin/bin/zeppelin.sh"
    zeppelin.parent.mkdir(parents=True)
    zeppelin.write_text(
        f"#!/bin/sh\nexec {sys.executable} -m http.server -b 127.0.0.1 $ZEPPELIN_PORT"
    )
    zeppelin.chmod(0o755)
    with job_server(folder, "--keep-dropped=7d", f"--zeppelin-home={folder}/zeppelin") as server:
        server.run("demo", check=True)
        yield server


@pytest.fixture
def visit(browser):
    visitors = []

    def visit(server, *other_origins):
        visitors.append(Visitor(browser, server, *other_origins))
        return visitors[-1]

    yield visit
    for visitor in visitors:
        visitor.context.close()
    assert [fault for visitor in visitors for fault in visitor.faults] == []


@pytest.fixture
def admin(visit, lake):
    return visit(lake).sign_in()
