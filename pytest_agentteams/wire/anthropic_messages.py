"""Anthropic's messages."""

import json
from collections.abc import Iterable, Iterator
from itertools import groupby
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
    named_event,
    pieces,
    text_of,
)
from .provider import Provider, UnfinishedError

_REASONS = {Finish.LENGTH: "max_tokens", Finish.REFUSAL: "refusal"}
_FINISHES = {
    **dict.fromkeys(("end_turn", "tool_use", "stop_sequence"), Finish.DONE),
    **{reason: finish for finish, reason in _REASONS.items()},
    "model_context_window_exceeded": Finish.LENGTH,
}
_INPUTS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
_ERRORS = {
    401: "authentication_error",
    402: "billing_error",
    403: "permission_error",
    404: "not_found_error",
    409: "conflict_error",
    429: "rate_limit_error",
    504: "timeout_error",
    529: "overloaded_error",
}


class AnthropicMessages(Provider):
    """The format of Anthropic's messages."""

    sdk = "anthropic"
    client = "Anthropic"
    root = ""
    path = "/v1/messages"

    def read_request(self, body: Json) -> Request:
        return Request(
            body["model"],
            text_of(body.get("system")),
            [message for turn in body["messages"] for message in _read_turn(turn)],
            [
                ToolSpec(tool["name"], tool.get("description", ""), tool.get("input_schema", {}))
                for tool in body.get("tools") or ()
            ],
        )

    def write_reply(self, request: Request, reply: Reply, usage: Usage) -> Json:
        return {
            "id": f"msg_{len(request.messages)}",
            "type": "message",
            "role": "assistant",
            "model": request.model,
            "content": _blocks(reply),
            "stop_reason": _REASONS.get(reply.finish, "tool_use" if reply.calls else "end_turn"),
            "stop_sequence": None,
            "usage": {"input_tokens": usage.input, "output_tokens": usage.output},
        }

    def stream_reply(self, request: Request, reply: Reply, usage: Usage) -> Iterator[str]:
        opening = self.write_reply(request, reply, usage._replace(output=1))
        ending = {key: opening[key] for key in ("stop_reason", "stop_sequence")}
        yield named_event("message_start", message=opening | {"content": [], "stop_reason": None})
        for index, (block, deltas) in enumerate(_streamed_blocks(reply)):
            yield named_event("content_block_start", index=index, content_block=block)
            for delta in deltas:
                yield named_event("content_block_delta", index=index, delta=delta)
            yield named_event("content_block_stop", index=index)
        yield named_event("message_delta", delta=ending, usage={"output_tokens": usage.output})
        yield named_event("message_stop")

    def write_error(self, error: HttpError) -> Json:
        other = "api_error" if error.status >= 500 else "invalid_request_error"
        kind = _ERRORS.get(error.status, other)
        return {"type": "error", "error": {"type": kind, "message": error.message}}

    def write_request(self, request: Request, max_tokens: int) -> Json:
        turns = groupby(request.messages, lambda message: isinstance(message, Reply))
        return {
            "model": request.model,
            "max_tokens": max_tokens,
            "cache_control": {"type": "ephemeral"},  # or each call pays for the whole conversation
            "system": request.system,
            "messages": [
                {
                    "role": "assistant" if is_reply else "user",
                    "content": [block for message in turn for block in _blocks(message)],
                }
                for is_reply, turn in turns
            ],
            "tools": [
                {"name": name, "description": description, "input_schema": schema}
                for name, description, schema in request.tools
            ],
        }

    def send(self, client: Any, body: Json) -> Any:
        # `extra_body` spares the SDK a walk over the whole conversation at each request.
        return client.messages.with_raw_response.create(
            model=body["model"], max_tokens=body["max_tokens"], messages=[], extra_body=body
        )

    def read_reply(self, body: Json) -> Reply:
        content, usage = body["content"], body.get("usage")
        if body["stop_reason"] not in _FINISHES:
            raise UnfinishedError(body["stop_reason"])
        return Reply(
            text_of(content),
            _read_calls(content),
            _FINISHES[body["stop_reason"]],
            usage_of(usage) if usage else None,
            {"content": content},
        )


def usage_of(usage: Json) -> Usage:
    read = sum(usage.get(key) or 0 for key in _INPUTS)
    return Usage(int(read), int(usage["output_tokens"]))


def _read_turn(turn: Json) -> Iterator[Message]:
    content = turn["content"]
    blocks = [{"type": "text", "text": content}] if isinstance(content, str) else content
    if turn["role"] == "assistant":
        yield Reply(text_of(blocks), _read_calls(blocks))
        return
    for block in blocks:
        if block["type"] == "tool_result":
            text = text_of(block.get("content"))
            yield ToolResult(block["tool_use_id"], text, bool(block.get("is_error")))
        elif block["type"] == "text":
            yield UserText(block["text"])


def _read_calls(blocks: Iterable[Json]) -> list[ToolCall]:
    return [
        ToolCall(str(block["name"]), json.dumps(block["input"], ensure_ascii=False), block["id"])
        for block in blocks
        if block["type"] == "tool_use"
    ]


def _blocks(message: Message) -> list[Json]:
    if isinstance(message, ToolResult):
        result = {"tool_use_id": message.call_id, "content": message.text}
        return [{"type": "tool_result", **result, "is_error": message.is_error}]
    text = [{"type": "text", "text": message.text}] if message.text else []
    if isinstance(message, UserText):
        return text
    if message.original:
        return list(message.original["content"])
    # Only a stream can carry broken JSON. Here it stands as text, where an object should be.
    inputs = (call.arguments if call.args is None else call.args for call in message.calls)
    return [*text, *map(_tool_use, message.calls, inputs)]


def _tool_use(call: ToolCall, input: object) -> Json:
    return {"type": "tool_use", "id": call.id, "name": call.name, "input": input}


def _streamed_blocks(reply: Reply) -> Iterator[tuple[Json, list[Json]]]:
    if reply.text:
        deltas = [{"type": "text_delta", "text": piece} for piece in pieces(reply.text)]
        yield {"type": "text", "text": ""}, deltas
    for call in reply.calls:
        parts = pieces(call.arguments)
        deltas = [{"type": "input_json_delta", "partial_json": part} for part in parts]
        yield _tool_use(call, {}), deltas
