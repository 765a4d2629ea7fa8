"""Subagents, plan approval, and the user typing to a teammate."""

import pytest
from claude_steps import Crew

from pytest_agentteams.errors import InputError


def delegate(crew, by="lead", description="Looks around.", **args):
    return crew.call(by, "Agent", description=description, prompt="Look.", **args).result["agentId"]


def test_a_subagent_is_known_by_its_name_its_description_or_its_number():
    crew = Crew("ada")
    calls = ({}, {"description": "ada"}, {"name": "bo", "isolation": "worktree"})
    assert [delegate(crew, **args) for args in calls] == ["sub1", "ada-2", "bo"]


@pytest.mark.parametrize("parent", ["lead", "ada"])
def test_its_last_words_go_to_its_parent(parent):
    crew = Crew("ada")
    crew.team.say(delegate(crew, parent), "Three routes.")
    assert crew.next_turn(parent) == ["task_notification"]
    assert crew.team.mail(parent)[-1].text == "Three routes."


def test_its_result_wakes_a_lead_whose_other_mail_is_withheld():
    crew = Crew("ada")
    helper = delegate(crew)
    crew.approve("ada", crew.ask_to_leave("ada"))
    crew.team.say(helper, "Three routes.")
    assert crew.next_turn("lead") == ["task_notification"]


def test_it_reads_mail_in_mid_turn_and_has_no_board():
    crew = Crew()
    helper = delegate(crew, subagent_type="Explore")
    crew.send("lead", helper, "Hurry.")
    assert not crew.call(helper, "TaskList").ok
    assert crew.team.mail(helper)[-1].text == "Hurry."
    assert not crew.write(helper, "text").ok


def test_an_isolated_agent_changes_only_its_own_checkout():
    crew = Crew(files={"a.txt": "one"})
    crew.spawn("bo", isolation="worktree")
    assert not crew.write("bo", "two", "/workspace/a.txt").ok
    assert crew.edit("bo", "one", "two").ok
    assert crew.team.files == {"a.txt": "one", ".claude/worktrees/agent-bo/a.txt": "two"}
    assert not Crew(config={"git": False}).spawn("bo", isolation="worktree").ok


@pytest.mark.parametrize(
    ("seconds", "answer", "findings"),
    [(0, "[Plan Rejected] No.", []), (2, "[Plan Approved]", ["late-rejection"])],
)
def test_the_first_answer_to_a_plan_wins(seconds, answer, findings):
    crew = Crew("ada", config={"permission_mode": "plan"})
    crew.write("ada", "Drop it.", "/tmp/plans/ada.md")
    request = crew.call("ada", "ExitPlanMode").result["requestId"]
    crew.team.wait(seconds)
    rejection = {"type": "plan_approval_response", "request_id": request, "approve": False}
    assert crew.send("lead", "ada", rejection | {"feedback": "No."}).ok
    crew.team.wait(2)
    [read] = crew.next_turn("ada")
    assert read.startswith(answer)
    assert [finding.rule for finding in crew.team.judge().findings] == findings
    crew.send("lead", "ada", "Do not drop it.")
    assert not crew.team.judge().findings


def test_typed_text_waits_for_the_turn_to_end_and_passes_the_lead_by():
    crew = Crew("ada")
    crew.send("lead", "ada", "From the Lead.")
    crew.team.prompt("From the user.", to="ada")
    assert crew.next_turn("ada") == ["From the user."]
    assert crew.next_turn("lead") == ["idle_notification"]
    with pytest.raises(InputError, match="teammate"):
        crew.team.prompt("Hello.", to="bo")


def test_a_typed_command_bars_tools_until_the_next_prompt():
    crew = Crew("ada", files={".claude/commands/go.md": "---\ndisallowed-tools: Write\n---\nGo."})
    for prompt, may_write in (("/go now", False), ("Go on.", True)):
        crew.team.say("lead")
        crew.team.prompt(prompt)
        assert crew.write("ada", "text").ok == may_write
