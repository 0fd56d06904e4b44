import pytest

from access.people import Project
from support.gcs import Storage


@pytest.fixture
def storage(tarn, project):
    return Storage(tarn, project=project.id)


@pytest.fixture
def bucket(storage):
    return storage.create_bucket()


@pytest.fixture
def own_bucket(own_tarn):
    return Storage(own_tarn, project=Project(own_tarn).id).create_bucket()
