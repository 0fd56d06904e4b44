"""A real OpenID Connect provider, npm's oidc-provider, and signing in to it."""

import hashlib
import os
import shutil
import subprocess
from pathlib import Path
from urllib.parse import parse_qs, urljoin, urlsplit

import requests

from rig.paths import ROOT, TOOLS
from rig.process import Process
from support.rest import ok

NODE_PROGRAMS = ROOT / ".pixi/envs/oidc/bin"
SOURCE = Path(__file__).parent / "provider"
CALLBACK = "http://127.0.0.1/back"


def installed():
    """The provider's script, beside the packages that its lock file names."""
    digest = hashlib.sha256((SOURCE / "package-lock.json").read_bytes()).hexdigest()[:12]
    folder = TOOLS / "node" / f"provider-{digest}"
    shutil.copytree(SOURCE, folder, dirs_exist_ok=True)
    if not (folder / "node_modules/.package-lock.json").exists():
        subprocess.run(
            [NODE_PROGRAMS / "npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund"],
            cwd=folder,
            env=os.environ | {"PATH": f"{NODE_PROGRAMS}{os.pathsep}{os.environ['PATH']}"},
            check=True,
        )
    return folder / "provider.mjs"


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
        command = [NODE_PROGRAMS / "node", installed(), str(urlsplit(self.issuer).port), *keys]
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
