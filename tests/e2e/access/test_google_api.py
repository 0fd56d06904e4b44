"""Google's IAM calls beyond what gcloud sends: pages, masks, and what Tarn refuses."""

import pytest

from access.people import binding, refused
from support.rest import ok

VIEWER = binding("viewer", "user:ann@example.com")


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"policy": {"bindings": [VIEWER | {"condition": {"expression": "false"}}]}}, "condition"),
        ({"policy": {"auditConfigs": [{"service": "allServices"}]}}, "auditConfigs"),
        ({"policy": {"binding": [VIEWER]}}, "`binding`"),
        ({"policy": {"bindings": VIEWER}}, "bindings"),
        ({"policy": {"bindings": [binding("nobody", "user:ann@example.com")]}}, "roles/nobody"),
        ({"policy": {"bindings": [binding("viewer", "ann@example.com")]}}, "ann@example.com"),
        ({"policy": {"bindings": [binding("viewer", "allUsers")]}}, "allUsers"),
        ({"policy": {}, "updateMask": "etag"}, "updateMask"),
        ({"bindings": [VIEWER]}, "policy"),
    ],
)
def test_a_policy_that_cannot_be_honoured_changes_nothing(project, body, cause):
    before = ok(project.set_policy({"bindings": [VIEWER], "auditConfigs": []}))
    response = project.admin.post(project.iam_path("setIamPolicy"), body)
    assert cause in refused(response, 400, "INVALID_ARGUMENT")
    assert project.policy() == before


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("{account}/keys", {"privateKeyType": "TYPE_PKCS12_FILE"}, "TYPE_PKCS12_FILE"),
        ("{account}/keys", {"keyAlgorithm": "KEY_ALG_RSA_1024"}, "KEY_ALG_RSA_1024"),
        ("{project}/serviceAccounts", {}, "accountId"),
        ("{project}/roles", {"roleId": "reader", "role": {"stage": "SOON"}}, "SOON"),
        ("{project}/roles", {"roleId": "reader", "role": {"includedPermissions": ["a.b"]}}, "a.b"),
        ("/v1/projects", {"projectId": "labelled", "labels": {"a": "b"}}, "labels"),
    ],
)
def test_a_refusal_names_its_cause(project, path, body, cause):
    account = f"{project.path}/serviceAccounts/{project.create_account()}"
    response = project.admin.post(path.format(project=project.path, account=account), body)
    assert cause in refused(response, 400, "INVALID_ARGUMENT")


@pytest.mark.parametrize("query", [{"pageSize": "-1"}, {"pageToken": "?"}, {"filter": "id:shop"}])
def test_a_listing_refuses_what_it_cannot_honour(project, query):
    refused(project.admin.get("/v1/projects", **query), 400, "INVALID_ARGUMENT")


def test_missing_and_repeated_things_have_googles_statuses(project):
    accounts = f"{project.path}/serviceAccounts"
    project.create_account("loader")
    refused(project.admin.post(accounts, {"accountId": "loader"}), 409, "ALREADY_EXISTS")
    for path in (f"{accounts}/1", "/v1/roles/nobody", "/v1/projects/absent", "/v1/operations/x"):
        refused(project.admin.get(path), 404, "NOT_FOUND")
    refused(project.admin.post("/v1/projects/absent/services:batchEnable"), 404, "NOT_FOUND")


def test_accounts_come_in_pages(project):
    emails = sorted(project.create_account() for _ in range(5))
    pages, token = [], ""
    while token is not None:
        page = ok(project.admin.get(f"{project.path}/serviceAccounts", pageSize=2, pageToken=token))
        pages.append([account["email"] for account in page["accounts"]])
        token = page.get("nextPageToken")
    assert pages == [emails[:2], emails[2:4], emails[4:]]


def test_a_role_changes_only_under_its_mask_and_etag(project):
    path = "/v1/" + project.create_role("bigquery.tables.get")
    before = ok(project.admin.get(path))

    def patch(mask, **fields):
        return project.admin.call("PATCH", path, fields, params={"updateMask": mask})

    after = ok(patch("title", title="Reader", description="Not in the mask", etag=before["etag"]))
    assert after == before | {"title": "Reader", "etag": after["etag"]}
    refused(patch("title", title="Late", etag=before["etag"]), 409, "ABORTED")
    refused(patch("name", name="other"), 400, "INVALID_ARGUMENT")
    assert ok(patch(None, title="Replaced"))["includedPermissions"] == []
