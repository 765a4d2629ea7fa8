"""What each provider's wire format has to supply, for the server's end and for the client's."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any, ClassVar

from .chat import HttpError, Json, Reply, Request, Usage

# What reading a body of another shape can raise.
MISREAD = (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError)


class UnfinishedError(Exception):
    """A reply ended for a reason that makes it unusable, or for one that we do not know."""


class Provider(ABC):
    """One provider's HTTP format, and how to reach it through its official SDK."""

    sdk: ClassVar[str]  # the official package, and our extra that installs it
    client: ClassVar[str]  # its synchronous client class
    root: ClassVar[str]  # what that client's base URL has after the host
    path: ClassVar[str]
    reply_tokens: ClassVar[int] = 32_000  # the usual limit, which reasoning counts toward

    @abstractmethod
    def read_request(self, body: Json) -> Request: ...

    def follows(self, body: Json) -> str | None:
        """The id of an earlier reply, if the request leaves out the conversation up to there."""
        return None

    @abstractmethod
    def write_reply(self, request: Request, reply: Reply, usage: Usage) -> Json: ...

    @abstractmethod
    def stream_reply(self, request: Request, reply: Reply, usage: Usage) -> Iterator[str]:
        """Server-sent events, each with its closing blank line."""

    @abstractmethod
    def write_error(self, error: HttpError) -> Json: ...

    @abstractmethod
    def write_request(self, request: Request, max_tokens: int) -> Json: ...

    @abstractmethod
    def send(self, client: Any, body: Json) -> Any:
        """Make the request with the SDK, and return its raw response."""

    @abstractmethod
    def read_reply(self, body: Json) -> Reply: ...
