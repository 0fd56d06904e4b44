import pytest

from rig.server import Server
from support.lake import Lake
from support.rest import Api


@pytest.fixture(scope="package")
def tarn(tmp_path_factory):
    """It keeps dropped tables, as a server does by default."""
    with Server(tmp_path_factory.mktemp("upkeep"), keep_dropped=None) as server:
        yield server
        assert server.stop() == 0, server.log.read_text()


@pytest.fixture
def own_lake(tmp_path):
    with Server(tmp_path, keep_dropped=None) as server:
        yield Lake(server, Api.of(server).create_namespace("shop"))
