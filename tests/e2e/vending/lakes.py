"""A project whose warehouse is in a bucket, and one way in which engines get at its files."""

from access.people import Project, fresh
from support import bodies
from support.gcs import Storage
from support.rest import ok
from vending.engines import BucketEngine, SessionEngine, SigningEngine, split

CREDENTIALS, SIGNING = "vended-credentials", "remote-signing"
READER, WRITER = "bigquery.dataViewer", "bigquery.dataEditor"
NO_STS = {"s3.sts.enabled": "false"}


def asking(delegation=CREDENTIALS):
    return {"X-Iceberg-Access-Delegation": delegation}


class Lake:
    delegation = CREDENTIALS

    def __init__(self, server, root, **settings):
        self.root = root
        self.project = Project(server, warehouse=root, **settings)

    def open(self):
        self.shop = self.project.api.create_namespace("shop")
        return self

    def table(self, folder=None, **members):
        """A new table with one data file. `folder` is relative to the warehouse."""
        if folder is not None:
            members["location"] = f"{self.root}/{folder}".rstrip("/")
        table = self.shop.create_table(fresh("t"), **members)
        self.put(file_of(table))
        return table

    def person(self, role, on=None):
        person = self.project.person()
        self.project.grant(person.member, role, on)
        return person

    def load(self, caller, table):
        return ok(caller.at(table).get(headers=asking(self.delegation)))

    def stage(self, caller, name, **members):
        body = bodies.new_table(name, stage_create=True, **members)
        return ok(caller.at(self.shop).post("tables", body, headers=asking(self.delegation)))

    def engine(self, caller, table):
        return self.engine_of(caller, self.load(caller, table))

    def engine_of(self, caller, result):
        return self.ENGINE(caller, result["config"])


class BuiltInLake(Lake):
    ENGINE = BucketEngine

    def __init__(self, server):
        name = fresh("b")
        super().__init__(server, f"gs://{name}/lake")
        self.bucket = Storage(server, project=self.project.id).create_bucket(name)

    def put(self, uri):
        self.bucket.put(split(uri)[1], b"rows")

    def read(self, uri):
        return self.bucket.read(split(uri)[1])

    def files(self):
        return set(self.bucket.names())


class CloudLake(Lake):
    def __init__(self, server, cloud, allowed=(), **storage):
        self.cloud = cloud
        root = f"{cloud.create_bucket()}/lake"
        settings = {"storage": cloud.settings() | storage, "allowed-locations": allowed}
        super().__init__(server, root, **settings)

    def put(self, uri):
        self.cloud.write(uri, b"rows")

    def read(self, uri):
        return self.cloud.read(uri)

    def files(self):
        return self.cloud.list(self.root)


class SessionLake(CloudLake):
    ENGINE = SessionEngine


class SigningLake(CloudLake):
    ENGINE = SigningEngine
    delegation = SIGNING


def file_of(table, name="rows"):
    return f"{table.metadata()['location']}/data/{name}"
