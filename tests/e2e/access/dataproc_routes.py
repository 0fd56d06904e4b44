"""Dataproc's part of routes.py."""

from access.cases import ADMINISTRATOR, Case, only
from support.dataproc import REGION, fresh_id, scripted

PLACE = "/v1/projects/{project}/regions/{region}"
BATCHES = "/v1/projects/{project}/locations/{region}/batches"
ACT_AS = "iam.serviceAccounts.actAs"
FOREVER = "await nothing"


def case(needs, prepare=lambda _: {}):
    names = [name if name == ACT_AS else f"dataproc.{name}" for name in needs.split()]
    return Case(only(*names), lambda stage: {"region": REGION} | prepare(stage.dataproc))


def id_of(path):
    return {"id": path.rpartition("/")[2]}


def standing(dataproc):
    clusters = dataproc.get("clusters", filter="clusterName = standing")["clusters"]
    return "standing" if clusters else dataproc.create_cluster("standing")


def new_job(dataproc):
    job = {"placement": {"clusterName": standing(dataproc)}, "sparkJob": scripted()}
    return {"body": {"job": job}}


def ended(dataproc, path):
    dataproc.wait(path)
    return id_of(path)


def ended_job(dataproc):
    return ended(dataproc, dataproc.submit_job(standing(dataproc)))


def ended_operation(dataproc):
    return id_of(dataproc.delete_cluster(dataproc.create_cluster())["name"])


SUBMIT = case(f"jobs.create clusters.use {ACT_AS}", new_job)

DATAPROC = {
    f"POST {PLACE}/clusters": case(
        f"clusters.create {ACT_AS}", lambda _: {"body": {"clusterName": fresh_id("c")}}
    ),
    f"GET {PLACE}/clusters": case("clusters.list"),
    f"GET {PLACE}/clusters/{{id}}": case("clusters.get", lambda d: {"id": standing(d)}),
    f"DELETE {PLACE}/clusters/{{id}}": case(
        "clusters.delete", lambda d: {"id": d.create_cluster()}
    ),
    f"POST {PLACE}/jobs:submit": SUBMIT,
    f"POST {PLACE}/jobs:submitAsOperation": SUBMIT,
    f"GET {PLACE}/jobs": case("jobs.list"),
    f"GET {PLACE}/jobs/{{id}}": case("jobs.get", ended_job),
    f"POST {PLACE}/jobs/{{id}}:cancel": case(
        "jobs.cancel", lambda d: id_of(d.submit_job(standing(d), FOREVER))
    ),
    f"DELETE {PLACE}/jobs/{{id}}": case("jobs.delete", ended_job),
    f"POST {BATCHES}": case(
        f"batches.create {ACT_AS}", lambda _: {"body": {"sparkBatch": scripted()}}
    ),
    f"GET {BATCHES}": case("batches.list"),
    f"GET {BATCHES}/{{id}}": case("batches.get", lambda d: id_of(d.submit_batch())),
    f"DELETE {BATCHES}/{{id}}": case("batches.delete", lambda d: ended(d, d.submit_batch())),
    f"GET {PLACE}/operations": case("operations.list"),
    f"GET {PLACE}/operations/{{id}}": case("operations.get", ended_operation),
    f"POST {PLACE}/operations/{{id}}:cancel": case(
        "operations.cancel batches.cancel",
        lambda d: id_of(d.get(d.submit_batch(FOREVER))["operation"]),
    ),
    f"DELETE {PLACE}/operations/{{id}}": case("operations.delete", ended_operation),
    "GET /admin/v1/projects/{project}/regions": Case(
        [("dataproc.clusters.list", "dataproc.jobs.list", "dataproc.batches.list")]
    ),
    "POST /admin/v1/projects/{project}/clusters/{id}:openShell": Case(
        ADMINISTRATOR, lambda stage: {"id": standing(stage.dataproc)}
    ),
}
