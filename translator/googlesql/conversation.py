"""The lines of JSON between the server and the translator."""

import json
import sys
import traceback
from pathlib import Path
from typing import BinaryIO

from googlesql import functions
from googlesql.context import Job, Json, Send
from googlesql.errors import SqlError, position
from googlesql.scripts import run_script

# Room for the deepest nesting that the grammar allows.
_RECURSION_LIMIT = 6000


def run_job(request: Json, send: Send) -> Json:
    """Runs a job through `send`, and returns the message that ends it."""
    functions.load()
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION_LIMIT))
    try:
        run_script(Job(request, send))
    except SqlError as error:
        at = "" if error.place is None else " " + position(request["sql"], error.place)
        return _failure(error.reason, error.message + at)
    except (RecursionError, MemoryError):
        return _failure("invalidQuery", "The query is too complex")
    except Exception as error:
        # The exception's text may quote the query, so only its type and place are told.
        frame = traceback.extract_tb(error.__traceback__)[-1]
        place = f"{Path(frame.filename).name}:{frame.lineno}"
        return _failure(
            "internalError", f"The translator failed: {type(error).__name__} at {place}"
        )
    return {"call": "done"}


def _failure(reason: str, message: str) -> Json:
    return {"call": "fail", "reason": reason, "message": message.encode(errors="replace").decode()}


def serve(incoming: BinaryIO, outgoing: BinaryIO) -> None:
    """Serves jobs until `incoming` ends."""

    def write(message: Json) -> None:
        outgoing.write(json.dumps(message, separators=(",", ":")).encode() + b"\n")
        outgoing.flush()

    def read() -> Json:
        line = incoming.readline()
        if not line:
            raise SystemExit
        message: Json = json.loads(line.decode(errors="replace"))
        return message

    def send(message: Json) -> Json:
        write(message)
        return read()

    functions.load()
    while True:
        write(run_job(read(), send))
