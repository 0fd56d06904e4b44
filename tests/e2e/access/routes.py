"""For every route, who should be able to use it, and a request that succeeds for them."""

import json

from access.cases import ADMINISTRATOR, PUBLIC, SIGNED_IN, Case, only
from access.dataproc_routes import DATAPROC
from access.people import credentials, fresh
from support import bodies
from support.dataproc import Dataproc
from support.gcs import Storage, batch_of
from support.rest import local, ok


def catalog(*names):
    """Each permission as the pair of BigQuery's and BigLake's names. Either will do."""
    return [
        (
            f"bigquery.{name}".replace("namespaces", "datasets").replace("register", "create"),
            f"biglake.{name}",
        )
        for name in names
    ]


# A stage needs a server with a fake Spark and these flags.
STAGE_FLAGS = ["--job-clusters=100", "--job-concurrency=100", "--keep-dropped=7d"]


class Stage:
    """A project with one of everything. What a request would use up is made anew for it."""

    def __init__(self, project):
        self.project = project
        self.dataproc = Dataproc(project.server, project.id)
        self.shop = project.api.create_namespace("shop")
        self.table = self.shop.create_table("t")
        self.view = self.shop.create_view("v")
        account = project.create_account()
        self.secret = project.create_secret(account)
        self.storage = Storage(project.server, project=project.id)
        self.bucket = self.storage.create_bucket()
        rowless = {"query": "CREATE SCHEMA by_sql"}  # Or only its owner could get the result.
        queried = ok(project.admin.post(QUERIES.format(project=project.id), rowless))
        self.job = queried["jobReference"]["jobId"]
        self.params = {
            "project": project.id,
            "prefix": project.id,
            "catalog": project.id,
            "operation": f"cp.{project.id}",
            "service": "bigquery.googleapis.com",
            "namespace": "shop",
            "dataset": "shop",
            "table": "t",
            "view": "v",
            "account": account,
            "email": account,
            "key": self.secret["key-id"],
            "role": self.new_role(),
            "group": fresh("g"),
            "member": "user:ann@example.com",
            "bucket": self.bucket.name,
            "to_bucket": self.bucket.name,
            "object": self.new_object(),
        }

    def send(self, caller, route, request):
        """`request` is what the route's case prepared."""
        method, pattern = route.split()
        path = pattern.replace("...", "").format_map(self.params | request)
        options = {"data": request.get("data"), "params": request.get("query")}
        return caller.call(
            method, path, request.get("body"), headers=request.get("headers"), **options
        )

    def new_object(self):
        return self.bucket.put(fresh("o"), b"bytes")["name"]

    def new_upload(self):
        return {"query": {"upload_id": self.bucket.start(fresh("o")).id}}

    def new_namespace(self):
        return self.project.api.create_namespace(fresh("n")).levels[0]

    def new_table(self):
        return self.shop.create_table(fresh("t"))

    def new_view(self):
        return self.shop.create_view(fresh("v"))

    def new_dropped(self):
        ok(self.new_table().drop())
        listed = ok(self.project.admin.get(f"/admin/v1/catalogs/{self.project.id}/dropped"))
        return {"dropped": listed["dropped"][0]["id"], "body": {}}

    def new_run(self):
        path = f"/admin/v1/catalogs/{self.project.id}{self.table.path}/upkeep/runs"
        return {"run": ok(self.project.admin.post(path, {"task": "compact"}))["id"]}

    def new_snapshot(self):
        table = self.new_table()
        ok(table.append(1))
        return {"table": table.name, "body": {"snapshot-id": 1}}

    def new_role(self):
        return self.project.create_role("bigquery.tables.get").rpartition("/")[2]

    def new_key(self):
        return self.project.create_secret(self.params["account"])["key-id"]

    def new_project(self):
        return ok(self.project.admin.post("/admin/v1/projects", {"id": fresh("p")}))["project"]

    def new_catalog(self):
        path = f"/admin/v1/projects/{self.project.id}/catalogs"
        return ok(self.project.admin.post(path, {"name": fresh("c")}))["name"]

    def new_member(self):
        member = f"user:{fresh('u')}@example.com"
        path = f"/admin/v1/groups/{self.params['group']}/members/{member}"
        ok(self.project.admin.call("PUT", path))
        return member

    def registration(self, entry):
        """Of a copy of the entry's metadata, placed where no table is."""
        folder = local(self.project.warehouse) / fresh("copy")
        folder.mkdir(parents=True)
        file = folder / "00000-copy.metadata.json"
        file.write_text(json.dumps(entry.metadata() | {"location": f"file://{folder}"}))
        return {"name": fresh("r"), "metadata-location": f"file://{file}"}

    def new_import(self):
        table = {"kind": "table", "namespace": ["shop"]} | self.registration(self.table)
        ok(self.project.admin.post(f"/admin/v1/catalogs/{self.project.id}/imports", table))
        return {"body": {"all": True}}

    def new_plan(self):
        return ok(self.shop.post("tables/t/plan", {}))["plan-id"]

    def renaming(self, entry):
        return {"source": entry.identifier, "destination": entry.identifier | {"name": fresh("r")}}

    def same_policy(self, on=None):
        return {"policy": self.project.policy(on)}


