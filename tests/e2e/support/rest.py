"""A thin client of the Iceberg REST protocol, which hides nothing that a test may want to see."""

from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

import requests

from rig.process import PATIENCE_SECONDS
from support import bodies


def ok(response):
    """The body of a reply that must be a success. Java takes no 2xx but these."""
    assert response.status_code in (200, 204), f"{response.status_code}: {response.text[:2000]}"
    return response.json() if response.content else None


def failed(response, *statuses, kind=None):
    """The message of a reply that must be an error in the protocol's shape."""
    assert response.status_code in statuses, f"{response.status_code}: {response.text[:2000]}"
    error = response.json()["error"]
    assert error["code"] == response.status_code
    assert error["type"] == kind if kind else error["type"]
    assert error["message"]
    return error["message"]


def local(location):
    return Path(location.removeprefix("file:").removeprefix("//"))


def files_under(folder):
    return {path for path in Path(folder).rglob("*") if path.is_file()}


class Api:
    """One catalog. Paths are relative to its prefix. Each thread needs its own."""

    def __init__(self, uri, token=None, warehouse=None):
        self.session = requests.Session()
        self.session.trust_env = False
        if token:
            self.session.headers["Authorization"] = f"Bearer {token}"
        self.config = ok(self.session.get(f"{uri}/v1/config", params={"warehouse": warehouse}))
        prefix = (self.config["defaults"] | self.config["overrides"]).get("prefix")
        self.base = f"{uri}/v1/{prefix}" if prefix else f"{uri}/v1"

    @classmethod
    def of(cls, server, warehouse=None):
        return cls(server.iceberg_uri, server.token, warehouse)

    def call(self, method, path, body=None, **options):
        url = self.base + path
        return self.session.request(method, url, json=body, timeout=PATIENCE_SECONDS, **options)

    def get(self, path, **options):
        return self.call("GET", path, **options)

    def post(self, path, body=None, **options):
        return self.call("POST", path, body, **options)

    def delete(self, path, **options):
        return self.call("DELETE", path, **options)

    def exists(self, path):
        status = self.call("HEAD", path).status_code
        assert status in (204, 404)
        return status == 204

    def create_namespace(self, *levels, **members):
        ok(self.post("/namespaces", {"namespace": levels, **members}))
        return Namespace(self, levels)

    def transact(self, *changes):
        """Commits pairs of a table and its commit together."""
        each = [{"identifier": table.identifier, **commit} for table, commit in changes]
        return self.post("/transactions/commit", {"table-changes": each})


@dataclass(frozen=True)
class Namespace:
    api: Api
    levels: tuple[str, ...]

    @property
    def path(self):
        separator = self.api.config["overrides"].get("namespace-separator", "%1F")
        return "/namespaces/" + separator.join(quote(level, safe="") for level in self.levels)

    def table(self, name):
        return Entry(self, "tables", name)

    def view(self, name):
        return Entry(self, "views", name)

    def post(self, route, body=None, **options):
        return self.api.post(f"{self.path}/{route}", body, **options)

    def create_table(self, name, **members):
        ok(self.post("tables", bodies.new_table(name, **members)))
        return self.table(name)

    def create_view(self, name, **members):
        ok(self.post("views", bodies.new_view(name, **members)))
        return self.view(name)

    def register(self, name, location, route="register", **members):
        return self.post(route, {"name": name, "metadata-location": str(location), **members})

    def names(self, kind="tables"):
        return [each["name"] for each in ok(self.api.get(f"{self.path}/{kind}"))["identifiers"]]


@dataclass(frozen=True)
class Entry:
    """A table or a view, which need not exist."""

    namespace: Namespace
    kind: str
    name: str

    @property
    def api(self):
        return self.namespace.api

    @property
    def path(self):
        return f"{self.namespace.path}/{self.kind}/{quote(self.name, safe='')}"

    @property
    def identifier(self):
        return {"namespace": list(self.namespace.levels), "name": self.name}

    def exists(self):
        return self.api.exists(self.path)

    def get(self, **options):
        return self.api.get(self.path, **options)

    def metadata(self, **params):
        return ok(self.get(params=params))["metadata"]

    def metadata_location(self):
        return ok(self.get())["metadata-location"]

    def post(self, commit, **options):
        return self.api.post(self.path, commit, **options)

    def update(self, *updates):
        return self.post(bodies.commit(*updates))

    def append(self, snapshot_id, **members):
        return self.post(bodies.append(self.metadata(), snapshot_id, **members))

    def snapshot_ids(self, **params):
        return [each["snapshot-id"] for each in self.metadata(**params).get("snapshots", [])]

    def rename(self, destination):
        body = {"source": self.identifier, "destination": destination.identifier}
        return self.api.post(f"/{self.kind}/rename", body)

    def drop(self, **params):
        return self.api.delete(self.path, params=params)
