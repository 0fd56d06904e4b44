import pytest

from rig.replicas import replica
from support.rest import Api


@pytest.fixture(scope="package")
def pair(postgres, tmp_path_factory):
    """Two replicas that tests share."""
    folder, store = tmp_path_factory.mktemp("pair"), postgres.new_database()
    with replica(folder, "a", store) as a, replica(folder, "b", store) as b:
        yield a, b


@pytest.fixture
def tarn(pair):
    return pair[0]


@pytest.fixture
def other(pair):
    return pair[1]


@pytest.fixture
def there(other, tarn, namespace):
    """The test's namespace at the other replica, with a token of the first."""
    return type(namespace)(Api(other.iceberg_uri, tarn.token), namespace.levels)
