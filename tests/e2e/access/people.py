"""Callers, and a project in which its administrator grants them rights."""

import uuid
from dataclasses import replace

import requests

from rig.process import PATIENCE_SECONDS
from support.rest import Api, Entry, ok


def fresh(prefix):
    return f"{prefix}{uuid.uuid4().hex[:12]}"


def denied(response, permission=""):
    """A reply must be a 403, in either shape, that names the permission."""
    assert response.status_code == 403, f"{response.status_code}: {response.text[:2000]}"
    assert permission in response.json()["error"]["message"]


def refused(response, code, status):
    """The message of a reply that must be an error in Google's shape."""
    assert response.status_code == code, f"{response.status_code}: {response.text[:2000]}"
    error = response.json()["error"]
    assert (error["code"], error["status"]) == (code, status)
    return error["message"]


class Caller:
    """Whoever holds a token. Paths are relative to the server."""

    def __init__(self, server, token, member=None):
        self.server = server
        self.token = token
        self.member = member
        self.session = requests.Session()
        self.session.trust_env = False
        if token:
            self.session.headers["Authorization"] = f"Bearer {token}"

    @property
    def email(self):
        return self.member.partition(":")[2]

    def call(self, method, path, body=None, **options):
        url = self.server.url + path
        return self.session.request(method, url, json=body, timeout=PATIENCE_SECONDS, **options)

    def get(self, path, **params):
        return self.call("GET", path, params=params)

    def post(self, path, body=None):
        return self.call("POST", path, body or {})

    def at(self, resource):
        """The same namespace, table or view, reached with this caller's token."""
        if isinstance(resource, Entry):
            return replace(resource, namespace=self.at(resource.namespace))
        prefix = resource.api.config["overrides"]["prefix"]
        return replace(resource, api=Api(self.server.iceberg_uri, self.token, prefix))


class Project:
    """A new project. A method's `on` is a namespace, a table or a view, or else the project."""

    def __init__(self, server, **settings):
        self.server = server
        self.id = fresh("p")
        self.path = f"/v1/projects/{self.id}"
        self.admin = Caller(server, server.token)
        created = ok(self.admin.post("/admin/v1/projects", {"id": self.id} | settings))
        self.warehouse = created["warehouse"]
        self.api = self.api_for(self.admin)

    def api_for(self, caller):
        return Api(self.server.iceberg_uri, caller.token, self.id)

    def person(self, *roles, email=None):
        email = email or f"{fresh('u')}@example.com"
        token = ok(self.admin.post("/admin/v1/tokens", {"subject": email}))["token"]
        person = Caller(self.server, token, f"user:{email}")
        for role in roles:
            self.grant(person.member, role)
        return person

    def create_account(self, name=None):
        body = {"accountId": name or fresh("a")}
        return ok(self.admin.post(f"{self.path}/serviceAccounts", body))["email"]

    def create_secret(self, email):
        return ok(self.admin.post(f"/admin/v1/projects/{self.id}/accounts/{email}/secrets"))

    def sign_in(self, secret):
        """The service account that a client secret belongs to."""
        anyone = Caller(self.server, None)
        reply = ok(anyone.call("POST", "/iceberg/v1/oauth/tokens", data=credentials(secret)))
        return Caller(self.server, reply["access_token"], f"serviceAccount:{secret['client-id']}")

    def create_role(self, *permissions):
        body = {"roleId": fresh("r"), "role": {"includedPermissions": permissions}}
        return ok(self.admin.post(f"{self.path}/roles", body))["name"]

    def iam_path(self, verb, on=None):
        return f"/admin/v1/catalogs/{self.id}{on.path}/{verb}" if on else f"{self.path}:{verb}"

    def policy(self, on=None):
        return ok(self.admin.post(self.iam_path("getIamPolicy", on)))

    def set_policy(self, policy, on=None):
        return self.admin.post(self.iam_path("setIamPolicy", on), {"policy": policy})

    def grant(self, member, role, on=None):
        policy = self.policy(on)
        policy["bindings"].append(binding(role, member))
        ok(self.set_policy(policy, on))

    def allow(self, caller, *permissions, on=None):
        """Grants exactly these permissions, each named without its `bigquery.`."""
        role = self.create_role(*(f"bigquery.{name}" for name in permissions))
        self.grant(caller.member, role, on)

    def revoke_all(self, on=None):
        ok(self.set_policy({"bindings": []}, on))

    def audit(self):
        """The project's whole log, oldest first."""
        entries = []
        while True:
            after = entries[-1]["id"] if entries else None
            page = ok(self.admin.get("/admin/v1/audit", project=self.id, after=after))["entries"]
            if not page:
                return entries
            entries += page


def binding(role, *members):
    return {"role": role if "/" in role else f"roles/{role}", "members": list(members)}


def credentials(secret):
    return {
        "grant_type": "client_credentials",
        "client_id": secret["client-id"],
        "client_secret": secret["client-secret"],
    }
