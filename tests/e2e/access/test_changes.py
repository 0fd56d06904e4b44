"""Changes that need more than one right, and the ways into another table's files."""

import pytest

from access.people import denied
from support import bodies
from support.rest import ok

PROPERTY = bodies.set_properties({"a": "b"})
DATA_UPDATES = [
    bodies.set_ref("audit", 1, "tag"),
    bodies.update("remove-snapshot-ref", ref_name="main"),
    bodies.update("remove-snapshots", snapshot_ids=[1]),
    bodies.update("remove-statistics", snapshot_id=1),
    bodies.update("remove-partition-statistics", snapshot_id=1),
]
OTHER_UPDATES = [
    PROPERTY,
    bodies.update("remove-properties", removals=["a"]),
    bodies.update("add-schema", schema=bodies.struct(bodies.field(1, "id", "long"))),
    bodies.update("upgrade-format-version", format_version=3),
]


def holder(project, *permissions, on=None):
    person = project.person()
    project.allow(person, *(f"tables.{name}" for name in permissions), on=on)
    return person


@pytest.mark.parametrize(
    ("update", "needed", "other"),
    [(update, "updateData", "update") for update in DATA_UPDATES]
    + [(update, "update", "updateData") for update in OTHER_UPDATES],
    ids=lambda value: value["action"] if isinstance(value, dict) else "",
)
def test_each_update_needs_its_own_right(project, sales, update, needed, other):
    ok(sales.append(1))
    denied(holder(project, "get", other).at(sales).update(update), f"tables.{needed}")
    denied(holder(project, needed).at(sales).update(update), "tables.get")
    ok(holder(project, "get", needed).at(sales).update(update))


def test_a_mixed_commit_needs_both_rights(project, sales):
    append = bodies.append(sales.metadata(), 1)
    mixed = bodies.commit(*append["updates"], PROPERTY)
    writer = holder(project, "get", "updateData").at(sales)
    denied(writer.post(mixed), "tables.update")
    denied(holder(project, "get", "update").at(sales).post(mixed), "tables.updateData")
    assert sales.snapshot_ids() == []
    ok(writer.post(append))


def test_a_staged_table_is_finished_only_by_one_who_may_create(project, shop):
    staged = ok(shop.post("tables", bodies.new_table("t", stage_create=True)))["metadata"]
    finish = bodies.finish_staged(staged)
    writer = holder(project, "get", "update", "updateData")
    denied(writer.at(shop).table("t").post(finish), "tables.create")
    ok(project.person("bigquery.dataEditor").at(shop).table("t").post(finish))


def test_a_nested_namespace_needs_a_right_in_its_parent(project, shop):
    user = project.person("bigquery.user")
    api = project.api_for(user)
    api.create_namespace("top")
    denied(api.post("/namespaces", {"namespace": ["shop", "eu"]}), "tables.create")
    project.allow(user, "tables.create", on=shop)
    api.create_namespace("shop", "eu")


@pytest.mark.parametrize("withheld", ["delete", "get", "getData", "create"])
def test_a_rename_needs_rights_at_both_ends(project, sales, ann, withheld):
    archive = project.api.create_namespace("archive")
    places = {"delete": sales, "get": sales, "getData": sales, "create": archive}
    for name, on in places.items():
        if name != withheld:
            project.allow(ann, f"tables.{name}", on=on)
    denied(ann.at(sales).rename(archive.table("sales")), f"tables.{withheld}")
    project.allow(ann, f"tables.{withheld}", on=places[withheld])
    ok(ann.at(sales).rename(archive.table("sales")))


def test_a_transaction_needs_rights_on_every_table(project, shop, sales, ann):
    stock = shop.create_table("stock")
    changes = [(table, bodies.commit(PROPERTY)) for table in (sales, stock)]
    project.grant(ann.member, "bigquery.dataEditor", on=sales)
    project.grant(ann.member, "bigquery.dataViewer", on=stock)
    denied(project.api_for(ann).transact(*changes), "tables.update")
    assert "a" not in sales.metadata()["properties"]
    project.grant(ann.member, "bigquery.dataEditor", on=stock)
    ok(project.api_for(ann).transact(*changes))


@pytest.mark.parametrize(("held", "withheld"), [("update", "updateData"), ("updateData", "update")])
def test_overwriting_needs_the_right_to_change_what_is_replaced(
    project, shop, sales, held, withheld
):
    loose = ok(shop.post(f"tables/{shop.create_table('loose').name}/unregister"))
    caller = holder(project, "create", "get", held)

    def overwrite():
        return caller.at(shop).register("sales", loose["metadata-location"], overwrite=True)

    denied(overwrite(), f"tables.{withheld}")
    project.allow(caller, f"tables.{withheld}", on=sales)
    ok(overwrite())


@pytest.fixture
def own(project, ann):
    """A namespace that Ann owns, as she reaches it."""
    namespace = project.api.create_namespace("own")
    project.grant(ann.member, "bigquery.dataOwner", on=namespace)
    return ann.at(namespace)


def create_with(own, **members):
    return own.post("tables", bodies.new_table("new", **members))


def change_with(own, update):
    return own.table("mine").update(update)


CLAIMS = {
    "location": lambda own, place: create_with(own, location=place),
    "staged location": lambda own, place: create_with(own, location=place, stage_create=True),
    "view location": lambda own, place: own.post("views", bodies.new_view("v", location=place)),
    "data path": lambda own, place: create_with(own, properties={"write.data.path": place}),
    "set-location": lambda own, place: change_with(
        own, bodies.update("set-location", location=place)
    ),
    "later data path": lambda own, place: change_with(
        own, bodies.set_properties({"write.data.path": place})
    ),
    "later metadata path": lambda own, place: change_with(
        own, bodies.set_properties({"write.metadata.path": place})
    ),
    "namespace": lambda own, place: own.post("properties", {"updates": {"location": place}}),
    "new namespace": lambda own, place: own.api.post(
        "/namespaces", {"namespace": ["own", "inner"], "properties": {"location": place}}
    ),
}


@pytest.mark.parametrize("suffix", ["", "/data/inner"], ids=["equal", "inside"])
@pytest.mark.parametrize("claim", CLAIMS)
def test_a_place_in_another_table_needs_the_right_to_write_it(
    project, sales, ann, own, claim, suffix
):
    own.create_table("mine")
    place = sales.metadata()["location"] + suffix
    project.grant(ann.member, "bigquery.dataViewer", on=sales)
    denied(CLAIMS[claim](own, place), "tables.updateData")
    project.allow(ann, "tables.updateData", on=sales)
    ok(CLAIMS[claim](own, place))


def test_a_place_that_only_shares_a_prefix_needs_nothing(sales, own):
    ok(create_with(own, location=sales.metadata()["location"] + "2"))


def test_a_table_at_the_warehouse_root_leaves_default_locations_free(project, shop, own):
    shop.create_table("root", location=project.warehouse)
    ok(own.create_table("mine").append(1))
    denied(create_with(own, location=f"{project.warehouse}/chosen"), "tables.updateData")


def test_another_tables_file_registers_only_for_its_readers_and_writers(project, sales, ann, own):
    file = sales.metadata_location()
    denied(own.register("copy", file), "tables.getData")
    project.allow(ann, "tables.getData", on=sales)
    denied(own.register("copy", file), "tables.updateData")  # The copy would share its location.
    project.allow(ann, "tables.updateData", on=sales)
    ok(own.register("copy", file))
