"""Views. Their metadata rules are compared with Java's in the differential tests."""

from support import bodies
from support.bodies import update
from support.rest import failed, ok


def test_a_view_is_replaced_renamed_and_dropped(namespace):
    view = namespace.create_view("v")
    ok(
        view.update(
            update("add-view-version", view_version=bodies.view_version("SELECT 2")),
            update("set-current-view-version", view_version_id=-1),
        )
    )
    renamed = namespace.view("w")
    ok(view.rename(renamed))

    assert not view.exists()
    assert renamed.metadata()["current-version-id"] == 2
    ok(renamed.drop())
    failed(renamed.get(), 404, kind="NoSuchViewException")


def test_views_and_tables_share_names_and_nothing_else(namespace, table):
    namespace.create_view("v")
    assert (namespace.names("tables"), namespace.names("views")) == (["t"], ["v"])
    failed(namespace.post("views", bodies.new_view("t")), 409)
    failed(namespace.post("tables", bodies.new_table("v")), 409)
    failed(namespace.view("t").drop(), 404, kind="NoSuchViewException")
    failed(namespace.table("v").drop(), 404, kind="NoSuchTableException")
    failed(namespace.register("v", table.metadata_location(), overwrite=True), 409)


def test_a_view_registers_from_a_views_file_only(namespace, table):
    view = namespace.create_view("v")
    location = view.metadata_location()
    assert ok(namespace.register("w", location, "register-view"))["metadata"] == view.metadata()
    failed(namespace.register("x", table.metadata_location(), "register-view"), 400)
    failed(namespace.register("x", location), 400)
