"""Starting, stopping and the data directory."""

import json
import signal
import sqlite3
import stat
from contextlib import closing

from support import bodies, wire
from support.rest import ok


def test_the_first_lines_say_where_things_are(own_tarn):
    own_tarn.stop()
    output = own_tarn.log.read_text()
    assert own_tarn.iceberg_uri in output
    assert str(own_tarn.data) in output


def test_the_private_folder_is_private(tarn):
    assert stat.S_IMODE((tarn.data / "private").stat().st_mode) == 0o700


def test_a_second_server_is_refused(own_tarn, own_table):
    second = own_tarn.run("serve", "--listen", "127.0.0.1:0")
    assert second.returncode != 0
    assert str(own_tarn.data) in second.stderr
    assert own_table.exists()
    own_tarn.run("project", "create", "still-found", check=True)


def test_a_newer_store_is_refused_and_left_alone(own_tarn):
    own_tarn.stop()
    store = own_tarn.data / "private/catalog.db"
    with closing(sqlite3.connect(store)) as database:
        assert database.execute("PRAGMA user_version").fetchone()[0] > 0
        database.execute("PRAGMA user_version = 9999")
    before = store.read_bytes()

    refused = own_tarn.run("serve", "--listen", "127.0.0.1:0")

    assert refused.returncode != 0
    assert "9999" in refused.stderr
    assert "newer" in refused.stderr
    assert store.read_bytes() == before


def refuses_connections(server):
    try:
        wire.connect(server).close()
    except ConnectionError:
        return True
    return False


def test_sigterm_lets_a_request_finish(own_tarn, own_table):
    body = json.dumps(bodies.commit(bodies.set_properties({"drained": "yes"}))).encode()
    headers = [f"Content-Length: {len(body)}", "Expect: 100-continue"]
    with wire.connect(own_tarn) as connection:
        connection.sendall(wire.request_head(own_table.api, "POST", own_table.path, *headers))
        assert connection.recv(1024).startswith(b"HTTP/1.1 100")

        own_tarn.process.send(signal.SIGTERM)
        own_tarn.process.wait_for("the port to close", lambda: refuses_connections(own_tarn))
        connection.sendall(body)

        ok(wire.read_reply(connection))
    assert own_tarn.process.wait() == 0
    own_tarn.start()
    assert own_table.metadata()["properties"]["drained"] == "yes"
