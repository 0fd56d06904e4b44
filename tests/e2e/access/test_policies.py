"""Policies: where a grant reaches, whom it covers, and how it is changed."""

from dataclasses import replace

import pytest

from access.people import Project, binding, denied, fresh, refused
from support import bodies
from support.rest import ok

GET = "bigquery.tables.get"


def test_a_grant_on_a_project_stays_in_it(tarn, project, sales):
    reader = project.person("bigquery.dataViewer")
    ok(reader.at(sales).get())
    elsewhere = Project(tarn).api.create_namespace("shop").create_table("sales")
    denied(reader.at(elsewhere).get(), GET)


def test_a_grant_on_a_namespace_reaches_down_and_nowhere_else(project, shop, sales, ann):
    inner = project.api.create_namespace("shop", "eu")
    deep = project.api.create_namespace("shop", "eu", "fr").create_table("t")
    beside = project.api.create_namespace("shop", "europe").create_table("t")
    project.grant(ann.member, "bigquery.dataViewer", on=inner)

    ok(ann.at(inner.create_view("v")).get())
    ok(ann.at(deep).get())
    denied(ann.at(sales).get(), GET)
    denied(ann.at(beside).get(), GET)
    denied(ann.at(shop).api.get(shop.path), "bigquery.datasets.get")


@pytest.mark.parametrize("create", ["create_table", "create_view"])
def test_a_grant_on_an_entry_follows_it_and_ends_with_it(project, shop, ann, create):
    granted, other = getattr(shop, create)("a"), getattr(shop, create)("b")
    project.grant(ann.member, "biglake.viewer", on=granted)
    ok(ann.at(granted).get())
    denied(ann.at(other).get(), GET)

    renamed = replace(granted, name="c")
    ok(granted.rename(renamed))
    ok(ann.at(renamed).get())
    denied(ann.at(getattr(shop, create)("a")).get(), GET)

    ok(renamed.drop())
    namesake = getattr(shop, create)("c")
    denied(ann.at(namesake).get(), GET)
    assert project.policy(on=namesake)["bindings"] == []


def test_a_moved_table_inherits_from_its_new_namespace_only(project, shop, sales, ann):
    project.grant(ann.member, "bigquery.dataViewer", on=shop)
    ok(ann.at(sales).get())
    moved = project.api.create_namespace("vault").table("sales")
    ok(sales.rename(moved))
    denied(ann.at(moved).get(), GET)


def test_a_namespace_that_is_made_again_inherits_nothing(project, shop, ann):
    project.grant(ann.member, "bigquery.dataOwner", on=shop)
    ok(project.api.delete(shop.path))
    project.api.create_namespace("shop")
    denied(ann.at(shop).api.get(shop.path), "bigquery.datasets.get")


def test_an_account_that_is_made_again_inherits_nothing(project, shop, sales):
    email = project.create_account("loader")
    first = project.sign_in(project.create_secret(email))
    group = fresh("g")
    ok(project.admin.call("PUT", f"/admin/v1/groups/{group}/members/{first.member}"))
    for on in (None, shop, sales):
        project.grant(first.member, "bigquery.dataViewer", on)
    project.grant(f"group:{group}", "bigquery.dataViewer")
    old_view = first.at(sales)
    ok(old_view.get())

    ok(project.admin.call("DELETE", f"{project.path}/serviceAccounts/{email}"))
    second = project.sign_in(project.create_secret(project.create_account("loader")))
    denied(second.at(sales).get(), GET)
    assert old_view.get().status_code == 401


def test_revoking_holds_for_a_cached_load_and_after_a_restart(own_tarn):
    project = Project(own_tarn)
    sales = project.api.create_namespace("shop").create_table("sales")
    kept, dropped = project.person("bigquery.dataViewer"), project.person()
    project.grant(dropped.member, "bigquery.dataViewer", on=sales)
    etag = dropped.at(sales).get().headers["ETag"]

    project.revoke_all(on=sales)
    denied(dropped.at(sales).get(), GET)
    denied(dropped.at(sales).get(headers={"If-None-Match": etag}), GET)

    own_tarn.restart()
    denied(dropped.at(sales).get(), GET)
    ok(kept.at(sales).get())


