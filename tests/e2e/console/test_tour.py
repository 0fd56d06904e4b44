"""What people come to the console for, in real Chromium. Each page is checked with axe."""

import json
import re

from playwright.sync_api import expect

from access.people import Caller
from support.dataproc import Dataproc
from support.gcs import Storage
from support.rest import ok


def test_a_table_is_found_looked_at_queried_and_compacted(admin):
    page = admin.page
    admin.inspect("catalog")
    admin.follow("sales")
    admin.inspect("namespace")
    page.keyboard.press("/")
    page.keyboard.type("ORD")
    admin.sees("sales.orders")
    admin.inspect("search")
    admin.follow("sales.orders")
    expect(page.get_by_role("img", name="Files by size")).to_be_visible()
    expect(page.get_by_role("img", name=re.compile("Records: from 1K .* to 15K"))).to_be_visible()
    admin.inspect("table")
    for tab, words in {
        "Schema": "Added returned (boolean)",
        "Preview": "100 of 15,000 rows",
        "History": "+2,750",
        "Connect": f'uri="{admin.server.iceberg_uri}"',
        "Health": "Nothing is due",
    }.items():
        admin.follow(tab)
        admin.sees(words)
        admin.inspect(f"table-{tab.lower()}")

    admin.button("Compact").click()
    expect(admin.grid("Runs")).to_contain_text(re.compile(r"done[1-9]\d* files rewritten"))
    admin.follow("History")
    expect(admin.grid("Snapshots")).to_contain_text("replace main")

    admin.follow("Query")
    expect(admin.editor).to_contain_text("FROM sales.orders")
    admin.button("Run").click()
    admin.sees("1–100 of 1,000 rows")  # noqa: RUF001
    admin.inspect("sql")
    admin.run_sql("SELECT COUNT(*) AS n FROM sales.orders")
    expect(admin.grid("Rows")).to_have_text("n15000")

    admin.follow("Catalog", "sales", "revenue_by_category")
    admin.sees("GROUP BY category")
    admin.inspect("view")


def test_a_role_is_granted_and_revoked(visit, lake, admin):
    ann = visit(lake).sign_in("--as", "ann@example.com")
    ann.inspect("empty")
    admin.follow("sales", "products", "Permissions")
    ann.page.goto(admin.page.url.replace("permissions", "preview"))
    ann.sees("bigquery.tables.get")
    ann.inspect("forbidden")

    admin.button("Grant a role").click()
    admin.inspect("dialog")
    admin.page.keyboard.press("Escape")
    expect(admin.button("Grant a role")).to_be_focused()
    admin.confirm("Grant a role", "Grant", Member=" ann@example.com", Role="bigquery.dataViewer")
    admin.sees("user:ann@example.com")
    admin.inspect("table-permissions")
    ann.button("Try again").click()
    ann.sees("Sleeping bag")

    admin.confirm("Revoke roles/bigquery.dataViewer from user:ann@example.com", "Revoke")
    admin.sees("No role is granted here")
    ann.page.reload()
    ann.sees("You may not see this")
    admin.follow("Audit log")
    expect(admin.grid("Entries")).to_contain_text("ann@example.comGETdenied")
    admin.inspect("audit")


def test_a_job_is_watched_and_a_clusters_link_followed(lake, admin):
    admin.follow("Jobs")
    admin.sees("There are none yet")
    dataproc = Dataproc(lake, region="europe-north1")
    components = {"optionalComponents": ["ZEPPELIN"]}
    links = {"enableHttpPortAccess": True}
    cluster = dataproc.create_cluster("one", softwareConfig=components, endpointConfig=links)
    script = "echo '<b>begun</b>'; await more; seq 300000; echo last words"
    dataproc.submit_job(cluster, script, reference={"jobId": "nightly"}, state=1)
    batch = dataproc.submit_batch("await never")
    admin.sees("nightly")
    admin.inspect("jobs")

    admin.follow("nightly")
    expect(admin.page.get_by_role("log")).to_contain_text("<b>begun</b>")
    admin.inspect("job")
    lake.spark.release("more")
    admin.sees("done")
    expect(admin.page.get_by_role("log")).to_contain_text("299999 300000 last words")
    admin.sees("This is its end")

    name = batch.partition("/")[2]
    admin.follow("Jobs", name)
    admin.confirm(f"Stop {name}", "Stop")
    admin.sees("cancelled")

    admin.follow("Clusters")
    with admin.context.expect_page() as opened:
        admin.follow("Zeppelin")
    expect(opened.value.get_by_role("heading")).to_contain_text("Directory listing")
    admin.inspect("clusters")
    admin.confirm("Delete one", "Delete")
    admin.sees("There are none")


