"""OpenAI's chat completions."""

import json
from collections.abc import Iterator
from typing import Any

from .chat import (
    Finish,
    HttpError,
    Json,
    Message,
    Reply,
    Request,
    ToolCall,
    ToolResult,
    ToolSpec,
    Usage,
    UserText,
    pieces,
    text_of,
)
from .provider import Provider, UnfinishedError

SYSTEM_ROLES = ("system", "developer")
_REASONS = {Finish.LENGTH: "length", Finish.REFUSAL: "content_filter"}
# Compatible servers have their own words for an ordinary end, or give none.
_ORDINARY = ("stop", "tool_calls", "function_call", "eos", "eos_token", "end_turn", "", None)
_FINISHES: dict[str | None, Finish] = {
    **dict.fromkeys(_ORDINARY, Finish.DONE),
    **{reason: finish for finish, reason in _REASONS.items()},
}


class OpenAIProvider(Provider):
    """What OpenAI's two formats share."""

    sdk = "openai"
    client = "OpenAI"
    root = "/v1"

    def write_error(self, error: HttpError) -> Json:
        kind = "server_error" if error.status >= 500 else "invalid_request_error"
        code = "rate_limit_exceeded" if error.status == 429 else None
        return {"error": {"message": error.message, "type": kind, "param": None, "code": code}}


class OpenAIChat(OpenAIProvider):
    """The format of OpenAI's chat completions, which is all that many other servers know."""

    path = "/chat/completions"
    reply_tokens = 8192  # such servers often refuse more

    def read_request(self, body: Json) -> Request:
        messages = body["messages"]
        system = [message for message in messages if message["role"] in SYSTEM_ROLES]
        functions = [tool["function"] for tool in body.get("tools") or () if "function" in tool]
        return Request(
            body["model"],
            "\n".join(text_of(message["content"]) for message in system),
            [_read_message(message) for message in messages if message["role"] not in SYSTEM_ROLES],
            [
                ToolSpec(tool["name"], tool.get("description", ""), tool.get("parameters", {}))
                for tool in functions
            ],
        )

    def write_reply(self, request: Request, reply: Reply, usage: Usage) -> Json:
        choice = {"index": 0, "message": _write_message(reply), "finish_reason": _reason(reply)}
        return _head(request, "chat.completion") | {"choices": [choice], "usage": _usage(usage)}

    def stream_reply(self, request: Request, reply: Reply, usage: Usage) -> Iterator[str]:
        def event(**fields: Any) -> str:
            return f"data: {json.dumps(_head(request, 'chat.completion.chunk') | fields)}\n\n"

        for delta in _deltas(reply):
            yield event(choices=[{"index": 0, "delta": delta, "finish_reason": None}])
        yield event(choices=[{"index": 0, "delta": {}, "finish_reason": _reason(reply)}])
        if (request.body.get("stream_options") or {}).get("include_usage"):
            yield event(choices=[], usage=_usage(usage))
        yield "data: [DONE]\n\n"

    def write_request(self, request: Request, max_tokens: int) -> Json:
        system = {"role": "system", "content": request.system}
        return {
            "model": request.model,
            "max_completion_tokens": max_tokens,
            "messages": [system, *map(_write_message, request.messages)],
            "tools": [
                {
                    "type": "function",
                    "function": {"name": name, "description": description, "parameters": schema},
                }
                for name, description, schema in request.tools
            ],
        }

    def send(self, client: Any, body: Json) -> Any:
        # `extra_body` spares the SDK a walk over the whole conversation at each request.
        create = client.chat.completions.with_raw_response.create
        return create(model=body["model"], messages=[], extra_body=body)

    def read_reply(self, body: Json) -> Reply:
        choice, usage = body["choices"][0], body.get("usage")
        message = choice["message"]
        finish = _FINISHES.get(choice.get("finish_reason"))
        if finish is None:
            raise UnfinishedError(choice["finish_reason"])
        return Reply(
            text_of(message.get("content")),
            _read_calls(message),
            Finish.REFUSAL if message.get("refusal") else finish,
            Usage(int(usage["prompt_tokens"]), int(usage["completion_tokens"])) if usage else None,
            {key: value for key, value in message.items() if value or key == "content"},
        )


def _read_message(message: Json) -> Message:
    text = text_of(message.get("content"))
    match message["role"]:
        case "assistant":
            return Reply(text, _read_calls(message))
        case "tool":  # this format has no flag for an error
            return ToolResult(message["tool_call_id"], text, text.startswith("Error"))
        case "user":
            return UserText(text)
    raise ValueError(f"there is no role {message['role']!r}")


def _read_calls(message: Json) -> list[ToolCall]:
    calls = ((call["function"], call["id"]) for call in message.get("tool_calls") or ())
    return [ToolCall(str(call["name"]), _as_text(call["arguments"]), id) for call, id in calls]


def _as_text(arguments: object) -> str:
    """Some compatible servers send the object itself."""
    return arguments if isinstance(arguments, str) else json.dumps(arguments)


def _write_message(message: Message) -> Json:
    if isinstance(message, UserText):
        return {"role": "user", "content": message.text}
    if isinstance(message, ToolResult):
        return {"role": "tool", "tool_call_id": message.call_id, "content": message.text}
    if message.original:
        return message.original
    if not message.calls:
        return {"role": "assistant", "content": message.text}
    calls = [_write_call(call, call.arguments) for call in message.calls]
    return {"role": "assistant", "content": message.text or None, "tool_calls": calls}


def _write_call(call: ToolCall, arguments: str) -> Json:
    function = {"name": call.name, "arguments": arguments}
    return {"id": call.id, "type": "function", "function": function}


def _deltas(reply: Reply) -> Iterator[Json]:
    yield {"role": "assistant", "content": None if reply.calls and not reply.text else ""}
    for piece in pieces(reply.text):
        yield {"content": piece}
    for index, call in enumerate(reply.calls):
        yield {"tool_calls": [{"index": index} | _write_call(call, "")]}
        for piece in pieces(call.arguments):
            yield {"tool_calls": [{"index": index, "function": {"arguments": piece}}]}


def _head(request: Request, kind: str) -> Json:
    name = f"chatcmpl-{len(request.messages)}"
    return {"id": name, "object": kind, "created": 0, "model": request.model}


def _reason(reply: Reply) -> str:
    return _REASONS.get(reply.finish, "tool_calls" if reply.calls else "stop")


def _usage(usage: Usage) -> Json:
    return {
        "prompt_tokens": usage.input,
        "completion_tokens": usage.output,
        "total_tokens": sum(usage),
    }
