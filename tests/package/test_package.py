"""The package works with the checkout out of sight, read-only, and with an empty environment."""

import re
import subprocess
import tarfile

import pytest
import requests

from rig.paths import ROOT
from rig.process import PATIENCE_SECONDS, Process

# In a mount namespace of its own. $1 is the checkout, and $2 the package.
APART = """set -e
for hidden in "$1" /usr/share/zoneinfo; do [ ! -d "$hidden" ] || mount -t tmpfs none "$hidden"; done
mount --bind -o ro "$2" "$2"
shift 2
exec env -i "$@"
"""


@pytest.fixture(scope="module")
def top(tmp_path_factory):
    (archive,) = (ROOT / "build/package").glob("tarn-*.tar.gz")
    folder = tmp_path_factory.mktemp("un packed")
    with tarfile.open(archive) as tar:
        tar.extractall(folder, filter="data")
    (only,) = folder.iterdir()
    assert f"{only.name}.tar.gz" == archive.name
    return only


def apart(top, *command):
    return ["unshare", "--map-root-user", "--mount", "sh", "-c", APART, "-", ROOT, top, *command]


def run(top, folder, *command):
    done = subprocess.run(
        apart(top, *command), cwd=folder, capture_output=True, text=True, timeout=PATIENCE_SECONDS
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_it_serves_the_catalog_sql_and_the_console(top, tmp_path):
    link = tmp_path / "tarn"
    link.symlink_to(top / "bin/tarn")
    assert "Nothing needs fixing" in run(top, tmp_path, link, "check", "--listen=127.0.0.1:0")
    server = Process(apart(top, link, "serve", "--listen=127.0.0.1:0"), tmp_path / "log")
    try:
        url = server.wait_for("Tarn", lambda: re.search(r"http://\S+", server.log.read_text()))[0]
        assert "Shelter" in run(top, tmp_path, link, "demo")
        in_tokyo = "SELECT DATETIME(TIMESTAMP '2026-01-01', 'Asia/Tokyo') AS t"
        assert run(top, tmp_path, link, "sql", "--csv", in_tokyo) == "t\n2026-01-01T09:00:00\n"
        assert "rewritten" in run(top, tmp_path, link, "table", "compact", "sales.orders")
        assert "Nothing needs fixing" in run(top, tmp_path, link, "check")
        script = re.search(r'src="([^"]+)"', requests.get(f"{url}/console/").text)[1]
        assert "Sign in to Tarn" in requests.get(url + script).text
    finally:
        assert server.stop() == 0


def test_every_library_is_its_own_or_the_c_librarys(top, tmp_path):
    programs = [*(top / "bin").iterdir(), *top.rglob("*.so*"), top / "libexec/tarn/python"]
    assert len(list(top.glob("libexec/tarn/cloud-*.so"))) == 3
    listing = run(top, tmp_path, "/usr/bin/ldd", *programs)
    loaded = re.findall(r"(\S+) => (.*)", listing)
    outside = {name.split(".")[0] for name, path in loaded if not path.startswith(str(top))}
    assert outside <= {"libc", "libdl", "libm", "libpthread", "libresolv", "librt", "libutil"}
    assert "not found" not in listing


def test_its_python_can_make_the_environments_that_engines_are_installed_in(top, tmp_path):
    run(top, tmp_path, top / "libexec/tarn/python", "-m", "venv", "made")
    check = "import pip, sqlite3, ssl, zlib, sys; print(sys.base_prefix)"
    assert run(top, tmp_path, "made/bin/python", "-c", check).strip() == str(top)


def test_no_file_names_the_checkout(top):
    files = (path for path in top.rglob("*") if path.is_file())
    assert [path for path in files if bytes(ROOT) in path.read_bytes()] == []


def test_it_has_the_licences_of_what_it_ships(top):
    licences = top / "share/doc/tarn/licences"
    for name in ("libduckdb", "openssl", "python", "sqlglot", "aws-sdk-cpp", "cli11"):
        assert any(path.is_file() for path in (licences / name).rglob("*")), name
    assert "react-dom" in (licences / "console.md").read_text()


def test_the_units_settings_are_ones_that_the_server_takes(top, tmp_path):
    settings = f"--config={top}/share/tarn/tarn.toml"
    check = [top / "bin/tarn", "check", settings, f"--data={tmp_path}", "--listen=127.0.0.1:0"]
    assert "ok   settings" in run(top, tmp_path, *check)
