import pytest

from rig import spark as sparks
from support.sql import Sql


def pytest_generate_tests(metafunc):
    if "history_seed" in metafunc.fixturenames:
        metafunc.parametrize("history_seed", range(max(2, metafunc.config.getoption("seeds") // 3)))


@pytest.fixture
def sql(tarn, namespace):
    """Its dataset is the test's `namespace`."""
    return Sql(tarn, namespace.levels[0])


@pytest.fixture(scope="package")
def spark(tarn, tmp_path_factory):
    """One Spark for all of these tests, whose catalog `lake` is the shared server's."""
    with sparks.start(tarn, tmp_path_factory.mktemp("spark")) as session:
        yield session
