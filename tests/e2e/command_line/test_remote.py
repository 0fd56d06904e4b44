"""Commands on another machine's server."""

import json

import pytest

from command_line.shell import Shell, run
from rig.server import Server
from support.rest import Api


def test_a_remote_command_has_its_tokens_rights(project, tmp_path):
    project.api.create_namespace("shop").create_table("t")
    where = ["--server", project.server.url, "--project", project.id]
    assert "TARN_TOKEN" in run("table", "list", *where).stderr

    saved = tmp_path / "token"
    saved.write_text(project.person("viewer").token + "\r\n", encoding="utf-8-sig")
    assert run("table", "list", *where, "--token-file", saved).stdout == "NAME\nshop.t\n"
    refused = run("table", "drop", "shop.t", "-y", "--json", *where, TARN_TOKEN_FILE=str(saved))
    assert json.loads(refused.stdout)["error"]["kind"] == "forbidden"


def test_a_data_directory_beats_the_variable_and_excludes_the_flag(tarn):
    nowhere = "http://127.0.0.1:1"
    assert run("project", "list", "--data", tarn.data, TARN_SERVER=nowhere).returncode == 0
    assert "No reply from 127.0.0.1:1" in run("project", "list", TARN_SERVER=nowhere).stderr
    assert run("project", "list", "--data", tarn.data, "--server", nowhere).returncode == 2
    assert run("restore", "a.db", TARN_SERVER=nowhere).returncode == 2


def test_a_file_of_settings_says_which_server(tarn, tmp_path):
    settings = tmp_path / "tarn.toml"
    settings.write_text(f'data = "{tarn.data}"')
    assert run("project", "list", TARN_CONFIG=str(settings)).returncode == 0
    backup = ["backup", tmp_path / "a.db", "--config", settings]
    assert run(*backup, "--server", tarn.url).returncode == 2


def test_a_remote_server_must_have_a_trusted_certificate(monkeypatch, tmp_path):
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "data/ca.pem"))
    with Server(tmp_path, "--tls") as server:
        variables = {"TARN_SERVER": server.url, "TARN_TOKEN": server.token}
        assert "certificate" in run("project", "list", **variables).stderr
        trusting = run("project", "list", "--ca-file", server.data / "ca.pem", **variables)
        assert trusting.stdout == "ID\nlakehouse\n"


@pytest.mark.parametrize("on_postgres", [False, True])
def test_a_fetched_backup_restores(request, tmp_path, on_postgres):
    store = ["--store", request.getfixturevalue("postgres").new_database()] if on_postgres else []
    file = tmp_path / "backup.db"
    with Server(tmp_path / "old", *store) as old:
        Api.of(old).create_namespace("shop")
        stranger = Shell(old)("token", "--as", "ann@example.com").strip()
        assert run("backup", file, "--server", old.url, TARN_TOKEN=stranger).returncode == 1
        assert list(tmp_path.glob("backup*")) == []
        assert run("backup", file, "--server", old.url, TARN_TOKEN=old.token).returncode == 0
        assert "store.backup" in Shell(old)("audit")
        assert list(old.data.glob("private/backup*")) == []
    assert file.stat().st_mode & 0o777 == 0o600
    assert run("restore", file, "--data", tmp_path / "new/data").returncode == 0
    with Server(tmp_path / "new", "--store=sqlite") as new:
        assert Shell(new)("namespace", "list") == "NAME\nshop\n"
