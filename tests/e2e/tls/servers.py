"""Servers that speak TLS, and an authority that is not Tarn's."""

import json
import ssl
import subprocess

import requests

from rig.process import PATIENCE_SECONDS
from rig.server import Server
from support.wire import connect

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
