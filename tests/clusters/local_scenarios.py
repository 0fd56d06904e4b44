"""On the server's own machine: the older edition, jobs in jars, and JupyterLab."""

import subprocess
from pathlib import Path

import pytest
import requests

from engines import OLDER_SETTINGS, guide
from guide_people import CLUSTER
from rig import runtime
from support.dataproc import Dataproc

OLDER_JARS = (
    "https://maven.example.com/org/apache/iceberg/iceberg-spark-runtime-3.5_2.12/1.6.1/"
    "iceberg-spark-runtime-3.5_2.12-1.6.1.jar,"
    "gs://spark-lib/bigquery/iceberg-bigquery-catalog-1.6.1-1.0.1-beta.jar"
)

# Runs in JupyterLab's own Python, as a browser's kernel connection would.
KERNEL_CLIENT = """
import json, sys, websocket
url, cookie, origin, code = sys.argv[1:]
kernel = websocket.create_connection(url, cookie=cookie, origin=origin)
header = {"msg_id": "1", "msg_type": "execute_request", "session": "s", "version": "5.3"}
request = {"header": header, "parent_header": {}, "metadata": {}, "channel": "shell"}
kernel.send(json.dumps(request | {"content": {"code": code, "silent": False}}))
while (message := json.loads(kernel.recv()))["msg_type"] not in ("execute_result", "error"):
    pass
print(message["content"])
"""


@pytest.fixture(scope="module")
def people(tmp_path_factory):
    with guide(tmp_path_factory.mktemp("local")) as people:
        components = ["--optional-components=FLINK,JUPYTER", "--enable-component-gateway"]
        people.dataproc("clusters", "create", CLUSTER, "--single-node", *components)
        yield people


def visit(people, name):
    """A browser that has followed the link, and the interface's origin."""
    browser = requests.Session()
    page = browser.get(people.describe_cluster()["config"]["endpointConfig"]["httpPorts"][name])
    page.raise_for_status()
    return browser, requests.compat.urljoin(page.url, "/").rstrip("/")


def test_the_older_editions_job_and_its_history(people):
    pasted = ",\n    ".join(f"{key}={value}" for key, value in OLDER_SETTINGS.items())
    output = people.dataproc(
        *("jobs", "submit", "spark-sql", f"--cluster={CLUSTER}", f"--jars={OLDER_JARS}"),
        f"--properties={pasted}",
        "--params=name=older",
        "--execute=CREATE NAMESPACE lake.${name}",
    )
    assert "is used in place of gs://spark-lib/" in output
    assert "is used in place of iceberg-spark-runtime-3.5_2.12 1.6.1" in output
    assert "gcp_project is read as gcp.bigquery.project-id" in output
    assert people.bq("show", "older")["location"] == "us-central1"

    browser, origin = visit(people, "Spark History Server")
    people.tarn.process.wait_for(
        "the job's history", lambda: browser.get(f"{origin}/api/v1/applications").json(), pause=1
    )


def test_the_older_editions_batches(people):
    home = people.engineer.home
    statements = "CREATE NAMESPACE lake.{0}; CREATE TABLE lake.{0}.t USING ICEBERG AS SELECT 1 id"
    sets = "".join(f"SET `{key}`=`{value}`;\n" for key, value in OLDER_SETTINGS.items())
    (home / "old.sql").write_text(sets + statements.format("old_sql"))
    configs = "".join(f'.config("{key}", "{value}")' for key, value in OLDER_SETTINGS.items())
    (home / "old.py").write_text(
        "from pyspark.sql import SparkSession\n"
        f"spark = SparkSession.builder{configs}.getOrCreate()\n"
        f"for statement in {statements.format('old_py').split(';')}: spark.sql(statement)\n"
    )
    for kind, file in {"spark-sql": "old.sql", "pyspark": "old.py"}.items():
        output = people.dataproc("batches", "submit", kind, file, "--deps-bucket=gs://lake")
        assert "gcp_location is read as" in output
        assert people.bq("query", f"SELECT id FROM {file.replace('.', '_')}.t") == [{"id": "1"}]


