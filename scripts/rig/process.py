"""Programs that run in the background, and waiting for what they do."""

import os
import signal
import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

PATIENCE_SECONDS = 300
_POLL_SECONDS = 0.02
_LOG_TAIL_CHARACTERS = 6000

# Keeps cloud libraries from asking a metadata service for credentials.
NO_CLOUD_PROBES = {
    "AWS_EC2_METADATA_DISABLED": "true",
    "NO_GCE_CHECK": "true",
    "GCE_METADATA_HOST": "127.0.0.1:1",
    "GCE_METADATA_ROOT": "127.0.0.1:1",
}


def environment() -> dict[str, str]:
    """This process's environment, without the variables that would configure Tarn."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("TARN_")}
    return inherited | NO_CLOUD_PROBES


class Process:
    """A running program whose output is appended to a log file."""

    def __init__(self, command: Sequence[str], log: Path, **variables: str) -> None:
        self.log = log
        with log.open("ab") as output:
            self._child = subprocess.Popen(
                command,
                cwd=log.parent,
                env=environment() | variables,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )
        self.pid = self._child.pid

    def wait_for(self, what: str, probe: Callable[[], T | None], pause: float = _POLL_SECONDS) -> T:
        """Polls until the probe gives something true. Fails with the log if the program ends."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (found := probe()):
            if self._child.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"Gave up waiting for {what}. {self.log_tail()}")
            time.sleep(pause)
        return found

    def log_tail(self) -> str:
        tail = self.log.read_text(errors="replace")[-_LOG_TAIL_CHARACTERS:]
        return f"{self.log} ends:\n{tail}"

    def memory_mib(self, *, peak: bool = False) -> float:
        status = Path(f"/proc/{self.pid}/status").read_text()
        return int(status.partition("VmHWM:" if peak else "VmRSS:")[2].split()[0]) / 1024

    def send(self, number: signal.Signals) -> None:
        self._child.send_signal(number)

    def wait(self) -> int:
        """The exit status. A program that does not end in time is killed."""
        try:
            return self._child.wait(PATIENCE_SECONDS)
        finally:
            self._child.kill()

    def stop(self, number: signal.Signals = signal.SIGTERM) -> int:
        self.send(number)
        return self.wait()
