"""Client secrets, token exchange, signing keys, and the limit on failures."""

import subprocess
import time
from pathlib import Path

import pytest
from pyiceberg.catalog.rest import RestCatalog
from pyiceberg.exceptions import OAuthError

from access.people import Caller, Project, credentials
from identity.tokens import ACCESS_TOKEN, decoded, exchange, grant, new_editor, outcome, status_with
from rig import jvm
from rig.process import environment
from rig.server import Server
from support.rest import ok

JAVA = Path(__file__).parents[1] / "java"


def pair(secret):
    return secret["client-id"], secret["client-secret"]


def pyiceberg(project, *credential):
    uri = project.server.iceberg_uri
    settings = {"credential": ":".join(credential), "oauth2-server-uri": f"{uri}/v1/oauth/tokens"}
    return RestCatalog("lake", uri=uri, warehouse=project.id, **settings)


def outlive(server, token):
    server.process.wait_for("expiry", lambda: time.time() > decoded(token)[1]["exp"])


def test_a_secret_goes_in_the_form_or_in_basic_authentication(tarn, secret):
    in_form = grant(tarn, credentials(secret))
    in_header = grant(tarn, {"grant_type": "client_credentials"}, auth=pair(secret))
    for response in (in_form, in_header):
        reply = ok(response)
        assert status_with(tarn, reply.pop("access_token")) == 200
        assert reply == {
            "token_type": "Bearer",
            "expires_in": 3600,
            "issued_token_type": ACCESS_TOKEN,
        }
        assert response.headers["Cache-Control"] == "no-store"


@pytest.mark.parametrize(
    ("form", "header", "error"),
    [
        ("", None, "invalid_request"),
        ('{"grant_type": "client_credentials"}', None, "invalid_request"),
        ("grant_type=password", None, "unsupported_grant_type"),
        ("grant_type=client_credentials&client_secret=s", None, "invalid_request"),
        ("grant_type=client_credentials&client_id=a&client_secret=%zz", None, "invalid_request"),
        ("grant_type=client_credentials", "Basic !!", "invalid_request"),
        ("grant_type=client_credentials", "Basic ====", "invalid_request"),
        pytest.param("grant_type=password" + "&" * 200_000, None, "invalid_request", id="huge"),
    ],
)
def test_a_malformed_request_gets_400(tarn, form, header, error):
    assert outcome(grant(tarn, form, headers={"Authorization": header})) == (400, error)


def test_pyiceberg_signs_in_again_when_its_token_expires(tmp_path):
    with Server(tmp_path, "--token-lifetime", "1s") as tarn:
        tarn.token = tarn.run("token", "--lifetime", "1h", check=True).stdout.strip()
        project = Project(tarn)
        secret = new_editor(project)
        catalog = pyiceberg(project, *pair(secret))
        catalog.create_namespace("before")
        outlive(tarn, project.sign_in(secret).token)
        catalog.create_namespace("after")
        assert catalog.list_namespaces() == [("after",), ("before",)]
        with pytest.raises(OAuthError, match="invalid_client"):
            pyiceberg(project, secret["client-id"], "wrong")


def test_an_expired_token_is_renewed_only_with_its_accounts_secret(tarn, project, account, secret):
    asked = {"subject": account, "lifetime-seconds": 1}
    token = ok(project.admin.post("/admin/v1/tokens", asked))["token"]
    outlive(tarn, token)
    assert status_with(tarn, token) == 401
    assert outcome(grant(tarn, exchange(token))) == (401, "invalid_grant")
    renewed = ok(grant(tarn, exchange(token), auth=pair(secret)))["access_token"]
    assert status_with(tarn, renewed) == 200


def test_an_actor_gains_and_lends_nothing(tarn, project):
    ann = project.person()
    actor = {"actor_token": tarn.token, "actor_token_type": ACCESS_TOKEN}
    renewed = ok(grant(tarn, exchange(ann.token) | actor))["access_token"]
    assert decoded(renewed)[1]["sub"] == ann.email
    unsigned = ann.token.rpartition(".")[0] + "."
    assert outcome(grant(tarn, exchange(unsigned) | actor)) == (401, "invalid_grant")


def test_signing_keys_and_their_revocation_survive_restarts(own_tarn):
    def rotate(**body):
        key = ok(Caller(own_tarn, fresh_token()).post("/admin/v1/signing-keys:rotate", body))["id"]
        assert decoded(fresh_token())[0]["kid"] == key
        own_tarn.restart()
        assert decoded(fresh_token())[0]["kid"] == key

    def fresh_token():
        return own_tarn.run("token", check=True).stdout.strip()

    rotate()
    renewed = ok(grant(own_tarn, exchange(own_tarn.token)))["access_token"]
    assert [status_with(own_tarn, token) for token in (own_tarn.token, renewed)] == [200, 200]
    rotate(revoke=True)
    assert [status_with(own_tarn, token) for token in (own_tarn.token, renewed)] == [401, 401]
    assert status_with(own_tarn, fresh_token()) == 200


def test_failures_are_limited_and_audited_and_lock_nobody_out(own_tarn):
    project = Project(own_tarn)
    secret = new_editor(project)
    wrong = credentials(secret) | {"client_secret": "not-the-secret"}
    replies = [grant(own_tarn, wrong) for _ in range(25)]
    assert list(map(outcome, replies)) == [(401, "invalid_client")] * 20 + [(429, "slow_down")] * 5
    assert 0 < int(replies[-1].headers["Retry-After"]) <= 60
    assert status_with(own_tarn, project.sign_in(secret).token) == 200

    own_tarn.restart()  # Denials are written in the background, and at the latest now.
    log = project.admin.get("/admin/v1/audit")
    assert sum(entry["outcome"] == "denied" for entry in ok(log)["entries"]) == 20
    assert "not-the-secret" not in log.text


def test_java_keeps_committing_on_ten_second_tokens(tmp_path):
    command = jvm.java(JAVA / "pom.xml", JAVA / "KeepCommitting.java")
    with Server(tmp_path, "--token-lifetime", "10s") as tarn:
        tarn.token = tarn.run("token", "--lifetime", "1h", check=True).stdout.strip()
        project = Project(tarn)
        shop = project.api.create_namespace("shop")
        tables = [shop.create_table(name) for name in ("by_credential", "by_token")]
        command += [tarn.iceberg_uri, project.id, ":".join(pair(new_editor(project))), "60"]
        java = subprocess.run(command, env=environment(), capture_output=True, text=True)
        assert java.returncode == 0, java.stderr[-4000:]
        for table in tables:
            times = [snapshot["timestamp-ms"] for snapshot in table.metadata()["snapshots"]]
            assert len(times) == int(java.stdout)
            assert max(times) - min(times) >= 60_000
