import asyncio
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from threading import Event

import httpx
import httpx2
import openai
import pytest
from sdk_clients import OpenAI

from pytest_agentteams import Call, Crash, InputError, Result, Say, Think, new_team
from pytest_agentteams.core.agent import Answer, Attempt, Choose, GiveUp, Review
from pytest_agentteams.hosts import find_host, prompting_of
from pytest_agentteams.models.scripted import listed
from pytest_agentteams.wire.chat import Cut, Finish, HttpError, Reply, ToolCall, Usage
from pytest_agentteams.wire.endpoint import Endpoint
from pytest_agentteams.wire.loopback import serve

LONG = 'Zürich 🌧 "quoted"\n\ndata: [DONE]\u2028' * 4
either_way = pytest.mark.parametrize("stream", [False, True], ids=["whole", "stream"])


def forecaster(me):
    found, missing = yield [Call("weather", city=me.mail[0].text), Call("weather", city="Atlantis")]
    yield Think(60)
    again = yield Call("weather", city="Oslo")
    assert me.now > 60_000
    yield Say(f"{found.value['city']} | {missing.error} | {again.value['city']}")


def look_up(calls):
    for id, _, args in reversed(calls):
        is_lost = args["city"] == "Atlantis"
        yield id, "Error: sunk" if is_lost else json.dumps(args), is_lost


@either_way
@pytest.mark.parametrize("is_async", [False, True], ids=["sync", "async"])
def test_a_tool_calling_conversation(fake_model, provider, stream, is_async):
    fake_model.play(forecaster)
    chat, reasons = provider(stream=stream, is_async=is_async).say(LONG), []

    async def converse():
        while True:
            text, calls = await chat.ask_async() if is_async else chat.ask()
            reasons.append(chat.reason)
            if not calls:
                return text
            chat.answer(look_up(calls))

    assert asyncio.run(converse()) == f"{LONG} | Error: sunk | Oslo"
    assert reasons == [provider.reasons[0], provider.reasons[0], provider.reasons[1]]
    assert [request.tools[0].name for request in fake_model.requests] == ["weather"] * 3


@either_way
def test_text_calls_and_usage_in_one_reply(fake_model, provider, stream):
    fake_model.play([Reply("Looking.", [ToolCall("weather", "{}", "mine")], usage=Usage(70, 5))])
    chat = provider(stream=stream).say("Hi")
    assert chat.ask() == ("Looking.", [("mine", "weather", {})])
    assert chat.tokens == (70, 5)


def calling(me):
    yield [Call("weather"), Call("wether")]


@pytest.mark.parametrize("script", [[Call("wether")], [Cut(Call("wether"))], calling])
@pytest.mark.parametrize(("tools", "why"), [(["weather"], "only weather"), ([], "no tools")])
def test_a_script_calls_only_what_is_offered(fake_model, provider, script, tools, why):
    fake_model.play(script)
    with pytest.raises(provider.sdk.BadRequestError):
        provider(tools=tools).say("Hi").ask()
    with pytest.raises(InputError, match=f"but the request offers {why}"):
        fake_model.verify()


def test_a_written_out_reply_may_make_up_a_tool(fake_model):
    fake_model.play([Reply(calls=[ToolCall("made_up", "{}")])])
    assert OpenAI().say("Hi").ask()[1][0][1] == "made_up"


def test_a_verdict_is_silent_and_an_ending_is_text(fake_model):
    def reviewer(me):
        yield Review("task-1", approved=True)
        word = yield Choose("All", "Half")
        assert (yield Attempt("the tests"))
        yield Answer(f"{word} done.")
        yield GiveUp(f"Stuck in turn {me.turn}.")

    fake_model.play(reviewer)
    chat = OpenAI()
    assert [chat.say("Go").ask()[0] for _ in range(2)] == ["All done.", "Stuck in turn 2."]


def test_stop_reasons(fake_model, provider):
    fake_model.play([Reply("a", finish=Finish.LENGTH), Reply("b", finish=Finish.REFUSAL)])
    chat = provider()
    for reason in provider.reasons[2:]:
        chat.say("Hi").ask()
        assert chat.reason == reason


