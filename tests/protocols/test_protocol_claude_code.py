"""Protocols with hooks, and with roles that subagents play."""

import pytest
from protocol_lab import END, RETRY, REVIEWED, SOUND_LEAD, START, WAKE, found, play

from pytest_agentteams import events as ev
from pytest_agentteams.errors import InputError

ORDER = {"when": "ready", "do": "order owner"}
NOW_AND_THEN = ["refuse", "refuse", *["pass"] * 5] * 20
CLOSE = {"when": "DONE", "do": "complete"}


def with_hook(tmp_path, event, answers, lead=SOUND_LEAD):
    config = {"hooks": [{"event": event, "answers": answers}]}
    return play(tmp_path, runs=40, host="claude-code", lead=lead, config=config)


@pytest.mark.parametrize(
    ("event", "answers"),
    [
        *((event, NOW_AND_THEN) for event in ("PreToolUse", "TaskCreated")),
        *((event, "refuse") for event in ("TeammateIdle", "SubagentStop", "Stop")),
        ("TaskCompleted", ["refuse", "refuse", "pass"]),
    ],
)
def test_a_sound_team_copes_with_refusals(tmp_path, event, answers):
    run = with_hook(tmp_path, event, answers)
    assert found(run) == []
    assert any(isinstance(event, ev.Finished) for event in run.events)


def test_a_gate_that_never_passes_makes_the_task_fail(tmp_path):
    run = with_hook(tmp_path, "TaskCompleted", "refuse")
    assert any(isinstance(event, ev.GaveUp) for event in run.events)
    assert run.verdict == "pass"


def test_a_hooks_refusal_is_no_fault_of_a_spelt_call(tmp_path):
    create = {"call": "TaskCreate", "args": {"subject": "x"}, "as": "file"}
    lead = [{"when": "start", "do": [create, "spawn all"]}, *SOUND_LEAD[1:]]
    assert found(with_hook(tmp_path, "TaskCreated", ["refuse", "pass"], lead)) == []


def with_subagents(tmp_path, lead, subagents="teammate", **keys):
    return play(tmp_path, runs=60, host="claude-code", subagents=subagents, lead=lead, **keys)


def test_a_subagents_last_word_comes_back_as_its_result(tmp_path):
    run = with_subagents(tmp_path, [ORDER, RETRY, END])
    assert found(run) == []
    assert [call.result["agentId"] for call in run.calls("lead Agent")] == ["impl", "writer"]
    assert not run.calls("* SendMessage")
    read = [event.mail for event in run.events if isinstance(event, ev.MailRead)]
    assert [mail.text for mail in read if mail.frame] == ["DONE parser", "DONE docs"]


def test_a_subagents_result_passes_a_gate(tmp_path):
    expect = {"order": ["DONE from impl before work on docs"]}
    assert found(with_subagents(tmp_path, [ORDER, RETRY, END], expect=expect)) == []


def test_each_round_of_a_review_has_a_fresh_subagent(tmp_path):
    bound = {"max": 2, "then": "give-up"}
    lead = [
        ORDER,
        RETRY,
        {"when": "REJECTED", "do": ["reopen impl", "order impl"], **bound},
        {"when": "DONE from impl", "do": "order checker"},
        END,
    ]
    checker = [{"when": "ready", "do": "review"}]
    assert found(with_subagents(tmp_path, lead, tasks=REVIEWED, checker=checker)) == []


def test_only_the_lead_can_close_a_subagents_task_on_the_board(tmp_path):
    (tmp_path / "mended").mkdir()
    lead = [START, WAKE, RETRY, END]
    assert found(with_subagents(tmp_path, lead, "impl"))
    assert not found(with_subagents(tmp_path / "mended", [*lead, CLOSE], "impl"))


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"subagents": "imp"}, "impl"),
        ({"subagents": "impl", "host": "dsh"}, "not simulated on dsh"),
    ],
)
def test_a_mistake_in_subagents_is_named(tmp_path, keys, words):
    with pytest.raises(InputError, match=words):
        play(tmp_path, lead=SOUND_LEAD, **{"host": "claude-code", **keys})


@pytest.mark.parametrize(
    ("member", "key"), [("Dev", "Dev"), ("QA-1", "qa"), ("Reviewer", "Reviewer")]
)
def test_a_member_with_capitals_follows_the_rules_of_its_role(tmp_path, member, key):
    rules = {key: [{"when": "done", "do": ["complete", "tell lead SHIPPED"]}]}
    tasks = {"parser": {"by": member}}
    run = play(tmp_path, runs=5, host="claude-code", tasks=tasks, lead=[START, END], **rules)
    sent = [event.mail.text for event in run.events if isinstance(event, ev.MailSent)]
    assert "SHIPPED parser" in sent
