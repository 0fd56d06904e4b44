"""`tarn sql` and `tarn demo`."""

import csv
import io
import json

import pytest

from support.rest import ok

ENDLESS = """SELECT SUM(MOD(a * b + c, 7)) FROM UNNEST(GENERATE_ARRAY(1, 100000)) a,
UNNEST(GENERATE_ARRAY(1, 100000)) b, UNNEST(GENERATE_ARRAY(1, 100000)) c;"""


def test_the_demo_fills_a_new_namespace_and_no_other(shell):
    assert "Shelter" in shell("demo")
    assert shell("sql", "SELECT COUNT(*) AS n FROM sales.orders") == "n\n15000\n"
    again = shell.attempt("demo")
    assert (again.returncode, "--namespace" in again.stderr) == (1, True)


def test_json_keeps_types_and_every_digit(shell):
    text = """SELECT 9223372036854775807 AS big, 0.5 AS half, IEEE_DIVIDE(1, 0) AS huge,
        NUMERIC '1.10' AS exact, [STRUCT(TRUE AS yes, NULL AS none)] AS nested"""
    assert shell.json("sql", text) == {
        "big": 2**63 - 1,
        "half": 0.5,
        "huge": "Infinity",
        "exact": "1.1",
        "nested": [{"yes": True, "none": None}],
    }


def test_text_stays_text_in_a_table_and_in_csv(shell):
    text = r"""SELECT '=1+1' AS `=a`, -5 AS n, 'x,"y"\n\x1b[2J' AS odd, '' AS empty, NULL AS none"""
    assert "\x1b" not in shell("sql", text)
    written = shell("sql", "--csv", text)
    assert list(csv.reader(io.StringIO(written))) == [
        ["'=a", "n", "odd", "empty", "none"],
        ["'=1+1", "-5", 'x,"y"\n\x1b[2J', "", ""],
    ]
    assert written.endswith(',"",\n')


def test_every_page_is_printed_under_one_heading(shell):
    text = "SELECT n FROM UNNEST(GENERATE_ARRAY(1, 25000)) AS n ORDER BY n"
    assert shell("sql", "--csv", text).split() == ["n", *map(str, range(1, 25001))]


def test_a_script_comes_from_a_file_as_an_editor_saves_it_or_from_the_input(shell, tmp_path):
    script = "CREATE SCHEMA s;\r\nCREATE TABLE s.t (a STRING);\r\n"
    (tmp_path / "bom.sql").write_text(script, encoding="utf-8-sig")
    assert shell("sql", "--file", tmp_path / "bom.sql") == "Done\n"
    assert (
        shell("sql", "--namespace=s", text="INSERT t VALUES ('é'),\n('b')") == "2 rows affected\n"
    )
    assert json.loads(shell("sql", "--json", "DELETE s.t WHERE a = 'é'"))["affected-rows"] == 1
    (tmp_path / "wide.sql").write_text(script, encoding="utf-16")
    assert "UTF-8" in shell.attempt("sql", "--file", tmp_path / "wide.sql").stderr


@pytest.mark.parametrize(
    ("line", "wrong"),
    [
        ("  'é', 1 + nope", "nope"),
        ("  1 FROM FROM", "FROM$"),
        ("  2, nofunction(1)", "nofunction"),
        ("  2, 1 = 'a'", "1"),
        ("  1 FROM no.where", "no."),
    ],
)
def test_an_error_is_pointed_at(shell, line, wrong):
    column = line.rindex("FROM") if wrong == "FROM$" else line.index(wrong)
    done = shell.attempt("sql", f"SELECT\n{line}")
    assert done.returncode == 1
    assert done.stderr.endswith(f" at [2:{column + 1}]\n  {line}\n  {' ' * column}^\n")


def test_an_error_inside_a_view_is_put_at_the_views_name(shell):
    made = (
        "CREATE SCHEMA s; CREATE TABLE s.t (a INT64, b INT64); CREATE VIEW s.v AS SELECT b FROM s.t"
    )
    shell("sql", f"{made}; ALTER TABLE s.t DROP COLUMN b")
    assert "name: b at [1:15]" in shell.attempt("sql", "SELECT * FROM s.v").stderr


def test_the_prompt_reads_whole_statements_and_outlives_errors_and_cancels(project, shell):
    with shell.terminal("sql") as terminal:

        def enter(line, prompt="tarn> "):
            terminal.until(prompt)
            terminal.type(line + "\n")

        enter("SELECT nope;")
        terminal.until("Unrecognized name")
        enter("BEGIN SELECT 6 * 7 AS answer;")
        enter("END;", "... ")
        terminal.until("42")
        enter("SELECT 'abandoned'")
        terminal.until("... ")
        terminal.type("\x03")
        enter("SELECT 50 -- not the end;")
        enter("+ 6 AS n;", "... ")
        terminal.until("56")
        enter("CREATE SCHEMA s; CREATE TABLE s.t AS SELECT 1 AS a;")
        enter("INSERT s.t VALUES (2); EXECUTE IMMEDIATE 'SELECT (';")
        enter("", "... ")
        enter("SELECT SUM(a) * 111 AS n FROM s.t;")
        terminal.until("333")
        enter("SELECT nope;\nDROP TABLE s.t;")
        enter("SELECT SUM(a) * 222 AS n FROM s.t;")
        terminal.until("666")
        enter(ENDLESS.replace("\n", " "))
        terminal.until("Running for")
        terminal.type("\x03")
        terminal.until("Interrupted")
        enter("quit")
        assert terminal.exit_code() == 0
    job = ok(project.admin.get(f"/bigquery/v2/projects/{project.id}/jobs"))["jobs"][0]
    path = f"/bigquery/v2/projects/{project.id}/queries/{job['jobReference']['jobId']}"
    assert "cancel" in project.admin.get(path).text.lower()


def test_an_interrupted_statement_exits_with_130(shell):
    with shell.terminal("sql", ENDLESS) as terminal:
        terminal.until("Running for")
        terminal.type("\x03")
        assert terminal.exit_code() == 130
