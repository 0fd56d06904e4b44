"""A real OpenID Connect provider, npm's oidc-provider, and signing in to it."""

from pathlib import Path
from urllib.parse import parse_qs, urljoin, urlsplit

import requests

from rig import node
from rig.process import Process
from support.rest import ok

SOURCE = Path(__file__).parent / "provider"
CALLBACK = "http://127.0.0.1/back"


class Provider:
    """Keys are named as provider.mjs says. A restart keeps the port."""

    def __init__(self, folder, *keys):
        folder.mkdir(exist_ok=True)
        self.folder = folder
        self.issuer = "http://127.0.0.1:0"
        self.start(*keys)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.stop()

    def start(self, *keys):
        named = self.folder / "issuer"
        named.unlink(missing_ok=True)
        script = node.installed(SOURCE) / "provider.mjs"
        command = [node.PROGRAMS / "node", script, str(urlsplit(self.issuer).port), *keys]
        self.process = Process(command, self.folder / "log")
        self.issuer = self.process.wait_for(
            "the provider", lambda: named.exists() and named.read_text()
        )

    def restart(self, *keys):
        self.process.stop()
        self.start(*keys)

    def flags(self):
        people = f"issuer={self.issuer} audience=tarn"
        jobs = f"issuer={self.issuer} audience=urn:tarn principal-claim=sub groups-claim=teams"
        return ["--oidc", people, "--oidc", jobs]

    def id_token(self, login, client="tarn"):
        """Goes through the authorization code flow as a browser would."""
        browser = requests.Session()
        browser.trust_env = False

        def step(method, url, **options):
            reply = browser.request(method, url, allow_redirects=False, **options)
            assert reply.is_redirect, reply.text
            return urljoin(self.issuer, reply.headers["Location"])

        asked = {"client_id": client, "response_type": "code", "scope": "openid"}
        url = step("GET", f"{self.issuer}/auth", params=asked | {"redirect_uri": CALLBACK})
        for form in ({"prompt": "login", "login": login}, {"prompt": "consent"}):
            url = step("GET", step("POST", url, data=form))
        code = parse_qs(urlsplit(url).query)["code"]
        reply = self._grant(client, "authorization_code", code=code, redirect_uri=CALLBACK)
        return reply["id_token"]

    def workload_token(self):
        return self._grant("Nightly-Job", "client_credentials", resource="urn:tarn")["access_token"]

    def _grant(self, client, grant, **form):
        form["grant_type"] = grant
        return ok(requests.post(f"{self.issuer}/token", data=form, auth=(client, "secret")))
