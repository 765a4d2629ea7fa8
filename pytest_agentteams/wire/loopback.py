"""Serves an endpoint to other processes, on 127.0.0.1 alone."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from threading import Thread
from typing import Any

from ..files import MEGABYTE
from .endpoint import Endpoint

MAX_REQUEST = 64 * MEGABYTE
_POLL = 0.005  # seconds that stopping can take


@contextmanager
def serve(endpoint: Endpoint) -> Iterator[str]:
    """Yields the URL. Each request has a thread, so a reply that is held holds up no other."""
    with _Server(("127.0.0.1", 0), _Handler) as server:
        server.endpoint = endpoint
        Thread(target=server.serve_forever, args=[_POLL], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_address[1]}"
        finally:
            if not sys.is_finalizing():  # by then the thread is gone, and would never answer
                server.shutdown()


class _Server(ThreadingTCPServer):
    """An HTTP server with a thread for each request."""

    daemon_threads = True
    request_queue_size = 128
    endpoint: Endpoint


class _Handler(BaseHTTPRequestHandler):
    """Hands one request to the endpoint, and sends its response in chunks."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: _Server

    def handle(self) -> None:
        with suppress(ConnectionError):  # a client may hang up on a reply that was held
            super().handle()

    def do_POST(self) -> None:
        length = self.headers.get("content-length", "0")
        if not length.isdecimal() or "transfer-encoding" in self.headers:
            self._reject(HTTPStatus.LENGTH_REQUIRED)
        elif float(length) > MAX_REQUEST:
            self._reject(HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
        else:
            self._answer(self.rfile.read(int(length)))

    do_GET = do_PUT = do_PATCH = do_DELETE = do_POST  # noqa: N815

    def _reject(self, status: HTTPStatus) -> None:
        self.server.endpoint.complain(f"a request to {self.path} was refused: {status.phrase}")
        self.send_error(status)

    def _answer(self, body: bytes) -> None:
        response = self.server.endpoint.respond(self.command, self.path, dict(self.headers), body)
        self.send_response(response.status)
        framing = {"transfer-encoding": "chunked", "connection": "close"}
        for name, value in {**response.headers, **framing}.items():
            self.send_header(name, value)
        self.end_headers()
        for chunk in response.chunks if response.is_cut else [*response.chunks, b""]:
            self.wfile.write(b"%x\r\n%b\r\n" % (len(chunk), chunk))

    def log_message(self, format: str, *args: Any) -> None:
        pass
