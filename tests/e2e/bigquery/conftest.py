import pytest

from support.bigquery import BigQuery


@pytest.fixture
def bq(project):
    return BigQuery(project.server, project.id)


@pytest.fixture
def shop(project):
    return project.api.create_namespace("shop")


@pytest.fixture
def sales(shop):
    return shop.create_table("sales")
