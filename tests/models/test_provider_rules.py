"""Recording against stand-ins that refuse whatever each provider's documentation says it refuses.

They read and write the JSON themselves, so they share no mistake with the package's own formats.
"""

import json
from contextlib import ExitStack

import pytest
from lab import summary

from pytest_agentteams import HttpError
from pytest_agentteams.models import api
from pytest_agentteams.models.scripted import listed
from pytest_agentteams.wire.endpoint import Response
from pytest_agentteams.wire.loopback import serve

KEYS = {"host": "claude-code"}


class RefusedError(Exception):
    pass


def require(condition, message, status=400):
    if not condition:
        raise RefusedError(status, message)


def require_types(schema):
    require("type" in schema or "anyOf" in schema, "a schema must have a 'type' key")
    require(schema.get("type") != "array" or "items" in schema, "array schema missing items")
    inner = [*schema.get("anyOf", ()), *schema.get("properties", {}).values()]
    for part in inner + ([schema["items"]] if "items" in schema else []):
        require_types(part)


class Server:
    """Calls TaskList twice at once, and then ends its turn. `ending` changes the last reply."""

    def __init__(self, **ending):
        self.ending = ending
        self.paths, self.bodies = [], []

    def respond(self, method, url, headers, body):
        self.paths.append(url)
        self.bodies.append(json.loads(body))
        try:
            status, answer = 200, self.answer(url, self.bodies[-1])
        except RefusedError as error:
            status, answer = error.args[0], {"error": {"message": error.args[1]}}
        return Response(status, {"content-type": "application/json"}, [json.dumps(answer).encode()])


