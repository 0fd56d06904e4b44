import pytest

from identity.tokens import new_editor


@pytest.fixture
def secret(project):
    return new_editor(project)


@pytest.fixture
def account(secret):
    return secret["client-id"]
