"""The SQL page."""

import csv

from playwright.sync_api import expect

from command_line.test_sql import ENDLESS


def test_tables_and_their_columns_are_completed(admin):
    admin.follow("SQL")
    admin.editor.click()
    keyboard = admin.page.keyboard
    for typed, offered in [
        ("SELECT 1 FROM sales.pro", "sales.products"),
        (" WHERE categ", "category"),
    ]:
        keyboard.type(typed)
        admin.page.get_by_role("option", name=offered).click()
    expect(admin.editor).to_have_text("SELECT 1 FROM sales.products WHERE category")


def test_an_error_is_marked_where_it_is_and_stays_in_the_history(admin):
    admin.follow("SQL")
    admin.run_sql("SELECT\n  '😀', nmae FROM sales.products")
    admin.sees("Unrecognized name: nmae at [2:8]")
    expect(admin.page.locator(".cm-lintRange-error")).to_have_text("nmae")
    admin.inspect("sql-error")
    admin.run_sql("SELECT 1 AS one")
    expect(admin.grid("Rows")).to_have_text("one1")
    admin.follow("SELECT '😀', nmae FROM sales.products")
    expect(admin.editor).to_contain_text("nmae")


def test_a_query_is_cancelled(admin):
    admin.follow("SQL")
    admin.run_sql(ENDLESS)
    admin.sees("Running…")
    admin.button("Cancel").click()
    expect(admin.grid("Queries").get_by_role("row").nth(1)).to_contain_text("cancelled")


def test_results_are_paged_and_saved_whole_as_text(admin):
    admin.follow("SQL")
    admin.run_sql(
        """SELECT 9223372036854775807 - n AS id, '=cmd|"x",é' AS `=name`, -n AS minus,
        [STRUCT(n AS a)] AS nested FROM UNNEST(GENERATE_ARRAY(0, 10049)) AS n ORDER BY n"""
    )
    admin.sees("9223372036854775807")
    admin.button("Next").click()
    admin.sees("9223372036854775707")
    with admin.page.expect_download() as saved:
        admin.button("Download CSV").click()
    with saved.value.path().open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))
    assert rows[0] == ["id", "'=name", "minus", "nested"]
    assert rows[2] == [str(2**63 - 2), '\'=cmd|"x",é', "-1", '[{"a": 1}]']
    assert len(rows) == 10051


def test_a_shared_link_fills_the_editor_and_runs_nothing(lake, admin):
    admin.open("lakehouse/sql?text=CREATE+SCHEMA+linked")
    expect(admin.editor).to_have_text("CREATE SCHEMA linked")
    admin.sees("History")
    assert "linked" not in lake.run("namespace", "list").stdout
    admin.button("Run").click()
    admin.sees("Done")
    assert "linked" in lake.run("namespace", "list").stdout
