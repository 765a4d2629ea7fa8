"""Turns an HTTP request into a question, and its answer into bytes. It decides nothing."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from itertools import count
from typing import NamedTuple
from urllib.parse import urlsplit

from .anthropic_messages import AnthropicMessages
from .chat import Answer, Cut, Decide, HttpError, Request, estimate
from .openai_chat import OpenAIChat
from .provider import MISREAD, Dialect

DIALECTS: dict[str, Dialect] = {one.sdk: one for one in (OpenAIChat(), AnthropicMessages())}
_JSON = {"content-type": "application/json"}
_EVENTS = {"content-type": "text/event-stream"}


class Response(NamedTuple):
    status: int
    headers: Mapping[str, str]
    chunks: list[bytes]
    is_cut: bool = False  # the connection drops after the chunks


@dataclass(frozen=True)
class Endpoint:
    """`decide` may block, to hold a reply. `complain` hears of requests that no model takes."""

    decide: Decide
    complain: Callable[[str], None] = lambda problem: None

    def respond(self, method: str, url: str, headers: Mapping[str, str], body: bytes) -> Response:
        path = urlsplit(url).path
        dialect = next((one for one in DIALECTS.values() if path.endswith(one.path)), None)
        if dialect is None or method != "POST":
            served = " and ".join(f"POST {one.path}" for one in DIALECTS.values())
            problem = f"nothing answers {method} {url.partition('?')[0]}; a fake serves {served}"
            return self._refuse(DIALECTS["anthropic"], 404, problem)  # both SDKs read this form
        try:
            data = json.loads(body)
            request = dialect.read_request(data)
        except MISREAD as error:
            return self._refuse(dialect, 400, f"the request to {path} is malformed: {error!r}")
        named = {name.lower(): value for name, value in headers.items()}
        request = replace(request, body=data, headers=named)
        return render(dialect, request, self.decide(request), len(body))

    def _refuse(self, dialect: Dialect, status: int, problem: str) -> Response:
        self.complain(problem)
        return _error(dialect, HttpError(status, problem))


def render(dialect: Dialect, request: Request, answer: Answer, request_size: int) -> Response:
    if isinstance(answer, HttpError):
        return _error(dialect, answer)
    reply = answer.reply if isinstance(answer, Cut) else answer
    ids = (f"call_{len(request.messages)}_{index}" for index in count())
    reply = replace(reply, calls=[replace(call, id=call.id or next(ids)) for call in reply.calls])
    usage = reply.usage or estimate(request_size, reply)
    if request.body.get("stream"):
        headers, parts = _EVENTS, list(dialect.stream_reply(request, reply, usage))
    else:
        text = json.dumps(dialect.write_reply(request, reply, usage))
        headers, parts = _JSON, [text[: len(text) // 2], text[len(text) // 2 :]]
    chunks = [part.encode() for part in parts]
    if isinstance(answer, Cut):
        return Response(200, headers, chunks[: len(chunks) // 2], is_cut=True)
    return Response(200, headers, chunks)


def _error(dialect: Dialect, error: HttpError) -> Response:
    wait = {
        "retry-after-ms": f"{error.retry_after * 1000:g}",
        "retry-after": str(int(error.retry_after)),
    }
    return Response(error.status, _JSON | wait, [json.dumps(dialect.write_error(error)).encode()])
