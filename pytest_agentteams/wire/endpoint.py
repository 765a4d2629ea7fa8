"""Turns an HTTP request into a question, and its answer into bytes. It decides nothing."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import NamedTuple
from urllib.parse import urlsplit

from .anthropic_messages import AnthropicMessages
from .chat import Cut, HttpError, Message, Reply, ReplyOrFailure, Request, Responder, estimate
from .openai_chat import OpenAIChat
from .openai_responses import OpenAIResponses
from .provider import MISREAD, Provider

PROVIDERS: dict[str, Provider] = {
    "openai": OpenAIResponses(),
    "openai-chat": OpenAIChat(),
    "anthropic": AnthropicMessages(),
}
_JSON = {"content-type": "application/json"}
_EVENTS = {"content-type": "text/event-stream"}


class Response(NamedTuple):
    """An HTTP response, with its body in the pieces in which it is sent."""

    status: int
    headers: Mapping[str, str]
    chunks: list[bytes]
    is_cut: bool = False  # the connection drops after the chunks


@dataclass(frozen=True)
class Endpoint:
    """A fake of every provider's HTTP API.

    `decide` gives each reply, and may block to hold one back. `complain` is told of requests that
    no provider would take.
    """

    decide: Responder
    complain: Callable[[str], None] = lambda problem: None
    # The conversation up to each reply, by its id, for a request that only refers to it.
    _stored: dict[str, Sequence[Message]] = field(default_factory=dict, init=False)
    _numbers: Iterator[int] = field(default_factory=count, init=False)

    def respond(self, method: str, url: str, headers: Mapping[str, str], body: bytes) -> Response:
        path = urlsplit(url).path
        provider = next((known for known in PROVIDERS.values() if path.endswith(known.path)), None)
        if provider is None or method != "POST":
            served = ", ".join(f"POST {known.path}" for known in PROVIDERS.values())
            problem = f"nothing answers {method} {url.partition('?')[0]}; a fake serves {served}"
            return self._refuse(PROVIDERS["anthropic"], 404, problem)  # both SDKs read this form
        try:
            data = json.loads(body)
            request = provider.read_request(data)
            previous = provider.follows(data)
            earlier = self._stored[previous] if previous else ()
        except MISREAD as error:
            return self._refuse(provider, 400, f"the request to {path} is malformed: {error!r}")
        named = {name.lower(): value for name, value in headers.items()}
        request = replace(
            request,
            messages=[*earlier, *request.messages],
            body=data,
            headers=named,
            reply_id=f"resp_{next(self._numbers)}",
        )
        answer = self.decide(request)
        is_stored = isinstance(provider, OpenAIResponses) and data.get("store") is not False
        if is_stored and isinstance(answer, Reply):
            self._stored[request.reply_id] = [*request.messages, _with_ids(answer, request)]
        return render(provider, request, answer, len(body))

    def _refuse(self, provider: Provider, status: int, problem: str) -> Response:
        self.complain(problem)
        return _error(provider, HttpError(status, problem))


def render(
    provider: Provider, request: Request, answer: ReplyOrFailure, request_size: int
) -> Response:
    if isinstance(answer, HttpError):
        return _error(provider, answer)
    reply = _with_ids(answer.reply if isinstance(answer, Cut) else answer, request)
    usage = reply.usage or estimate(request_size, reply)
    if request.body.get("stream"):
        headers, parts = _EVENTS, list(provider.stream_reply(request, reply, usage))
    else:
        text = json.dumps(provider.write_reply(request, reply, usage))
        headers, parts = _JSON, [text[: len(text) // 2], text[len(text) // 2 :]]
    chunks = [part.encode() for part in parts]
    if isinstance(answer, Cut):
        return Response(200, headers, chunks[: len(chunks) // 2], is_cut=True)
    return Response(200, headers, chunks)


def _with_ids(reply: Reply, request: Request) -> Reply:
    ids = (f"call_{len(request.messages)}_{index}" for index in count())
    return replace(reply, calls=[replace(call, id=call.id or next(ids)) for call in reply.calls])


def _error(provider: Provider, error: HttpError) -> Response:
    wait = {
        "retry-after-ms": f"{error.retry_after * 1000:g}",
        "retry-after": str(int(error.retry_after)),
    }
    return Response(error.status, _JSON | wait, [json.dumps(provider.write_error(error)).encode()])
