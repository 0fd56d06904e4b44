"""Nothing that a request names takes Tarn outside the warehouse and the allowed locations."""

import json
import shutil

import pytest

from rig.server import Server
from support import bodies
from support.rest import Api, Namespace, failed, files_under, local, ok


@pytest.fixture(params=["plain", "sibling", "dots", "link", "relative", "private", "host"])
def escape(request, tarn, folder, tmp_path):
    """A location outside the warehouse, and the folder that it would lead to."""
    folder.mkdir()
    (folder / "link").symlink_to(tmp_path)
    sibling = tarn.warehouse.with_name(f"{tarn.warehouse.name}-{folder.name}")
    private = tarn.data / "private" / folder.name
    return {
        "plain": (f"file://{tmp_path}", tmp_path),
        "sibling": (f"file://{sibling}", sibling),
        "dots": (f"file://{folder}/../../{sibling.name}", sibling),
        "link": (f"file://{folder}/link", tmp_path),
        "relative": (sibling.name, sibling),
        "private": (f"file://{private}", private),
        "host": (f"file://localhost{tmp_path}", tmp_path),
    }[request.param]


def test_nothing_is_written_outside(namespace, table, escape):
    location, target = escape
    view = namespace.create_view("v")
    before = table.metadata(), view.metadata()
    metadata_path = {"write.metadata.path": location}
    staged = table.metadata() | {"location": location}

    for reply in [
        namespace.post("tables", bodies.new_table("x", location=location)),
        namespace.post("tables", bodies.new_table("x", properties=metadata_path)),
        namespace.post("views", bodies.new_view("x", location=location)),
        namespace.post("views", bodies.new_view("x", properties=metadata_path)),
        namespace.table("x").post(bodies.finish_staged(staged)),
        table.update(bodies.update("set-location", location=location)),
        table.update(bodies.set_properties(metadata_path)),
        view.update(bodies.update("set-location", location=location)),
        view.update(bodies.set_properties(metadata_path)),
    ]:
        failed(reply, 400, 403)

    assert not files_under(target)
    assert (table.metadata(), view.metadata()) == before
    assert (namespace.names("tables"), namespace.names("views")) == (["t"], ["v"])


def test_nothing_is_read_outside(namespace, table, escape):
    location, target = escape
    target.mkdir(exist_ok=True)
    shutil.copy(local(table.metadata_location()), target / "v1.metadata.json")
    failed(namespace.register("x", f"{location}/v1.metadata.json"), 400, 403)
    assert namespace.names() == ["t"]


def test_a_registered_file_cannot_point_outside(namespace, table, folder, escape):
    file = folder / "v1.metadata.json"
    file.write_text(json.dumps(table.metadata() | {"location": escape[0]}))
    failed(namespace.register("x", file), 400, 403)


def test_a_link_to_a_file_is_not_followed(namespace, table, folder, tmp_path):
    folder.mkdir()
    link = folder / "v1.metadata.json"
    link.symlink_to(shutil.copy(local(table.metadata_location()), tmp_path))
    failed(namespace.register("x", link), 400, 403)


def test_a_folder_replaced_by_a_link_is_not_followed(table, tmp_path):
    metadata_folder = local(table.metadata_location()).parent
    moved = shutil.move(metadata_folder, tmp_path / "moved")
    metadata_folder.symlink_to(moved)
    before = files_under(moved)
    failed(table.update(bodies.set_properties({"a": "1"})), 400, 403)
    assert files_under(moved) == before


def test_a_metadata_log_entry_outside_is_not_deleted(lake, table, tmp_path):
    outside = tmp_path / "00000-old.metadata.json"
    outside.write_text("precious")
    metadata = table.metadata()
    entry = {"metadata-file": f"file://{outside}", "timestamp-ms": metadata["last-updated-ms"]}
    file = local(table.metadata_location()).with_name("v1.metadata.json")
    file.write_text(json.dumps(metadata | {"metadata-log": [entry]}))
    for name in ("trimmed", "purged"):
        ok(lake.namespace.register(name, file))
    keep_one = {
        "write.metadata.delete-after-commit.enabled": "true",
        "write.metadata.previous-versions-max": "1",
    }
    ok(lake.namespace.table("trimmed").update(bodies.set_properties(keep_one)))
    lake.purge("purged")
    assert outside.exists()


@pytest.mark.parametrize("name", ["..", "../../escaped", "/tmp/escaped"])
def test_a_name_is_not_a_path(tarn, api, namespace, name):
    replies = [namespace.post("tables", bodies.new_table(name))]
    if api.post("/namespaces", {"namespace": [*namespace.levels, name]}).ok:
        child = Namespace(api, (*namespace.levels, name))
        replies.append(child.post("tables", bodies.new_table("t")))
    for reply in replies:
        if reply.ok:
            assert local(reply.json()["metadata-location"]).resolve().is_relative_to(tarn.warehouse)
        else:
            failed(reply, 400)


def test_an_allowed_location_never_includes_the_private_folder(tmp_path):
    with Server(tmp_path, "--allow-location", f"file://{tmp_path}") as tarn:
        shop = Api.of(tarn).create_namespace("shop")
        shop.create_table("allowed", location=f"file://{tmp_path}/elsewhere")
        private = bodies.new_table("t", location=f"file://{tarn.data}/private/t")
        failed(shop.post("tables", private), 400, 403)
