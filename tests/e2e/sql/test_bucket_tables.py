"""SQL on a catalog whose warehouse is a bucket."""

import io

import pyarrow.parquet as pq
import pytest

from support.gcs import Storage
from support.rest import ok
from support.sql import Sql


@pytest.fixture
def bucket(tarn, project):
    return Storage(tarn, project=project.id).create_bucket()


@pytest.fixture
def sql(tarn, project, bucket):
    catalogs = f"/iceberg/v1/restcatalog/extensions/projects/{project.id}/catalogs"
    kind = {"catalog-type": "CATALOG_TYPE_GCS_BUCKET"}
    ok(project.admin.post(f"{catalogs}?iceberg-catalog-id={bucket.name}", kind))
    sql = Sql(tarn, f"{bucket.name}.shop", project.id)
    sql(f"CREATE SCHEMA `{project.id}.{sql.dataset}`")
    return sql


def test_every_statement_reads_and_writes_objects(sql, bucket):
    sql("CREATE TABLE t AS SELECT id, 'old' AS note FROM UNNEST([1, 2, 3]) id")
    sql("""
        INSERT t VALUES (4, 'new');
        UPDATE t SET note = 'changed' WHERE id = 2;
        DELETE t WHERE id = 1;
        MERGE t USING UNNEST([4, 5]) s ON id = s
        WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT VALUES (s, 'merged')""")
    rows = [(2, "changed"), (3, "old"), (5, "merged")]
    assert sql("SELECT * FROM t ORDER BY id") == rows

    stored = []
    for path, size in sql("SELECT file_path, file_size_in_bytes FROM `t$files`"):
        assert path.startswith(f"{bucket.uri}/shop")
        data = bucket.read(path.removeprefix(f"{bucket.uri}/"))
        assert len(data) == size
        stored += [tuple(row.values()) for row in pq.read_table(io.BytesIO(data)).to_pylist()]
    assert sorted(stored) == rows

    assert sql.start("TRUNCATE TABLE t").result().num_dml_affected_rows == 3
    assert sql("SELECT * FROM t") == []


def test_a_failed_statement_leaves_no_object(sql, bucket):
    sql("CREATE TABLE t (id INT64 NOT NULL); INSERT t VALUES (1), (2)")
    before = bucket.names()
    assert "cannot be null" in sql.error("UPDATE t SET id = NULL WHERE id = 2")
    assert bucket.names() == before


def test_a_missing_object_is_named(sql, bucket):
    sql("CREATE TABLE t AS SELECT 1 AS id")
    [name] = [name for name in bucket.names() if name.endswith(".parquet")]
    assert bucket.on("DELETE", name).ok
    assert f"{bucket.uri}/{name} is missing" in sql.error("SELECT id FROM t")
