"""Stock clients at Google's own address. test_clients.py runs these in a network namespace."""

import pytest
from pyiceberg.catalog.rest import RestCatalog
from pyiceberg.exceptions import NoSuchTableError

from access.gcloud import Gcloud
from support.lake import ROWS


@pytest.fixture
def gcloud(project, tmp_path):
    server, token = project.server, project.person("editor").token
    gcloud = Gcloud(server, tmp_path / "gcloud", project.id, server.url, token)
    del gcloud.variables["CLOUDSDK_CORE_UNIVERSE_DOMAIN"]  # These commands know only Google's.
    gcloud.variables["REQUESTS_CA_BUNDLE"] = str(server.data / "ca.pem")
    return gcloud


def test_gcloud_manages_catalogs(gcloud, project, bucket):
    catalogs, named = "biglake iceberg catalogs", f"projects/{project.id}/catalogs/"
    of_bucket = f"{catalogs} create {bucket.name} --catalog-type=gcs-bucket"
    gcloud.text(f"{of_bucket} --credential-mode=end-user --primary-location=us")
    place = f"--default-location={bucket.uri}/raw --description=Unwashed"
    place += " --credential-mode=vended-credentials"
    gcloud.text(f"{catalogs} create raw --catalog-type=biglake {place}")

    listed = gcloud(f"{catalogs} list --page-size=2")
    assert [(each["name"], each["catalog-type"]) for each in listed] == [
        (named + bucket.name, "CATALOG_TYPE_GCS_BUCKET"),
        (named + project.id, "CATALOG_TYPE_BIGLAKE"),
        (named + "raw", "CATALOG_TYPE_BIGLAKE"),
    ]
    raw = gcloud(f"{catalogs} describe raw")
    assert raw["credential-mode"] == "CREDENTIAL_MODE_VENDED_CREDENTIALS"
    assert (raw["default-location"], raw["description"]) == (f"{bucket.uri}/raw", "Unwashed")
    gcloud.text(f"{catalogs} delete raw")
    assert "NOT_FOUND" in gcloud.fails(f"{catalogs} describe raw")


def test_pyiceberg_shares_a_table_between_the_two_addresses(project, monkeypatch):
    server, account = project.server, project.create_account()
    project.grant(f"serviceAccount:{account}", "biglake.editor")
    monkeypatch.setenv("https_proxy", server.url)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(server.data / "ca.pem"))
    ours = RestCatalog("ours", uri=server.iceberg_uri, token=server.token, warehouse=project.id)
    googles = RestCatalog(
        "googles",
        uri="https://biglake.googleapis.com/iceberg/v1/restcatalog",
        warehouse=f"bq://projects/{project.id}",
        credential="{client-id}:{client-secret}".format_map(project.create_secret(account)),
    )

    googles.create_namespace(("shop", "eu"))
    googles.create_table("shop.eu.sales", ROWS.schema).append(ROWS)
    ours.load_table("shop.eu.sales").append(ROWS)
    renamed = googles.rename_table("shop.eu.sales", "shop.sales")
    assert renamed.scan().to_arrow().num_rows == 2 * ROWS.num_rows
    googles.purge_table("shop.sales")
    with pytest.raises(NoSuchTableError):
        ours.load_table("shop.sales")
