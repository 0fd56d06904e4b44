"""Tarn's own part of routes.py."""

from access.cases import (
    ADMINISTRATOR,
    PUBLIC,
    READ_ENTRY,
    SCAN,
    SIGNED_IN,
    Case,
    catalog,
    only,
    sending,
)
from access.people import fresh
from access.stage import Stage

OWN_PROJECT = "/admin/v1/projects/{project}"
MEMBER = "/admin/v1/groups/{group}/members/{member}"
IMPORTS = "/admin/v1/catalogs/{prefix}/imports"
ADMIN = {
    "POST /admin/v1/tokens": Case(ADMINISTRATOR, sending({})),
    "POST /admin/v1/links": Case(ADMINISTRATOR, sending({})),
    "POST /admin/v1/backups": Case(ADMINISTRATOR),
    "GET /admin/v1/check": Case(ADMINISTRATOR),
    "GET /admin/v1/catalogs/{prefix}/check": Case(ADMINISTRATOR),
    "GET /admin/v1/catalogs/{prefix}/search": Case(SIGNED_IN),
    "GET /admin/v1/session": Case(SIGNED_IN),
    "GET /admin/v1/sign-in": Case(PUBLIC),
    # The stage has no identity provider.
    "POST /admin/v1/sign-in/begin": Case(PUBLIC, sending({}), (400,)),
    "POST /admin/v1/sign-in/finish": Case(PUBLIC, sending({}), (400,)),
    "GET /": Case(PUBLIC),
    "GET /console": Case(PUBLIC),
    "GET /console/": Case(PUBLIC),
    "GET /console/{path...}": Case(PUBLIC, lambda _: {"path": "p/any"}),
    "POST /admin/v1/signing-keys:rotate": Case(ADMINISTRATOR, sending({})),
    "GET /admin/v1/groups": Case(ADMINISTRATOR),
    f"PUT {MEMBER}": Case(ADMINISTRATOR),
    f"DELETE {MEMBER}": Case(ADMINISTRATOR, lambda s: {"member": s.new_member()}),
    "GET /admin/v1/audit": Case(
        only("logging.privateLogEntries.list"), lambda s: {"query": {"project": s.project.id}}
    ),
    "GET /admin/v1/authority": Case(ADMINISTRATOR),
    "GET /admin/v1/changes": Case(SIGNED_IN),
    "GET /readyz": Case(PUBLIC),
    "GET /metrics": Case(SIGNED_IN),
    "GET /admin/v1/routes": Case(ADMINISTRATOR),
    "GET /admin/v1/projects": Case(ADMINISTRATOR),
    "POST /admin/v1/projects": Case(ADMINISTRATOR, lambda _: {"body": {"id": fresh("p")}}),
    f"DELETE {OWN_PROJECT}": Case(ADMINISTRATOR, lambda s: {"project": s.new_project()}),
    f"GET {OWN_PROJECT}/catalogs": Case(ADMINISTRATOR),
    f"POST {OWN_PROJECT}/catalogs": Case(ADMINISTRATOR, lambda _: {"body": {"name": fresh("c")}}),
    f"PATCH {OWN_PROJECT}/catalogs/{{name}}": Case(
        ADMINISTRATOR, lambda s: {"name": s.new_catalog(), "body": {"storage": {}}}
    ),
    f"DELETE {OWN_PROJECT}/catalogs/{{name}}": Case(
        ADMINISTRATOR, lambda s: {"name": s.new_catalog()}
    ),
    f"GET {IMPORTS}": Case(ADMINISTRATOR),
    f"POST {IMPORTS}": Case(
        ADMINISTRATOR, lambda _: {"body": {"kind": "namespace", "namespace": [fresh("n")]}}
    ),
    f"POST {IMPORTS}/search": Case(
        ADMINISTRATOR, lambda s: {"body": {"location": s.table.metadata()["location"]}}
    ),
    f"POST {IMPORTS}/hand-over": Case(ADMINISTRATOR, Stage.new_import),
    f"POST {OWN_PROJECT}/accounts/{{email}}/secrets": Case(
        only("iam.serviceAccountKeys.create"), sending({})
    ),
}

DROPPED = "/admin/v1/catalogs/{prefix}/dropped"
OWN_NAMESPACE = "/admin/v1/catalogs/{prefix}/namespaces/{namespace}"
OWN_TABLE = OWN_NAMESPACE + "/tables/{table}"
SET_UPKEEP = Case(catalog("tables.update", "tables.updateData"), sending({"state": "off"}))
UPKEEP = {
    f"GET {DROPPED}": Case(SIGNED_IN),
    f"POST {DROPPED}/{{dropped}}/restore": Case(
        catalog("tables.delete", "tables.get", "tables.getData", "tables.register"),
        Stage.new_dropped,
    ),
    f"DELETE {DROPPED}/{{dropped}}": Case(catalog("tables.delete"), Stage.new_dropped),
    f"GET {OWN_TABLE}/health": Case(SCAN),
    f"GET {OWN_TABLE}/outline": READ_ENTRY,
    f"GET {OWN_TABLE}/snapshots": READ_ENTRY,
    f"GET {OWN_TABLE}/rows": Case(SCAN),
    f"POST {OWN_TABLE}/rollback": Case(
        catalog("tables.get", "tables.updateData"), Stage.new_snapshot
    ),
    f"POST {OWN_TABLE}/upkeep/runs": Case(
        SCAN + catalog("tables.updateData"), sending({"task": "compact"})
    ),
    f"GET {OWN_TABLE}/upkeep/runs": READ_ENTRY,
    f"GET {OWN_TABLE}/upkeep/runs/{{run}}": Case(READ_ENTRY.needs, Stage.new_run),
    f"DELETE {OWN_TABLE}/upkeep/runs/{{run}}": Case(
        catalog("tables.updateData", "tables.get"), Stage.new_run
    ),
} | {
    f"{method} {place}/upkeep/policy": case
    for place in (OWN_PROJECT, OWN_NAMESPACE, OWN_TABLE)
    for method, case in {"GET": READ_ENTRY, "PUT": SET_UPKEEP}.items()
}
