"""Policies have upkeep done in the background."""

import json

import pytest

from access.people import Project, denied
from support import bodies
from support.rest import ok
from support.upkeep import Kept, rows_of

EAGER = ["--interval=1s", "--min-files=3", "--snapshot-age=0s"]


def is_tidy(kept):
    return len(kept.files(".parquet")) == len(kept.entry.snapshot_ids()) == 1


def wait_until_tidy(kept):
    kept.server.process.wait_for("upkeep", lambda: is_tidy(kept), pause=0.1)


def policy(kept):
    shown = kept.server.run("upkeep", "show", "--table", kept.name, "--json", check=True)
    return tuple(json.loads(shown.stdout)[key] for key in ("state", "source"))


def test_health_says_what_would_help(lake):
    kept = Kept.create(lake, appends=20, properties={"history.expire.max-snapshot-age-ms": "1"})
    health = kept.json("health")
    assert [each["task"] for each in health["advice"]] == ["compact", "expire"]
    counts = [health["figures"][key] for key in ("small-files", "manifests", "expired-snapshots")]
    assert counts == [20, 20, 19]
    assert f"`tarn table compact {kept.name}` would help" in kept.attempt("health").stdout
    assert (policy(kept), kept.runs()) == (("off", "default"), [])
    kept.tidy()
    assert "Nothing needs doing" in kept.attempt("health").stdout


def test_the_nearest_policy_counts(own_lake):
    server = own_lake.server
    # Tables are gone through in order of creation, so the last one's turn shows the others'.
    off, few, kept = (Kept.create(own_lake, n, a) for n, a in [("off", 3), ("few", 2), ("t", 3)])
    server.run("upkeep", "off", "--table", off.name, check=True)
    server.run("upkeep", "on", *EAGER, check=True)
    wait_until_tidy(kept)
    assert kept.ids() == [0, 1, 2]
    assert {run["started-by"] for run in kept.runs()} == {"policy"}
    assert (off.runs(), len(few.files(".parquet"))) == ([], 2)

    server.run("upkeep", "off", "--namespace", "shop", check=True)
    server.restart()
    assert [policy(each) for each in (off, kept)] == [("off", "table"), ("off", "namespace")]
    for target in (["--namespace", "shop"], ["--table", off.name]):
        server.run("upkeep", "inherit", *target, check=True)
    assert policy(off) == ("on", "project")
    wait_until_tidy(off)
    assert "upkeep.policy" in server.run("audit").stdout


def test_googles_property_turns_it_on(lake):
    kept = Kept.create(lake, appends=20)
    ok(kept.entry.update(bodies.set_properties({"gcp.biglake.table-management.enabled": "true"})))
    assert policy(kept) == ("on", "table-property")
    lake.server.process.wait_for("compaction", lambda: len(kept.entry.snapshot_ids()) == 21)
    assert len(list(kept.load().scan().plan_files())) == 1


@pytest.mark.parametrize("key", ["gcp.biglake.table-management.enabled", "history.expire.x"])
def test_the_properties_that_upkeep_goes_by_take_the_right_to_change_data(tarn, key):
    project = Project(tarn)
    table, ann = project.api.create_namespace("shop").create_table("t"), project.person()
    project.allow(ann, "tables.get", "tables.update")
    ok(ann.at(table).update(bodies.set_properties({"note": "true"})))
    denied(ann.at(table).update(bodies.set_properties({key: "true"})), "updateData")
    denied(ann.at(table).update(bodies.update("remove-properties", removals=[key])), "updateData")


def test_a_policy_carries_no_rows_out_of_a_shared_folder(lake, folder):
    stays, leaves = (Kept.create(lake, name, 3, location=folder) for name in ("stays", "leaves"))
    ok(leaves.entry.update(bodies.set_properties({"write.data.path": f"file://{folder}2"})))
    lake.server.run("upkeep", "on", "--namespace", lake.namespace.levels[0], "--min-files=3")
    lake.server.process.wait_for(
        "a refusal", lambda: "out of the shared folder" in lake.server.log.read_text()
    )
    assert ([run["state"] for run in stays.runs()], leaves.runs()) == (["done"], [])


def test_a_policy_reads_no_other_tables_files(lake):
    secret = Kept.create(lake, "secret", appends=3)
    thief = Kept.create(lake, "thief")
    thief.load().add_files([f"file://{path}" for path in secret.files(".parquet")])
    thief.load().append(rows_of(9))
    lake.server.run("upkeep", "on", "--table", thief.name, "--min-files=3", check=True)
    [run] = lake.server.process.wait_for(
        "a run", lambda: [run for run in thief.runs() if "ended" in run], pause=0.1
    )
    assert "only the table's own files" in run["error"]


@pytest.mark.parametrize(
    ("flag", "cause"),
    [
        ("--orphan-age=1h", "at least a day"),
        ("--interval=5", "duration"),
        ("--min-files=1", "from 2"),
    ],
)
def test_a_bad_policy_is_refused(lake, flag, cause):
    kept = Kept.create(lake)
    assert cause in lake.server.run("upkeep", "on", "--table", kept.name, flag).stderr
    assert policy(kept) == ("off", "default")
