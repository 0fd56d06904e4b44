"""The proxy that stands in for Google's hosts, with real clients."""

import socket
from urllib.parse import urlsplit

import pytest
import requests

from access.people import Caller, Project, credentials
from rig.server import Server
from support.proxy import proxied
from support.rest import failed, ok
from tls.servers import JAVA_CLIENT, Issuer, TlsServer, run, serving

APIS = "biglake bigquery cloudresourcemanager iam iamcredentials oauth2 serviceusage storage www"
CONFIG = "https://www.googleapis.com/iceberg/v1/config"

JAVA_COMPLAINT = """
class Complain {
  public static void main(String[] urls) {
    try {
      java.net.URI.create(urls[0]).toURL().openStream();
    } catch (java.io.IOException refusal) {
      System.out.println(refusal.getMessage());
    }
  }
}
"""


@pytest.fixture(scope="module", params=["plain", "own authority", "supplied certificate"])
def any_tarn(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("proxy")
    if request.param == "supplied certificate":
        issuer = Issuer(folder)
        server = serving(folder, issuer.issue("leaf"), issuer)
    else:
        server = Server(folder) if request.param == "plain" else TlsServer(folder, "--tls")
    with server:
        yield server


def java(server, folder, source, *urls):
    store = ["-keystore", folder / "trust.jks", "-storetype", "JKS", "-storepass", "changeit"]
    run("keytool", "-importcert", "-noprompt", "-file", server.data / "ca.pem", *store)
    (folder / "Client.java").write_text(source)
    options = [f"-Djavax.net.ssl.trustStore={folder / 'trust.jks'}", "-Dhttps.proxyHost=127.0.0.1"]
    options.append(f"-Dhttps.proxyPort={urlsplit(server.url).port}")
    options.append("-Djdk.net.hosts.file=/dev/null")  # No name resolves, so none can be reached.
    return run("java", *options, folder / "Client.java", *urls)


def test_each_host_is_served_under_the_authority_that_the_server_hands_out(any_tarn):
    session = proxied(any_tarn, any_tarn.token)
    for api in APIS.split():
        reply = ok(session.get(f"https://{api}.googleapis.com/admin/v1/authority"))
        assert reply == {"certificate": (any_tarn.data / "ca.pem").read_text()}
    failed(proxied(any_tarn).get(CONFIG), 401)


def test_a_client_without_the_authority_is_not_fooled(tarn):
    with pytest.raises(requests.exceptions.SSLError):
        proxied(tarn).get(CONFIG, verify=True)


def test_googles_token_address_is_tarns(tarn):
    project = Project(tarn)
    secret = project.create_secret(project.create_account())
    reply = proxied(tarn).post("https://oauth2.googleapis.com/token", data=credentials(secret))
    ok(Caller(tarn, ok(reply)["access_token"]).get("/iceberg/v1/config"))


def test_nothing_is_relayed(any_tarn):
    with socket.create_server(("127.0.0.1", 0)) as other:
        address = f"127.0.0.1:{other.getsockname()[1]}"
        with pytest.raises(requests.exceptions.ProxyError, match=r"403 .*--direct 127\.0\.0\.1"):
            proxied(any_tarn).get(f"https://{address}/")
        reply = proxied(any_tarn).get(f"http://{address}/")
        failed(reply, 403)
        assert "TARN_DIRECT" in reply.reason
        other.setblocking(False)
        with pytest.raises(BlockingIOError):
            other.accept()


def test_java_tunnels(any_tarn, tmp_path):
    java(any_tarn, tmp_path, JAVA_CLIENT, "https://bigquery.googleapis.com/healthz")


def test_java_shows_the_way_around(tarn, tmp_path):
    complaint = java(tarn, tmp_path, JAVA_COMPLAINT, "https://jars.test/a.jar")
    assert "tarn env --direct jars.test" in complaint


def test_the_authority_outlives_a_restart(own_tarn):
    before = (own_tarn.data / "ca.pem").read_text()
    own_tarn.restart()
    assert (own_tarn.data / "ca.pem").read_text() == before
    ok(proxied(own_tarn, own_tarn.token).get(CONFIG))


def test_without_authentication_a_tunnel_is_closed_to_other_sites_pages(tmp_path):
    with Server(tmp_path, "--no-auth") as server:
        session = proxied(server)
        ok(session.get(CONFIG))
        for header in ({"Origin": "https://site.test"}, {"Sec-Fetch-Site": "cross-site"}):
            failed(session.get(CONFIG, headers=header), 403)
        # Outside a tunnel, neither Google's name nor a whole URL gets past the check of Host.
        claim = {"Host": "www.googleapis.com"}
        failed(Caller(server, None).call("GET", "/iceberg/v1/config", headers=claim), 403)
        failed(session.get(f"http://site.test:{urlsplit(server.url).port}/iceberg/v1/config"), 403)
