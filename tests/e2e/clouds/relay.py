"""Stands between Tarn and an object store, and can spoil what passes."""

import http.client
import ssl
import threading
from collections import namedtuple
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

CUT = "cut"  # The store never sees the request, and the connection is closed.
LOSE_REPLY = "lose reply"  # The store acts, and the connection is closed.
LATE_REPLY = "late reply"  # The same, but the connection stays open.

Request = namedtuple("Request", "method path headers body")


def writes(method):
    return method in ("PUT", "POST")


class Relay(ThreadingHTTPServer):
    """`fault` takes a request's method, and gives one of the above, a status, a body, or None."""

    request_queue_size = 128

    def __init__(self, cloud, certificate=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.cloud = cloud
        self.url = f"{'https' if certificate else 'http'}://127.0.0.1:{self.server_port}"
        if certificate:
            tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            tls.load_cert_chain(*certificate)
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.fault = lambda _method: None
        self.seen = []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def fail(self, fault):
        self.fault = lambda _method: fault

    def fail_writes(self, *faults):
        """One for each of the next writes."""
        left = list(faults)
        self.fault = lambda method: left.pop(0) if left and writes(method) else None


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def relay(self):
        size = int(self.headers.get("Content-Length", 0))
        if len(body := self.rfile.read(size)) < size:
            return None
        self.server.seen.append(Request(self.command, self.path, self.headers, body))
        fault = self.server.fault(self.command)
        if isinstance(fault, int):
            return self.answer(fault, [("Content-Length", "0")], b"")
        if isinstance(fault, bytes):
            return self.answer(200, [("Content-Length", len(fault))], fault)
        if fault != CUT:
            reply = self.forward(body)
        if fault == LATE_REPLY:
            self.rfile.read()
        if fault is None:
            return self.answer(*reply)
        self.close_connection = True
        return None

    do_GET = do_HEAD = do_PUT = do_POST = do_DELETE = relay  # noqa: N815

    def forward(self, body):
        store = http.client.HTTPConnection(self.server.cloud.address)
        try:
            store.request(self.command, self.path, body, dict(self.headers))
            reply = store.getresponse()
            data = reply.read()
        finally:
            store.close()
        headers = [pair for pair in reply.getheaders() if pair[0].lower() != "transfer-encoding"]
        if not reply.getheader("Content-Length"):
            headers.append(("Content-Length", str(len(data))))
        return reply.status, headers, data

    def answer(self, status, headers, data):
        self.send_response_only(status)
        for name, value in headers:
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)
