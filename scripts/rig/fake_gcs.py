"""fake-gcs-server, for Google Cloud Storage. It checks no tokens."""

import os
import subprocess
from pathlib import Path

import pyarrow.fs as fs

from rig.cloud import Cloud
from rig.paths import SERVICE_PROGRAMS, TOOLS
from rig.process import Process

VERSION = "v1.56.1"


def installed() -> Path:
    program = TOOLS / f"fake-gcs-server-{VERSION}" / "fake-gcs-server"
    if not program.exists():
        subprocess.run(
            [SERVICE_PROGRAMS / "go", "install", f"github.com/fsouza/fake-gcs-server@{VERSION}"],
            env=os.environ | {"GOBIN": str(program.parent), "CGO_ENABLED": "0"},
            check=True,
        )
    return program


class FakeGcs(Cloud):
    PROJECT = "outside"

    def uri(self, bucket: str) -> str:
        return f"gs://{bucket}"

    def settings(self, url: str | None = None) -> dict[str, str]:
        return {
            "gcs.provider": "google",
            "gcs.service.host": url or self.url,
            "gcs.project-id": self.PROJECT,
            "gcs.no-auth": "true",
        }

    def engine_keys(self) -> dict[str, str]:
        return {"gcs.oauth2.token": "unchecked", "gcs.oauth2.token-expires-at": "4102444800000"}

    def files(self) -> fs.FileSystem:
        return fs.GcsFileSystem(
            anonymous=True, scheme="http", endpoint_override=self.address, project_id=self.PROJECT
        )

    def _launch(self) -> Process:
        command = [str(installed()), "-backend", "memory", "-scheme", "http"]
        command += ["-host", "127.0.0.1", "-port", str(self.port)]
        command += ["-external-url", self.url, "-public-host", self.address]
        return Process(command, self.folder / "fake-gcs.log")
