import pytest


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
