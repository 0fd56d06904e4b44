"""The REST door at Google's address, and the catalogs that Google's API manages."""

import pytest

from access.people import Project, refused
from support.gcs import Storage
from support.proxy import proxied
from support.rest import Api, failed, ok

ADDRESS = "/iceberg/v1/restcatalog"
OF_BUCKET = {"catalog-type": "CATALOG_TYPE_GCS_BUCKET"}
ANYWHERE = {"catalog-type": "CATALOG_TYPE_BIGLAKE"}


def catalogs(project):
    return f"{ADDRESS}/extensions/projects/{project.id}/catalogs"


def create(project, name, body):
    return project.admin.post(f"{catalogs(project)}?iceberg-catalog-id={name}", body)


def test_each_warehouse_name_works_at_both_addresses(tarn, project, bucket):
    ok(create(project, bucket.name, OF_BUCKET))
    for warehouse, name, prefix in [
        (f"bq://projects/{project.id}", project.id, project.id),
        (f"bl://projects/{project.id}/catalogs/{project.id}", project.id, project.id),
        (f"bl://projects/{project.id}/catalogs/{bucket.name}", bucket.name, None),
        (f"gs://{bucket.name}", bucket.name, None),
    ]:
        googles = Api(tarn.url + ADDRESS, tarn.token, warehouse).config
        ours = Api.of(tarn, warehouse).config
        assert googles.pop("overrides")["prefix"] == f"projects/{project.id}/catalogs/{name}"
        assert ours.pop("overrides")["prefix"] == (prefix or f"{project.id}.{name}")
        assert googles == ours


def test_a_warehouse_that_names_nothing_says_what_would(project, bucket):
    for warehouse, advice in [
        (f"gs://{bucket.name}", f"catalogs create {bucket.name}"),
        (f"bl://projects/{project.id}", "bl://projects/PROJECT/catalogs/CATALOG"),
        (f"bl://projects/{project.id}/catalogs/absent", "absent"),
    ]:
        reply = project.admin.get(f"{ADDRESS}/v1/config", warehouse=warehouse)
        assert advice in failed(reply, 404, kind="NoSuchWarehouseException")


@pytest.mark.parametrize("folder", [None, "/lake"])
def test_a_catalog_keeps_its_tables_in_its_bucket(tarn, project, bucket, folder):
    location = f"gs://{bucket.name}{folder or ''}"
    body = ANYWHERE | {"default-location": location} if folder else OF_BUCKET
    created = ok(create(project, bucket.name, body))
    assert created["default-location"] == location
    api = Api(tarn.url + ADDRESS, tarn.token, f"bl://{created['name']}")
    table = api.create_namespace("shop").create_table("t")
    assert table.metadata_location().startswith(f"{location}/shop")
    [stored] = ok(project.admin.get(f"{bucket.path}/o"))["items"]
    assert f"gs://{bucket.name}/{stored['name']}" == table.metadata_location()

    reply = project.admin.call("DELETE", f"{catalogs(project)}/{bucket.name}")
    assert "not empty" in refused(reply, 400, "FAILED_PRECONDITION")


def test_catalogs_are_listed_in_pages(tarn, project, bucket):
    for name in ("zebra", "ant"):
        ok(create(project, name, ANYWHERE | {"default-location": f"gs://{bucket.name}/{name}"}))
    session, url = proxied(tarn, tarn.token), f"https://biglake.googleapis.com{catalogs(project)}"
    first = ok(session.get(url, params={"page-size": 2}))
    last = ok(session.get(url, params={"page-token": first["next-page-token"]}))
    names = [[each["name"] for each in page["iceberg-catalogs"]] for page in (first, last)]
    named = f"projects/{project.id}/catalogs/"
    assert names == [[named + "ant", named + project.id], [named + "zebra"]]
    assert "next-page-token" not in last


@pytest.mark.parametrize("mode", ["END_USER", "VENDED_CREDENTIALS"])
def test_the_credential_mode_says_whether_a_catalog_vends(tarn, project, bucket, mode):
    body = OF_BUCKET | {"credential-mode": f"CREDENTIAL_MODE_{mode}"}
    assert ok(create(project, bucket.name, body)).items() >= body.items()
    table = Api.of(tarn, bucket.uri).create_namespace("shop").create_table("t")
    loaded = ok(table.get(headers={"X-Iceberg-Access-Delegation": "vended-credentials"}))
    assert ("gcs.oauth2.token" in loaded["config"]) == (mode == "VENDED_CREDENTIALS")


def test_what_tarn_would_not_honour_is_refused(tarn, project, bucket):
    inside = ANYWHERE | {"default-location": f"gs://{bucket.name}"}
    anothers = Storage(tarn, project=Project(tarn).id).create_bucket().name
    only_there = {"restricted-locations": [bucket.uri]}
    for name, body, cause in [
        (bucket.name, {}, "catalog-type"),
        (bucket.name, {"catalog-type": "CATALOG_TYPE_FEDERATED"}, "FEDERATED"),
        ("c", inside | {"credential-mode": "CREDENTIAL_MODE_OTHER"}, "credential-mode"),
        ("c", inside | {"encryption-config": {"kms-key-name": "k"}}, "encryption-config"),
        ("c", inside | {"restricted-locations-config": only_there}, "restricted-locations"),
        ("c", inside | {"description": "x" * 4097}, "4096 bytes"),
        ("Upper", inside, "Invalid catalog name"),
        ("c", ANYWHERE, "default-location"),
        ("c", ANYWHERE | {"default-location": str(tarn.warehouse)}, "not in a bucket"),
        ("absent", OF_BUCKET, "has no bucket absent"),
        (anothers, OF_BUCKET, f"has no bucket {anothers}"),
    ]:
        assert cause in refused(create(project, name, body), 400, "INVALID_ARGUMENT")
    assert "default" in refused(create(project, project.id, inside), 409, "ALREADY_EXISTS")
    assert len(ok(project.admin.get(catalogs(project)))["iceberg-catalogs"]) == 1
