"""`tarn import` of a folder in each cloud."""

from importing.support import Import
from support.rest import ok


def test_the_newest_metadata_is_found_and_keeps_its_spelling(house):
    table = house.shop.create_table("t")
    ok(table.append(1))
    newest = table.metadata_location()
    ok(table.drop())
    assert Import(house.server, house.warehouse, "--project", house.id).ok()["shop.t"] == "imported"
    assert table.metadata_location() == newest
