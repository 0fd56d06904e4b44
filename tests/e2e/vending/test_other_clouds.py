"""Where no real service is at hand: a stand-in for Google's and Amazon's STS, and Azurite."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl

import pytest
import requests
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from rig.azure import Azurite
from rig.fake_gcs import FakeGcs
from support import bodies
from support.rest import Api, failed, ok
from vending.engines import split
from vending.lakes import CREDENTIALS, READER, SIGNING, WRITER, CloudLake, asking, file_of

OWN_TOKEN = "the-catalogs-own-token"


class Sts(ThreadingHTTPServer):
    """Gives a service account OWN_TOKEN at /token. Keeps any other form, and gives `answer`."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), StsHandler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.forms = []
        self.answer = 200, json.dumps({"access_token": "downscoped", "expires_in": 1800})


class StsHandler(BaseHTTPRequestHandler):
    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        status, text = self.server.answer
        if self.path == "/token":
            token = {"access_token": OWN_TOKEN, "expires_in": 3600, "token_type": "Bearer"}
            status, text = 200, json.dumps(token)
        else:
            self.server.forms.append(form)
        self.send_response(status)
        self.send_header("Content-Length", str(len(text)))
        self.end_headers()
        self.wfile.write(text.encode())


@pytest.fixture
def sts():
    with Sts() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="module")
def gcs(tmp_path_factory):
    with FakeGcs(tmp_path_factory.mktemp("gcs")) as store:
        yield store


@pytest.fixture
def google(tarn, gcs, sts):
    pem = rsa.generate_private_key(65537, 2048).private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    key = {"type": "service_account", "project_id": "p", "client_email": "tarn@p.example"}
    key |= {"private_key_id": "1", "private_key": pem.decode(), "token_uri": f"{sts.url}/token"}
    settings = {"gcs.no-auth": "false", "gcs.credentials-json": json.dumps(key)}
    return CloudLake(tarn, gcs, **settings, **{"gcs.sts.endpoint": f"{sts.url}/v1/token"}).open()


def credentials(table):
    return table.api.get(f"{table.path}/credentials")


@pytest.mark.parametrize(("role", "googles"), [(READER, "objectViewer"), (WRITER, "objectUser")])
def test_google_is_asked_for_the_tables_prefix(google, sts, role, googles):
    table = google.table("a&b=c d")
    [vended] = google.load(google.person(role), table)["storage-credentials"]
    assert vended["prefix"] == table.metadata()["location"]
    assert vended["config"]["gcs.oauth2.token"] == "downscoped"
    assert int(vended["config"]["gcs.oauth2.token-expires-at"]) / 1000 <= time.time() + 1800
    assert OWN_TOKEN not in str(vended)

    [form] = sts.forms
    assert form["grant_type"] == "urn:ietf:params:oauth:grant-type:token-exchange"
    assert form["subject_token"] == OWN_TOKEN
    [rule] = json.loads(form["options"])["accessBoundary"]["accessBoundaryRules"]
    bucket = f"projects/_/buckets/{split(google.root)[0]}"
    assert rule["availableResource"] == f"//storage.googleapis.com/{bucket}"
    assert rule["availablePermissions"] == [f"inRole:roles/storage.{googles}"]
    assert f'"{bucket}/objects/lake/a&b=c d/"' in rule["availabilityCondition"]["expression"]


def test_a_refusal_fails_a_load_but_not_a_creation(tarn, google, sts):
    sts.answer = 400, json.dumps({"error": "invalid_grant", "error_description": OWN_TOKEN})
    created = ok(google.shop.post("tables", bodies.new_table("t"), headers=asking()))
    assert created["config"] == {}
    message = failed(google.shop.table("t").get(headers=asking()), 500)
    assert "invalid_grant" in message
    assert OWN_TOKEN not in message + tarn.log.read_text()


def test_an_emulator_of_google_gets_no_token(tarn, gcs):
    table = CloudLake(tarn, gcs).open().table()
    assert ok(table.get(headers=asking()))["config"] == {}
    assert "gcs.no-auth" in failed(credentials(table), 400)


def test_a_role_is_assumed_in_the_callers_name(tarn, minio, sts):
    role = "arn:aws:iam::123456789012:role/lake"
    settings = {"s3.sts.endpoint": sts.url, "s3.sts.role-arn": role, "s3.sts.external-id": "ext-1"}
    lake = CloudLake(tarn, minio, **settings).open()
    error = "<Error><Code>AccessDenied</Code><Message>No trust for ext-1</Message></Error>"
    sts.answer = 403, f"<ErrorResponse>{error}</ErrorResponse>"
    ann = lake.project.person(READER, email="ann o'neil@example.com")
    assert "AccessDenied: No trust for (hidden)" in failed(credentials(ann.at(lake.table())), 500)
    expected = {"RoleArn": role, "ExternalId": "ext-1", "DurationSeconds": "3600"}
    expected["RoleSessionName"] = "tarn-ann_o_neil@example.com"
    assert sts.forms[0].items() >= expected.items()


def test_a_store_that_will_not_give_sessions_is_signed_for(tarn, minio, sessions):
    """MinIO gives no session to one who has a session."""
    config = sessions.load(sessions.project.admin, sessions.table("whole"))["config"]
    keys = {key: config[key] for key in [*minio.engine_keys(), "s3.session-token"]}
    path = f"/admin/v1/projects/{sessions.project.id}/catalogs"
    settings = {"warehouse": f"{sessions.root}/whole/inner", "storage": minio.settings() | keys}
    prefix = ok(sessions.project.admin.post(path, {"name": "limited"} | settings))["prefix"]
    table = Api.of(tarn, prefix).create_namespace("shop").create_table("t")
    assert ok(table.get(headers=asking()))["config"] == {}
    assert "no STS" in failed(credentials(table), 400)
    assert "signer.endpoint" in ok(table.get(headers=asking(f"{CREDENTIALS},{SIGNING}")))["config"]


def test_azure_gets_a_sas_only_if_it_is_no_wider_than_the_table(tarn, tmp_path):
    with Azurite(tmp_path) as azure:
        container = azure.create_bucket()
        lake = CloudLake(tarn, azure, allowed=[container]).open()
        in_folder, whole = lake.table(), lake.table(location=container)
        assert ok(in_folder.get(headers=asking()))["config"] == {}
        assert "hierarchical namespace" in failed(credentials(in_folder), 400)

        def status(method, role, table):
            config = lake.load(lake.person(role), whole)["config"]
            sas = config[f"adls.sas-token.{azure.ACCOUNT}.dfs.core.windows.net"]
            url = f"{azure.url}/{azure.ACCOUNT}/{azure.path(file_of(table))}?{sas}"
            return requests.request(
                method, url, headers={"x-ms-blob-type": "BlockBlob"}
            ).status_code

        assert (status("GET", READER, whole), status("PUT", READER, whole)) == (200, 403)
        assert (status("PUT", WRITER, whole), status("GET", WRITER, in_folder)) == (201, 403)

        lake.table(location=f"{container}/inner")
        assert "one whole folder" in failed(credentials(whole), 400)
