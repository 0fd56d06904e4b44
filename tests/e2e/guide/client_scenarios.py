"""Stock clients after `tarn env`, in a bare environment. test_guide.py runs these sealed off."""

import json
import shlex
from pathlib import Path

import certifi
import pytest

from rig import jvm
from rig.server import Server
from rig.shell import Shell, eval_tarn_env

HERE = Path(__file__).parent
ODD_NAME = """Ada's "lake" $HOME"""
MAKE_BUCKET = "from google.cloud import storage; storage.Client().create_bucket('lake')"
GOOGLES_STORES = [
    f"{prefix}com/google/api/client/googleapis/google.{kind}"
    for kind in ("p12", "jks")
    for prefix in (
        "",
        "com/google/cloud/iceberg/bigquery/relocated/",
        "com/google/cloud/hadoop/repackaged/gcs/",
    )
]


pytestmark = pytest.mark.usefixtures("sealed")


@pytest.fixture
def tarn(tmp_path, request, monkeypatch):
    folder = tmp_path / ODD_NAME
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(folder / "data/ca.pem"))
    with Server(folder, *getattr(request, "param", "").split()) as server:
        yield server


@pytest.fixture
def shell(tarn, tmp_path):
    return Shell(tmp_path / "home", eval_tarn_env(tarn.data))


def run(shell, command):
    return shell.run(*command.split())


def probe(shell, *questions):
    return shell.run("java", *jvm.QUICK_START, HERE / "Probe.java", *questions).splitlines()


def denials(tarn):
    entries = map(json.loads, tarn.run("audit", "--json", check=True).stdout.splitlines())
    return [entry for entry in entries if entry["outcome"] == "denied"]


@pytest.mark.parametrize("tarn", ["", "--tls", "--no-auth"], indirect=True)
def test_each_client_reaches_each_kind_of_server(tarn, shell):
    run(shell, "gcloud storage buckets create gs://lake")
    shell.run("python", HERE / "libraries.py")
    listed = shell.attempt("bq", "ls", "python")
    assert ("rows" in listed.stdout, listed.stderr) == (True, "")
    urls = [f"{tarn.url}/healthz", "https://bigquery.googleapis.com/healthz"]
    assert probe(shell, *(f"get:{url}" for url in urls)) == ["200", "200"]

    assert denials(tarn) == []
    assert list(shell.home.iterdir()) == []


def test_gcloud_is_the_administrator_also_after_losing_its_key(shell):
    run(shell, "gcloud projects create second-lake")
    key = json.loads(shell.run("sh", "-c", 'cat "$GOOGLE_APPLICATION_CREDENTIALS"'))
    account = f"--quiet --iam-account={key['client_email']}"
    run(shell, f"gcloud iam service-accounts keys delete {key['private_key_id']} {account}")
    unknown = shell.attempt("gcloud", "dataproc", "workflow-templates", "list", "--region=r")
    assert "No such path: /v1/projects/lakehouse/regions/r/workflowTemplates" in unknown.stderr


def test_a_library_that_no_variable_aims_ends_at_the_proxy(shell):
    refused = shell.attempt("python", "-c", "import requests; requests.get('https://jars.invalid')")
    assert "Tunnel connection failed: 403" in refused.stderr


def test_a_person_has_their_own_rights(tarn, shell, tmp_path):
    shell.run("python", "-c", MAKE_BUCKET)
    ann = Shell(tmp_path / "ann", eval_tarn_env(tarn.data, "--as", "ann@example.com"))
    assert "storage.objects.list" in ann.attempt("gcloud", "storage", "ls", "gs://lake").stderr
    for role in ("bigquery.dataEditor", "storage.objectUser"):
        tarn.run("grant", role, "ann@example.com", check=True)
    ann.run("python", HERE / "libraries.py")
    assert "rows" in run(ann, "bq ls python")
    assert "table.commit" in [
        entry["action"]
        for entry in map(json.loads, tarn.run("audit", "--json").stdout.splitlines())
        if entry["principal"] == "ann@example.com"
    ]


@pytest.mark.parametrize("tarn", ["--tls"], indirect=True)
def test_a_folder_works_wherever_it_is_put(tarn, tmp_path):
    url = tarn.url.replace("127.0.0.1", "localhost")
    tarn.run("env", "--out", tmp_path / "made", "--url", url, check=True)
    folder = (tmp_path / "made").rename(tmp_path / f"copy of {ODD_NAME}")
    (tarn.data / "ca.pem").unlink()
    shell = Shell(tmp_path / "home", f"source {shlex.quote(str(folder / 'env.sh'))}")

    assert "lakehouse" in run(shell, "gcloud projects list")
    shell.run("python", "-c", MAKE_BUCKET)
    questions = ["property:https.proxyHost", "get:https://storage.googleapis.com/healthz"]
    assert probe(shell, *questions) == ["localhost", "200"]


def test_a_jvm_keeps_its_options_and_authorities_and_can_fetch_jars(tarn, tmp_path):
    exports = eval_tarn_env(tarn.data, "--direct", "*.jars.invalid")
    variables = {"JAVA_TOOL_OPTIONS": "-Down='a b'", "SSL_CERT_FILE": certifi.where()}
    shell = Shell(tmp_path / "home", f"{exports}; {exports}", **variables)
    public = Path(certifi.where()).read_text().count("BEGIN CERTIFICATE")
    expected = {
        "property:own": "a b",
        "route:https://storage.googleapis.com": "HTTP",
        "route:https://other.invalid": "HTTP",
        "route:https://mirror.jars.invalid": "DIRECT",
        "trusted:": str(public + 1),
    } | {f"trusted:{resource}": "1" for resource in GOOGLES_STORES}
    assert dict(zip(expected, probe(shell, *expected), strict=True)) == expected
