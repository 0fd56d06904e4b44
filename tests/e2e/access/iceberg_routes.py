"""Iceberg's and BigLake's part of routes.py."""

from access.cases import (
    CHANGE_ENTRY,
    LIST_ENTRIES,
    READ_ENTRY,
    SCAN,
    SIGNED_IN,
    TOKEN,
    Case,
    catalog,
    change,
    only,
    sending,
)
from access.people import fresh
from support import bodies

REPORT = {
    "report-type": "commit-report",
    "table-name": "t",
    "snapshot-id": 1,
    "sequence-number": 1,
    "operation": "append",
    "metrics": {},
}
RENAME = catalog("tables.delete", "tables.get", "tables.getData", "tables.create")

REST = "/iceberg/v1/{prefix}"
SPACE = REST + "/namespaces/{namespace}"
ICEBERG = {
    "GET /iceberg/v1/config": Case(SIGNED_IN),
    "POST /iceberg/v1/oauth/tokens": TOKEN,
    f"GET {REST}/namespaces": Case(SIGNED_IN),
    f"POST {REST}/namespaces": Case(
        catalog("namespaces.create"), lambda _: {"body": {"namespace": [fresh("n")]}}
    ),
    f"GET {SPACE}": Case(catalog("namespaces.get")),
    f"HEAD {SPACE}": Case(catalog("namespaces.get")),
    f"DELETE {SPACE}": Case(
        catalog("namespaces.delete"), lambda s: {"namespace": s.new_namespace()}
    ),
    f"POST {SPACE}/properties": Case(
        catalog("namespaces.update"), lambda _: {"body": {"updates": {"a": fresh("b")}}}
    ),
    f"GET {SPACE}/tables": LIST_ENTRIES,
    f"POST {SPACE}/tables": Case(
        catalog("tables.create"), lambda _: {"body": bodies.new_table(fresh("t"))}
    ),
    f"POST {SPACE}/register": Case(
        catalog("tables.register"), lambda s: {"body": s.registration(s.table)}
    ),
    f"GET {SPACE}/tables/{{table}}": READ_ENTRY,
    f"HEAD {SPACE}/tables/{{table}}": READ_ENTRY,
    f"POST {SPACE}/tables/{{table}}": CHANGE_ENTRY,
    f"DELETE {SPACE}/tables/{{table}}": Case(
        catalog("tables.delete"), lambda s: {"table": s.new_table().name}
    ),
    f"POST {SPACE}/tables/{{table}}/unregister": Case(
        catalog("tables.delete"), lambda s: {"table": s.new_table().name}
    ),
    f"POST {SPACE}/tables/{{table}}/metrics": Case(catalog("tables.get"), sending(REPORT)),
    f"GET {SPACE}/tables/{{table}}/credentials": Case(SCAN),
    # Only those with the rights learn that the table is not in S3.
    f"POST {SPACE}/tables/{{table}}/sign": Case(
        SCAN, sending({"method": "GET", "uri": "http://127.0.0.1/b/k", "headers": {}}), (400,)
    ),
    f"POST {SPACE}/tables/{{table}}/plan": Case(SCAN, sending({"filter": True})),
    f"GET {SPACE}/tables/{{table}}/plan/{{plan-id}}": Case(
        SCAN, lambda s: {"plan-id": s.new_plan()}
    ),
    f"DELETE {SPACE}/tables/{{table}}/plan/{{plan-id}}": Case(
        SCAN, lambda s: {"plan-id": s.new_plan()}
    ),
    f"POST {SPACE}/tables/{{table}}/tasks": Case(
        SCAN, lambda s: {"body": {"plan-task": s.new_plan()}}
    ),
    f"POST {REST}/tables/rename": Case(RENAME, lambda s: {"body": s.renaming(s.new_table())}),
    f"POST {REST}/transactions/commit": Case(
        CHANGE_ENTRY.needs,
        lambda s: {"body": {"table-changes": [{"identifier": s.table.identifier, **change()}]}},
    ),
    f"GET {SPACE}/views": LIST_ENTRIES,
    f"POST {SPACE}/views": Case(
        catalog("tables.create"), lambda _: {"body": bodies.new_view(fresh("v"))}
    ),
    f"POST {SPACE}/register-view": Case(
        catalog("tables.register"), lambda s: {"body": s.registration(s.view)}
    ),
    f"GET {SPACE}/views/{{view}}": READ_ENTRY,
    f"HEAD {SPACE}/views/{{view}}": READ_ENTRY,
    f"POST {SPACE}/views/{{view}}": CHANGE_ENTRY,
    f"DELETE {SPACE}/views/{{view}}": Case(
        catalog("tables.delete"), lambda s: {"view": s.new_view().name}
    ),
    f"POST {REST}/views/rename": Case(RENAME, lambda s: {"body": s.renaming(s.new_view())}),
}

CATALOGS = "/iceberg/v1/restcatalog/extensions/projects/{project}/catalogs"
BIGLAKE = {
    route.replace("/v1/", "/v1/restcatalog/v1/").replace(
        "{prefix}", "projects/{project}/catalogs/{catalog}"
    ): case
    for route, case in ICEBERG.items()
} | {
    f"POST {CATALOGS}": Case(
        only("biglake.catalogs.create")
        + only("storage.objects.get", "storage.objects.create", "storage.objects.delete"),
        lambda s: {
            "query": {"iceberg-catalog-id": s.storage.create_bucket().name},
            "body": {"catalog-type": "CATALOG_TYPE_GCS_BUCKET"},
        },
    ),
    f"GET {CATALOGS}": Case(only("biglake.catalogs.list")),
    f"GET {CATALOGS}/{{catalog}}": Case(only("biglake.catalogs.get")),
    f"DELETE {CATALOGS}/{{catalog}}": Case(
        only("biglake.catalogs.delete"), lambda s: {"catalog": s.new_catalog()}
    ),
}
