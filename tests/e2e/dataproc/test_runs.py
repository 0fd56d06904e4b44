"""Jobs and batches through the API, on a fake Spark."""

import pytest

from access.people import denied, refused
from support.dataproc import Dataproc, fresh_id, scripted
from support.rest import ok


def test_a_job_runs_and_its_output_ends_with_an_empty_object(dataproc, cluster):
    path = dataproc.submit_job(cluster, "echo out; echo err >&2", labels={"team": "a"})
    job = dataproc.wait(path, "DONE")
    assert dataproc.output_parts(path) == [b"out\nerr\n", b""]
    assert [status["state"] for status in job["statusHistory"]] == ["PENDING", "RUNNING"]
    assert job["labels"] == {"team": "a"}
    assert job["placement"]["clusterUuid"] == dataproc.get(f"clusters/{cluster}")["clusterUuid"]


def test_output_shows_while_the_job_runs(dataproc, spark):
    gate = fresh_id("gate")
    path = dataproc.submit_batch(f"echo early; await {gate}; echo late")
    dataproc.wait_for("output", lambda: dataproc.output_parts(path) == [b"early\n"])
    spark.release(gate)
    dataproc.wait(path, "SUCCEEDED")
    assert dataproc.output(path) == "early\nlate\n"


def test_no_part_of_the_output_ends_within_a_character(dataproc):
    path = dataproc.submit_batch("yes €€€ | head -n 100000")
    dataproc.wait(path, "SUCCEEDED")
    parts = dataproc.output_parts(path)
    assert len(parts) > 3
    assert "".join(part.decode() for part in parts) == "€€€\n" * 100000


def test_endless_output_keeps_its_start_and_its_end(dataproc):
    path = dataproc.submit_batch("echo first; head -c 40000000 /dev/zero; echo last")
    dataproc.wait(path, "SUCCEEDED")
    output = dataproc.output(path)
    assert output.startswith("first\n")
    assert output.endswith("last\n")
    assert f"Tarn: {40000011 - 33 * 2**20} bytes of output are left out here." in output


def test_a_failure_names_its_cause(dataproc):
    path = dataproc.submit_batch("echo 'ValueError: no such shop'; echo '26/01/01 bye'; exit 3")
    batch = dataproc.wait(path, "FAILED")
    assert batch["stateMessage"] == "The job exited with status 3: ValueError: no such shop"
    assert (
        dataproc.finish({"name": batch["operation"]})["error"]["message"] == batch["stateMessage"]
    )


def test_a_missing_file_fails_the_job_and_is_named(dataproc):
    path = dataproc.submit_batch(pysparkBatch={"mainPythonFileUri": "gs://no-such/job.py"})
    assert "gs://no-such/job.py" in dataproc.wait(path, "FAILED")["stateMessage"]
    assert "could not start" in dataproc.output(path)


def test_arguments_reach_the_program_as_they_are(dataproc, spark):
    odd = ["a b", "$(touch $SHARED/x)", "; exit 7", "", "'\"\\", "*", "line\nbreak", "é"]
    program = scripted('shift 4; printf "[%s]" "$@"')
    path = dataproc.submit_batch(sparkBatch=program | {"args": program["args"] + odd})
    dataproc.wait(path, "SUCCEEDED")
    assert dataproc.output(path) == "".join(f"[{each}]" for each in odd)


def test_a_request_id_gives_the_first_job_again_and_a_job_id_is_refused(dataproc, cluster):
    job = {"placement": {"clusterName": cluster}, "sparkJob": scripted()}
    first, second = (
        ok(dataproc.call("POST", "jobs:submit", {"job": job, "requestId": "once"})) for _ in "12"
    )
    assert first["jobUuid"] == second["jobUuid"]
    again = dataproc.call("POST", "jobs:submit", {"job": job | {"reference": first["reference"]}})
    refused(again, 409, "ALREADY_EXISTS")
    assert len(dataproc.get("jobs")["jobs"]) == 1


def test_a_batch_is_cancelled_at_its_time_to_live(dataproc):
    config = {"executionConfig": {"ttl": "0.5s"}}
    batch = dataproc.wait(dataproc.submit_batch("await never", environmentConfig=config))
    assert (batch["state"], batch["stateMessage"]) == (
        "CANCELLED",
        "Cancelled after its time to live of 1 s",
    )


def test_only_an_ended_run_is_deleted_and_its_output_with_it(dataproc, cluster):
    path = dataproc.submit_job(cluster, "echo hello; await never")
    bucket = dataproc.get(f"clusters/{cluster}")["config"]["configBucket"]
    assert "cancel it first" in refused(dataproc.call("DELETE", path), 400, "FAILED_PRECONDITION")
    ok(dataproc.cancel(path))
    dataproc.wait(path, "CANCELLED")
    refused(dataproc.cancel(path), 400, "FAILED_PRECONDITION")
    assert ok(dataproc.request("GET", f"/storage/v1/b/{bucket}/o"))["items"]
    ok(dataproc.call("DELETE", path))
    refused(dataproc.call("GET", path), 404, "NOT_FOUND")
    assert not ok(dataproc.request("GET", f"/storage/v1/b/{bucket}/o")).get("items")


