"""Tarn's features, on a warehouse in each cloud."""

import io
import json
import os

import pyarrow as pa
import pyarrow.parquet as pq
from google.cloud import bigquery

from clouds.conftest import Lakehouse, only
from rig.server import Server
from support import bodies
from support.bigquery import BigQuery, parameters, pointing
from support.lake import ROWS
from support.rest import failed, ok


def write_table(house, name, **options):
    table = house.pyiceberg().create_table(("shop", name), ROWS.schema, **options)
    table.append(ROWS)
    return table


def purge(house, name):
    ok(house.shop.table(name).drop(purgeRequested="true"))


def test_an_engine_writes_and_tarn_plans_reads_and_purges(house):
    write_table(house, "kept")
    kept = house.files()
    table = write_table(house, "t")
    table.append(pa.table({"id": [10]}))
    assert table.metadata_location.startswith(f"{house.warehouse}/shop/t-")
    stored = json.loads(house.cloud.read(table.metadata_location))
    assert stored["current-snapshot-id"] == table.current_snapshot().snapshot_id

    large = {"filter": {"type": "gt", "term": "id", "value": 5}}
    [task] = ok(house.shop.post("tables/t/plan", large))["file-scan-tasks"]
    [wanted] = table.scan("id > 5").plan_files()
    assert task["data-file"]["file-path"] == wanted.file.file_path
    assert house.sql("SELECT id FROM t ORDER BY id") == [(1,), (2,), (3,), (10,)]

    purge(house, "t")
    house.server.process.wait_for("the purge", lambda: house.files() == kept)


def test_sql_writes_and_loads_what_an_engine_reads(house):
    house.sql("""
        CREATE TABLE t AS SELECT id, 'old' AS note FROM UNNEST([1, 2, 3]) id;
        INSERT t VALUES (4, 'new');
        UPDATE t SET note = 'changed' WHERE id = 2;
        DELETE t WHERE id = 1;
        MERGE t USING UNNEST([4, 5]) s ON id = s
        WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT VALUES (s, 'merged');
        CREATE VIEW v AS SELECT COUNT(*) AS n FROM shop.t""")
    client = house.sql.client
    client.load_table_from_file(io.BytesIO(b"6,csv\n"), "shop.t").result()
    parquet = io.BytesIO()
    pq.write_table(pa.table({"id": [7], "note": ["parquet"]}), parquet)
    as_parquet = bigquery.LoadJobConfig(source_format="PARQUET")
    client.load_table_from_file(parquet, "shop.t", rewind=True, job_config=as_parquet).result()
    assert client.insert_rows_json("shop.t", [{"id": 8, "note": "streamed"}]) == []

    rows = [(2, "changed"), (3, "old"), (5, "merged"), (6, "csv"), (7, "parquet"), (8, "streamed")]
    assert house.sql("SELECT * FROM t ORDER BY id") == rows
    assert house.sql.value("SELECT n FROM v") == len(rows)
    assert sorted(row.values() for row in client.list_rows("shop.t")) == rows
    read = house.pyiceberg().load_table("shop.t").scan().to_arrow().to_pylist()
    assert sorted(tuple(row.values()) for row in read) == rows


def test_upkeep(house):
    table = write_table(house, "t")
    table.append(ROWS)
    orphan = f"{table.location()}/data/orphan.parquet"
    house.cloud.write(orphan, b"orphan")

    def run(*words):
        house.server.run("table", *words, "shop.t", "--project", house.id, check=True)
        return {file for file in house.files() if file.endswith(".parquet")}

    run("compact")
    assert len(run("expire", "--snapshot-age=0s")) == 2
    assert orphan in run("clean")
    house.server.process.wait_for(
        "the orphan's age", lambda: orphan not in run("clean", "--orphan-age=0s", "--no-writers")
    )
    assert table.refresh().scan().to_arrow().num_rows == 2 * ROWS.num_rows


def test_a_failed_statement_leaves_no_file_and_a_missing_one_is_named(house):
    house.sql("CREATE TABLE t (id INT64 NOT NULL); INSERT t VALUES (1)")
    before = house.files()
    assert "cannot be null" in house.sql.error("INSERT t SELECT NULLIF(2, 2)")
    assert house.files() == before
    [data] = [file for file in before if file.endswith(".parquet")]
    house.cloud.delete(data)
    assert f"{data.rpartition('/')[2]} is missing" in house.sql.error("SELECT id FROM t")


