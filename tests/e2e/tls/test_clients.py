"""TLS under Tarn's own authority and under a supplied certificate, with real clients."""

import signal
import socket
import ssl
import stat
import sys

import pytest
import requests
from pyiceberg.catalog.rest import RestCatalog

from rig import jvm
from rig.process import environment
from rig.server import Server
from support.lake import ROWS
from support.rest import failed
from support.wire import connect, read_reply
from tls.servers import JAVA_CLIENT, TlsServer, refusal_to_start, run


def test_pyiceberg_writes_and_reads(either):
    trust = {"cabundle": str(either.authority)}
    catalog = RestCatalog("lake", uri=either.iceberg_uri, token=either.token, ssl=trust)
    catalog.create_namespace("shop")
    catalog.create_table("shop.orders", ROWS.schema).append(ROWS)
    assert catalog.load_table("shop.orders").scan().to_arrow().to_pydict() == ROWS.to_pydict()


def test_a_client_without_the_authority_is_not_fooled(either):
    with pytest.raises(requests.exceptions.SSLError):
        requests.get(f"{either.url}/healthz")


def test_commands_work_and_give_an_https_address(either):
    assert f"uri={either.url}/iceberg" in either.run("catalog", "create", "raw", check=True).stdout
    assert either.url.startswith("https://")


def test_plain_http_is_told_to_use_https(either):
    url = either.iceberg_uri.replace("https", "http")
    assert "https://" in failed(requests.get(f"{url}/v1/config"), 400)


@pytest.mark.parametrize("version", [ssl.TLSVersion.TLSv1_2, ssl.TLSVersion.TLSv1_3])
def test_a_connection_carries_many_requests_and_ends_cleanly(either, version):
    context = either.context()
    context.minimum_version = context.maximum_version = version
    request = b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n"
    with either.handshake(context=context) as connection:
        connection.suppress_ragged_eofs = False
        connection.sendall((request + b"\r\n") * 300 + request + b"Connection: close\r\n\r\n")
        assert connection.makefile("rb").read().count(b"HTTP/1.1 200") == 301


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_older_versions_are_refused(own):
    context = own.context()
    context.set_ciphers("ALL:@SECLEVEL=0")
    context.minimum_version = context.maximum_version = ssl.TLSVersion.TLSv1_1
    with pytest.raises(ssl.SSLError, match="ALERT_PROTOCOL_VERSION"):
        own.handshake(context=context)


def test_a_refusal_reaches_a_client_that_is_still_sending(own):
    url = f"{own.iceberg_uri}/v1/lakehouse/namespaces"
    failed(requests.post(url, data=bytes(8 << 20), verify=own.authority), 401)


def test_silence_and_half_a_request_time_out(tmp_path):
    server = TlsServer(tmp_path, "--tls", "--header-timeout", "2s")
    with server, connect(server) as silent, server.handshake() as halfway:
        halfway.sendall(b"GET /healthz HTTP/1.1\r\n")
        failed(read_reply(halfway), 408)
        assert silent.recv(1) == b""


def test_stopping_closes_idle_connections_cleanly(tmp_path):
    flags = ["--tls", "--drain-timeout", "1h", "--header-timeout", "1h", "--idle-timeout", "1h"]
    with TlsServer(tmp_path, *flags) as server, server.handshake() as idle:
        idle.suppress_ragged_eofs = False
        idle.sendall(b"HEAD /healthz HTTP/1.1\r\n\r\n")
        assert idle.recv(4096).startswith(b"HTTP/1.1 ")
        assert server.stop() == 0
        assert idle.recv(1) == b""


def test_the_own_certificate_covers_this_machine_and_the_given_names(own):
    local = ["localhost", "127.0.0.1", "::1", socket.gethostname()]
    for name in [*local, "lake.example", "a.lakes.example", "fd00::7"]:
        own.handshake(name).close()
    with pytest.raises(ssl.SSLCertVerificationError, match="mismatch"):
        own.handshake("other.example")


def test_the_authority_outlives_a_restart_and_only_its_certificate_is_public(tmp_path):
    server = TlsServer(tmp_path, "--tls")
    server.url = "https://127.0.0.2:0"
    with server:
        published = server.authority.read_text()
        server.authority.unlink()
        server.restart(signal.SIGKILL)
        server.handshake("127.0.0.2").close()
    assert server.authority.read_text() == published
    assert "PRIVATE" not in published + server.log.read_text()
    assert stat.S_IMODE(server.authority.stat().st_mode) == 0o644
    assert stat.S_IMODE((server.data / "private/authority.pem").stat().st_mode) == 0o600


def test_the_welcome_can_be_followed(own):
    own.wait_for_log('load_catalog("tarn")')
    lines = [line.strip() for line in own.log.read_text().splitlines()]
    shell = [line for line in lines if line.startswith(("export ", "curl "))]
    python = [line for line in lines if line.startswith(("from ", "catalog = "))]
    assert f"curl --cacert {own.authority} {own.url}/healthz" in shell
    script = "\n".join([*shell, '"$0" -c "$1"'])
    program = "\n".join([*python, "catalog.create_namespace('welcomed')"])
    run("bash", "-ec", script, sys.executable, program, env=environment())


def test_java_trusts_the_authority(own, tmp_path):
    store, source = tmp_path / "trust.p12", tmp_path / "Get.java"
    source.write_text(JAVA_CLIENT)
    keystore = ["-keystore", store, "-storepass", "changeit"]
    run("keytool", "-importcert", "-noprompt", "-alias", "tarn", "-file", own.authority, *keystore)
    trust = [f"-Djavax.net.ssl.trustStore={store}", "-Djavax.net.ssl.trustStorePassword=changeit"]
    urls = [f"{url}/healthz" for url in (own.url, own.url.replace("127.0.0.1", "localhost"))]
    run("java", *jvm.QUICK_START, *trust, source, *urls)


def test_plaintext_beyond_loopback_is_refused(tmp_path):
    server = Server(tmp_path)
    assert "--allow-plaintext" in refusal_to_start(server, "--listen", "0.0.0.0:0")
    assert not server.data.exists()
