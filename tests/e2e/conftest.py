import functools
import sqlite3  # noqa: F401  Before pyarrow, which would load the system's older C++ library.
import uuid
from pathlib import Path

import pytest

from access.people import Project
from rig import jvm
from rig.postgres import Postgres
from rig.process import Process
from rig.server import Server
from support.lake import Lake
from support.rest import Api

JAVA = Path(__file__).parent / "java"


def pytest_addoption(parser):
    parser.addoption("--seeds", type=int, default=6, help="sequences in each differential test")
    parser.addoption("--kills", type=int, default=10, help="of replicas, in the test of chaos")
    parser.addoption("--postgres", action="store_true", help="keep every catalog in PostgreSQL")


def pytest_generate_tests(metafunc):
    if "seed" in metafunc.fixturenames:
        metafunc.parametrize("seed", range(metafunc.config.getoption("seeds")))


@pytest.fixture(scope="session")
def postgres(tmp_path_factory):
    with Postgres(tmp_path_factory.mktemp("postgres")) as server:
        yield server


@pytest.fixture(scope="session", autouse=True)
def _choose_store(request):
    if request.config.getoption("postgres"):
        postgres = request.getfixturevalue("postgres")
        Server.store_for = functools.cache(lambda _: postgres.new_database())


@pytest.fixture(scope="session")
def tarn(tmp_path_factory):
    """A server that tests share, each keeping to a namespace of its own."""
    with Server(tmp_path_factory.mktemp("tarn")) as server:
        yield server
        assert server.stop() == 0, server.log.read_text()


@pytest.fixture
def own_tarn(tmp_path):
    """An empty server that the test may stop or damage."""
    with Server(tmp_path) as server:
        yield server


@pytest.fixture
def project(tarn):
    return Project(tarn)


@pytest.fixture
def sealed():
    """For files of scenarios, which a test runs through `run_scenarios`."""
    assert not Path("/proc/net/route").read_text().splitlines()[1:], "these need rig.sealed"


@pytest.fixture
def api(tarn):
    return Api.of(tarn)


@pytest.fixture
def namespace(api):
    return api.create_namespace(f"n{uuid.uuid4().hex}")


@pytest.fixture
def table(namespace):
    return namespace.create_table("t")


@pytest.fixture
def own_table(own_tarn):
    return Api.of(own_tarn).create_namespace("shop").create_table("t")


@pytest.fixture
def folder(tarn, namespace):
    """A place in the warehouse for the test's explicit locations."""
    return tarn.warehouse / f"chosen-by-{namespace.levels[0]}"


@pytest.fixture
def lake(tarn, namespace):
    return Lake(tarn, namespace)


def serve_reference(home):
    process = Process(jvm.java(JAVA / "pom.xml", JAVA / "ReferenceServer.java"), home / "log")
    try:
        process.wait_for("the reference server", (home / "url").exists)
        yield Api((home / "url").read_text().rstrip("/"))
    finally:
        process.stop()


@pytest.fixture(scope="session")
def reference_api(tmp_path_factory):
    """Iceberg's reference server, which is also how tests have Java read a metadata file."""
    yield from serve_reference(tmp_path_factory.mktemp("reference"))


@pytest.fixture
def own_reference_api(tmp_path_factory):
    """The same, empty."""
    yield from serve_reference(tmp_path_factory.mktemp("reference"))


@pytest.fixture
def reference(reference_api, namespace):
    """The test's namespace in the reference server."""
    return reference_api.create_namespace(*namespace.levels)