def test_the_creator_of_a_namespace_owns_it_alone(project, shop):
    editor = project.person("bigquery.dataEditor")
    own = project.api_for(editor).create_namespace("own")
    assert project.policy(on=own)["bindings"] == [binding("bigquery.dataOwner", editor.member)]
    ok(own.post("properties", {"updates": {"a": "b"}}))
    ok(own.api.delete(own.path))
    denied(own.api.delete(shop.path), "bigquery.datasets.delete")


def test_a_group_grants_while_one_is_in_it(project, sales, ann):
    group = fresh("g")
    membership = f"/admin/v1/groups/{group}/members/{ann.member}"
    project.grant(f"group:{group}", "bigquery.dataViewer")
    denied(ann.at(sales).get(), GET)
    ok(project.admin.call("PUT", membership))
    ok(ann.at(sales).get())
    ok(project.admin.call("DELETE", membership))
    denied(ann.at(sales).get(), GET)


def test_a_domain_covers_exactly_its_addresses(project, sales):
    project.grant("domain:shop.example", "bigquery.dataViewer")
    ok(project.person(email="Ann@Shop.Example").at(sales).get())
    for email in ("ann@myshop.example", "ann@eu.shop.example", "shop.example@example.com"):
        denied(project.person(email=email).at(sales).get(), GET)


def test_all_authenticated_users_covers_anyone_with_a_token(project, sales, ann):
    project.grant("allAuthenticatedUsers", "bigquery.dataViewer", on=sales)
    ok(ann.at(sales).get())
    assert sales.get(headers={"Authorization": None}).status_code == 401


@pytest.mark.parametrize("level", ["project", "shop", "sales"])
def test_a_stale_etag_loses(request, project, ann, level):
    on = None if level == "project" else request.getfixturevalue(level)
    read = project.policy(on)
    won = ok(project.set_policy(read | {"bindings": [binding("biglake.viewer", ann.member)]}, on))
    assert won["etag"] != read["etag"]
    refused(project.set_policy(read, on), 409, "ABORTED")
    assert project.policy(on) == won


def test_a_custom_role_grants_what_it_holds_now(project, sales, ann):
    name = project.create_role(GET)
    project.grant(ann.member, name, on=sales)
    table = ann.at(sales)

    def patch(**fields):
        mask = {"updateMask": ",".join(fields)}
        ok(project.admin.call("PATCH", f"/v1/{name}", fields, params=mask))

    ok(table.get())
    denied(table.update(bodies.set_properties({"a": "b"})), "bigquery.tables.update")
    patch(includedPermissions=[GET, "biglake.tables.update"])
    ok(table.update(bodies.set_properties({"a": "b"})))
    patch(stage="DISABLED")
    denied(table.get(), GET)
    patch(stage="GA")
    ok(table.get())

    ok(project.admin.call("DELETE", f"/v1/{name}"))
    denied(table.get(), GET)
    again = {"roleId": name.rpartition("/")[2], "role": {"includedPermissions": [GET]}}
    ok(project.admin.post(f"{project.path}/roles", again))
    denied(table.get(), GET)


def test_another_projects_role_cannot_be_bound(tarn, project, ann):
    foreign = Project(tarn).create_role(GET)
    policy = {"bindings": [binding(foreign, ann.member)]}
    assert foreign in refused(project.set_policy(policy), 400, "INVALID_ARGUMENT")


def test_callers_can_ask_what_they_hold(project, shop, sales, ann):
    asked = [GET, "bigquery.tables.getData", "bigquery.tables.delete"]
    project.grant(ann.member, "bigquery.metadataViewer", on=shop)
    project.grant(ann.member, "bigquery.dataViewer", on=sales)

    def held(on):
        path = project.iam_path("testIamPermissions", on)
        return ok(ann.post(path, {"permissions": asked}))["permissions"]

    assert [held(on) for on in (None, shop, sales)] == [[], asked[:1], asked[:2]]