class CurrentOpenAI(Server):
    def answer(self, path, body):
        require(path == "/v1/responses", "Function tools are not supported here; use /v1/responses")
        allowed = {"model", "input", "instructions", "tools", "store", "max_output_tokens"}
        require(set(body) <= allowed, "Unknown parameter")
        for tool in body["tools"]:
            require(tool["type"] == "function" and "name" in tool, "Missing 'tools[0].name'")
            require(tool.get("strict") is False, "strict mode needs every property to be required")
            require_types(tool["parameters"])
        items = body["input"]
        kinds = [item.get("type") for item in items]
        calls = [item["call_id"] for item in items if item.get("type") == "function_call"]
        outputs = [item["call_id"] for item in items if item.get("type") == "function_call_output"]
        require(calls == outputs, "No tool output found for function call")
        usage = {"input_tokens": 50, "output_tokens": 9}
        thought = {"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "gAAA"}
        if not calls:
            call = {"type": "function_call", "name": "TaskList", "arguments": "{}"}
            made = [call | {"id": f"fc_{n}", "call_id": f"call_{n}"} for n in (1, 2)]
            return {"status": "completed", "output": [thought, *made], "usage": usage}
        before = items[kinds.index("function_call") - 1]
        require(before.get("type") == "reasoning", "provided without its required 'reasoning' item")
        require(before == thought or body["store"], "Items are not persisted", 404)
        content = [{"type": "output_text", "text": "Done."}]
        said = {"type": "message", "role": "assistant", "content": content}
        return {"status": "completed", "output": [said], "usage": usage} | self.ending


class ChatOnly(Server):
    def answer(self, path, body):
        require(path == "/v1/chat/completions", "Not Found", 404)
        require(body["max_completion_tokens"] <= 16384, "max_completion_tokens is too large")
        for tool in body["tools"]:
            require_types(tool["function"]["parameters"])
        message, ending = {"role": "assistant", "content": "Done."}, self.ending
        if body["messages"][-1]["role"] != "tool":
            function = {"name": "TaskList", "arguments": "{}"}
            calls = [{"id": id, "type": "function", "function": function} for id in "ab"]
            message, ending = {"role": "assistant", "content": None, "tool_calls": calls}, {}
        choice = {"message": message, "finish_reason": "stop"} | ending
        return {"choices": [choice], "usage": {"prompt_tokens": 50, "completion_tokens": 9}}


class Anthropic(Server):
    def answer(self, path, body):
        require(path == "/v1/messages", "Not Found", 404)
        for tool in body["tools"]:
            require_types(tool["input_schema"])
        turns = body["messages"]
        require(all(turn["content"] for turn in turns), "messages must have non-empty content")
        is_cached = body.get("cache_control") == {"type": "ephemeral"} and len(turns) > 1
        usage = {"cache_read_input_tokens": 45 * is_cached, "output_tokens": 9}
        usage["input_tokens"] = 50 - usage["cache_read_input_tokens"]
        thought = {"type": "thinking", "thinking": "", "signature": "x"}
        if len(turns) == 1:
            calls = [{"type": "tool_use", "id": id, "name": "TaskList", "input": {}} for id in "ab"]
            return {"content": [thought, *calls], "stop_reason": "tool_use", "usage": usage}
        require(turns[1]["content"][0] == thought, "thinking blocks cannot be modified")
        answered = [block.get("tool_use_id") for block in turns[2]["content"][:2]]
        require(answered == ["a", "b"], "tool_use ids were found without tool_result blocks")
        said = [{"type": "text", "text": "Done."}]
        return {"content": said, "stop_reason": "end_turn", "usage": usage} | self.ending


@pytest.fixture
def record(lab):
    def run(provider, server):
        lab.provider, lab.url = provider, stack.enter_context(serve(server))
        return lab.run(record=True, keys=KEYS)

    with ExitStack() as stack:
        yield run


@pytest.mark.parametrize(
    ("provider", "server", "paths"),
    [
        ("openai", CurrentOpenAI, ["responses"] * 2),
        ("openai", ChatOnly, ["responses", "completions", "completions"]),
        ("openai-chat", ChatOnly, ["completions"] * 2),
        ("anthropic", Anthropic, ["messages"] * 2),
    ],
)
def test_each_provider_takes_our_requests(lab, record, provider, server, paths):
    server = server()
    run = record(provider, server)
    assert (run.trial.halt, run.call_count, run.trial.usage) == (None, 2, (100, 18))
    assert [path.rpartition("/")[2] for path in server.paths] == paths
    assert repr(lab.run(keys=KEYS).events) == repr(run.events)


def test_anthropic_is_asked_to_cache_and_openai_to_store_nothing(record):
    anthropic, openai = Anthropic(), CurrentOpenAI()
    record("anthropic", anthropic)
    record("openai", openai)
    assert all(body["cache_control"] == {"type": "ephemeral"} for body in anthropic.bodies)
    assert all(body["store"] is False for body in openai.bodies)


@pytest.mark.parametrize(
    ("provider", "server", "reason"),
    [
        ("anthropic", Anthropic(stop_reason="schema_enforcement_failed"), "schema_enforcement"),
        ("anthropic", Anthropic(stop_reason="something_new"), "something_new"),
        ("openai", ChatOnly(finish_reason="error"), "did not finish its reply: error"),
        ("openai", CurrentOpenAI(status="failed", error={"message": "It broke."}), "It broke."),
        (
            "openai",
            CurrentOpenAI(status="incomplete", incomplete_details={"reason": "max_messages"}),
            "max_messages",
        ),
    ],
)
def test_an_unfinished_reply_is_neither_played_nor_saved(lab, record, provider, server, reason):
    run = record(provider, server)
    assert (run.verdict, reason in run.trial.halt) == ("inconclusive", True)
    assert not lab.cassette.exists()


@pytest.fixture
def waits(monkeypatch):
    class Time:
        slept = []
        sleep = slept.append

    monkeypatch.setattr(api, "time", Time)
    return Time.slept


def test_a_rate_limit_is_waited_out(lab, provider, waits):
    lab.provider, lab.decide = provider.name, listed([*[HttpError(429)] * 7, "Done."])
    assert summary(lab.run(record=True))["decided"] == 1
    assert waits == [api.MIN_WAIT] * 2


def test_waiting_has_an_end_and_is_not_for_a_spent_quota(lab, waits, monkeypatch):
    lab.decide = lambda request: HttpError(429, "insufficient_quota")
    assert (lab.run(record=True).verdict, waits) == ("inconclusive", [])
    monkeypatch.setattr(api, "MAX_WAIT", 50)
    lab.decide = lambda request: HttpError(429)
    assert (lab.run(record=True).verdict, sum(waits)) == ("inconclusive", 40)
