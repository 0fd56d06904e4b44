"""`tarn job` and `tarn cluster`."""

import pytest

from command_line.shell import Shell
from support.dataproc import Dataproc


@pytest.fixture
def shell(project):
    return Shell(project.server, "--project", project.id)


def id_of(path):
    return path.partition("/")[2]


def test_jobs_and_batches_of_every_region_are_listed_newest_first(shell, dataproc, cluster):
    far = Dataproc(dataproc.server, dataproc.project, region="europe-north1")
    job, batch = dataproc.submit_job(cluster), far.submit_batch("exit 3")
    dataproc.wait(job)
    far.wait(batch)
    listed = shell.json("job", "list")["jobs"]
    assert [(each["id"], each["region"], each["state"]) for each in listed] == [
        (id_of(batch), "europe-north1", "FAILED"),
        (id_of(job), "us-central1", "DONE"),
    ]
    assert len(shell("job", "list", "--limit=1").splitlines()) == 2
    assert cluster in shell("job", "show", id_of(job))
    assert shell.attempt("job", "output", "--follow", id_of(batch)).returncode == 1
    assert shell.attempt("job", "show", "none").returncode == 1


def test_output_is_followed_across_parts_and_steers_no_terminal(shell, dataproc, spark):
    batch = id_of(
        dataproc.submit_batch(r"printf 'one\033[2J\n'; await more; seq 100000; printf end")
    )
    with shell.terminal("job", "output", "--follow", batch) as terminal:
        terminal.until(r"one\x1b[2J")
        spark.release("more")
        assert terminal.until("end").split() == [str(number) for number in range(1, 100001)]
        assert terminal.exit_code() == 0


def test_a_job_a_batch_and_a_cluster_are_ended(shell, dataproc, cluster):
    for path in (dataproc.submit_job(cluster, "await never"), dataproc.submit_batch("await never")):
        shell("job", "cancel", id_of(path), "--yes")
        dataproc.wait(path, "CANCELLED")
    assert f"{cluster}  us-central1  RUNNING" in shell("cluster", "list")
    shell("cluster", "delete", cluster, "--yes")
    assert shell.json("cluster", "list") == {"clusters": []}
