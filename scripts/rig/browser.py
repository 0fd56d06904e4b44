"""The machine's Chromium under Playwright, kept to loopback."""

import contextlib
import os
import shutil
from collections.abc import Iterator

from playwright.sync_api import Browser, sync_playwright

_LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"


@contextlib.contextmanager
def chromium() -> Iterator[Browser]:
    program = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    if not program:
        raise RuntimeError("Install Chromium, or name its program in the variable CHROMIUM")
    flags = ["--disable-gpu", "--disable-quic", "--no-proxy-server", _LOOPBACK_ONLY]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=flags)
