"""A conversation with a model, in terms that fit every provider."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple, TypeAlias

Json: TypeAlias = dict[str, Any]
CHARACTERS_PER_TOKEN = 4
MAX_TOKENS = 10**12  # in one count; no provider means a larger one
PIECE = 24  # characters in one event of a stream


class Finish(StrEnum):
    """Why a reply ended."""

    DONE = "done"
    LENGTH = "length"
    REFUSAL = "refusal"


class Usage(NamedTuple):
    """The tokens that a model read and wrote."""

    input: int
    output: int


@dataclass(frozen=True)
class ToolCall:
    """A call of a tool, as a model wrote it."""

    name: str
    arguments: str  # JSON, unless the model got it wrong
    id: str = ""

    @property
    def args(self) -> Json | None:
        """None if the arguments are not a JSON object."""
        args = json_or_text(self.arguments.strip() or "{}")
        return args if isinstance(args, dict) else None


@dataclass(frozen=True)
class Reply:
    """One message from a model: text, calls of tools, or both."""

    text: str = ""
    calls: Sequence[ToolCall] = ()
    finish: Finish = Finish.DONE
    usage: Usage | None = None
    # As the provider sent it. It has to go back so, for the reasoning and signatures in it.
    original: Json | None = field(default=None, compare=False, repr=False)


@dataclass(frozen=True)
class UserText:
    """Text that a model is shown in the user's role."""

    text: str


@dataclass(frozen=True)
class ToolResult:
    """What a tool gave back for one call."""

    call_id: str
    text: str
    is_error: bool = False


Message: TypeAlias = UserText | Reply | ToolResult


class ToolSpec(NamedTuple):
    """A tool that a request offers to the model."""

    name: str
    description: str
    schema: Json


@dataclass(frozen=True)
class Request:
    """One request to a model: the conversation so far, and the tools on offer."""

    model: str
    system: str
    messages: Sequence[Message]
    tools: Sequence[ToolSpec] = ()
    body: Json = field(default_factory=dict, repr=False)  # as it arrived
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)  # names in lower case
    reply_id: str = field(default="", repr=False, compare=False)  # which the fake will give

    @property
    def news(self) -> Sequence[Message]:
        """What follows the model's last reply."""
        start = len(self.messages)
        while start and not isinstance(self.messages[start - 1], Reply):
            start -= 1
        return self.messages[start:]


@dataclass(frozen=True)
class HttpError:
    """Answer with an error status. The SDKs wait `retry_after` seconds, if they retry at all."""

    status: int
    message: str = "The fake model was scripted to fail."
    retry_after: float = 0.001  # they take 0 for no advice, and then back off for half a second


@dataclass(frozen=True)
class Cut:
    """Drop the connection halfway through this reply."""

    reply: Reply


ReplyOrFailure: TypeAlias = Reply | HttpError | Cut
Responder: TypeAlias = Callable[[Request], ReplyOrFailure]


def json_or_text(text: str) -> Any:
    """The object or array that the text spells, or else the text."""
    try:
        return json.loads(text) if text.startswith(("{", "[")) else text
    except (ValueError, RecursionError):
        return text


def text_of(content: Any) -> str:
    """Both providers write content as a string, or as a list of parts."""
    if isinstance(content, list):
        return "\n".join(part["text"] for part in content if part["type"] == "text")
    return "" if content is None else str(content)


def named_event(kind: str, **fields: Any) -> str:
    """A server-sent event whose data repeats its name."""
    return f"event: {kind}\ndata: {json.dumps({'type': kind, **fields})}\n\n"


def pieces(text: str) -> list[str]:
    return [text[start : start + PIECE] for start in range(0, len(text), PIECE)]


def estimate(request_size: int, reply: Reply) -> Usage:
    """For a reply that no provider has counted."""
    size = len(reply.text) + sum(len(call.name) + len(call.arguments) for call in reply.calls)
    return Usage(request_size // CHARACTERS_PER_TOKEN + 1, size // CHARACTERS_PER_TOKEN + 1)
