"""The commands that manage access, and what guards a server that asks for no token."""

import base64
import json
import uuid
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest
import requests
from pyiceberg.catalog.rest import RestCatalog

from rig.server import Server
from support.rest import Api, failed, ok


def say(server, *arguments):
    done = server.run(*arguments)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def complaint(server, *arguments):
    done = server.run(*arguments)
    assert (done.returncode, done.stdout) == (1, "")
    return done.stderr


def rows(server, *arguments):
    return [line.split() for line in say(server, *arguments).splitlines()[1:]]


def audit(server, *flags):
    return [json.loads(line) for line in say(server, "audit", "--json", *flags).splitlines()]


def lasts(token, seconds):
    """The claims are whole seconds, and the end is rounded up."""
    claims = json.loads(base64.urlsafe_b64decode(token.split(".")[1] + "=="))
    return claims["exp"] - claims["iat"] in (seconds, seconds + 1)


def load_status(entry, token):
    return entry.get(headers={"Authorization": f"Bearer {token}"}).status_code


@pytest.fixture
def ann():
    return f"ann-{uuid.uuid4().hex[:8]}@example.com"


@pytest.fixture
def her_token(tarn, ann):
    return say(tarn, "token", "--as", ann)


def test_a_token_lasts_as_long_as_asked(tmp_path, tarn):
    assert lasts(tarn.token, 3600)
    with Server(tmp_path, "--token-lifetime", "5m") as server:
        assert lasts(server.token, 300)
        assert lasts(say(server, "token", "--lifetime", "12h"), 12 * 3600)


@pytest.mark.parametrize("level", ["project", "namespace", "table", "view"])
def test_a_role_is_granted_shown_and_revoked(tarn, api, namespace, ann, her_token, level):
    inner = api.create_namespace(*namespace.levels, "é +/%")
    entry = inner.create_view("e") if level == "view" else inner.create_table("e")
    name = ".".join(inner.levels if level == "namespace" else [*inner.levels, "e"])
    target = [] if level == "project" else [f"--{level}", name]
    binding = ["roles/bigquery.dataViewer", f"user:{ann}"]
    assert load_status(entry, her_token) == 403

    assert "now has" in say(tarn, "grant", "bigquery.dataViewer", ann.upper(), *target)
    assert "already has" in say(tarn, "grant", *binding, *target)
    assert rows(tarn, "policy", *target).count(binding) == 1
    assert load_status(entry, her_token) == 200

    say(tarn, "revoke", "bigquery.dataViewer", ann, *target)
    assert binding not in rows(tarn, "policy", *target)
    assert load_status(entry, her_token) == 403
    assert "does not give" in complaint(tarn, "revoke", *binding, *target)


def test_a_grant_reaches_the_project_and_catalog_named(own_tarn, ann):
    say(own_tarn, "project", "create", "second")
    say(own_tarn, "catalog", "create", "raw", "--project", "second")
    tables = [
        Api.of(own_tarn, prefix).create_namespace("shop").create_table("t")
        for prefix in ("lakehouse", "second", "second.raw")
    ]
    token = say(own_tarn, "token", "--as", ann)
    grant = ["grant", "bigquery.dataViewer", ann, "--project", "second", "--namespace", "shop"]
    say(own_tarn, *grant, "--catalog", "raw")
    assert [load_status(table, token) for table in tables] == [403, 403, 200]
    say(own_tarn, *grant, "--catalog", "second")
    assert [load_status(table, token) for table in tables] == [403, 200, 200]


def test_grants_that_race_are_all_kept(tarn, namespace):
    target = ["--namespace", namespace.levels[0]]
    members = {f"user:racer{number}@example.com" for number in range(12)}
    with ThreadPoolExecutor(len(members)) as pool:
        list(pool.map(lambda who: say(tarn, "grant", "bigquery.dataViewer", who, *target), members))
    assert members <= {member for _, member in rows(tarn, "policy", *target)}


def test_the_servers_objection_is_passed_on(tarn, ann):
    assert "no.such" in complaint(tarn, "grant", "no.such", ann)
    assert "nobody" in complaint(tarn, "grant", "viewer", "nobody")
    assert "absent" in complaint(tarn, "policy", "--table", "absent.table")
    assert "not a service account" in complaint(tarn, "account", "secret", ann)


def test_a_group_passes_its_role_to_its_members(tarn, table, ann, her_token):
    group = table.namespace.levels[0]
    say(tarn, "group", "add", group, ann)
    assert [group, f"user:{ann}"] in rows(tarn, "group", "list")
    say(tarn, "grant", "bigquery.dataViewer", f"group:{group}", "--namespace", group)
    assert load_status(table, her_token) == 200

    say(tarn, "group", "remove", group, ann)
    assert [group, f"user:{ann}"] not in rows(tarn, "group", "list")
    assert load_status(table, her_token) == 403


