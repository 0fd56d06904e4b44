import uuid

import pytest
from pyiceberg.catalog.rest import RestCatalog
from pyiceberg.io.pyarrow import PyArrowFileIO

from access.people import Caller
from clouds.relay import Relay
from rig.azure import Azurite
from rig.cloud import Cloud
from rig.fake_gcs import FakeGcs
from rig.minio import Minio
from support.rest import Api, ok
from support.sql import Sql

KINDS = {"s3": Minio, "gcs": FakeGcs, "azure": Azurite}


def only(*kinds):
    return pytest.mark.parametrize("cloud", kinds, indirect=True)


class ArrowFiles(PyArrowFileIO):
    """PyIceberg's own takes all of Azure's CONTAINER@ACCOUNT for the container."""

    @staticmethod
    def parse_location(location, *more):
        scheme, authority, _ = PyArrowFileIO.parse_location(location, *more)
        return scheme, authority, Cloud.path(location)


class Lakehouse:
    """A project whose warehouse is in a new bucket, with the namespace `shop`."""

    def __init__(self, server, cloud, settings):
        self.server = server
        self.cloud = cloud
        self.id = f"p{uuid.uuid4().hex[:20]}"
        self.bucket = cloud.create_bucket()
        self.warehouse = f"{self.bucket}/lake"
        self.admin = Caller(server, server.token)
        body = {"id": self.id, "warehouse": self.warehouse, "storage": settings}
        ok(self.admin.post("/admin/v1/projects", body))
        self.api = Api.of(server, self.id)
        self.shop = self.api.create_namespace("shop")
        self.sql = Sql(server, "shop", self.id)

    def change(self, settings):
        path = f"/admin/v1/projects/{self.id}/catalogs/{self.id}"
        return self.admin.call("PATCH", path, {"storage": settings})

    def pyiceberg(self):
        """It has the store's keys, and learns the rest from Tarn."""
        own = self.cloud.engine_keys() | {
            "py-io-impl": f"{__name__}.ArrowFiles",
            "header.X-Iceberg-Access-Delegation": "",
        }
        uri, token = self.server.iceberg_uri, self.server.token
        return RestCatalog("lake", uri=uri, token=token, warehouse=self.id, **own)

    def files(self):
        return self.cloud.list(self.bucket)


@pytest.fixture(scope="package")
def started(tmp_path_factory):
    """Gives the store of a kind, which is started at its first use."""
    running = {}

    def start(kind):
        if kind not in running:
            running[kind] = KINDS[kind](tmp_path_factory.mktemp(kind))
            running[kind].start()
        return running[kind]

    yield start
    for cloud in running.values():
        cloud.stop()


@pytest.fixture(params=KINDS)
def cloud(request, started):
    return started(request.param)


@pytest.fixture
def relay(cloud):
    with Relay(cloud) as relay:
        yield relay


@pytest.fixture
def house(tarn, cloud):
    return Lakehouse(tarn, cloud, cloud.settings())


@pytest.fixture
def relayed(tarn, cloud, relay):
    """A lakehouse whose server reaches the store through `relay`."""
    return Lakehouse(tarn, cloud, cloud.settings(relay.url))
