"""Stock bq and pandas. test_load_jobs.py runs these sealed off."""

import datetime as dt

import pandas as pd
import pytest

from rig.process import PATIENCE_SECONDS
from rig.shell import Shell, eval_tarn_env

pytestmark = pytest.mark.usefixtures("sealed")


def test_bq_loads_and_inserts(sql, tarn, tmp_path):
    shell = Shell(tmp_path / "home", eval_tarn_env(tarn.data))
    table = f"{sql.dataset}.t"
    (tmp_path / "a.csv").write_text("id,day\n1,2026-01-31\n")
    (tmp_path / "b.json").write_text('{"id": 2}\n')
    csv, json = str(tmp_path / "a.csv"), str(tmp_path / "b.json")
    shell.run("bq", "load", "--autodetect", "--time_partitioning_field=day", table, csv)
    shell.run("bq", "load", "--source_format=NEWLINE_DELIMITED_JSON", table, json, "id:INTEGER")
    shell.run("bq", "insert", table, json)
    assert sql("SELECT * FROM t ORDER BY id") == [(1, dt.date(2026, 1, 31)), (2, None), (2, None)]


def test_a_dataframe_is_loaded(sql):
    noon = dt.datetime(2026, 1, 31, 12)
    row = (1, 0.5, "Ada", noon, noon.replace(tzinfo=dt.UTC), [1, 2], {"a": True})
    frame = pd.DataFrame([row], columns=["id", "x", "name", "civil", "moment", "list", "record"])
    for _ in range(2):
        job = sql.client.load_table_from_dataframe(frame, f"{sql.dataset}.t")
        job.result(timeout=PATIENCE_SECONDS)
    assert sql("SELECT * FROM t") == [row, row]
