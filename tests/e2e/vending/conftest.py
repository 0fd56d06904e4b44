import pytest

from rig.minio import Minio
from rig.server import Server
from vending.lakes import NO_STS, BuiltInLake, SessionLake, SigningLake


@pytest.fixture(scope="package")
def tarn(tmp_path_factory):
    """It keeps dropped tables, as a server does by default."""
    with Server(tmp_path_factory.mktemp("vending"), keep_dropped=None) as server:
        yield server


@pytest.fixture(scope="package")
def minio(tmp_path_factory):
    with Minio(tmp_path_factory.mktemp("minio")) as store:
        yield store


@pytest.fixture
def built_in(tarn):
    return BuiltInLake(tarn).open()


@pytest.fixture
def sessions(tarn, minio):
    return SessionLake(tarn, minio).open()


@pytest.fixture
def signing(tarn, minio):
    """Without STS, so that only Tarn's own check stands between an engine and the files."""
    return SigningLake(tarn, minio, **NO_STS).open()


@pytest.fixture(params=["built_in", "sessions", "signing"])
def lake(request):
    return request.getfixturevalue(request.param)
