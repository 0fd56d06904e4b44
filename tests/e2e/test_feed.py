"""The change feed."""

from concurrent.futures import ThreadPoolExecutor

from support import bodies
from support.rest import Api, Namespace, failed, ok


def ask(server, token=None, **query):
    session = Api(server.iceberg_uri, token or server.token).session
    return session.get(f"{server.url}/admin/v1/changes", params=query)


def read_on(server, after, token=None, **query):
    changes = []
    while True:
        page = ok(ask(server, token, after=after, **query))
        changes, after = changes + page["changes"], page["next"]
        if after == page["latest"]:
            return changes


def latest(server):
    return ok(ask(server, limit=0))["latest"]


def test_changes_come_in_order_and_resume_anywhere(tarn, api):
    start = latest(tarn)
    space = api.create_namespace("feed.one")
    table = space.create_table("a.b")
    file = ok(table.append(1))["metadata-location"]
    failed(table.post(bodies.append(table.metadata() | {"refs": {}}, 2)), 409)
    ok(table.rename(space.table("c")))
    ok(space.table("c").drop())

    changes = read_on(tarn, start, limit=2)
    assert [(c["action"], c.get("name")) for c in changes] == [
        ("namespace.create", None),
        ("table.create", "a.b"),
        ("table.commit", "a.b"),
        ("table.rename", "a.b"),
        ("table.drop", "c"),
    ]
    assert {(c["catalog"], *c["namespace"]) for c in changes} == {("lakehouse", "feed.one")}
    assert changes[2]["metadata-location"] == file
    assert changes[3]["to"] == {"namespace": ["feed.one"], "name": "c"}
    for index, change in enumerate(changes):
        assert read_on(tarn, change["cursor"]) == changes[index + 1 :]


def test_a_reader_that_keeps_up_misses_no_commit(tarn, namespace):
    def write(name):
        table = Namespace(Api.of(tarn), namespace.levels).create_table(name)
        return [ok(table.append(number))["metadata-location"] for number in range(1, 21)]

    seen, after = [], latest(tarn)
    with ThreadPoolExecutor() as pool:
        writers = {name: pool.submit(write, name) for name in "abcd"}
        while not all(writer.done() for writer in writers.values()):
            page = ok(ask(tarn, after=after))
            seen, after = seen + page["changes"], page["next"]
    seen += read_on(tarn, after)
    for name, writer in writers.items():
        assert [c["metadata-location"] for c in seen if c["name"] == name][1:] == writer.result()


def test_a_caller_sees_only_what_it_may_get(tarn, namespace):
    start, token = latest(tarn), tarn.run("token", "--as=fay@example.com").stdout.strip()
    namespace.create_table("t")
    ok(namespace.table("t").drop())
    mine = namespace.create_table("t")
    namespace.create_table("hidden")
    ok(mine.append(1))
    assert read_on(tarn, start, token) == []

    role = ["bigquery.dataViewer", "fay@example.com"]
    tarn.run("grant", *role, f"--table={namespace.levels[0]}.t", check=True)
    assert read_on(tarn, start, token) == [read_on(tarn, start)[index] for index in (2, 4)]
    tarn.run("grant", *role, f"--namespace={namespace.levels[0]}", check=True)
    assert read_on(tarn, start, token) == read_on(tarn, start)


def test_a_cursor_that_cannot_be_followed_is_refused(tarn):
    failed(ask(tarn, after=latest(tarn) + 10**9), 410)
    failed(ask(tarn, after="soon"), 400)
