"""Running `tarn` as a script would, and as a person at a terminal would."""

import json
import os
import pty
import select
import subprocess

from rig.paths import PROGRAM
from rig.process import PATIENCE_SECONDS, environment


def run(*arguments, text="", **variables):
    return subprocess.run(
        [PROGRAM, *arguments],
        env=environment() | variables,
        input=text,
        capture_output=True,
        text=True,
        timeout=PATIENCE_SECONDS,
    )


class Shell:
    """Adds `flags` to each command."""

    def __init__(self, server, *flags):
        self.server = server
        self.flags = [*flags, "--data", server.data]

    def attempt(self, *arguments, text=""):
        return run(*arguments, *self.flags, text=text)

    def __call__(self, *arguments, text=""):
        done = self.attempt(*arguments, text=text)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def json(self, *arguments):
        return json.loads(self(*arguments, "--json"))

    def terminal(self, *arguments):
        return Terminal(*arguments, *self.flags)


class Terminal:
    def __init__(self, *arguments):
        self._end, other = pty.openpty()
        self.process = subprocess.Popen(
            ["setsid", "--ctty", PROGRAM, *arguments],
            env=environment() | {"TERM": "xterm"},
            stdin=other,
            stdout=other,
            stderr=other,
        )
        os.close(other)
        self._unread = b""

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self._end)

    def until(self, text):
        """What is shown before `text`, which it waits for."""
        while text.encode() not in self._unread:
            assert select.select([self._end], [], [], PATIENCE_SECONDS)[0], self._unread
            self._unread += os.read(self._end, 4096)
        before, _, self._unread = self._unread.partition(text.encode())
        return before.decode()

    def type(self, text):
        os.write(self._end, text.encode())

    def exit_code(self):
        return self.process.wait(PATIENCE_SECONDS)
