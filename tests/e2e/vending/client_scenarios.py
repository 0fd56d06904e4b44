"""PyIceberg and Spark with no keys to the storage. test_clients.py runs these, sealed."""

import os

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from py4j.protocol import Py4JJavaError
from pyiceberg.exceptions import SignError

from rig import spark as local_spark
from support.rest import ok
from vending import clients
from vending.lakes import NO_STS, READER, WRITER, BuiltInLake, SessionLake, SigningLake

ROWS = pa.table({"id": [1, 2, 3], "city": ["Oslo", "a+b c/é", "Oslo"]})
ARROW, FSSPEC = "pyiceberg.io.pyarrow.PyArrowFileIO", "pyiceberg.io.fsspec.FsspecFileIO"


@pytest.mark.parametrize(
    ("lake", "io"),
    [
        ("built_in", ARROW),
        ("built_in", FSSPEC),
        ("sessions", ARROW),
        ("sessions", FSSPEC),
        ("signing", ARROW),  # Which cannot sign, so Tarn has it use the other.
    ],
    indirect=["lake"],
)
def test_pyiceberg(tarn, lake, io):
    def connect(role):
        return clients.pyiceberg(tarn.iceberg_uri, lake, lake.person(role), **{"py-io-impl": io})

    catalog = connect(WRITER)
    with catalog.create_table_transaction("shop.sales", ROWS.schema) as staged:
        with staged.update_spec() as spec:
            spec.add_identity("city")
        staged.append(ROWS)
    catalog.load_table("shop.sales").append(ROWS)
    other = catalog.create_table("shop.other", ROWS.schema)
    other.append(ROWS)

    table = connect(READER).load_table("shop.sales")
    assert table.scan("city = 'a+b c/é'").to_arrow()["id"].to_pylist() == [2, 2]
    before = lake.files()
    with pytest.raises((OSError, SignError)):
        table.append(ROWS)
    assert lake.files() == before
    with pytest.raises((OSError, SignError)):
        table.io.new_input(other.metadata_location).open().read()


def test_pyiceberg_can_keep_to_its_own_credentials(tarn, built_in):
    own = {"gcs.oauth2.token": tarn.token, "gcs.oauth2.token-expires-at": "4102444800000"}
    admin = built_in.project.admin
    asking = clients.pyiceberg(tarn.iceberg_uri, built_in, admin, **own)
    declining = clients.pyiceberg(
        tarn.iceberg_uri, built_in, admin, **own, **{clients.HEADER: "none"}
    )
    asking.create_table("shop.sales", ROWS.schema).append(ROWS)

    table, outside = declining.load_table("shop.sales"), f"{built_in.bucket.uri}/exports/rows"
    with table.io.new_output(outside).create() as file:
        pq.write_table(ROWS, file)
    table.add_files([outside])
    assert asking.load_table("shop.sales").scan().to_arrow().num_rows == 6


@pytest.fixture(scope="module")
def lakes(tarn, minio):
    return {
        "built_in": BuiltInLake(tarn).open(),
        "sessions": SessionLake(tarn, minio).open(),
        "signing": SigningLake(tarn, minio, **NO_STS).open(),
    }


@pytest.fixture(scope="module")
def spark(tarn, lakes, tmp_path_factory):
    settings = {}
    for name, lake in lakes.items():
        for suffix, role in [("", WRITER), ("_reader", READER)]:
            own = clients.properties(tarn.iceberg_uri, lake, lake.person(role), lake.delegation)
            own["s3.multipart.part-size-bytes"] = str(5 << 20)
            settings |= clients.spark_catalog(name + suffix, own)
    folder = tmp_path_factory.mktemp("spark")
    session = local_spark.start(tarn, folder, more_jars=clients.bundles(), more_settings=settings)
    yield session
    session.stop()


@pytest.mark.parametrize("name", ["built_in", "sessions", "signing"])
def test_spark(spark, lakes, name):
    table, read_only = f"{name}.shop.sales", f"{name}_reader.shop.sales"
    spark.sql(f"CREATE TABLE {table} PARTITIONED BY (city) AS SELECT 1 AS id, 'a+b c/é' AS city")
    spark.sql(f"INSERT INTO {table} VALUES (2, 'Oslo'), (3, 'Oslo')")
    spark.sql(f"DELETE FROM {table} WHERE id = 2")
    assert [row.id for row in spark.sql(f"SELECT id FROM {read_only} ORDER BY id").collect()] == [
        1,
        3,
    ]

    before = lakes[name].files()
    with pytest.raises(Py4JJavaError, match=r"403|Forbidden"):
        spark.sql(f"INSERT INTO {read_only} VALUES (4, 'Oslo')")
    assert lakes[name].files() == before

    spark.sql(f"DROP TABLE {table} PURGE")  # Spark drops first, and then deletes in bulk.
    assert lakes[name].files() == set()


def test_java_uploads_in_parts_through_the_signer(spark, lakes):
    lakes["signing"].shop.create_table("large")
    java = spark._jvm.org.apache.iceberg.spark.Spark3Util
    table = java.loadIcebergTable(spark._jsparkSession, "signing.shop.large")
    file, data = f"{table.location()}/data/large", os.urandom(11 << 20)
    stream = table.io().newOutputFile(file).create()
    stream.write(data)
    stream.close()
    assert lakes["signing"].read(file) == data
    table.io().deleteFile(file)


def test_java_renews_credentials(tarn, spark, lakes):
    def settings(lake):
        table = lake.table()
        reader = lake.person(READER, table)
        config = lake.load(reader, table)["config"]
        [path] = [value for key, value in config.items() if "refresh-credentials" in key]
        own = {"uri": tarn.iceberg_uri, "token": reader.token}
        ok(table.rename(lake.shop.table("renamed")))
        return own, path

    iceberg = spark._jvm.org.apache.iceberg
    own, path = settings(lakes["sessions"])
    aws = iceberg.aws.AwsClientProperties(own | {"client.refresh-credentials-endpoint": path})
    assert aws.credentialsProvider(None, None, None).resolveCredentials().sessionToken()
    own, path = settings(lakes["built_in"])
    own["gcs.oauth2.refresh-credentials-endpoint"] = path
    handler = iceberg.gcp.gcs.OAuth2RefreshCredentialsHandler.create(own)
    assert handler.refreshAccessToken().getTokenValue()
