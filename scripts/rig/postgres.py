"""A real PostgreSQL on a free loopback port.

As a program, it runs its arguments with the server's URL in TARN_TEST_POSTGRES.
"""

import os
import signal
import subprocess
import sys
import tempfile
import uuid
from pathlib import Path
from typing import Self

from rig.paths import SERVICE_PROGRAMS
from rig.ports import free_port
from rig.process import Process

PASSWORD = "pg-secret"

# PostgreSQL will not run as root.
_UNPRIVILEGED = ["unshare", "--map-user=1000", "--map-group=1000"] if os.geteuid() == 0 else []


class Postgres:
    """Keeps its data and log in `folder`. Restarts keep the port."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._folder = folder
        self.port = free_port()

    def __enter__(self) -> Self:
        (self._folder / "password").write_text(PASSWORD)
        # In a locale that does not sort by bytes, as most installations' do not.
        flags = ["--no-sync", "--username=tarn", "--auth=scram-sha-256", "--pwfile=password"]
        flags += ["--encoding=UTF8", "--locale=C", "--locale-provider=icu", "--icu-locale=en"]
        command = [*_UNPRIVILEGED, str(SERVICE_PROGRAMS / "initdb"), *flags, "data"]
        subprocess.run(command, cwd=self._folder, check=True, stdout=subprocess.DEVNULL)
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def start(self) -> None:
        flags = ["-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", ""]
        command = [*_UNPRIVILEGED, str(SERVICE_PROGRAMS / "postgres"), *flags]
        self.process = Process(command, self._folder / "postgres.log")
        self.process.wait_for("PostgreSQL", lambda: self._psql("SELECT 1").returncode == 0)

    def stop(self, *, crash: bool = False) -> None:
        """After a crash, the next start has to replay the log."""
        self.process.stop(signal.SIGQUIT if crash else signal.SIGINT)

    def url(self, database: str = "postgres") -> str:
        return f"postgresql://tarn:{PASSWORD}@127.0.0.1:{self.port}/{database}"

    def new_database(self) -> str:
        """The URL of an empty one."""
        name = f"d{uuid.uuid4().hex}"
        self.ask(f"CREATE DATABASE {name}")
        return self.url(name)

    def ask(self, sql: str, url: str | None = None) -> str:
        done = self._psql(sql, url)
        if done.returncode != 0:
            raise RuntimeError(done.stderr)
        return done.stdout.strip()

    def _psql(self, sql: str, url: str | None = None) -> subprocess.CompletedProcess[str]:
        command = [str(SERVICE_PROGRAMS / "psql"), "-XAtc", sql, url or self.url()]
        return subprocess.run(command, capture_output=True, text=True, check=False)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home, Postgres(Path(home)) as postgres:
        variables = os.environ | {"TARN_TEST_POSTGRES": postgres.url()}
        sys.exit(subprocess.call(sys.argv[1:], env=variables))