def test_a_dropped_table_is_restored(admin):
    admin.follow("sales", "customers")
    admin.confirm("Drop sales.customers", "Drop")
    expect(admin.grid("Tables")).not_to_contain_text("customers")
    admin.follow("Dropped")
    admin.sees("sales.customers")
    admin.inspect("dropped")
    admin.confirm("Restore sales.customers", "Restore")
    admin.follow("Preview")
    admin.sees("100 of 200 rows")


def test_accounts_keys_roles_and_groups_are_managed(lake, admin):
    admin.follow("Access", "Accounts")
    admin.confirm("New account", "Create", Name="nightly-load")
    admin.button("New client secret").click()
    email, _, secret = admin.page.locator(".snippet pre").inner_text().partition(":")
    form = {"grant_type": "client_credentials", "client_id": email, "client_secret": secret}
    account = Caller(lake, ok(Caller(lake, None).call("POST", "/token", data=form))["access_token"])
    with admin.page.expect_download() as saved:
        admin.button("New key file").click()
    assert json.loads(saved.value.path().read_text())["client_email"] == email
    admin.inspect("account")
    admin.confirm("Disable this account", "Disable")
    assert account.get("/admin/v1/session").status_code == 401

    admin.follow("Service accounts")
    admin.sees("disabled")
    admin.inspect("accounts")
    admin.follow("Roles")
    admin.confirm("New role", "Create", Name="reader", Permissions="bigquery.tables.get\n")
    admin.sees("projects/lakehouse/roles/reader")
    admin.inspect("roles")
    admin.follow("Groups")
    admin.confirm("Add a member", "Add", Group="analysts", Member="bob@example.com")
    admin.sees("user:bob@example.com")
    admin.inspect("groups")
    admin.follow("Permissions")
    role = "projects/lakehouse/roles/reader"
    admin.confirm("Grant a role", "Grant", Member="group:analysts", Role=role)
    assert f"{role}  group:analysts" in re.sub(" +", "  ", lake.run("policy").stdout)
    admin.inspect("access")


def test_a_bucket_is_made_filled_and_read(lake, admin, tmp_path):
    Storage(lake).create_bucket("landing").put("2026/a+b #1.csv", b"1,2")
    admin.follow("Buckets")
    admin.confirm("New bucket", "Create", Name="other")
    admin.sees("other")
    admin.inspect("buckets")
    admin.follow("landing", "2026/")
    (tmp_path / "new.txt").write_text("news")
    admin.button("Upload a file").click()
    admin.page.get_by_label("File, which").set_input_files(tmp_path / "new.txt")
    admin.button("Upload").click()
    for name, text in [("new.txt", "news"), ("a+b #1.csv", "1,2")]:
        with admin.page.expect_download() as saved:
            admin.button(f"Download {name}").click()
        assert saved.value.path().read_text() == text
    admin.inspect("bucket")
    admin.confirm("Delete new.txt", "Delete")
    expect(admin.grid("Objects")).not_to_contain_text("new.txt")
    admin.follow("Permissions")
    admin.confirm("Grant a role", "Grant", Member="ann@example.com", Role="storage.objectViewer")
    admin.sees("roles/storage.objectViewer")

    admin.page.set_viewport_size({"width": 390, "height": 800})
    admin.inspect("narrow")
    assert admin.page.evaluate("document.documentElement.scrollWidth") <= 390
