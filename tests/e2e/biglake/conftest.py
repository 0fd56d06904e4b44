import pytest

from support.gcs import Storage


@pytest.fixture
def bucket(tarn, project):
    return Storage(tarn, project=project.id).create_bucket()
