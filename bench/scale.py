"""Tarn at a usual size and at ten times it. Arguments choose among the parts."""

import collections
import contextlib
import json
import os
import resource
import socket
import sqlite3
import statistics
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPResponse
from urllib.parse import urlsplit

from parts.catalogs import Client
from parts.load import MIB, cpu_seconds, heading, median_ms, row, wrk
from parts.setting import Setting, new_setting, upload
from parts.tables import SPACE, Table

# Every copy points at the first table's metadata file, as registered tables may.
COPY_TABLE = """
WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < {count})
INSERT INTO entries (namespace_id, kind, name, folded, metadata_location, uuid, version,
                     created_ms, updated_ms)
SELECT namespace_id, kind, 't' || n, 't' || n, metadata_location, hex(randomblob(18)), version,
       created_ms, updated_ms FROM numbers, entries WHERE id = 1;
INSERT INTO locations SELECT location || id, id FROM locations, entries WHERE id > 1;
"""
LONG_QUERY = """
SELECT COUNT(DISTINCT a * b) FROM UNNEST(GENERATE_ARRAY(1, 5000)) a,
                                  UNNEST(GENERATE_ARRAY(1, 5000)) b"""


def many_tables(setting: Setting, count: int) -> list[float]:
    tarn = setting.server
    Table(setting.client(), "first")
    tarn.stop()
    with contextlib.closing(sqlite3.connect(tarn.data / "private/catalog.db")) as store:
        store.executescript(COPY_TABLE.format(count=count))
    os.sync()
    start = median_ms(lambda _: tarn.start(), 1)
    client, step = setting.client(), count // 1000
    load = median_ms(lambda run: client.call("GET", f"{SPACE}/tables/t{1 + run * step}"), 1000)
    pages = [f"{SPACE}/tables?pageToken={f't{n}'.encode().hex()}" for n in range(100, 900)]
    page = median_ms(lambda run: client.call("GET", pages[run]), len(pages))
    create = median_ms(lambda run: Table(client, f"new{run}"), 300)
    rate = setting.load(f"{SPACE}/tables/t", names=count, seconds=15).per_second
    return [start, load, page, create, rate, tarn.process.memory_mib(peak=True)]


def long_history(setting: Setting, count: int) -> list[float]:
    table, tarn = Table(setting.client(), "t", count), setting.server
    tarn.restart()
    os.sync()
    client = setting.client()
    first = median_ms(lambda _: client.call("GET", table.path), 1)
    load = 1000 / setting.load(table.path, connections=1, seconds=3).per_second
    commit = median_ms(lambda _: client.call("POST", table.path, table.next_commit()), 9)
    size = len(client.call("GET", table.path)) / MIB
    return [size, first, load, commit, tarn.process.memory_mib(peak=True)]


def many_connections(setting: Setting, count: int) -> list[float]:
    rate = setting.load(Table(setting.client(), "t", 20).path, connections=count)
    return [rate.per_second, rate.p99_ms, setting.server.process.memory_mib(peak=True)]


def overload(setting: Setting, count: int) -> list[float]:
    """Every connection asks for a listing, and stays open."""
    request = f"GET {SPACE}/tables HTTP/1.1\r\nAuthorization: Bearer {setting.token}\r\n\r\n"
    for number in range(100):
        Table(setting.client(), f"t{number}")
    address = "127.0.0.1", urlsplit(setting.server.url).port
    outcomes: collections.Counter[tuple[int, bool]] = collections.Counter()
    with contextlib.ExitStack() as stack:
        sockets = []
        for _ in range(count):
            sockets.append(stack.enter_context(socket.create_connection(address)))
            sockets[-1].sendall(request.encode())
        for reply in map(HTTPResponse, sockets):
            reply.begin()
            outcomes[reply.status, "Retry-After" in reply.headers] += 1
            reply.close()
    assert outcomes.keys() <= {(200, False), (503, True)}, outcomes
    setting.client().call("GET", SPACE)
    peak = setting.server.process.memory_mib(peak=True)
    return [outcomes[200, False], outcomes[503, True], peak]


