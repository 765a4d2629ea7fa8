"""The "real" model here is a script on a loopback server, reached through the official SDKs."""

import json
import time
from dataclasses import replace

import pytest
from lab import summary
from stand_in import KEY, StandIn, write_skill

from pytest_agentteams import InputError, Say
from pytest_agentteams.models.evidence import Series, difference, wilson
from pytest_agentteams.models.report import explain_trials, tally_trials, trials_record
from pytest_agentteams.models.scripted import listed
from pytest_agentteams.wire.chat import Finish, HttpError, Reply, ToolCall, Usage
from pytest_agentteams.wire.endpoint import PROVIDERS


@pytest.mark.parametrize("role", ["lead", "impl"])
def test_record_and_replay(lab, provider, monkeypatch, role):
    lab.provider, lab.decide = provider.name, StandIn(role)
    recorded = lab.run(record=True, role=role, trials=2)
    asked, text = len(lab.requests), lab.cassette.read_text()
    monkeypatch.delenv(f"{provider.sdk.__name__.upper()}_API_KEY")
    replayed = lab.run(role=role, trials=2)
    assert (recorded.verdict, recorded.outcome) == ("pass", "delivered")
    assert summary(recorded)["calls"] == asked == len(lab.requests)
    assert summary(replayed) == summary(recorded) | {"live": 0}
    assert repr(replayed.events) == repr(recorded.events)
    assert KEY not in text
    assert lab.url not in text


@pytest.mark.parametrize("host", ["claude-code", "claude-code@2.1.177"])
@pytest.mark.parametrize("role", ["lead", "impl"])
def test_claude_code_shows_a_skill_and_mail_in_its_own_way(lab, host, role):
    text = "---\nname: x\ndescription: Use: often.\nwhen_to_use: Now.\n---\nBe kind.$ARGUMENTS"
    (lab.skill / "SKILL.md").write_text(text)
    lab.provider, lab.decide = "anthropic", StandIn(role, host)
    run = lab.run(record=True, role=role, keys={"host": host})
    assert (run.verdict, run.outcome) == ("pass", "delivered")
    assert lab.requests[0].system.endswith("- lead: Use: often. Now.")
    assert lab.requests[1].news[1].text.endswith("skills/lead\n\nBe kind.")
    assert any("<teammate-message teammate_id=" in one.text for one in lab.requests[-1].messages)
    assert lab.run(role=role, keys={"host": host}).verdict == "pass"


def test_the_model_sees_what_the_host_would_show(lab):
    lab.run(record=True, keys={"commands": {"make": {}}, "acceptance": "make"})
    first, second, last = lab.requests[0], lab.requests[1], lab.requests[-1]
    assert "- team-lead: Leads a team." in first.system
    assert "Check the board." not in repr(first)
    assert "`make` succeeds" in first.messages[1].text
    assert "Check the board." in second.news[0].text
    assert any(one.text.startswith("Team message from impl:\n") for one in last.messages)
    update = next(tool.schema for tool in first.tools if tool.name == "team_task_update")
    assert update["required"] == ["task_id", "expected_revision", "action"]
    assert "claim" in update["properties"]["action"]["enum"]


def test_a_link_out_of_the_repository_is_never_sent(lab, tmp_path_factory):
    private = tmp_path_factory.mktemp("elsewhere") / "diary.md"
    private.write_text("Private.")
    (lab.skill / "notes.md").symlink_to(private)
    with pytest.raises(InputError, match=r"notes\.md: .* inside the repository"):
        lab.run(record=True)
    assert not lab.requests


def test_a_failing_provider_is_inconclusive_and_is_not_recorded(lab, provider):
    lab.provider, lab.decide = provider.name, lambda request: HttpError(500, f"Bad {KEY}\x1b[2J")
    run = lab.run(record=True, trials=5)
    assert (run.verdict, summary(run)["decided"], len(lab.requests)) == ("inconclusive", 0, 3)
    assert "InternalServerError" in explain_trials(run)
    assert KEY not in explain_trials(run)
    assert "\x1b" not in explain_trials(run)
    assert not lab.cassette.exists()


def test_no_key_names_the_remedy(lab, provider, monkeypatch):
    monkeypatch.setattr("os.environ", {"HOME": str(lab.folder)})
    lab.provider = provider.name
    with pytest.raises(InputError, match=f"set {provider.sdk.__name__.upper()}_API_KEY"):
        lab.run(record=True)


