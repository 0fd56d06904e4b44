"""A thin client of Cloud Storage's JSON API, which hides nothing that a test may want to see."""

import uuid
from dataclasses import dataclass
from urllib.parse import parse_qs, quote, urlsplit

import requests

from rig.process import PATIENCE_SECONDS
from support.rest import files_under, ok

REASONS = {
    400: "invalid",
    403: "forbidden",
    404: "notFound",
    409: "conflict",
    412: "conditionNotMet",
}


def refusal(response, status):
    """The message of a reply that must be an error in Cloud Storage's shape."""
    assert response.status_code == status, f"{response.status_code}: {response.text[:2000]}"
    error = response.json()["error"]
    assert error["errors"][0]["reason"] == REASONS[status]
    return error["message"]


def batch_of(*requests):
    """The `data` and `headers` of a batch."""
    head = "--edge\r\nContent-Type: application/http\r\nContent-ID: <{}>\r\n\r\n"
    parts = [f"{head.format(i)}{each}\r\n" for i, each in enumerate(requests)]
    headers = {"Content-Type": "multipart/mixed; boundary=edge"}
    return {"data": "".join(parts) + "--edge--\r\n", "headers": headers}


def blobs(server, root=""):
    files = files_under(f"{root}{server.data}/private/blobs")
    return {file for file in files if file.name[0] != "."}


class Storage:
    """One caller, by default the administrator. Each thread needs its own."""

    def __init__(self, server, token=None, project="lakehouse"):
        self.server = server
        self.project = project
        self.session = requests.Session()
        self.session.trust_env = False
        self.session.headers["Authorization"] = f"Bearer {token or server.token}"

    def call(self, method, path, body=None, data=None, headers=None, **query):
        options = {"json": body, "data": data, "headers": headers, "params": query}
        url = self.server.url + path
        return self.session.request(method, url, timeout=PATIENCE_SECONDS, **options)

    def insert_bucket(self, name, **fields):
        return self.call("POST", "/storage/v1/b", {"name": name, **fields}, project=self.project)

    def create_bucket(self, name=None):
        return Bucket(self, ok(self.insert_bucket(name or f"b{uuid.uuid4().hex}"))["name"])


@dataclass(frozen=True)
class Bucket:
    storage: Storage
    name: str

    @property
    def path(self):
        return f"/storage/v1/b/{self.name}"

    @property
    def uri(self):
        return f"gs://{self.name}"

    def used_by(self, token):
        return Bucket(Storage(self.storage.server, token), self.name)

    def call(self, method, tail="", body=None, **options):
        return self.storage.call(method, self.path + tail, body, **options)

    def on(self, method, name, tail="", body=None, **options):
        return self.call(method, f"/o/{quote(name, safe='')}{tail}", body, **options)

    def insert(self, kind, body=None, **options):
        return self.storage.call("POST", f"/upload{self.path}/o", body, uploadType=kind, **options)

    def upload(self, name, data, **options):
        return self.insert("media", name=name, data=data, **options)

    def put(self, name, data=b"", **options):
        return ok(self.upload(name, data, **options))

    def download(self, name, **options):
        return self.on("GET", name, alt="media", **options)

    def read(self, name):
        response = self.download(name)
        assert response.status_code == 200, response.text
        return response.content

    def pages(self, **query):
        token = ""
        while token is not None:
            page = ok(self.call("GET", "/o", pageToken=token, **query))
            yield page
            token = page.get("nextPageToken")

    def names(self, **query):
        return [item["name"] for page in self.pages(**query) for item in page.get("items", [])]

    def start(self, name, body=None, **options):
        response = self.insert("resumable", body, name=name, **options)
        ok(response)
        return Upload(self, parse_qs(urlsplit(response.headers["Location"]).query)["upload_id"][0])


@dataclass(frozen=True)
class Upload:
    bucket: Bucket
    id: str

    @property
    def path(self):
        return f"/upload{self.bucket.path}/o?upload_id={self.id}"

    def send(self, span, data=b"", method="PUT", headers=None):
        headers = {"Content-Range": f"bytes {span}", **(headers or {})}
        return self.bucket.storage.call(method, self.path, data=data, headers=headers)

    def received(self):
        """Of an upload that must be unfinished."""
        response = self.send("*/*")
        assert response.status_code == 308, response.text
        return int(response.headers.get("Range", "=0--1").partition("=0-")[2]) + 1

    def cancel(self):
        return self.bucket.storage.call("DELETE", self.path)
