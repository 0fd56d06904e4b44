"""Times the console's pages in Chromium, with few tables and snapshots and with very many."""

import argparse
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from playwright.sync_api import Browser

from parts.catalogs import Client
from parts.tables import Table, create_namespace
from rig.browser import chromium
from rig.server import Server

FEW = 200
WRITERS = 8

# Each page's address, and what it shows last.
PAGES = {
    "A namespace": ("catalog?namespace=shop", "a:text-is('t0000000')"),
    "A search for one table": ("search?text=history", "a:text-is('shop.history')"),
    "A table's charts": ("catalog/table?namespace=shop&name=history", "figure"),
    "Its snapshots": ("catalog/table?namespace=shop&name=history&tab=history", ".timeline td"),
}


def fill(server: Server, count: int) -> None:
    def create(first: int) -> None:
        client = Client(server.url, server.token)
        for number in range(first, count, WRITERS):
            Table(client, f"t{number:07}")

    client = Client(server.url, server.token)
    create_namespace(client)
    with ThreadPoolExecutor(WRITERS) as pool:
        list(pool.map(create, range(WRITERS)))
    Table(Client(server.url, server.token), "history", snapshots=count)


def measure(browser: Browser, count: int, runs: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder)) as server:
        fill(server, count)
        page = browser.new_page()
        page.goto(server.run("console", check=True).stdout.strip())
        page.get_by_role("button", name="Sign out").wait_for()

        def load(address: str, last: str) -> float:
            start = time.perf_counter()
            page.goto(f"{server.url}/console/p/lakehouse/{address}")
            page.locator(last).first.wait_for()
            return time.perf_counter() - start

        medians = {
            name: statistics.median(load(*each) for _ in range(runs))
            for name, each in PAGES.items()
        }
        page.close()
        return medians


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--many", type=int, default=100_000)
    parser.add_argument("--runs", type=int, default=7, help="of which the median is shown")
    arguments = parser.parse_args()
    with chromium() as browser:
        few, many = (measure(browser, count, arguments.runs) for count in (FEW, arguments.many))
    print(f"| Page | {FEW} of each | {arguments.many:,} of each | Ratio |\n|---|---|---|---|")
    for name in PAGES:
        times = f"{few[name] * 1000:.0f} ms | {many[name] * 1000:.0f} ms"
        print(f"| {name} | {times} | {many[name] / few[name]:.1f} |")


if __name__ == "__main__":
    main()
