"""A load balancer on loopback, whose connections can be cut."""

import contextlib
import socket
import threading
from typing import Self


class Relay:
    """Hands each new connection to the next of `ports` that accepts it."""

    def __init__(self, *ports: int) -> None:
        self._ports = list(ports)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = int(self._listener.getsockname()[1])
        self.url = f"http://127.0.0.1:{self.port}"
        self._lock = threading.Lock()
        self._open: set[socket.socket] = set()
        self._is_cut = False

    def __enter__(self) -> Self:
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.cut()
        _hang_up(self._listener)
        self._listener.close()

    def cut(self) -> None:
        """Ends every connection, and those that follow until `mend`."""
        with self._lock:
            self._is_cut = True
            for connection in self._open:
                _hang_up(connection)

    def mend(self) -> None:
        with self._lock:
            self._is_cut = False

    def _accept(self) -> None:
        with contextlib.suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                self._ports = self._ports[1:] + self._ports[:1]
                threading.Thread(
                    target=self._serve, args=(client, self._ports), daemon=True
                ).start()

    def _serve(self, client: socket.socket, ports: list[int]) -> None:
        with client:
            for port in ports:
                with socket.socket() as server:
                    if server.connect_ex(("127.0.0.1", port)) == 0:
                        self._join(client, server)
                        return

    def _join(self, client: socket.socket, server: socket.socket) -> None:
        with self._lock:
            if self._is_cut:
                return
            self._open |= {client, server}
        back = threading.Thread(target=_pump, args=(server, client), daemon=True)
        back.start()
        _pump(client, server)
        back.join()
        with self._lock:
            self._open -= {client, server}


def _pump(source: socket.socket, sink: socket.socket) -> None:
    with contextlib.suppress(OSError):
        sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        while data := source.recv(1 << 16):
            sink.sendall(data)
    _hang_up(sink)


def _hang_up(connection: socket.socket) -> None:
    with contextlib.suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)
