"""Supplied certificates: as people save them, and replaced while the server runs."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPSConnection

import pytest

from rig.server import Server
from tls.servers import point, refusal_to_start, run, serving


def test_a_new_pair_is_taken_up_and_open_connections_carry_on(rotating, tmp_path, second):
    earlier = HTTPSConnection(rotating.url.removeprefix("https://"), context=rotating.context())
    earlier.connect()
    point(tmp_path / "live", second)
    rotating.process.wait_for("the new certificate", lambda: rotating.subject() == "second")
    earlier.request("GET", "/healthz")
    assert earlier.getresponse().status == 200
    rotating.run("token", check=True)


def test_commands_never_fail_while_the_pair_changes(rotating, tmp_path, first, second):
    with ThreadPoolExecutor(2) as pool:
        commands = [pool.submit(rotating.run, "project", "list") for _ in range(30)]
        pairs = [second, first]
        while not all(command.done() for command in commands):
            point(tmp_path / "live", pairs[0])
            rotating.process.send(signal.SIGHUP)
            rotating.process.wait_for("the swap", lambda: rotating.subject() == pairs[0].name)
            pairs.reverse()
    assert {command.result().stderr for command in commands} == {""}


def test_a_bad_new_pair_keeps_the_old_one(rotating, tmp_path, first, second):
    mixed = tmp_path / "mixed"
    mixed.mkdir()
    point(tmp_path / "live", mixed)
    rotating.wait_for_log("No such file")
    (mixed / "chain.pem").write_text((second / "chain.pem").read_text())
    (mixed / "key.pem").write_text((first / "key.pem").read_text())
    rotating.wait_for_log("does not match")
    rotating.process.send(signal.SIGHUP)
    rotating.wait_for_log("does not match", times=2)
    assert rotating.subject() == "first"
    rotating.run("token", check=True)

    (mixed / "key.pem").write_text((second / "key.pem").read_text())
    rotating.process.wait_for("the mended pair", lambda: rotating.subject() == "second")


def test_files_from_windows_work(tmp_path, issuer, first):
    for name in ("chain.pem", "key.pem"):
        (tmp_path / name).write_text((first / name).read_text(), "utf-8-sig", newline="\r\n")
    with serving(tmp_path, tmp_path, issuer) as server:
        assert server.subject() == "first"


def test_a_chain_joined_from_files_with_byte_order_marks_is_whole(tmp_path, issuer, first):
    parts = [first / "cert.pem", issuer.folder / "middle/cert.pem", first / "key.pem"]
    joined = b"".join(part.read_text().encode("utf-8-sig") for part in parts)
    for name in ("chain.pem", "key.pem"):
        (tmp_path / name).write_bytes(joined)
    with serving(tmp_path, tmp_path, issuer) as server:
        assert server.subject() == "first"


@pytest.mark.parametrize("form", [[], ["-traditional"]], ids=["pkcs8", "traditional"])
def test_an_encrypted_key_is_refused_by_name(tmp_path, first, form):
    key = tmp_path / "locked.pem"
    locking = ["-aes256", "-passout", "pass:secret", *form]
    run("openssl", "pkey", "-in", first / "key.pem", "-out", key, *locking)
    flags = ["--tls-cert", first / "chain.pem", "--tls-key", key]
    message = refusal_to_start(Server(tmp_path), *flags)
    assert f"{key}: The key is encrypted" in message
    assert "pass phrase" not in message


def test_a_pipe_for_a_key_does_not_hang_the_server(tmp_path, first):
    os.mkfifo(tmp_path / "pipe")
    flags = ["--tls-cert", first / "chain.pem", "--tls-key", tmp_path / "pipe"]
    assert "no private key" in refusal_to_start(Server(tmp_path), *flags)
