"""Rules of the source tree that no compiler checks."""

import re

from rig.paths import ROOT

SOURCE = ROOT / "src"
LAYERS = re.search(r"foreach\(folder ([^)]+)\)", (SOURCE / "CMakeLists.txt").read_text())[1].split()
FILES = {
    str(path.relative_to(SOURCE)): path.read_text()
    for path in SOURCE.rglob("*")
    if path.suffix in (".h", ".cc")
}
INCLUDES = [
    (name, included)
    for name, text in FILES.items()
    for included in re.findall(r'^#include ["<](.+?)[">]', text, re.MULTILINE)
]

# Where a library's headers may be included.
HOMES = {
    "sqlite3.h": ("store/sqlite/",),
    "libpq": ("store/postgres/",),
    "arrow-adbc/": ("query/engine/worker/",),
    "boost/asio": ("http/", "jobs/links/", "storage/syncs.cc"),
    "boost/beast": ("http/", "jobs/links/", "api/gcs/batch.cc"),
    "curl/": ("http/",),
    "CLI/": ("cli/grammar/",),
    "aws/": ("storage/cloud/s3/",),
    "azure/": ("storage/cloud/azure/",),
    "google/cloud": ("storage/cloud/gcs/",),
}


def layer_of(name):
    return LAYERS.index(name.split("/")[0])


def test_every_folder_is_a_layer_that_the_architecture_lists_in_order():
    assert {path.name for path in SOURCE.iterdir() if path.is_dir()} == set(LAYERS)
    table = (ROOT / "docs/architecture.md").read_text().split("## Layers")[1].split("\n## ")[0]
    assert re.findall(r"^\| `(\w+)` \|", table, re.MULTILINE) == LAYERS


def test_a_layer_includes_only_those_before_it():
    own = [(name, included) for name, included in INCLUDES if included in FILES]
    assert len(own) > len(FILES)
    assert [(name, other) for name, other in own if layer_of(other) > layer_of(name)] == []


def test_only_main_joins_the_command_line_to_the_doors():
    users = {
        name for name, other in INCLUDES if name.startswith("cli/") and other.startswith("api/")
    }
    assert users == {"cli/main/main.cc"}


def test_the_format_knows_no_codec():
    model = [(name, other) for name, other in INCLUDES if re.fullmatch(r"iceberg/[^/]+", name)]
    assert model
    assert [pair for pair in model if re.search("json|avro", pair[1])] == []


def test_heavy_libraries_stay_in_their_folders():
    for header, homes in HOMES.items():
        users = {name for name, included in INCLUDES if included.startswith(header)}
        assert users, header
        assert {name for name in users if not name.startswith(homes)} == set()


def test_only_the_store_talks_to_its_database():
    statement = re.compile(r"\btx(\(\))?\.(All|One|Any|Count|Execute|Insert|Run)\b")
    talkers = {name.split("/")[0] for name, text in FILES.items() if statement.search(text)}
    assert talkers == {"store"}


def test_every_header_is_included_by_more_than_its_own_source():
    used = {other for name, other in INCLUDES if name != other.removesuffix(".h") + ".cc"}
    assert {name for name in FILES if name.endswith(".h")} - used == set()


def test_the_manuals_links_lead_somewhere():
    def anchors(page):
        titles = re.findall(r"^#+ (.+)", page.read_text(), re.MULTILINE)
        return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}

    broken = []
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", page.read_text()):
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append((page.name, link))
    assert broken == []