def test_lists_are_newest_first_filtered_and_paged(dataproc, cluster):
    paths = [dataproc.submit_job(cluster, labels={"n": str(n % 2)}) for n in range(5)]
    for path in paths:
        dataproc.wait(path)
    waiting = dataproc.submit_job(dataproc.create_cluster(), "await never")

    def listed(**query):
        page = dataproc.get("jobs", pageSize=2, **query)
        rest = listed(**query | {"pageToken": t}) if (t := page.get("nextPageToken")) else []
        return [f"jobs/{job['reference']['jobId']}" for job in page["jobs"]] + rest

    assert listed() == [waiting, *reversed(paths)]
    assert listed(clusterName=cluster) == listed(jobStateMatcher="NON_ACTIVE") == paths[::-1]
    assert listed(filter="status.state = ACTIVE") == listed(filter="labels.n != *") == [waiting]
    assert listed(filter='labels.n = "1" AND status.state=DONE') == [paths[3], paths[1]]
    for space in " \t\n\v\f\r":
        assert listed(filter=f"labels.n=1{space}AND{space}status.state=DONE") == [
            paths[3],
            paths[1],
        ]
    for bad in ("colour = red", "labels.n = 1 OR labels.n = 0", "labels.n > 1", 'labels.n = "1'):
        refused(dataproc.call("GET", "jobs", filter=bad), 400, "INVALID_ARGUMENT")


@pytest.mark.parametrize(
    ("batch", "cause"),
    [
        ({}, "Give one of"),
        ({"sparkRBatch": {}}, "no sparkRBatch"),
        ({"sparkBatch": {}}, "main jar"),
        ({"sparkBatch": {"mainClass": "A", "args": ["a\0b"]}}, "NUL"),
        ({"sparkBatch": {"mainClass": "A", "args": "a"}}, "args"),
        ({"sparkBatch": {"mainClass": "A", "args": ["a"] * 1001}}, "limit is 1000"),
        ({"sparkBatch": scripted(), "labels": {"Big": "a"}}, "label"),
        ({"sparkBatch": scripted(), "runtimeConfig": {"containerImage": "x"}}, "containerImage"),
        (
            {"sparkBatch": scripted(), "environmentConfig": {"executionConfig": {"ttl": "1h"}}},
            "ttl",
        ),
    ],
)
def test_bad_requests_are_refused_with_the_cause(dataproc, batch, cause):
    reply = dataproc.call("POST", "batches", batch)
    assert reply.status_code in (400, 413)
    assert cause in reply.json()["error"]["message"]
    assert dataproc.get("batches")["batches"] == []


def test_the_guides_doubled_equals_sign_is_named(project):
    typo = Dataproc(project.server, project.id, region="%3Dus-central1")
    reply = typo.call("POST", "batches", {"sparkBatch": scripted()})
    assert "'=us-central1'" in refused(reply, 400, "INVALID_ARGUMENT")


def test_the_queue_is_bounded_and_keeps_its_order(own_dataproc):
    dataproc = own_dataproc("--job-concurrency=1", "--job-queue=2")
    spark = dataproc.server.spark
    dataproc.wait(dataproc.submit_batch("await go"), "RUNNING")
    queued = [dataproc.submit_batch(f"echo {n} >>$SHARED/order") for n in (1, 2)]
    full = dataproc.call("POST", "batches", {"sparkBatch": scripted()})
    assert "--job-queue" in refused(full, 503, "UNAVAILABLE")
    assert [dataproc.state(path) for path in queued] == ["PENDING"] * 2

    ok(dataproc.cancel(queued[0]))
    dataproc.wait(queued[0], "CANCELLED")
    last = dataproc.submit_batch("echo 3 >>$SHARED/order")
    spark.release("go")
    dataproc.wait(last, "SUCCEEDED")
    assert (spark.shared / "order").read_text() == "2\n3\n"


def test_jobs_are_off_without_the_flag(tarn):
    dataproc = Dataproc(tarn)
    for path, body in {
        "clusters": {"clusterName": "a"},
        "batches": {"sparkBatch": scripted()},
    }.items():
        assert "--jobs" in refused(dataproc.call("POST", path, body), 400, "INVALID_ARGUMENT")


def test_a_submitter_must_be_able_to_act_as_the_account(project, dataproc, cluster):
    person = project.person("dataproc.editor")
    theirs = Dataproc(project.server, project.id, token=person.token)
    job = {"job": {"placement": {"clusterName": cluster}, "sparkJob": scripted()}}
    denied(theirs.call("POST", "jobs:submit", job), "iam.serviceAccounts.actAs")
    project.grant(person.member, "iam.serviceAccountUser")
    path = theirs.submit_job(cluster, "await never")
    ok(theirs.cancel(path))
    dataproc.wait(path)
    ok(theirs.call("DELETE", path))
    done = [
        e["action"]
        for e in project.audit()
        if (e["principal"], e["outcome"]) == (person.email, "ok")
    ]
    assert done == ["job.submit", "job.cancel", "job.delete"]
