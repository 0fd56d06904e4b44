"""HTTP by hand, for requests that a library would not send."""

import socket
from http.client import HTTPResponse
from urllib.parse import urlsplit

import requests

from rig.process import PATIENCE_SECONDS


def connect(server):
    address = urlsplit(server.url)
    return socket.create_connection((address.hostname, address.port), PATIENCE_SECONDS)


def request_head(api, method, path, *headers):
    lines = [
        f"{method} {urlsplit(api.base).path}{path} HTTP/1.1",
        "Host: 127.0.0.1",
        f"Authorization: {api.session.headers['Authorization']}",
        *headers,
    ]
    return "".join(f"{line}\r\n" for line in [*lines, ""]).encode()


def read_reply(connection):
    """The next reply, in the form that `ok` and `failed` take."""
    reply = requests.Response()
    reply.raw = HTTPResponse(connection)
    reply.raw.begin()
    reply.status_code = reply.raw.status
    return reply
