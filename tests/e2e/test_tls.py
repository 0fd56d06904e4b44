"""TLS under Tarn's own authority and under a supplied certificate, with real clients."""

import json
import os
import signal
import socket
import ssl
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPSConnection

import pytest
import requests
from pyiceberg.catalog.rest import RestCatalog

from rig import jvm
from rig.process import PATIENCE_SECONDS, environment
from rig.server import Server
from support.lake import ROWS
from support.rest import failed
from support.wire import connect, read_reply

JAVA_CLIENT = """
class Get {
  public static void main(String[] urls) throws Exception {
    for (String url : urls) java.net.URI.create(url).toURL().openStream().close();
  }
}
"""


def run(*command, **options):
    done = subprocess.run(
        command, capture_output=True, text=True, timeout=PATIENCE_SECONDS, **options
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


class Issuer:
    """A root and an intermediate authority that OpenSSL makes, as a company might have."""

    def __init__(self, folder):
        self.folder = folder
        signing = ["basicConstraints=critical,CA:TRUE", "keyUsage=critical,keyCertSign"]
        self.root = self._make("root", None, signing)
        self._make("middle", "root", signing)

    def issue(self, name, algorithm="rsa:2048"):
        """A folder with chain.pem and key.pem, for localhost but not for its address."""
        leaf = ["basicConstraints=CA:FALSE", "subjectAltName=DNS:localhost"]
        own = self._make(name, "middle", leaf, algorithm)
        middle = self.folder / "middle/cert.pem"
        own.with_name("chain.pem").write_text(own.read_text() + middle.read_text())
        return own.parent

    def _make(self, name, signer, extensions, algorithm="rsa:2048"):
        home = self.folder / name
        home.mkdir()
        command = ["openssl", "req", "-x509", "-noenc", "-newkey", algorithm]
        command += ["-subj", f"/CN={name}", "-keyout", "key.pem", "-out", "cert.pem"]
        command += [word for each in extensions for word in ("-addext", each)]
        if signer:
            command += ["-CA", f"../{signer}/cert.pem", "-CAkey", f"../{signer}/key.pem"]
        run(*command, cwd=home)
        return home / "cert.pem"


class TlsServer(Server):
    def __init__(self, folder, *flags, authority=None):
        super().__init__(folder, *flags)
        self.authority = authority or self.data / "ca.pem"

    def _healthy_url(self):
        try:
            url = json.loads(self._address_file.read_text())["url"]
            reply = requests.get(f"{url}/healthz", verify=self.authority, timeout=PATIENCE_SECONDS)
        except FileNotFoundError:
            return None
        return url if reply.ok else None

    def context(self):
        context = ssl.create_default_context(cafile=self.authority)
        context.verify_flags |= ssl.VERIFY_X509_STRICT  # The default since Python 3.13.
        return context

    def handshake(self, name="localhost", context=None):
        return (context or self.context()).wrap_socket(connect(self), server_hostname=name)

    def subject(self):
        with self.handshake() as connection:
            return connection.getpeercert()["subject"][0][0][1]

    def wait_for_log(self, text, times=1):
        self.process.wait_for(text, lambda: self.log.read_text().count(text) >= times)


def serving(folder, pair, issuer):
    flags = ["--tls-cert", str(pair / "chain.pem"), "--tls-key", str(pair / "key.pem")]
    return TlsServer(folder, *flags, authority=issuer.root)


def point(link, target):
    """Replaces a link at once, as certbot and Kubernetes do."""
    link.with_suffix(".new").symlink_to(target)
    link.with_suffix(".new").replace(link)


def refusal_to_start(server, *flags):
    done = server.run("serve", "--listen", "127.0.0.1:0", *flags)
    assert done.returncode != 0
    return done.stderr


@pytest.fixture(autouse=True)
def _trust_only_what_the_test_names(monkeypatch):
    """With requests, these variables beat a session's own setting."""
    monkeypatch.delenv("REQUESTS_CA_BUNDLE", raising=False)
    monkeypatch.delenv("CURL_CA_BUNDLE", raising=False)


@pytest.fixture(scope="module")
def issuer(tmp_path_factory):
    return Issuer(tmp_path_factory.mktemp("issuer"))


@pytest.fixture(scope="module")
def first(issuer):
    return issuer.issue("first")


@pytest.fixture(scope="module")
def second(issuer):
    return issuer.issue("second", "ed25519")


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    names = ["--tls-name", "lake.example", "--tls-name", "*.lakes.example", "--tls-name", "fd00::7"]
    with TlsServer(tmp_path_factory.mktemp("own"), "--tls", *names) as server:
        yield server
        assert server.stop() == 0


@pytest.fixture(scope="module")
def supplied(tmp_path_factory, issuer, first):
    with serving(tmp_path_factory.mktemp("supplied"), first, issuer) as server:
        yield server
        assert server.stop() == 0


@pytest.fixture(params=["own", "supplied"])
def either(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def rotating(tmp_path, issuer, first):
    """A server whose pair lies behind the link `live`."""
    point(tmp_path / "live", first)
    with serving(tmp_path, tmp_path / "live", issuer) as server:
        yield server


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


def test_plaintext_beyond_loopback_is_refused(tmp_path):
    server = Server(tmp_path)
    assert "--allow-plaintext" in refusal_to_start(server, "--listen", "0.0.0.0:0")
    assert not server.data.exists()
