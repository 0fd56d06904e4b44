"""Names and cells stay text, ids stay exact, and long lists come in pages."""

import pytest
import requests
from playwright.sync_api import expect

from access.people import Project
from support import bodies
from support.rest import ok

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def project(lake):
    return Project(lake)


def test_markup_is_shown_and_never_obeyed(project, admin):
    name = f"{MARKUP} a+b%2F?&#'`"
    schema = bodies.struct(bodies.field(1, MARKUP, "string") | {"doc": MARKUP})
    properties = {MARKUP: MARKUP, "comment": MARKUP, "__proto__": "odd"}
    project.api.create_namespace(name).create_table(name, schema=schema, properties=properties)
    admin.open(f"{project.id}/catalog")
    admin.follow(name)
    admin.grid("Tables").get_by_role("link").click()
    admin.page.reload()
    expect(admin.grid("Properties")).to_contain_text(MARKUP * 2)
    expect(admin.grid("Properties")).to_contain_text("__proto__odd")
    admin.follow("Schema")
    expect(admin.grid("Columns")).to_contain_text(f"{MARKUP}string{MARKUP}")
    admin.follow("SQL")
    admin.run_sql(f"SELECT '{MARKUP}' AS a")
    expect(admin.grid("Rows")).to_have_text(f"a{MARKUP}")
    assert admin.page.locator("main img").count() == 0


def test_the_policy_forbids_what_a_slip_would_allow(lake, admin):
    policy = requests.get(f"{lake.url}/console/p/any/page").headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy
    assert requests.get(f"{lake.url}/console/assets/none.js").status_code == 404
    with pytest.raises(Exception, match="TrustedHTML"):
        admin.page.evaluate("text => { document.body.innerHTML = text }", MARKUP)
    admin.faults.clear()


def test_a_rollback_reaches_the_very_snapshot(project, admin):
    table = project.api.create_namespace("shop").create_table("t")
    ids = [2**63 - 1 - number for number in range(250)]
    ok(table.post(bodies.history(table.metadata(), ids)))
    ok(table.update(bodies.set_ref("audited", ids[120], "tag")))
    admin.open(f"{project.id}/catalog/table?namespace=shop&name=t&tab=history")
    expect(admin.grid("Branches and tags")).to_contain_text(f"auditedtag{ids[120]}")
    expect(admin.grid("Snapshots").locator("tbody tr")).to_have_count(100)
    admin.button("More snapshots").click()
    admin.confirm(f"Roll back to {ids[101]}", "Roll back")
    assert bodies.head(table.metadata()) == ids[101]


def test_switching_upkeep_keeps_the_retention_that_was_inherited(project, admin):
    project.api.create_namespace("shop").create_table("t")
    project.server.run("upkeep", "on", "--snapshot-age=90d", "--project", project.id, check=True)
    admin.open(f"{project.id}/catalog/table?namespace=shop&name=t&tab=health")
    for verb in ("Turn off", "Turn on"):
        admin.confirm(f"{verb} automatic upkeep", verb)
    admin.sees(f"is on by the table's setting. snapshot-age-ms={90 * 86_400_000}")


def test_tables_come_a_page_at_a_time_and_other_catalogs_are_reached(project, admin):
    shop = project.api.create_namespace("shop")
    for number in range(210):
        shop.create_table(f"t{number:03}")
    flags = ["--project", project.id]
    project.server.run("catalog", "create", "raw", *flags, check=True)
    project.server.run("namespace", "create", "landing", "--catalog=raw", *flags, check=True)
    admin.page.reload()
    admin.page.get_by_role("combobox", name="Project").select_option(project.id)
    admin.follow("shop")
    expect(admin.grid("Tables").locator("a")).to_have_count(200)
    admin.button("More tables").click()
    expect(admin.grid("Tables").locator("a")).to_have_count(210)
    admin.page.get_by_role("searchbox").fill("land")
    admin.follow("landing", "raw")
    expect(admin.page.get_by_role("combobox", name="Catalog")).to_have_value("raw")
