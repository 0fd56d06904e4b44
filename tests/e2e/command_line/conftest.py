import pytest

from access.people import Project
from command_line.shell import Shell


@pytest.fixture
def project(tarn):
    return Project(tarn)


@pytest.fixture
def shell(project):
    return Shell(project.server, "--project", project.id)
