"""`tarn check` says what to fix, and changes nothing."""

import json

import pytest

from command_line.shell import run
from support.rest import Api, files_under, local, ok


def problems(*flags, **variables):
    done = run("check", "--json", *flags, **variables)
    report = json.loads(done.stdout)
    found = {each["subject"]: each["problem"] for each in report["findings"] if "problem" in each}
    assert done.returncode == (1 if found else 0)
    return found


@pytest.mark.parametrize(
    ("flags", "subject", "words"),
    [
        (["--cache-size=lots"], "settings", "--cache-size"),
        (["--warehouse=/etc/passwd/lake"], "warehouse", "not a folder"),
        (["--python=/bin/false"], "programs", "sqlglot"),
        (["--tls-cert=/none.pem", "--tls-key=/none.pem"], "certificate", "/none.pem"),
        (["--store=postgresql://tarn:hush@127.0.0.1:1/tarn"], "store", "refused"),
        (["--oidc=issuer=http://127.0.0.1:1 audience=a"], "identity provider", "127.0.0.1"),
        (["--jobs"], "engines", "tarn runtime install"),
    ],
)
def test_before_a_start(tmp_path, flags, subject, words):
    usual = ["--data", tmp_path / "data", "--listen=127.0.0.1:0"]
    assert problems(*usual) == {}
    ((found, problem),) = problems(*usual, *flags, SPARK_HOME="").items()
    assert found.startswith(subject)
    assert words in problem
    assert "hush" not in problem
    assert list(tmp_path.iterdir()) == []


def test_a_port_in_use(tarn, tmp_path):
    (problem,) = problems("--data", tmp_path, f"--listen=127.0.0.1:{tarn.port}").values()
    assert "in use" in problem


def test_a_damaged_store(own_tarn):
    own_tarn.stop()
    flags = ["--data", own_tarn.data, "--listen=127.0.0.1:0"]
    assert problems(*flags) == {}
    with (own_tarn.data / "private/catalog.db").open("r+b") as store:
        store.seek(4096)
        store.write(b"\xff" * 65536)
    assert "tarn restore" in problems(*flags)["store"]


def test_a_running_servers_damaged_tables_are_named(own_tarn):
    shop = Api.of(own_tarn).create_namespace("shop")
    tables = [shop.create_table(f"t{number}") for number in range(1003)]
    assert problems("--data", own_tarn.data) == {}
    local(tables[0].metadata_location()).unlink()
    local(tables[1].metadata_location()).write_text("{")
    ok(tables[-1].append(1))
    before = files_under(own_tarn.warehouse)

    found = problems("--server", own_tarn.url, TARN_TOKEN=own_tarn.token)
    assert found.keys() == {"table shop.t0", "table shop.t1", "table shop.t1002"}
    assert "snap-1.avro is missing" in found["table shop.t1002"]
    assert files_under(own_tarn.warehouse) == before
