"""Finding names, and reading a long history a piece at a time."""

from access.people import Project
from support import bodies
from support.rest import failed, ok


def search(project, text, caller=None, **more):
    path = f"/admin/v1/catalogs/{project.id}/search"
    reply = ok((caller or project.admin).get(path, text=text, **more))
    names = [".".join([*m["namespace"], m.get("name", "")]).rstrip(".") for m in reply["matches"]]
    return [*names, "…"] if reply["more"] else names


def test_a_search_finds_parts_of_names_in_any_case_and_takes_no_wildcards(project):
    shop = project.api.create_namespace("shop")
    inner = project.api.create_namespace("shop", "Salés")
    for name in ("sales", "ÉTÉ", "a_b", "axb", "100%", "wow!"):
        shop.create_table(name)
    inner.create_view("wholesale")
    Project(project.server).api.create_namespace("sales")

    assert search(project, "SAL") == ["shop.sales", "shop.Salés", "shop.Salés.wholesale"]
    assert search(project, "été") == ["shop.ÉTÉ"]
    assert search(project, "salés.") == ["shop.Salés.wholesale"]
    assert search(project, "shop.sal") == ["shop.sales", "shop.Salés"]
    assert [search(project, text) for text in "_%!"] == [["shop.a_b"], ["shop.100%"], ["shop.wow!"]]
    assert search(project, "sal", limit=3)[-1] != "…"
    assert search(project, "sal", limit=2)[2:] == ["…"]
    shop.create_table("Sal")
    assert search(project, "sal", limit=1) == ["shop.Sal", "…"]
    failed(project.admin.get(f"/admin/v1/catalogs/{project.id}/search", text="\0"), 400)


def test_a_search_shows_only_what_the_caller_may_see(project):
    shop, secret = (project.api.create_namespace(name) for name in ("shop", "secret"))
    shop.create_table("sales")
    secret.create_table("salaries")
    shared = secret.create_table("salt")
    ann = project.person()
    assert search(project, "s", ann, limit=0) == []

    project.grant(ann.member, "bigquery.metadataViewer", shop)
    project.grant(ann.member, "bigquery.metadataViewer", shared)
    assert search(project, "s", ann) == ["secret.salt", "shop", "shop.sales"]


def test_a_history_comes_in_pages_and_in_a_sample_of_the_main_branch(project):
    table = project.api.create_namespace("shop").create_table("t")
    ids = [2**63 - 1 - number for number in range(300)]
    ok(table.post(bodies.history(table.metadata(), ids)))
    ok(table.append(7, branch="side"))
    path = f"/admin/v1/catalogs/{project.id}{table.path}"

    seen, more = [], True
    while more:
        page = ok(project.admin.get(f"{path}/snapshots", before=seen[-1] if seen else None))
        seen += [snapshot["snapshot-id"] for snapshot in page["snapshots"]]
        more = page["more"]
    assert seen == [7, *reversed(ids)]
    failed(project.admin.get(f"{path}/snapshots", before=8), 404)

    outline = ok(project.admin.get(f"{path}/outline"))
    sample = [snapshot["snapshot-id"] for snapshot in outline["sample"]]
    assert (len(set(sample)), sample[0], sample[-1]) == (120, ids[0], ids[-1])
    assert sample == sorted(sample, reverse=True)
    assert outline["snapshot-count"] == 301
    assert {each["snapshot-id"] for each in outline["metadata"]["snapshots"]} == {7, ids[-1]}
