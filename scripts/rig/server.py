"""A Tarn server on a free loopback port, with authentication on."""

import json
import signal
import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import ClassVar, Self
from urllib.parse import urlsplit

import requests
from pyiceberg.catalog.rest import RestCatalog

from rig.paths import PROGRAM
from rig.process import PATIENCE_SECONDS, Process, environment


class Server:
    """Keeps its data, warehouse and log in `folder`. Restarts keep the port and the token.

    `launcher` is a command that sets up the server's process and then executes its arguments.
    It purges at once, unless `keep_dropped` says otherwise; None is the program's default.
    """

    # Gives the --store of a server that names none, by its folder.
    store_for: ClassVar[Callable[[Path], str] | None] = None

    def __init__(
        self,
        folder: Path,
        *flags: str,
        launcher: Sequence[str] = (),
        warehouse: Path | None = None,
        keep_dropped: str | None = "0s",
    ) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.data = folder / "data"
        self.warehouse = warehouse or folder / "warehouse"
        self.log = folder / "tarn.log"
        self.url = "http://127.0.0.1:0"
        self.store_flags: list[str] = []
        if Server.store_for and not any(flag.startswith("--store") for flag in flags):
            self.store_flags = ["--store", Server.store_for(folder)]
        flags = (*flags, *self.store_flags)
        if keep_dropped:
            flags = ("--keep-dropped", keep_dropped, *flags)
        self._command = [*launcher, str(PROGRAM), "serve", "--data", str(self.data)]
        self._command += ["--warehouse", f"file://{self.warehouse}", *flags]

    def __enter__(self) -> Self:
        self.start()
        try:
            self.token = self.run("token", check=True).stdout.strip()
        except BaseException:
            self.stop()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    @property
    def iceberg_uri(self) -> str:
        return f"{self.url}/iceberg"

    @property
    def port(self) -> int:
        return urlsplit(self.url).port or 0

    def start(self) -> None:
        self._address_file.unlink(missing_ok=True)
        self.process = Process([*self._command, "--listen", urlsplit(self.url).netloc], self.log)
        self.url = self.process.wait_for("Tarn to answer", self._healthy_url)

    def stop(self, number: signal.Signals = signal.SIGTERM) -> int:
        return self.process.stop(number)

    def restart(self, number: signal.Signals = signal.SIGTERM) -> None:
        self.stop(number)
        self.start()

    def run(
        self, *arguments: str, check: bool = False, **variables: str
    ) -> subprocess.CompletedProcess[str]:
        """Runs a `tarn` command on this server's data directory."""
        return subprocess.run(
            [PROGRAM, *arguments, "--data", self.data],
            env=environment() | variables,
            capture_output=True,
            text=True,
            timeout=PATIENCE_SECONDS,
            check=check,
        )

    def pyiceberg(self) -> RestCatalog:
        return RestCatalog("lake", uri=self.iceberg_uri, token=self.token)

    @property
    def _address_file(self) -> Path:
        return self.data / "private/server.json"

    def _healthy_url(self) -> str | None:
        try:
            url = str(json.loads(self._address_file.read_text())["url"])
            return url if requests.get(f"{url}/healthz", timeout=PATIENCE_SECONDS).ok else None
        except (OSError, ValueError):
            return None