@pytest.mark.parametrize("key", [f"{KEY}\n", f"{KEY}\u200b"])
def test_a_badly_pasted_key_is_named_and_not_shown(lab, provider, monkeypatch, key):
    lab.provider, variable = provider.name, f"{provider.sdk.__name__.upper()}_API_KEY"
    monkeypatch.setenv(variable, key)
    with pytest.raises(InputError, match=f"^{variable} holds a line break or another stray \\w+$"):
        lab.run(record=True)


def test_a_malformed_base_url_is_refused(lab, provider):
    lab.provider = provider.name
    with pytest.raises(InputError, match=r"base URL .* cannot be used: Invalid port"):
        lab.run(record=True, base_url="http://127.0.0.1:port")


def test_a_reply_that_cannot_be_sent_back_is_inconclusive(lab, provider):
    lab.provider, lab.decide = provider.name, listed([Reply(calls=[ToolCall("\ud800", "{}")])])
    assert "cannot be sent as JSON" in lab.run(record=True).trial.halt


@pytest.mark.parametrize("host", ["captain", "flow-state"])
@pytest.mark.parametrize("role", ["lead", "impl"])
def test_without_a_skill_tool_the_body_is_in_the_prompt(lab, host, role):
    lab.decide = lambda request: Reply("Done.")
    run = lab.run(record=True, role=role, keys={"host": host})
    assert lab.requests[0].system.endswith("\n\nCheck the board.")
    assert "load the skill" not in repr(lab.requests[0].messages)
    assert run.series.skill == "lead"
    assert not any("never loaded" in problem for problem in run.unmet)


@pytest.mark.parametrize(
    ("finish", "budget", "reason", "calls"),
    [
        (Finish.DONE, {"max_calls": 4}, "4 model calls", 4),
        (Finish.DONE, {"max_tokens": 250}, "250 tokens", 3),
        (Finish.DONE, {}, "100 model calls", 100),
        (Finish.REFUSAL, {}, "refused", 1),
    ],
)
def test_budgets(lab, provider, finish, budget, reason, calls):
    reply = Reply("", [ToolCall("list_agents", "{}")], finish, Usage(90, 10))
    lab.provider, lab.decide = provider.name, lambda request: reply
    for run in (lab.run(record=True, **budget), lab.run(**budget)):
        assert (run.verdict, len(lab.requests)) == ("inconclusive", calls)
        assert reason in run.trial.halt


def test_a_reply_that_is_cut_off_is_not_saved_and_names_the_option(lab, provider):
    lab.provider, lab.decide = provider.name, lambda request: Reply("I", finish=Finish.LENGTH)
    run = lab.run(record=True, trials=3)
    assert (run.verdict, len(lab.requests)) == ("inconclusive", 1)
    assert "--agentteams-reply-tokens" in run.trial.halt
    assert not lab.cassette.exists()


def test_a_malformed_call_goes_back_as_the_host_would_send_it(lab, provider):
    lab.provider = provider.name
    wrong = [ToolCall("spawn_teammate", '{"name": 7}'), ToolCall("nope", "{}")]
    broken = Reply(calls=[ToolCall("list_agents", '{"a": ')])
    lab.decide = listed([Reply(calls=wrong), broken])
    run = lab.run(record=True)
    invalid, unknown = lab.requests[1].news
    assert invalid.is_error
    assert '"name" has to be a string' in invalid.text
    assert unknown.text == 'Error: there is no tool named "nope"'
    assert (len(lab.requests), run.events[-1].stop) == (2, "error")
    assert repr(lab.run().events) == repr(run.events)


def test_a_host_with_no_prompting_of_its_own(lab):
    broken = Reply(calls=[ToolCall("read", "[1]"), ToolCall("skill", '{"name": "lead"}')])
    lab.decide = listed([broken, "Done."])
    lab.run(record=True, keys={"host": "synapse"})
    refused, loaded = lab.requests[1].news
    assert "not a JSON object" in refused.text
    assert "Check the board." in loaded.text


def test_doing_nothing_or_skipping_the_skill_is_not_a_pass(lab):
    lab.decide = listed([""])
    assert lab.run(record=True).unmet == [
        "the outcome is stalled, not delivered",
        "lead never loaded the skill team-lead",
    ]


