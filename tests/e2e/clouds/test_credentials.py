"""TLS, and the kinds of credentials that the emulators can show."""

import base64
import hashlib
import hmac
import json
import subprocess
from urllib.parse import urlencode

import pytest
from google.auth import jwt

from access.people import Caller
from clouds.conftest import Lakehouse, only
from clouds.relay import Relay
from rig.paths import ROOT
from rig.server import Server
from support.rest import failed


@pytest.fixture
def certificate(tmp_path):
    """The files of a certificate for 127.0.0.1, and of its key."""
    files = tmp_path / "cert.pem", tmp_path / "key.pem"
    command = [ROOT / ".pixi/envs/default/bin/openssl", "req", "-x509", "-newkey", "rsa:2048"]
    command += ["-noenc", "-subj", "/CN=relay", "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run([*command, "-out", files[0], "-keyout", files[1]], check=True)
    return files


def refusal(server, cloud, settings):
    body = {"id": "no", "warehouse": cloud.create_bucket(), "storage": settings}
    return failed(Caller(server, server.token).post("/admin/v1/projects", body), 400)


def test_a_store_needs_a_certificate_that_the_server_trusts(cloud, certificate, tarn, tmp_path):
    with Relay(cloud, certificate) as relay:
        settings = cloud.settings(relay.url) | {"storage.retries": "0"}
        assert "SSL" in refusal(tarn, cloud, settings)
        assert relay.seen == []
        with Server(tmp_path, launcher=["env", f"SSL_CERT_FILE={certificate[0]}"]) as server:
            Lakehouse(server, cloud, settings).shop.create_table("t")


@only("gcs")
def test_a_service_accounts_key_signs_each_request(tarn, cloud, relay, certificate):
    key = {
        "type": "service_account",
        "project_id": "outside",
        "client_email": "tarn@outside.iam.gserviceaccount.com",
        "private_key_id": "1",
        "private_key": certificate[1].read_text(),
        "token_uri": f"{relay.url}/token",
    }
    settings = cloud.settings(relay.url) | {"gcs.no-auth": "false", "storage.retries": "0"}
    Lakehouse(tarn, cloud, settings | {"gcs.credentials-json": json.dumps(key)})
    [token] = {request.headers["Authorization"].removeprefix("Bearer ") for request in relay.seen}
    assert jwt.decode(token, certificate[0].read_bytes())["iss"] == key["client_email"]

    cut_short = settings | {"gcs.credentials-json": json.dumps(key)[:-80]}
    message = refusal(tarn, cloud, cut_short)
    assert "gcs.credentials-json" in message
    assert key["private_key"].splitlines()[1] not in message


def account_token(cloud, rights):
    fields = {"sp": rights, "ss": "b", "srt": "o", "se": "2100-01-01T00:00:00Z", "sv": "2021-08-06"}
    signed = [cloud.ACCOUNT, rights, "b", "o", "", fields["se"], "", "", fields["sv"], "", ""]
    digest = hmac.digest(base64.b64decode(cloud.KEY), "\n".join(signed).encode(), hashlib.sha256)
    return urlencode(fields | {"sig": base64.b64encode(digest)})


@only("azure")
def test_a_shared_access_signature_must_allow_deletion(tarn, cloud):
    def settings(rights):
        token = account_token(cloud, rights)
        return cloud.settings() | {"adls.account-key": "", "adls.sas-token": token}

    Lakehouse(tarn, cloud, settings("rwdc")).shop.create_table("t")
    assert "Cannot remove" in refusal(tarn, cloud, settings("rwc"))


@only("azure")
def test_a_service_principal_gets_a_token_and_sends_it(cloud, certificate, tmp_path):
    principal = {"adls.tenant-id": "ten", "adls.client-id": "me", "adls.client-secret": "hush"}
    with Relay(cloud, certificate) as relay:
        granted = json.dumps({"access_token": "granted", "expires_in": 3600}).encode()
        relay.fault = lambda method: granted if method == "POST" else 403
        variables = [f"SSL_CERT_FILE={certificate[0]}", f"AZURE_AUTHORITY_HOST={relay.url}/"]
        with Server(tmp_path, launcher=["env", *variables]) as server:
            settings = cloud.settings(relay.url) | {"adls.account-key": ""} | principal
            assert "Storage Blob Data Contributor" in refusal(server, cloud, settings)
    asked, used = relay.seen
    assert asked.path == "/ten/oauth2/v2.0/token"
    assert {b"client_id=me", b"client_secret=hush"} <= set(asked.body.split(b"&"))
    assert used.headers["Authorization"] == "Bearer granted"
