"""Namespaces, names and listings."""

import pytest

from support import bodies
from support.rest import Api, Namespace, failed, ok

KINDS = ["namespaces", "tables", "views"]


def create_in(namespace, kind, name):
    match kind:
        case "namespaces":
            namespace.api.create_namespace(*namespace.levels, name)
        case "tables":
            namespace.create_table(name)
        case "views":
            namespace.create_view(name)


def test_a_namespace_comes_and_goes(api, namespace):
    assert api.exists(namespace.path)
    assert list(namespace.levels) in ok(api.get("/namespaces"))["namespaces"]
    failed(api.post("/namespaces", {"namespace": namespace.levels}), 409)
    ok(api.delete(namespace.path))
    assert not api.exists(namespace.path)
    failed(api.get(namespace.path), 404, kind="NoSuchNamespaceException")


@pytest.mark.parametrize("kind", KINDS)
def test_only_an_empty_namespace_can_be_dropped(api, namespace, kind):
    create_in(namespace, kind, "x")
    failed(api.delete(namespace.path), 409, kind="NamespaceNotEmptyException")


def test_listing_gives_direct_children_only(own_tarn):
    api = Api.of(own_tarn)
    for levels in ("a", "ab", "abc", "abcd", "ax"):
        api.create_namespace(*levels)
    assert ok(api.get("/namespaces"))["namespaces"] == [["a"]]
    assert ok(api.get("/namespaces?parent=a%1Fb"))["namespaces"] == [["a", "b", "c"]]
    failed(api.get("/namespaces?parent=a%1Fz"), 404, kind="NoSuchNamespaceException")


def test_properties_of_a_nested_namespace(api, namespace):
    child = api.create_namespace(*namespace.levels, "child", properties={"a": "1", "b": "2"})
    reply = ok(child.post("properties", {"updates": {"c": "3"}, "removals": ["a", "z"]}))
    assert (reply["updated"], reply["removed"], reply["missing"]) == (["c"], ["a"], ["z"])
    failed(child.post("properties", {"updates": {"b": "9"}, "removals": ["b"]}), 422)

    properties = ok(api.get(child.path))["properties"]
    properties.pop("location", None)
    assert properties == {"b": "2", "c": "3"}
    assert "b" not in ok(api.get(namespace.path))["properties"]


def test_a_path_is_split_and_then_decoded_once(own_tarn):
    api = Api.of(own_tarn)
    spellings = {"a+b": "a b", "a%20b": "a b", "a%2Bb": "a+b", "a%2Fb": "a/b", "a%2520b": "a%20b"}
    for name in set(spellings.values()):
        api.create_namespace(name)
    for spelling, name in spellings.items():
        assert ok(api.get(f"/namespaces/{spelling}"))["namespace"] == [name]


@pytest.mark.parametrize("name", ["a b", "a+b", "a.b", "a/b", "50%", "it's", "größe", "売上"])
def test_a_table_with_an_unusual_name_holds_rows(lake, name):
    lake.write(name)
    assert lake.namespace.names() == [name]
    assert lake.rows(name) == 3


def test_names_are_case_sensitive_and_a_near_match_is_named(own_tarn):
    api = Api.of(own_tarn)
    api.create_namespace("Sales").create_table("Orders")
    assert "Sales.Orders" in failed(api.get("/namespaces/sales/tables/orders"), 404)
    api.create_namespace("sales").create_table("orders")


def test_a_case_insensitive_catalog_keeps_the_spelling(own_tarn):
    own_tarn.run("catalog", "create", "trino", "--case-insensitive", check=True)
    api = Api.of(own_tarn, "lakehouse.trino")
    made = api.create_namespace("Sales").create_table("Orders")
    sales = Namespace(api, ("sales",))
    assert sales.table("orders").metadata() == made.metadata()
    assert sales.names() == ["Orders"]
    assert ok(api.get("/namespaces"))["namespaces"] == [["Sales"]]
    failed(sales.post("tables", bodies.new_table("ORDERS")), 409)


@pytest.mark.parametrize("kind", KINDS)
def test_paging(api, namespace, kind):
    names = [f"x{number}" for number in range(7)]
    for name in names:
        create_in(namespace, kind, name)

    def page(**params):
        if kind == "namespaces":
            reply = ok(api.get("/namespaces", params={"parent": namespace.levels[0], **params}))
            return [levels[-1] for levels in reply["namespaces"]], reply.get("next-page-token")
        reply = ok(api.get(f"{namespace.path}/{kind}", params=params))
        return [each["name"] for each in reply["identifiers"]], reply.get("next-page-token")

    assert page(pageSize=3) == (names, None)
    pages, token = [], ""
    while token is not None and len(pages) < len(names):
        found, token = page(pageSize=3, pageToken=token)
        pages.append(found)
    assert pages == [names[:3], names[3:6], names[6:]]


def test_paging_skips_nothing_when_earlier_entries_go(api, namespace):
    tables = [namespace.create_table(name) for name in "abcd"]
    path = f"{namespace.path}/tables"
    token = ok(api.get(path, params={"pageSize": 2, "pageToken": ""}))["next-page-token"]
    ok(tables[0].drop())
    ok(tables[1].drop())
    rest = ok(api.get(path, params={"pageSize": 2, "pageToken": token}))["identifiers"]
    assert [each["name"] for each in rest] == ["c", "d"]