def test_the_bigquery_plugin_commits_a_file_that_it_wrote(house):
    table = house.shop.create_table("t")
    bq, base = BigQuery(house.server, house.id), table.metadata_location()
    assert parameters(bq.get("/shop/tables/t"))["metadata_location"] == base
    metadata = table.metadata()
    logged = {"timestamp-ms": metadata["last-updated-ms"], "metadata-file": base}
    metadata |= {"properties": {"by": "plugin"}, "metadata-log": [logged]}
    file = f"{metadata['location']}/metadata/00001-own.metadata.json"
    assert not bq.call("PATCH", "/shop/tables/t", pointing(file, base)).ok
    house.cloud.write(file, json.dumps(metadata).encode())
    ok(bq.call("PATCH", "/shop/tables/t", pointing(file, base)))
    assert table.metadata()["properties"] == {"by": "plugin"}


def test_old_metadata_files_are_deleted_on_request(house):
    properties = {
        "write.metadata.delete-after-commit.enabled": "true",
        "write.metadata.previous-versions-max": "1",
    }
    table = house.shop.create_table("t", properties=properties)
    for n in range(4):
        ok(table.update(bodies.set_properties({"n": str(n)})))
    house.server.process.wait_for("the deletion", lambda: len(house.files()) == 2)


def respelled(uri):
    scheme, _, rest = uri.partition("://")
    other = {"s3": "s3a", "gs": "gcs", "abfss": "wasbs"}[scheme]
    return f"{other}://{rest.replace('.dfs.', '.blob.')}"


def test_another_spelling_passes_neither_the_fence_nor_an_owner(house):
    outside = bodies.new_table("out", location=respelled(f"{house.bucket}/lakeside"))
    failed(house.shop.post("tables", outside), 403)

    table = write_table(house, "t")
    files = house.files()
    # A table of its own that reaches the same files, all under another name.
    twin = json.loads(house.cloud.read(table.metadata_location))
    twin |= {
        "location": respelled(twin["location"]),
        "table-uuid": f"{twin['table-uuid'][:-12]}{'0' * 12}",
    }
    file = f"{table.location()}/metadata/twin.metadata.json"
    house.cloud.write(file, json.dumps(twin).encode())
    ok(house.shop.register("twin", respelled(file)))
    purge(house, "twin")
    house.server.process.wait_for("the purge", lambda: file not in house.files())
    assert house.files() == files


def test_cached_loads_and_repeated_queries_ask_the_cloud_nothing(relayed, relay):
    relayed.sql("CREATE TABLE t AS SELECT 1 AS id")
    assert relayed.sql("SELECT id FROM t") == [(1,)]
    relay.seen.clear()
    for _ in range(3):
        ok(relayed.shop.table("t").get())
        BigQuery(relayed.server, relayed.id).get("/shop/tables/t")
    assert relayed.sql("SELECT id + 1 FROM t") == [(2,)]
    assert relay.seen == []

    ok(relayed.shop.table("t").update(bodies.set_properties({"a": "b"})))
    assert len(relay.seen) == 1


@only("s3")
def test_copies_of_files_stay_within_their_limit(cloud, tmp_path):
    with Server(tmp_path, "--file-cache-size", "2MiB") as server:
        house = Lakehouse(server, cloud, cloud.settings())
        table = house.pyiceberg().create_table("shop.t", pa.schema({"id": "int64", "b": "binary"}))
        for n in range(3):
            table.append(pa.table({"id": [n], "b": [os.urandom(900_000)]}))
        for n in range(3):
            assert house.sql.value(f"SELECT LENGTH(b) FROM t WHERE id = {n}") == 900_000
        assert len(list((server.data / "private/file-cache").iterdir())) == 2
        assert "--file-cache-size" in house.sql.error("SELECT MAX(LENGTH(b)) FROM t")
        assert house.sql.value("SELECT SUM(LENGTH(b)) FROM t WHERE id < 2") == 1_800_000
        assert server.stop() == 0