def many_bindings(setting: Setting, count: int) -> list[float]:
    """The caller's own binding is the table's, which is looked at last."""
    tarn, table = setting.server, Table(setting.client(), "t", 20)
    role = "roles/bigquery.dataViewer"
    bindings = [{"role": role, "members": [f"user:u{n}@example.com"]} for n in range(count)]
    Client(tarn.url, tarn.token).call(
        "POST", "/v1/projects/lakehouse:setIamPolicy", {"policy": {"bindings": bindings}}
    )
    tarn.run("grant", role, "reader@example.com", "--table", "shop.t", check=True)
    reader = tarn.run("token", "--as", "reader@example.com", check=True).stdout.strip()

    def microseconds(token: str) -> float:
        before = cpu_seconds(tarn.process.pid)
        rate = wrk(tarn.url + table.path, token, seconds=1)
        assert rate.failed == 0
        return 1e6 * (cpu_seconds(tarn.process.pid) - before) / rate.per_second

    pairs = [(microseconds(tarn.token), microseconds(reader)) for _ in range(7)]
    unchecked, checked = map(statistics.median, zip(*pairs, strict=True))
    return [unchecked, checked, 100 * (checked - unchecked) / checked]


def at_sizes(
    measure: Callable[[Setting, int], list[float]], sizes: list[int], *columns: str
) -> None:
    heading(*columns)
    for size in sizes:
        with new_setting() as setting:
            row(size, *measure(setting, size))


def beside_heavy_work() -> None:
    with new_setting() as setting:
        client = setting.client()
        small, long = Table(client, "small", 20), Table(client, "long", 100_000)
        content = os.urandom(256 * MIB)
        query = {"query": LONG_QUERY, "useLegacySql": False, "timeoutMs": 100_000}

        def run_query() -> None:
            reply = client.call("POST", "/bigquery/v2/projects/lakehouse/queries", query)
            assert json.loads(reply)["rows"]

        chores: dict[str, Callable[[], object]] = {
            "Commits to 100,000 snapshots": lambda: client.call(
                "POST", long.path, long.next_commit()
            ),
            "Uploads of 256 MiB": lambda: upload(client, "large", content),
            "Queries": run_query,
        }
        heading("Meanwhile", "Usual p99, ms", "p99, ms", "Ratio")
        for name, chore in chores.items():
            chore()
            pairs = [p99_without_and_with(setting, small.path, chore) for _ in range(3)]
            usual, p99 = map(statistics.median, zip(*pairs, strict=True))
            row(name, usual, p99, p99 / usual)


def p99_without_and_with(setting: Setting, path: str, chore: Callable[[], object]) -> list[float]:
    os.sync()
    usual = setting.load(path, seconds=3).p99_ms
    with ThreadPoolExecutor() as pool:
        done = threading.Event()
        repeating = pool.submit(repeat, chore, done)
        try:
            p99 = setting.load(path, seconds=3).p99_ms
        finally:
            done.set()
        repeating.result()
    return [usual, p99]


def repeat(chore: Callable[[], object], done: threading.Event) -> None:
    while not done.is_set():
        chore()


PARTS: dict[str, Callable[[], None]] = {
    "tables": lambda: at_sizes(
        many_tables,
        [100_000, 1_000_000],
        *("Tables", "Start, ms", "Uncached load, ms", "Page of 1,000, ms", "Create, ms"),
        *("Random loads a second", "Peak MiB"),
    ),
    "snapshots": lambda: at_sizes(
        long_history,
        [10_000, 100_000],
        *("Snapshots", "MiB", "Uncached load, ms", "Load, ms", "Commit, ms", "Peak MiB"),
    ),
    "connections": lambda: at_sizes(
        many_connections, [1000, 10_000], "Connections", "Loads a second", "p99, ms", "Peak MiB"
    ),
    "overload": lambda: at_sizes(
        overload, [17_000], "Connections", "200", "503 with Retry-After", "Peak MiB"
    ),
    "bindings": lambda: at_sizes(
        many_bindings, [100, 1000], "Bindings", "Unchecked, µs", "Checked, µs", "The check, %"
    ),
    "neighbours": beside_heavy_work,
}


def main() -> None:
    chosen = sys.argv[1:] or PARTS
    if unknown := set(chosen) - set(PARTS):
        raise SystemExit(f"No part named {unknown.pop()}: there are {', '.join(PARTS)}")
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    for name in chosen:
        PARTS[name]()


if __name__ == "__main__":
    main()