@pytest.mark.parametrize(
    ("status", "error", "attempts"),
    [
        (400, "BadRequestError", 1),
        (401, "AuthenticationError", 1),
        (408, "APIStatusError", 3),
        (409, "ConflictError", 3),
        (429, "RateLimitError", 3),
        (500, "InternalServerError", 3),
    ],
)
def test_the_sdk_raises_and_retries_as_it_does(fake_model, provider, status, error, attempts):
    fake_model.play([HttpError(status, "No.")] * 3)
    with pytest.raises(getattr(provider.sdk, error), match=r"No\."):
        provider().say("Hi").ask()
    assert len(fake_model.requests) == attempts


def test_the_sdk_waits_as_long_as_it_is_told(fake_model, provider, monkeypatch):
    waits = []
    monkeypatch.setattr("time.sleep", waits.append)
    fake_model.play([HttpError(503, retry_after=2.5), "Back."])
    assert provider().say("Hi").ask() == ("Back.", [])
    assert sum(waits) == pytest.approx(2.5, abs=0.2)


def test_a_retry_brings_no_mail_twice_and_a_crash_ends_the_turn(fake_model, provider):
    def flaky(me):
        result = yield Call("weather", city="Oslo")
        yield HttpError(429)
        yield Crash()
        yield f"{result.value['city']}, turn {me.turn}, {[mail.text for mail in me.mail]}"

    fake_model.play(flaky)
    chat = provider().say("one")
    chat.answer(look_up(chat.ask()[1]))
    with pytest.raises(provider.sdk.BadRequestError):
        chat.say("two").ask()
    assert chat.say("three").ask()[0] == "Oslo, turn 2, ['one', 'two', 'three']"


@either_way
@pytest.mark.parametrize("is_async", [False, True], ids=["sync", "async"])
def test_a_cut_fails_through_respx_as_on_a_socket(request, provider, stream, is_async):
    def failure(**options):
        chat = provider(stream=stream, is_async=is_async, max_retries=0, **options).say("Hi")
        with pytest.raises((provider.sdk.APIConnectionError, httpx2.TransportError)) as caught:
            asyncio.run(chat.ask_async()) if is_async else chat.ask()
        return caught.type

    with serve(Endpoint(listed([Cut(Reply(LONG))]))) as url:
        on_a_socket = failure(base_url=url + provider.root, api_key="dummy")
    request.getfixturevalue("fake_model").play([Cut(LONG)])
    assert failure() is on_a_socket


def test_scripts_are_chosen_by_model_or_by_a_test(fake_model):
    fake_model.play(["small"], when="mini")
    fake_model.play(["asked"], when=lambda request: request.news[0].text.endswith("?"))
    fake_model.play(["other"])
    assert OpenAI().say("Hi").ask()[0] == "other"
    assert OpenAI().say("Hi?").ask()[0] == "asked"
    assert OpenAI(model="mini").say("Hi?").ask()[0] == "small"


def test_no_request_reaches_the_server_that_it_names(fake_model, provider):
    reached = []
    with serve(Endpoint(reached.append, reached.append)) as url:
        chat = provider(base_url=url + provider.root).say("Hi")
        with pytest.raises(provider.sdk.BadRequestError):
            chat.ask()
        with pytest.raises(InputError, match="no script answers"):
            fake_model.verify()
        for library in (httpx, httpx2):
            assert library.get(f"{url}/other?key=secret").status_code == 404
            with pytest.raises(InputError, match=f"nothing answers GET {url}/other;"):
                fake_model.verify()
        fake_model.router.get(f"{url}/other").respond(text="mocked")
        assert httpx2.get(f"{url}/other").text == "mocked"
    assert reached == []


@pytest.mark.parametrize(
    ("messages", "problem"),
    [
        ([{"role": "user", "content": "Hi"}], "all 0 scripted replies"),
        ([{"role": "tool", "tool_call_id": "x", "content": ""}], "answers no call"),
        (
            [
                {
                    "role": "assistant",
                    "tool_calls": [{"id": "x", "function": {"name": "a", "arguments": ""}}],
                }
            ],
            "not followed by its result",
        ),
        ([{"role": "robot"}], "malformed"),
        ([7], "malformed"),
    ],
)
def test_a_request_that_a_provider_would_refuse(fake_model, messages, problem):
    fake_model.play([])
    with pytest.raises(openai.BadRequestError, match=problem):
        openai.OpenAI().chat.completions.create(model="any", messages=messages)
    with pytest.raises(InputError, match=problem):
        fake_model.verify()


