"""Key files, as Google's own library uses them.

Before each request, the library would look up an account of Google's universe at Google. So these
tests only call `refresh`, which does not, and give it a transport that reaches Tarn alone.
"""

import base64
import json

import pytest
from google.auth import jwt
from google.auth.exceptions import RefreshError
from google.auth.transport.requests import Request
from google.oauth2.service_account import Credentials, IDTokenCredentials

from access.people import Caller
from identity.tokens import decoded, grant, outcome, status_with
from support.rest import files_under, ok

SCOPES = ["https://www.googleapis.com/auth/cloud-platform"]


@pytest.fixture
def key(project, account):
    made = ok(project.admin.post(f"/v1/projects/-/serviceAccounts/{account}/keys"))
    return json.loads(base64.b64decode(made["privateKeyData"]))


@pytest.fixture
def token_of(tarn):
    def transport(url, **options):
        assert url.startswith(f"{tarn.url}/")
        return Request()(url, **options)

    def token_of(credentials):
        credentials.refresh(transport)
        token = credentials.token
        return token if isinstance(token, str) else token.decode()

    return token_of


def by_assertion(key):
    return Credentials.from_service_account_info(key, scopes=SCOPES)


def self_signed_with_scope(key):
    return by_assertion(key | {"universe_domain": "lake.test"})


def self_signed_with_audience(key):
    return jwt.Credentials.from_service_account_info(
        key, audience="https://bigquery.googleapis.com/"
    )


WAYS = [by_assertion, self_signed_with_scope, self_signed_with_audience]


@pytest.mark.parametrize("way", WAYS)
def test_a_key_acts_as_its_account(tarn, project, account, key, token_of, way):
    token = token_of(way(key))
    assert decoded(token)[1]["iss"] == ("tarn" if way is by_assertion else account)
    project.api_for(Caller(tarn, token)).create_namespace("shop")
    assert project.audit()[-1]["principal"] == account


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("what", ["account", "key"])
def test_disabling_holds_from_the_next_request(tarn, project, account, key, token_of, way, what):
    path = f"{project.path}/serviceAccounts/{account}"
    path += f"/keys/{key['private_key_id']}" if what == "key" else ""
    token = token_of(way(key))
    assert status_with(tarn, token) == 200
    ok(project.admin.post(f"{path}:disable"))
    assert status_with(tarn, token) == 401
    ok(project.admin.post(f"{path}:enable"))
    assert status_with(tarn, token) == 200
    ok(project.admin.call("DELETE", path))
    assert status_with(tarn, token) == 401


def test_a_key_speaks_for_nobody_else(key, token_of):
    with pytest.raises(RefreshError, match="invalid_grant"):
        token_of(by_assertion(key).with_subject("admin@tarn.internal"))


def test_an_id_token_is_refused_by_name(key, token_of):
    with pytest.raises(RefreshError, match="no ID tokens"):
        token_of(IDTokenCredentials.from_service_account_info(key, target_audience="anything"))


@pytest.mark.parametrize("path", ["/token", "/oauth2/v4/token"])
def test_an_assertion_may_name_this_endpoint_and_no_other(tarn, key, token_of, path):
    def form(audience):
        signed = jwt.Credentials.from_service_account_info(key, audience=audience)
        return {
            "grant_type": "urn:ietf:params:oauth:grant-type:jwt-bearer",
            "assertion": token_of(signed),
        }

    ours = form(tarn.url + path)
    assert status_with(tarn, ok(grant(tarn, ours, path))["access_token"]) == 200
    assert status_with(tarn, ours["assertion"]) == 401
    assert outcome(grant(tarn, form("https://login.invalid/token"), path)) == (401, "invalid_grant")


def test_the_server_keeps_no_private_key_or_secret(tarn, key, secret):
    kept = b"".join(path.read_bytes() for path in files_under(tarn.data) | {tarn.log})
    assert key["private_key_id"].encode() in kept
    assert key["private_key"].splitlines()[-4].encode() not in kept
    assert secret["client-secret"].encode() not in kept
