"""The audit log has every change and every denial, and no secret."""

import base64
import json

import pytest

from access.people import Caller, Project, credentials, denied
from access.routes import CASES
from access.stage import STAGE_FLAGS, Stage
from support import bodies
from support.fake_spark import job_server
from support.rest import files_under, ok

# Routes that are not GET or HEAD, yet store nothing.
UNCHANGING = (
    "getIamPolicy",
    "testIamPermissions",
    "queryTestablePermissions",
    "/metrics",
    "/token",
    "/tokens",
    "{service}:enable",
    "services:batchEnable",
    "/plan",
    "/plan/{plan-id}",
    "/tasks",
    "/sign",
    "/sign-in/begin",
    "/sign-in/finish",
    "/imports/search",
)

# The log has buckets but not their objects, a load only once its file is whole, and the stopping of
# a run only if it had not ended.
UNLOGGED = ("/b/{bucket}/o", "/batch/storage/", "/upload/bigquery/", "/runs/{run}")


@pytest.fixture
def stage(tmp_path):
    with job_server(tmp_path, *STAGE_FLAGS) as server:
        yield Stage(Project(server))


def test_every_route_that_changes_something_is_logged_before_it_answers(stage):
    admin = stage.project.admin
    last = None

    def news():
        nonlocal last
        entries = ok(admin.get("/admin/v1/audit", after=last))["entries"]
        last = entries[-1]["id"] if entries else last
        # Jobs get and lose their keys in the background.
        return [entry for entry in entries if not entry["detail"].startswith("job-")]

    unlogged = []
    for route in CASES:
        if route.startswith(("GET", "HEAD")) or route.endswith(UNCHANGING):
            continue
        if any(part in route for part in UNLOGGED):
            continue
        request = CASES[route].prepare(stage)
        news()
        assert stage.send(admin, route, request).ok, route
        if {(e["principal"], e["outcome"]) for e in news()} != {("admin@tarn.internal", "ok")}:
            unlogged.append(route)
    assert unlogged == []


def test_an_entry_says_who_did_what_and_a_failed_change_leaves_none(project, sales):
    editor = project.person("bigquery.dataEditor")
    before = project.audit()
    ok(editor.at(sales).append(1))
    assert editor.at(sales.namespace).post("tables", bodies.new_table("sales")).status_code == 409

    (entry,) = project.audit()[len(before) :]
    assert (entry["principal"], entry["project"]) == (editor.email, project.id)
    assert "sales" in entry["resource"]
    assert entry["action"]
    assert entry["time"] >= before[-1]["time"]


def test_a_grant_is_logged_with_its_role_and_member(project, ann):
    project.grant(ann.member, "bigquery.dataViewer")
    detail = json.dumps(project.audit()[-1]["detail"])
    assert ann.member in detail
    assert "roles/bigquery.dataViewer" in detail


def denials(project, count):
    """Waits for them, since they are written in the background."""

    def written():
        found = [entry for entry in project.audit() if entry["outcome"] == "denied"]
        return found if len(found) >= count else None

    return project.server.process.wait_for("denials to be logged", written)


def test_denials_are_logged_at_every_door(project, sales, ann):
    ok(sales.get())
    denied(ann.at(sales).get())
    denied(ann.post(project.iam_path("getIamPolicy")))
    assert sales.get(headers={"Authorization": "Bearer nonsense"}).status_code == 401

    load, policy, unknown = denials(project, 3)
    assert load["principal"] == policy["principal"] == ann.email
    assert "bigquery.tables.get" in json.dumps(load)
    assert "resourcemanager.projects.getIamPolicy" in json.dumps(policy)
    assert "sales" in unknown["resource"]


def test_an_owner_reads_only_the_log_of_their_project(tarn, project, shop):
    owner = project.person("owner")
    entries = ok(owner.get("/admin/v1/audit", project=project.id))["entries"]
    assert {entry["project"] for entry in entries} == {project.id}
    denied(owner.get("/admin/v1/audit", project=Project(tarn).id))
    denied(owner.get("/admin/v1/audit"))


def test_no_secret_reaches_a_log_or_the_data_directory(own_tarn):
    project = Project(own_tarn)
    email = project.create_account()
    key = ok(project.admin.post(f"{project.path}/serviceAccounts/{email}/keys"))
    pem = json.loads(base64.b64decode(key["privateKeyData"]))["private_key"]
    secret = project.create_secret(email)
    account = project.sign_in(secret)

    wrong = credentials(secret) | {"client_secret": secret["client-secret"] + "x"}
    assert Caller(own_tarn, None).call("POST", "/token", data=wrong).status_code == 401
    assert Caller(own_tarn, account.token + "x").get(project.path).status_code == 401
    denied(account.get(project.path))
    denials(project, 2)

    audit = project.admin.get("/admin/v1/audit").text
    own_tarn.stop()
    kept = b"".join(path.read_bytes() for path in [own_tarn.log, *files_under(own_tarn.data)])
    for text in (pem.splitlines()[-3], secret["client-secret"], account.token.split(".")[2]):
        assert text not in audit
        assert text.encode() not in kept
