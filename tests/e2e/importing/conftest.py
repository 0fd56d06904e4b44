import pytest

from importing.support import Pointers
from rig.server import Server


@pytest.fixture
def new(tmp_path, tmp_path_factory):
    """An empty server that may reach the files of every other catalog in the tests."""
    with Server(
        tmp_path / "new", "--allow-location", str(tmp_path_factory.getbasetemp())
    ) as server:
        yield server


@pytest.fixture
def old(tmp_path):
    return tmp_path / "old"


@pytest.fixture
def write():
    return Pointers().write
