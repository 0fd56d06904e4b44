"""What the requests of the tables of routes act on."""

import json

from access.people import fresh
from support.dataproc import Dataproc
from support.gcs import Storage
from support.rest import local, ok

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
        queried = ok(project.admin.post(f"/bigquery/v2/projects/{project.id}/queries", rowless))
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
        ok(table.append(2))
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
        source = self.new_table()
        table = {"kind": "table", "namespace": ["shop"]} | self.registration(source)
        ok(source.api.post(f"{source.path}/unregister"))
        ok(self.project.admin.post(f"/admin/v1/catalogs/{self.project.id}/imports", table))
        return {"body": {"all": True}}

    def new_plan(self):
        return ok(self.shop.post("tables/t/plan", {}))["plan-id"]

    def renaming(self, entry):
        return {"source": entry.identifier, "destination": entry.identifier | {"name": fresh("r")}}

    def same_policy(self, on=None):
        return {"policy": self.project.policy(on)}
