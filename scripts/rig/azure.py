"""Azurite, for Azure's Blob API."""

import base64
from pathlib import Path

import pyarrow.fs as fs

from rig import node
from rig.cloud import Cloud
from rig.process import Process


class Azurite(Cloud):
    ACCOUNT = "tarn"
    KEY = base64.b64encode(b"the key of the test's account").decode()

    def uri(self, bucket: str) -> str:
        return f"abfss://{bucket}@{self.ACCOUNT}.dfs.core.windows.net"

    def settings(self, url: str | None = None) -> dict[str, str]:
        return {
            "adls.account-name": self.ACCOUNT,
            "adls.account-key": self.KEY,
            "adls.endpoint": f"{url or self.url}/{self.ACCOUNT}",
        }

    def engine_keys(self) -> dict[str, str]:
        keys = {"adls.account-key": self.KEY}
        for service in ("blob", "dfs"):
            keys[f"adls.{service}-storage-authority"] = self.address
            keys[f"adls.{service}-storage-scheme"] = "http"
        return keys

    def files(self) -> fs.FileSystem:
        return fs.AzureFileSystem(
            self.ACCOUNT,
            account_key=self.KEY,
            blob_storage_authority=self.address,
            blob_storage_scheme="http",
            dfs_storage_authority=self.address,
            dfs_storage_scheme="http",
        )

    def _launch(self) -> Process:
        program = (
            node.installed(Path(__file__).parent / "azurite") / "node_modules/.bin/azurite-blob"
        )
        command = [str(node.PROGRAMS / "node"), str(program), "--location", str(self.folder)]
        command += ["--blobHost", "127.0.0.1", "--blobPort", str(self.port)]
        command += ["--disableTelemetry", "--skipApiVersionCheck"]
        log = self.folder / "azurite.log"
        return Process(command, log, AZURITE_ACCOUNTS=f"{self.ACCOUNT}:{self.KEY}")
