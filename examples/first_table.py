"""Creates a table in a running Tarn, writes to it and reads it back. Needs TOKEN=$(tarn token)."""

import os

import pyarrow as pa
from pyiceberg.catalog import load_catalog

uri = os.environ.get("ICEBERG_URI", "http://127.0.0.1:8181/iceberg")
lake = load_catalog("lake", uri=uri, token=os.environ["TOKEN"])
rows = pa.table({"id": [1, 2], "name": ["Ada", "Grace"]})

lake.create_namespace_if_not_exists("shop")
table = lake.create_table_if_not_exists("shop.customers", rows.schema)
table.append(rows)
print(table.scan().to_arrow().to_pylist())