def test_a_question_gets_the_scenario_s_answer(lab):
    lab.decide = listed(["Tabs or spaces?", "Noted."])
    lab.run(record=True, keys={"answers": ["Tabs."]})
    assert lab.requests[1].news[0].text == "Tabs."


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("---\nname: a\ndescription: b\n---\n\n", "no instructions"),
        ("---\nname: a\ndescription: b: c\n---\nLead.", "would not offer this skill"),
    ],
)
def test_a_skill_that_cannot_be_tested_costs_nothing(lab, text, problem):
    (lab.skill / "SKILL.md").write_text(text)
    with pytest.raises(InputError, match=problem):
        lab.run(record=True)
    assert lab.requests == []


def test_retries_work_beside_a_python_fake_s_frozen_clock(lab, provider):
    def worker(me):
        clock.append(time.time())
        yield Say("No.")

    def busy(request):
        during_requests.append(time.time())
        is_first_try = request.headers["x-stainless-retry-count"] == "0"
        return HttpError(429, retry_after=0.01) if clock and is_first_try else stand_in(request)

    clock, during_requests, stand_in, start = [], [], StandIn(), time.time()
    lab.provider, lab.decide = provider.name, busy
    run = lab.run(record=True, keys={"team": {"impl": worker}})
    assert time.gmtime(clock[0]).tm_year == 2030
    assert all(start - 1 < moment < time.time() + 1 for moment in during_requests)
    assert run.trial.halt is None
    assert len(lab.requests) > run.trial.calls


def test_two_versions_side_by_side(lab):
    old = write_skill(lab.folder / "old", "Spawn first.")
    run = lab.run(record=True, trials=4, baseline=old)
    lines = list(tally_trials([{"name": "case", "host": "dsh", **trials_record(run)}]))
    rows = [" ".join(line.split()) for line in lines]
    assert run.verdict == "pass"
    assert "passed 4 of 4 0 of 4" in rows
    assert "95% interval 51% to 100% 0% to 49%" in rows
    assert "write-without-task in 0 trials in 4 trials" in rows
    assert rows[-1].startswith("The skill passes more often than its baseline")
    assert "apart" in explain_trials(lab.run(trials=1, baseline=old))
    json.dumps(trials_record(run))


def test_a_baseline_goes_by_the_name_of_the_skill(lab):
    lab.decide = StandIn(host="claude-code")
    old = write_skill(lab.folder / "old")
    run = lab.run(record=True, baseline=old, keys={"host": "claude-code"})
    assert run.baseline.skill == run.series.skill == "lead"


def test_thresholds(lab):
    good = lab.run(record=True).trial
    bad = lab.run(keys={"expect": {"outcome": "stalled"}}).trial
    halted = lab.run(max_calls=1).trial
    assert Series(None, [good] * 7 + [bad] * 18, 25, 0.28).verdict == "pass"
    assert Series(None, [good, good, bad], 3, 0.7).verdict == "fail"
    assert Series(None, [good, halted, bad], 3, 0.6).verdict == "inconclusive"
    assert Series(None, [good, halted, good], 3, 0.6).verdict == "pass"
    assert Series(None, [bad, halted], 3, 1).verdict == "fail"


def test_intervals_match_newcombe_s_worked_examples():
    assert wilson(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert wilson(0, 20) == pytest.approx((0, 0.1611), abs=1e-4)
    assert difference((56, 70), (48, 80)) == pytest.approx((0.0524, 0.3339), abs=1e-4)


@pytest.mark.parametrize(
    ("name", "body", "key", "usage"),
    [
        (
            "openai-chat",
            {
                "choices": [{"message": {"content": "Hi", "reasoning_content": "Hmm."}}],
                "usage": {"prompt_tokens": 7, "completion_tokens": 2},
            },
            "reasoning_content",
            (7, 2),
        ),
        (
            "anthropic",
            {
                "content": [{"type": "thinking", "signature": "x"}, {"type": "text", "text": "Hi"}],
                "stop_reason": "end_turn",
                "usage": {"input_tokens": 3, "cache_read_input_tokens": 4, "output_tokens": 2},
            },
            "signature",
            (7, 2),
        ),
    ],
)
def test_reasoning_goes_back_to_the_provider(name, body, key, usage):
    provider = PROVIDERS[name]
    reply = provider.read_reply(body)
    request = replace(provider.read_request({"model": "any", "messages": []}), messages=[reply])
    assert (reply.text, reply.usage) == ("Hi", usage)
    assert key in json.dumps(provider.write_request(request, 9))
