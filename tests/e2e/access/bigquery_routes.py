"""BigQuery's part of routes.py."""

from access.cases import (
    CHANGE_ENTRY,
    LIST_ENTRIES,
    PUBLIC,
    READ_ENTRY,
    SIGNED_IN,
    Case,
    catalog,
    only,
    sending,
)
from access.people import fresh

DATASETS = "/bigquery/v2/projects/{project}/datasets"
DATASET = DATASETS + "/{dataset}"
TABLE = DATASET + "/tables/{table}"
CHANGE_DATASET = Case(
    catalog("namespaces.update", "namespaces.get"), lambda _: {"body": {"description": fresh("d")}}
)
CHANGE_TABLE = Case(CHANGE_ENTRY.needs, CHANGE_DATASET.prepare)
JOBS = "/bigquery/v2/projects/{project}/jobs"
QUERIES = "/bigquery/v2/projects/{project}/queries"
READ_JOB = Case(only("bigquery.jobs.get"), lambda s: {"job": s.job})
START_LOAD = Case(
    only("bigquery.jobs.create"),
    lambda _: {
        "query": {"uploadType": "resumable"},
        "body": {
            "configuration": {"load": {"destinationTable": {"datasetId": "shop", "tableId": "t"}}}
        },
    },
)
BIGQUERY = {
    f"POST /upload{JOBS}": START_LOAD,
    f"POST /resumable/upload{JOBS}": START_LOAD,
    f"PUT /upload{JOBS}": Case(START_LOAD.needs, success=(404,)),
    f"POST {TABLE}/insertAll": Case(
        catalog("tables.get", "tables.updateData"), sending({"rows": [{"json": {"id": 1}}]})
    ),
    f"POST {JOBS}": Case(
        only("bigquery.jobs.create"), sending({"configuration": {"query": {"query": "SELECT 1"}}})
    ),
    f"POST {QUERIES}": Case(only("bigquery.jobs.create"), sending({"query": "SELECT 1"})),
    f"GET {JOBS}": Case(SIGNED_IN),
    f"GET {JOBS}/{{job}}": READ_JOB,
    f"GET {QUERIES}/{{job}}": READ_JOB,
    f"POST {JOBS}/{{job}}/cancel": Case(only("bigquery.jobs.update"), READ_JOB.prepare),
    f"GET {TABLE}/data": Case(catalog("tables.get", "tables.getData")),
    "GET /$discovery/rest": Case(PUBLIC),
    "GET /discovery/v1/apis/bigquery/v2/rest": Case(PUBLIC),
    "GET /bigquery/v2/projects": Case(SIGNED_IN),
    f"GET {DATASETS}": Case(SIGNED_IN),
    f"POST {DATASETS}": Case(
        catalog("namespaces.create"),
        lambda _: {"body": {"datasetReference": {"datasetId": fresh("n")}}},
    ),
    f"GET {DATASET}": Case(catalog("namespaces.get")),
    f"PATCH {DATASET}": CHANGE_DATASET,
    f"PUT {DATASET}": CHANGE_DATASET,
    f"DELETE {DATASET}": Case(
        catalog("namespaces.delete"), lambda s: {"dataset": s.new_namespace()}
    ),
    f"GET {DATASET}/tables": LIST_ENTRIES,
    f"GET {DATASET}/routines": LIST_ENTRIES,
    f"POST {DATASET}/tables": Case(
        catalog("tables.create"), lambda _: {"body": {"tableReference": {"tableId": fresh("t")}}}
    ),
    f"GET {TABLE}": READ_ENTRY,
    f"PATCH {TABLE}": CHANGE_TABLE,
    f"PUT {TABLE}": CHANGE_TABLE,
    f"DELETE {TABLE}": Case(catalog("tables.delete"), lambda s: {"table": s.new_table().name}),
}