def test_an_accounts_secret_is_an_iceberg_credential(own_tarn, own_table):
    email = say(own_tarn, "account", "create", "flink-job")
    assert email == "flink-job@lakehouse.iam.gserviceaccount.com"
    assert "exists" in complaint(own_tarn, "account", "create", "flink-job")
    assert f"serviceAccount:{email}" in say(own_tarn, "grant", "bigquery.dataViewer", email)

    credential = say(own_tarn, "account", "secret", email)
    catalog = RestCatalog("lake", uri=own_tarn.iceberg_uri, credential=credential)
    assert catalog.list_tables("shop") == [("shop", "t")]
    assert credential.split(":")[1] not in say(own_tarn, "audit") + own_tarn.log.read_text()


def test_rotating_the_key_keeps_tokens_unless_told_to_revoke(own_tarn, own_table):
    say(own_tarn, "rotate-key")
    assert load_status(own_table, own_tarn.token) == 200
    say(own_tarn, "rotate-key", "--revoke")
    assert load_status(own_table, own_tarn.token) == 401
    assert load_status(own_table, say(own_tarn, "token")) == 200


def test_the_audit_log_shows_changes_and_denials(own_tarn, own_table, ann):
    say(own_tarn, "project", "create", "second")
    token = say(own_tarn, "token", "--as", ann)
    mark = str(audit(own_tarn)[-1]["id"])
    assert load_status(own_table, token) == 403

    [denial] = own_tarn.process.wait_for("the denial", lambda: audit(own_tarn, "--after", mark))
    assert (denial["principal"], denial["outcome"]) == (ann, "denied")
    [row] = rows(own_tarn, "audit", "--after", mark)
    assert row[:4] == [str(denial["id"]), denial["time"], "denied", ann]
    assert {entry["project"] for entry in audit(own_tarn, "--project", "second")} == {"second"}


def test_the_audit_command_reads_every_page(own_tarn):
    api = Api.of(own_tarn)
    before = len(audit(own_tarn))
    for number in range(1100):
        api.create_namespace(f"n{number}")
    page = ok(api.session.get(f"{own_tarn.url}/admin/v1/audit"))["entries"]
    ids = [int(entry["id"]) for entry in audit(own_tarn)]
    assert len(page) < len(ids) == before + 1100
    assert ids == sorted(set(ids))


@pytest.fixture(scope="module")
def open_tarn(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("open"), "--no-auth") as server:
        yield server


def create_with(server, header, value):
    """The reply to a request with that header, and whether the request had its effect."""
    api, name = Api(server.iceberg_uri), f"n{uuid.uuid4().hex}"
    headers = {header: value.format(port=urlsplit(server.url).port)}
    reply = api.post("/namespaces", {"namespace": [name]}, headers=headers)
    return reply, api.exists(f"/namespaces/{name}")


@pytest.mark.parametrize(
    ("header", "value"),
    [
        ("Host", "rebound.example:{port}"),
        ("Host", "127.0.0.1.example:{port}"),
        ("Host", "localhost.example"),
        ("Host", "0.0.0.0:{port}"),
        ("Origin", "https://site.example"),
        ("Origin", "http://127.0.0.1:1"),
        ("Origin", "https://127.0.0.1:{port}"),
        ("Origin", "null"),
        ("Sec-Fetch-Site", "cross-site"),
        ("Sec-Fetch-Site", "same-site"),
    ],
)
def test_without_authentication_a_foreign_page_is_refused(open_tarn, header, value):
    reply, created = create_with(open_tarn, header, value)
    assert header in failed(reply, 403, kind="ForbiddenException")
    assert not created


@pytest.mark.parametrize(
    ("header", "value"),
    [
        ("Host", "LocalHost:{port}"),
        ("Host", "[::1]:{port}"),
        ("Host", "127.0.0.1"),
        ("Origin", "http://127.0.0.1:{port}"),
        ("Sec-Fetch-Site", "same-origin"),
        ("Sec-Fetch-Site", "none"),
    ],
)
def test_without_authentication_local_clients_are_served(open_tarn, header, value):
    reply, created = create_with(open_tarn, header, value)
    ok(reply)
    assert created


def test_with_authentication_any_host_name_is_served(tarn):
    headers = {"Host": "lake.example", "Authorization": f"Bearer {tarn.token}"}
    ok(requests.get(f"{tarn.iceberg_uri}/v1/config", headers=headers))
