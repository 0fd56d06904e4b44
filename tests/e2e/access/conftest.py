import pytest

from access.people import Project


@pytest.fixture
def project(tarn):
    return Project(tarn)


@pytest.fixture
def shop(project):
    return project.api.create_namespace("shop")


@pytest.fixture
def sales(shop):
    return shop.create_table("sales")


@pytest.fixture
def ann(project):
    """Someone who is signed in, and has no role yet."""
    return project.person()