def sending(body):
    return lambda _: {"body": body}


def change():
    return bodies.commit(bodies.set_properties({"a": fresh("b")}))


REPORT = {
    "report-type": "commit-report",
    "table-name": "t",
    "snapshot-id": 1,
    "sequence-number": 1,
    "operation": "append",
    "metrics": {},
}
READ_ENTRY = Case(catalog("tables.get"))
SCAN = catalog("tables.get", "tables.getData")
LIST_ENTRIES = Case(catalog("tables.list"))
CHANGE_ENTRY = Case(catalog("tables.get", "tables.update"), lambda _: {"body": change()})
RENAME = catalog("tables.delete", "tables.get", "tables.getData", "tables.create")
TOKEN = Case(PUBLIC, lambda s: {"data": credentials(s.secret)})
TEST = Case(SIGNED_IN, sending({"permissions": ["bigquery.tables.get"]}))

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

PROJECT = "/v1/projects/{project}"
ACCOUNT = PROJECT + "/serviceAccounts/{account}"
KEY = ACCOUNT + "/keys/{key}"
GOOGLE = {
    "POST /token": TOKEN,
    "POST /oauth2/v4/token": TOKEN,
    "POST /v1/projects": Case(ADMINISTRATOR, lambda _: {"body": {"projectId": fresh("p")}}),
    "GET /v1/projects": Case(SIGNED_IN),
    f"GET {PROJECT}": Case(only("resourcemanager.projects.get")),
    "GET /v1/operations/{operation}": Case(only("resourcemanager.projects.get")),
    f"POST {PROJECT}/services/{{service}}:enable": Case(only("serviceusage.services.enable")),
    f"POST {PROJECT}/services:batchEnable": Case(only("serviceusage.services.enable")),
    f"POST {PROJECT}:getIamPolicy": Case(only("resourcemanager.projects.getIamPolicy")),
    f"POST {PROJECT}:setIamPolicy": Case(
        only("resourcemanager.projects.setIamPolicy"), lambda s: {"body": s.same_policy()}
    ),
    f"POST {PROJECT}:testIamPermissions": TEST,
    "GET /v1/roles": Case(SIGNED_IN),
    "GET /v1/roles/{role}": Case(SIGNED_IN, lambda _: {"role": "viewer"}),
    "POST /v1/permissions:queryTestablePermissions": Case(SIGNED_IN),
    f"POST {PROJECT}/roles": Case(
        only("iam.roles.create"), lambda _: {"body": {"roleId": fresh("r"), "role": {}}}
    ),
    f"GET {PROJECT}/roles": Case(only("iam.roles.list")),
    f"GET {PROJECT}/roles/{{role}}": Case(only("iam.roles.get")),
    f"PATCH {PROJECT}/roles/{{role}}": Case(
        only("iam.roles.update"),
        lambda _: {"body": {"title": "Reader"}, "query": {"updateMask": "title"}},
    ),
    f"DELETE {PROJECT}/roles/{{role}}": Case(
        only("iam.roles.delete"), lambda s: {"role": s.new_role()}
    ),
    f"POST {PROJECT}/serviceAccounts": Case(
        only("iam.serviceAccounts.create"), lambda _: {"body": {"accountId": fresh("a")}}
    ),
    f"GET {PROJECT}/serviceAccounts": Case(only("iam.serviceAccounts.list")),
    f"GET {ACCOUNT}": Case(only("iam.serviceAccounts.get")),
    f"POST {ACCOUNT}:enable": Case(only("iam.serviceAccounts.enable")),
    f"POST {ACCOUNT}:disable": Case(
        only("iam.serviceAccounts.disable"), lambda s: {"account": s.project.create_account()}
    ),
    f"DELETE {ACCOUNT}": Case(
        only("iam.serviceAccounts.delete"), lambda s: {"account": s.project.create_account()}
    ),
    f"POST {ACCOUNT}/keys": Case(only("iam.serviceAccountKeys.create")),
    f"GET {ACCOUNT}/keys": Case(only("iam.serviceAccountKeys.list")),
    f"GET {KEY}": Case(only("iam.serviceAccountKeys.get")),
    f"POST {KEY}:enable": Case(only("iam.serviceAccountKeys.enable")),
    f"POST {KEY}:disable": Case(
        only("iam.serviceAccountKeys.disable"), lambda s: {"key": s.new_key()}
    ),
    f"DELETE {KEY}": Case(only("iam.serviceAccountKeys.delete"), lambda s: {"key": s.new_key()}),
}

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