def test_the_older_editions_shell(people):
    settings = [word for pair in OLDER_SETTINGS.items() for word in ("--conf", "=".join(pair))]
    command = people.on_cluster("spark-sql", "--jars", OLDER_JARS, *settings)
    people.engineer.run(*command, typed="CREATE NAMESPACE lake.typed;\n")
    assert people.bq("show", "typed")["location"] == "us-central1"


def test_a_compaction_is_handed_to_spark(people):
    script = "CREATE SCHEMA big; CREATE TABLE big.t AS SELECT 1 id; INSERT big.t VALUES (2)"
    people.analyst.run("bq", "query", script)
    output = people.tarn.run("table", "compact", "big.t", "--spark", check=True).stdout
    assert "SUCCEEDED" in output
    assert people.bq("query", "SELECT record_count n FROM `big.t$files`") == [{"n": "2"}]


def test_a_real_failure_is_named(people):
    with pytest.raises(
        SystemExit,
        match=r"failed with error:\nThe job exited with status 1: .*TABLE_OR_VIEW_NOT_FOUND",
    ):
        people.dataproc(
            "jobs", "submit", "spark-sql", f"--cluster={CLUSTER}", "--execute=SELECT * FROM nowhere"
        )


def test_a_spark_job_by_its_class(people):
    main = "--class=org.apache.spark.sql.hive.thriftserver.SparkSQLCLIDriver"
    submit = ["gcloud", "dataproc", "jobs", "submit", "spark", "--region=us-central1"]
    done = people.engineer.attempt(
        *submit, f"--cluster={CLUSTER}", main, "--", "-e", "SELECT 6 * 7000"
    )
    assert (done.returncode, "42000" in done.stderr) == (0, True), done.stderr


def test_a_flink_job_runs_and_is_killed(people):
    home = people.engineer.home
    class_path = runtime.installed() / "flink/lib/*"
    subprocess.run(
        [
            "javac",
            "-proc:none",
            "-cp",
            class_path,
            "-d",
            home,
            Path(__file__).with_name("Ticks.java"),
        ],
        check=True,
    )
    subprocess.run(["jar", "cfe", "ticks.jar", "Ticks", "Ticks.class"], cwd=home, check=True)
    submit = [
        "gcloud",
        "dataproc",
        "jobs",
        "submit",
        "flink",
        "--region=us-central1",
        f"--cluster={CLUSTER}",
        "--jar=ticks.jar",
    ]
    done = people.engineer.attempt(*submit, "--", "1000")
    assert (done.returncode, "Counting to 1000" in done.stderr) == (0, True), done.stderr

    browser, origin = visit(people, "Flink")

    def states():
        return {job["status"] for job in browser.get(f"{origin}/jobs").json()["jobs"]}

    assert states() == {"FINISHED"}
    people.engineer.run(*submit, "--id=endless", "--async", "--", str(2**62))
    Dataproc(people.tarn).wait_for("the job", lambda: "RUNNING" in states())
    people.dataproc("jobs", "kill", "endless")
    assert states() == {"FINISHED", "CANCELED"}


def test_a_notebook_reaches_the_catalog(people):
    browser, origin = visit(people, "JupyterLab")
    kernel = browser.post(f"{origin}/api/kernels", headers={"Origin": origin}).json()["id"]
    code = (
        "from pyiceberg.catalog import load_catalog\n"
        "from pyspark.sql import SparkSession\n"
        "load_catalog('tarn').create_namespace('from_notebook')\n"
        "SparkSession.builder.getOrCreate().sql('SHOW NAMESPACES IN tarn').collect()"
    )
    url = f"{origin.replace('http', 'ws')}/api/kernels/{kernel}/channels"
    cookie = "; ".join(f"{each.name}={each.value}" for each in browser.cookies)
    python = runtime.installed() / "jupyter/bin/python"
    result = subprocess.check_output(
        [python, "-c", KERNEL_CLIENT, url, cookie, origin, code], text=True, timeout=300
    )
    assert "Row(namespace='from_notebook')" in result
