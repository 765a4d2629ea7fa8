"""Answers this process's httpx and httpx2 requests through respx, so that none leaves it."""

from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from importlib import import_module
from importlib.util import find_spec
from uuid import uuid4

import httpx
import respx
from respx.mocks import HTTPCoreMocker

from .endpoint import Endpoint, Response

# Current SDKs use httpcore2, which respx by itself lets through to the network.
_CORES = [name for name in ("httpcore", "httpcore2") if find_spec(name)]
# Each httpx knows only the errors of its own core.
_Dropped = type("Dropped", tuple(import_module(core).RemoteProtocolError for core in _CORES), {})


class _Mocker(HTTPCoreMocker):
    """respx's patcher, extended to httpcore2. It is no public class, so we bound its version."""

    name = f"agentteams-{uuid4()}"  # respx takes a name once, and pytester imports us many times
    targets = [
        target.replace("httpcore", core) for core in _CORES for target in HTTPCoreMocker.targets
    ]


class _Body(httpx.SyncByteStream, httpx.AsyncByteStream):
    """A response body for both sync and async clients, which can break off halfway."""

    def __init__(self, response: Response) -> None:
        self._response = response

    def __iter__(self) -> Iterator[bytes]:
        yield from self._response.chunks
        if self._response.is_cut:
            raise _Dropped("peer closed connection without sending complete message body")

    async def __aiter__(self) -> AsyncIterator[bytes]:
        for chunk in self:
            yield chunk


@contextmanager
def intercept(endpoint: Endpoint) -> Iterator[respx.MockRouter]:
    """Yields a router for other services. Whatever it does not match goes to the endpoint."""

    def answer(request: httpx.Request) -> httpx.Response:
        url = str(request.url.copy_with(userinfo=b""))
        response = endpoint.respond(request.method, url, request.headers, request.content)
        return httpx.Response(response.status, headers=response.headers, stream=_Body(response))

    theirs, ours = (respx.MockRouter(assert_all_called=False, using=_Mocker.name) for _ in range(2))
    ours.route().mock(side_effect=answer)
    with theirs, ours:
        yield theirs