BUCKET = "/storage/v1/b/{bucket}"
OBJECT = BUCKET + "/o/{object}"
CREATE_OBJECT = only("storage.objects.create")
READ_OBJECT = Case(only("storage.objects.get"))
CHANGE_OBJECT = Case(only("storage.objects.update"), sending({"metadata": {"a": "b"}}))
COPY_OBJECT = Case(READ_OBJECT.needs + CREATE_OBJECT, lambda _: {"to_object": fresh("o")})
UPLOAD = Case(CREATE_OBJECT, lambda _: {"query": {"uploadType": "resumable", "name": fresh("o")}})
# The upload is the administrator's, so to others who have the right it does not exist.
OWN_UPLOAD = Case(CREATE_OBJECT, Stage.new_upload, success=(200, 499, 404))
STORAGE = {
    "POST /storage/v1/b": Case(
        only("storage.buckets.create"),
        lambda s: {"query": {"project": s.project.id}, "body": {"name": fresh("b")}},
    ),
    "GET /storage/v1/b": Case(
        only("storage.buckets.list"), lambda s: {"query": {"project": s.project.id}}
    ),
    f"GET {BUCKET}": Case(only("storage.buckets.get")),
    f"PATCH {BUCKET}": Case(only("storage.buckets.update"), sending({"labels": {"a": "b"}})),
    f"DELETE {BUCKET}": Case(
        only("storage.buckets.delete"), lambda s: {"bucket": s.storage.create_bucket().name}
    ),
    f"GET {BUCKET}/storageLayout": Case(only("storage.objects.list")),
    f"GET {BUCKET}/managedFolders": Case(only("storage.objects.list")),
    f"GET {BUCKET}/iam": Case(only("storage.buckets.getIamPolicy")),
    f"PUT {BUCKET}/iam": Case(only("storage.buckets.setIamPolicy"), sending({"bindings": []})),
    f"GET {BUCKET}/iam/testPermissions": Case(SIGNED_IN),
    f"GET {BUCKET}/o": Case(only("storage.objects.list")),
    f"GET {OBJECT}": READ_OBJECT,
    f"GET /download{BUCKET}/o/{{object...}}": READ_OBJECT,
    f"PATCH {OBJECT}": CHANGE_OBJECT,
    f"PUT {OBJECT}": CHANGE_OBJECT,
    f"DELETE {OBJECT}": Case(only("storage.objects.delete"), lambda s: {"object": s.new_object()}),
    f"POST {OBJECT}/copyTo/b/{{to_bucket}}/o/{{to_object}}": COPY_OBJECT,
    f"POST {OBJECT}/rewriteTo/b/{{to_bucket}}/o/{{to_object}}": COPY_OBJECT,
    f"POST {OBJECT}/moveTo/o/{{to_object}}": Case(
        COPY_OBJECT.needs + only("storage.objects.delete"),
        lambda s: {"object": s.new_object(), "to_object": fresh("o")},
    ),
    f"POST {OBJECT}/compose": Case(
        CREATE_OBJECT + READ_OBJECT.needs,
        lambda s: {"object": fresh("o"), "body": {"sourceObjects": [{"name": s.params["object"]}]}},
    ),
    f"POST /upload{BUCKET}/o": UPLOAD,
    f"POST /resumable/upload{BUCKET}/o": UPLOAD,
    f"PUT /upload{BUCKET}/o": OWN_UPLOAD,
    f"DELETE /upload{BUCKET}/o": OWN_UPLOAD,
    "POST /batch/storage/v1": Case(PUBLIC, lambda s: batch_of(f"GET {s.bucket.path} HTTP/1.1")),
}


def policy_cases(base, family, resource):
    return {
        f"POST {base}getIamPolicy": Case(catalog(f"{family}.getIamPolicy")),
        f"POST {base}setIamPolicy": Case(
            catalog(f"{family}.setIamPolicy"), lambda s: {"body": s.same_policy(resource(s))}
        ),
        f"POST {base}testIamPermissions": TEST,
    }


CASES = (
    ICEBERG
    | BIGLAKE
    | GOOGLE
    | BIGQUERY
    | ADMIN
    | UPKEEP
    | STORAGE
    | DATAPROC
    | policy_cases(DATASET + ":", "namespaces", lambda s: s.shop)
    | policy_cases(TABLE + ":", "tables", lambda s: s.table)
    | policy_cases(OWN_NAMESPACE + "/", "namespaces", lambda s: s.shop)
    | policy_cases(OWN_NAMESPACE + "/tables/{table}/", "tables", lambda s: s.table)
    | policy_cases(OWN_NAMESPACE + "/views/{view}/", "tables", lambda s: s.view)
)
