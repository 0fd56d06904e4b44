import pytest

from command_line.shell import Shell


@pytest.fixture
def shell(project):
    return Shell(project.server, "--project", project.id)
