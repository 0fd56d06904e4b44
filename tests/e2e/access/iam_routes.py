"""Google IAM's part of routes.py."""

from access.cases import ADMINISTRATOR, SIGNED_IN, TEST, TOKEN, Case, only
from access.people import fresh

PROJECT = "/v1/projects/{project}"
ACCOUNT = PROJECT + "/serviceAccounts/{account}"
KEY = ACCOUNT + "/keys/{key}"
GOOGLE = {
    "POST /token": TOKEN,
    "POST /oauth2/v4/token": TOKEN,
    "POST /v1/projects": Case(ADMINISTRATOR, lambda _: {"body": {"projectId": fresh("p")}}),
    "GET /v1/projects": Case(SIGNED_IN),
    f"GET {PROJECT}": Case(only("resourcemanager.projects.get")),
    "GET /v1/operations/{operation}": Case(only("resourcemanager.projects.get")),
    f"POST {PROJECT}/services/{{service}}:enable": Case(only("serviceusage.services.enable")),
    f"POST {PROJECT}/services:batchEnable": Case(only("serviceusage.services.enable")),
    f"POST {PROJECT}:getIamPolicy": Case(only("resourcemanager.projects.getIamPolicy")),
    f"POST {PROJECT}:setIamPolicy": Case(
        only("resourcemanager.projects.setIamPolicy"), lambda s: {"body": s.same_policy()}
    ),
    f"POST {PROJECT}:testIamPermissions": TEST,
    "GET /v1/roles": Case(SIGNED_IN),
    "GET /v1/roles/{role}": Case(SIGNED_IN, lambda _: {"role": "viewer"}),
    "POST /v1/permissions:queryTestablePermissions": Case(SIGNED_IN),
    f"POST {PROJECT}/roles": Case(
        only("iam.roles.create"), lambda _: {"body": {"roleId": fresh("r"), "role": {}}}
    ),
    f"GET {PROJECT}/roles": Case(only("iam.roles.list")),
    f"GET {PROJECT}/roles/{{role}}": Case(only("iam.roles.get")),
    f"PATCH {PROJECT}/roles/{{role}}": Case(
        only("iam.roles.update"),
        lambda _: {"body": {"title": "Reader"}, "query": {"updateMask": "title"}},
    ),
    f"DELETE {PROJECT}/roles/{{role}}": Case(
        only("iam.roles.delete"), lambda s: {"role": s.new_role()}
    ),
    f"POST {PROJECT}/serviceAccounts": Case(
        only("iam.serviceAccounts.create"), lambda _: {"body": {"accountId": fresh("a")}}
    ),
    f"GET {PROJECT}/serviceAccounts": Case(only("iam.serviceAccounts.list")),
    f"GET {ACCOUNT}": Case(only("iam.serviceAccounts.get")),
    f"POST {ACCOUNT}:enable": Case(only("iam.serviceAccounts.enable")),
    f"POST {ACCOUNT}:disable": Case(
        only("iam.serviceAccounts.disable"), lambda s: {"account": s.project.create_account()}
    ),
    f"DELETE {ACCOUNT}": Case(
        only("iam.serviceAccounts.delete"), lambda s: {"account": s.project.create_account()}
    ),
    f"POST {ACCOUNT}/keys": Case(only("iam.serviceAccountKeys.create")),
    f"GET {ACCOUNT}/keys": Case(only("iam.serviceAccountKeys.list")),
    f"GET {KEY}": Case(only("iam.serviceAccountKeys.get")),
    f"POST {KEY}:enable": Case(only("iam.serviceAccountKeys.enable")),
    f"POST {KEY}:disable": Case(
        only("iam.serviceAccountKeys.disable"), lambda s: {"key": s.new_key()}
    ),
    f"DELETE {KEY}": Case(only("iam.serviceAccountKeys.delete"), lambda s: {"key": s.new_key()}),
}
