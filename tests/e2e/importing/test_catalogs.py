"""`tarn import URL`, from Iceberg's reference server, another Tarn, and an awkward mock."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest
from pyiceberg.catalog.rest import RestCatalog

from importing.support import ROWS, Import, rows_in
from support import bodies
from support.rest import Api, Namespace, ok


def test_the_reference_server(new, own_reference_api):
    api = own_reference_api
    java = api.base.removesuffix("/v1")
    shop = api.create_namespace("shop", properties={"owner": "ada"})
    inner = api.create_namespace("shop", "é u", properties={"region": "eu"})
    view = inner.create_view("v")
    for number in range(105):  # More than a page.
        shop.create_view(f"v{number}")
    source = RestCatalog("old", uri=java)
    tables = {name: source.create_table(("shop", name), ROWS.schema) for name in "abcd"}
    for table in tables.values():
        table.append(ROWS)

    planned = Import(new, java, "--dry-run").ok()
    assert new.pyiceberg().list_namespaces() == []
    assert Import(new, java).ok() == planned
    assert list(planned.values()) == ["imported"] * 112
    ours = new.pyiceberg()
    assert ours.load_namespace_properties("shop")["owner"] == "ada"
    assert ours.load_namespace_properties(inner.levels)["region"] == "eu"
    our_view = Namespace(Api.of(new), inner.levels).view("v")
    assert our_view.metadata_location() == view.metadata_location()

    for name in "bd":
        tables[name].append(ROWS)
    for name in "cd":
        ours.load_table(("shop", name)).append(ROWS.slice(2))
    ours.rename_table("shop.b", "shop.renamed")
    ok(view.update(bodies.set_properties({"comment": "new"})))
    again = Import(new, java)
    assert "Both the source and Tarn have changed it" in again.failed()
    outcomes = [again.outcomes[f"shop.{name}"] for name in "abcd"]
    assert outcomes == ["unchanged", "followed", "ahead", "conflict"]
    assert [rows_in(new, f"shop.{name}") for name in ("a", "renamed", "c", "d")] == [3, 6, 4, 4]
    assert not ours.table_exists("shop.b")
    assert our_view.metadata()["properties"]["comment"] == "new"


def test_another_tarn_by_token_and_by_credential(new, own_tarn, own_table, tmp_path):
    source = own_tarn.iceberg_uri
    assert "401" in Import(new, source).failed()
    assert Import(new, source, TARN_IMPORT_TOKEN=own_tarn.token).ok()["shop.t"] == "imported"

    account = own_tarn.run("account", "create", "the-mover", check=True).stdout.strip()
    own_tarn.run("grant", "bigquery.dataViewer", account, check=True)
    credential = tmp_path / "credential"
    credential.write_text(own_tarn.run("account", "secret", account, check=True).stdout)
    new.run("catalog", "create", "second", check=True)
    flags = ["--catalog", "second", "--into", "old", "--source-warehouse", "lakehouse"]
    assert Import(new, source, "--source-credential-file", credential, *flags).ok()["old.shop.t"]
    assert Namespace(Api.of(new, "lakehouse.second"), ("old", "shop")).names() == ["t"]
    assert "Cannot sign in" in Import(new, source, TARN_IMPORT_CREDENTIAL="a:b").failed()


def test_a_name_that_is_taken_is_a_conflict(new, own_tarn, own_table):
    own_table.namespace.create_table("u")
    shop = Api.of(new).create_namespace("shop")
    taken = [shop.create_table("t"), shop.create_view("u")]
    before = [each.metadata_location() for each in taken]
    run = Import(new, own_tarn.iceberg_uri, TARN_IMPORT_TOKEN=own_tarn.token)
    assert "another UUID" in run.failed()
    assert run.outcomes == {"shop": "unchanged", "shop.t": "conflict", "shop.u": "conflict"}
    assert [each.metadata_location() for each in taken] == before


def test_a_source_that_went_back_is_not_followed(new, own_tarn, own_table):
    ok(own_table.update(bodies.set_properties({"write.metadata.previous-versions-max": "1"})))
    early = own_table.metadata_location()
    for number in (1, 2):
        ok(own_table.append(number))
    Import(new, own_tarn.iceberg_uri, TARN_IMPORT_TOKEN=own_tarn.token).ok()
    ok(own_table.namespace.register("t", early, overwrite=True))
    assert "older" in Import(new, own_tarn.iceberg_uri, TARN_IMPORT_TOKEN=own_tarn.token).failed()


class Awkward(BaseHTTPRequestHandler):
    """Flat, without views, busy at first, with tokens that last three requests."""

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        wanted = {"client_id": "me", "client_secret": "s&c:t", "scope": "all"}
        if form != wanted | {"grant_type": "client_credentials"}:
            return self.reply(401, {"error": "invalid_client", "error_description": str(form)})
        self.server.uses = 3
        return self.reply(200, {"access_token": "the-token", "token_type": "bearer"})

    def do_GET(self):
        self.server.uses -= 1
        if self.server.uses < 0 or self.headers["Authorization"] != "Bearer the-token":
            return self.reply(419, {})
        if self.server.busy:
            self.server.busy = False
            return self.reply(503, {})
        url = urlsplit(self.path)
        page = dict(parse_qsl(url.query)).get("pageToken")
        path = url.path.removeprefix("/v1/a/b/namespaces") + (f"#{page}" if page else "")
        if path == "/shop/tables/denied":
            return self.reply(403, {"error": {"message": f"Not {self.headers['Authorization']}"}})
        known = path in self.server.replies and self.headers["Realm"] == "r"
        return self.reply(200 if known else 404, self.server.replies.get(path, {}))

    def reply(self, status, body):
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def awkward(old, write):
    server = HTTPServer(("127.0.0.1", 0), Awkward)
    server.busy = True
    server.replies = {
        "/v1/config": {"defaults": {"prefix": "no"}, "overrides": {"prefix": "a/b"}},
        "": {"namespaces": [], "next-page-token": "a+b="},
        "#a+b=": {"namespaces": [["shop"]], "next-page-token": None},
        "/shop": {"properties": {"location": "/not/allowed", "owner": "ada"}},
        "/shop/tables": {"identifiers": [{"name": "denied"}], "next-page-token": "2"},
        "/shop/tables#2": {"identifiers": [{"name": "a/b"}, {"name": "outside"}]},
        "/shop/tables/a%2Fb": {"metadata-location": write(old / "t").metadata_location},
        "/shop/tables/outside": {"metadata-location": "/not/allowed/1.metadata.json"},
    }
    threading.Thread(target=server.serve_forever).start()
    yield server
    server.shutdown()
    server.server_close()


def import_from(mock, new, credential="me:s&c:t"):
    url = f"http://127.0.0.1:{mock.server_port}/"
    flags = ["--scope", "all", "--header", "Realm: r", "--token-url", f"{url}sign-in"]
    return Import(new, url, *flags, TARN_IMPORT_CREDENTIAL=credential)


def test_an_awkward_catalog(new, awkward):
    run = import_from(awkward, new)
    assert "2 could not be imported" in run.failed()
    assert run.outcomes == {
        "shop": "imported",
        "shop.denied": "failed",
        "shop.a/b": "imported",
        "shop.outside": "failed",
    }
    assert new.pyiceberg().load_namespace_properties("shop") == {"owner": "ada"}
    assert "without its location" in run.text
    assert "Not Bearer [secret]" in run.text


def test_a_secret_that_is_echoed_is_not_shown(new, awkward):
    text = import_from(awkward, new, "me:mistyped").failed()
    assert "[secret]" in text
    assert "mistyped" not in text


def test_pages_that_never_end(new, awkward):
    awkward.replies["#a+b="]["next-page-token"] = "a+b="
    assert "circle" in import_from(awkward, new).failed()
