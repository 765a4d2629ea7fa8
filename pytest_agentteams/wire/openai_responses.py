"""OpenAI's Responses API, which its current models need in order to call tools."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

from .chat import (
    Finish,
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
)
from .openai_chat import SYSTEM_ROLES, OpenAIProvider
from .provider import UnfinishedError

_REASONS = {Finish.LENGTH: "max_output_tokens", Finish.REFUSAL: "content_filter"}
_FINISHES = {reason: finish for finish, reason in _REASONS.items()}


class OpenAIResponses(OpenAIProvider):
    """The format of the Responses API. A conversation is a flat list of items."""

    path = "/responses"

    def read_request(self, body: Json) -> Request:
        items = body["input"]
        if isinstance(items, str):
            items = [{"role": "user", "content": items}]
        system = [body.get("instructions")]
        system += [_text(item["content"]) for item in items if item.get("role") in SYSTEM_ROLES]
        return Request(
            body["model"],
            "\n".join(filter(None, system)),
            list(_read_items(item for item in items if item.get("role") not in SYSTEM_ROLES)),
            [
                ToolSpec(tool["name"], tool.get("description") or "", tool.get("parameters") or {})
                for tool in body.get("tools") or ()
                if tool["type"] == "function"
            ],
        )

    def follows(self, body: Json) -> str | None:
        previous: str | None = body.get("previous_response_id")
        return previous

    def write_reply(self, request: Request, reply: Reply, usage: Usage) -> Json:
        reason = _REASONS.get(reply.finish)
        return {
            "id": request.reply_id,
            "object": "response",
            "created_at": 0,
            "model": request.model,
            "status": "incomplete" if reason else "completed",
            "incomplete_details": {"reason": reason} if reason else None,
            "output": list(_output(reply, request.reply_id)),
            "parallel_tool_calls": True,
            "tool_choice": "auto",
            "tools": [],
            "usage": {
                "input_tokens": usage.input,
                "input_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 0},
                "output_tokens": usage.output,
                "output_tokens_details": {"reasoning_tokens": 0},
                "total_tokens": sum(usage),
            },
        }

    def stream_reply(self, request: Request, reply: Reply, usage: Usage) -> Iterator[str]:
        events = _events(self.write_reply(request, reply, usage))
        for number, (kind, fields) in enumerate(events):
            yield named_event(f"response.{kind}", sequence_number=number, **fields)

    def write_request(self, request: Request, max_tokens: int) -> Json:
        return {
            "model": request.model,
            "max_output_tokens": max_tokens,
            "store": False,  # so the reasoning comes to us, encrypted, and has to be sent back
            "instructions": request.system,
            "input": [item for message in request.messages for item in _items(message)],
            "tools": [
                # Left unsaid, `strict` would make every optional argument a required one.
                {"type": "function", "strict": False, "name": name}
                | {"description": description, "parameters": schema}
                for name, description, schema in request.tools
            ],
        }

    def send(self, client: Any, body: Json) -> Any:
        # `extra_body` spares the SDK a walk over the whole conversation at each request.
        return client.responses.with_raw_response.create(model=body["model"], extra_body=body)

    def read_reply(self, body: Json) -> Reply:
        status, usage = body.get("status", "completed"), body.get("usage")
        reason = (body.get("incomplete_details") or {}).get("reason", "")
        if status != "completed" and reason not in _FINISHES:
            raise UnfinishedError(reason or (body.get("error") or {}).get("message") or status)
        output = body["output"]
        said = _read_reply(output)
        messages = [item for item in output if item["type"] == "message"]
        is_refusal = any(part["type"] == "refusal" for item in messages for part in item["content"])
        return Reply(
            said.text,
            said.calls,
            Finish.REFUSAL if is_refusal else _FINISHES.get(reason, Finish.DONE),
            Usage(int(usage["input_tokens"]), int(usage["output_tokens"])) if usage else None,
            {"output": output},
        )


def _text(content: Any) -> str:
    if isinstance(content, str):
        return content
    return "\n".join(part["text"] for part in content if "text" in part)


def _is_from_the_model(item: Json) -> bool:
    return item.get("role") == "assistant" or item.get("type") in ("function_call", "reasoning")


def _read_items(items: Iterable[Json]) -> Iterator[Message]:
    for is_reply, group in groupby(items, _is_from_the_model):
        if is_reply:
            yield _read_reply(list(group))
        else:
            yield from map(_read_input, group)


def _read_input(item: Json) -> Message:
    if item.get("type") == "function_call_output":
        text = _text(item["output"])
        return ToolResult(item["call_id"], text, text.startswith("Error"))  # it has no error flag
    if item.get("role") == "user":
        return UserText(_text(item["content"]))
    raise ValueError(f"a fake does not take an item of {item.get('role') or item.get('type')!r}")


def _read_reply(items: Sequence[Json]) -> Reply:
    texts = [_text(item["content"]) for item in items if item.get("role") == "assistant"]
    calls = [
        ToolCall(str(item["name"]), str(item["arguments"]), item["call_id"])
        for item in items
        if item.get("type") == "function_call"
    ]
    return Reply("\n".join(texts), calls)


def _items(message: Message) -> list[Json]:
    if isinstance(message, UserText):
        return [{"role": "user", "content": message.text}]
    if isinstance(message, ToolResult):
        return [
            {"type": "function_call_output", "call_id": message.call_id, "output": message.text}
        ]
    return list(message.original["output"] if message.original else _output(message, "own"))


def _output(reply: Reply, reply_id: str) -> Iterator[Json]:
    if reply.text or not reply.calls:
        part = {"type": "output_text", "text": reply.text, "annotations": []}
        message = {"type": "message", "id": f"msg_{reply_id}", "role": "assistant"}
        yield message | {"status": "completed", "content": [part]}
    for call in reply.calls:
        ids = {"id": f"fc_{call.id}", "call_id": call.id, "status": "completed"}
        yield {"type": "function_call", "name": call.name, "arguments": call.arguments, **ids}


def _events(response: Json) -> Iterator[tuple[str, Json]]:
    begun: Json = {"status": "in_progress", "output": [], "usage": None, "incomplete_details": None}
    yield "created", {"response": response | begun}
    for index, item in enumerate(response["output"]):
        place = {"output_index": index, "item_id": item["id"]}
        is_call = item["type"] == "function_call"
        empty: Json = {"arguments": ""} if is_call else {"content": []}
        opening = item | empty | {"status": "in_progress"}
        yield "output_item.added", {"output_index": index, "item": opening}
        yield from _call_events(item, place) if is_call else _text_events(item, place)
        yield "output_item.done", {"output_index": index, "item": item}
    yield response["status"], {"response": response}


def _call_events(call: Json, place: Json) -> Iterator[tuple[str, Json]]:
    for piece in pieces(call["arguments"]):
        yield "function_call_arguments.delta", place | {"delta": piece}
    whole = {"name": call["name"], "arguments": call["arguments"]}
    yield "function_call_arguments.done", place | whole


def _text_events(message: Json, place: Json) -> Iterator[tuple[str, Json]]:
    part = message["content"][0]
    place = place | {"content_index": 0}
    yield "content_part.added", place | {"part": part | {"text": ""}}
    for piece in pieces(part["text"]):
        yield "output_text.delta", place | {"delta": piece, "logprobs": []}
    yield "output_text.done", place | {"text": part["text"], "logprobs": []}
    yield "content_part.done", place | {"part": part}