@pytest.mark.parametrize(
    ("fake", "keys", "problem"),
    [
        ([7], {}, "7 is not a reply"),
        (lambda me: "Hi", {}, "has to be a generator"),
        ("drifter", {}, "needs a `scenario` or a `plan`"),
        ("drfter", {"name": "a", "plan": {"job": {"by": "a"}}}, "did you mean 'drifter'"),
        (None, {"scenario": "two-claims"}, "has steps"),
    ],
)
def test_a_fake_that_cannot_play(fake_model, fake, keys, problem):
    with pytest.raises(InputError, match=problem):
        fake_model.play(fake, **keys)


@pytest.mark.parametrize(("fake", "strays"), [(None, 0), ({"fake": "drifter", "path": "x.cfg"}, 1)])
def test_library_parts_play_for_an_orchestrator(fake_model, provider, fake, strays):
    """The orchestrator is a DSH team driven by hand, with every member behind the SDK."""
    plan = {"parser": {"by": "impl", "writes": ["src"]}}
    fake_model.play(when="lead", plan=plan, team={"lead": {"with": ["end-turn"]}})
    fake_model.play(fake, name="impl", when="impl", plan=plan)
    team, prompting = new_team(plan=plan), prompting_of(find_host("dsh"))
    tools = list(find_host("dsh").catalogue.tools)
    chats = {name: provider(model=name, tools=tools) for name in ("lead", "impl")}
    read = dict.fromkeys(chats, 0)
    while team.running:
        name = team.running[0]
        for mail in team.mail(name)[read[name] :]:
            chats[name].say(prompting.show_mail(mail))
        read[name] = len(team.mail(name))
        text, calls = chats[name].ask()
        for id, tool, args in calls:
            call = team.call(name, tool, args)
            result = Result(call.ok, call.result, call.refusal.message if call.refusal else "")
            chats[name].answer([(id, prompting.show_result(result), not call.ok)])
        if not calls:
            team.say(name, text)
    run = team.judge()
    assert run.outcome == "delivered"
    assert len(run.found("out-of-scope-write")) == strays
    assert "x.cfg" not in run.files


def test_another_process_is_served_on_loopback(fake_model):
    fake_model.play(["Hello, child."])
    child = """if True:
        import json, os, urllib.request as web
        body = json.dumps({"model": "any", "messages": [], "stream": True}).encode()
        print(web.urlopen(os.environ["ANTHROPIC_BASE_URL"] + "/v1/messages?beta=true", body).read())
    """
    env = {"PATH": os.environ["PATH"], **fake_model.env}
    output = subprocess.check_output([sys.executable, "-c", child], env=env, text=True)
    assert "Hello, child." in output
    assert "event: message_stop" in output


def test_a_held_reply_holds_up_no_other(provider):
    arrived, released = Event(), Event()

    def decide(request):
        if request.headers["x-who"] == "slow":
            arrived.set()
            assert released.wait(30)
        return Reply(request.headers["x-who"])

    with serve(Endpoint(decide)) as url, ThreadPoolExecutor() as pool:
        options = {"base_url": url + provider.root, "api_key": "dummy", "stream": True}
        slow, quick = (provider(default_headers={"X-Who": n}, **options) for n in ("slow", "quick"))
        held = pool.submit(slow.say("Hi").ask)
        assert arrived.wait(30)
        assert quick.say("Hi").ask()[0] == "quick"
        assert not held.done()
        released.set()
        assert held.result()[0] == "slow"


def test_a_response_can_follow_a_stored_one_by_its_id(fake_model):
    def forecaster(me):
        result = yield Call("weather", city=me.mail[0].text)
        yield f"It is {result.value}."

    fake_model.play(forecaster)
    tools = [{"type": "function", "name": "weather", "parameters": {}, "strict": False}]
    create = partial(openai.OpenAI().responses.create, model="any", tools=tools)
    first = create(input="Oslo")
    result = {"type": "function_call_output", "call_id": first.output[0].call_id, "output": "wet"}
    assert create(input=[result], previous_response_id=first.id).output_text == "It is wet."
