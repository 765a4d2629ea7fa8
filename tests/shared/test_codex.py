"""Codex's whole recordings, its logged sessions, and public skills for it."""

import json
import re
from collections import Counter

import pytest
from click.testing import CliRunner

from pytest_agentteams.audit import audit_logs
from pytest_agentteams.check.gate import Options, check
from pytest_agentteams.cli import main

STORIES = {
    "clean-run": {},
    "cap-retried": {"cap-retry": 3},
    "child-never-waited": {"never-waited": 2},
}


def test_v2_conforms_and_v1_is_refused(shared):
    paths = [shared / "recordings/codex", *shared.glob("logs/codex/*/calls.jsonl")]
    result = CliRunner().invoke(main, ["conform", *map(str, paths)])
    assert result.stdout == "No difference in 30 of 37 recordings.\n"
    assert result.stderr.count("v1 tools") == 7


@pytest.mark.parametrize("story", STORIES)
def test_a_logged_session_gives_what_its_note_says(shared, story):
    folder = shared / "logs/codex" / story
    [audit] = audit_logs(folder)
    said = re.search(r"(\d+) tool calls, (\d+) refused", (folder / "NOTE.md").read_text())
    calls = [event for event in audit.events if hasattr(event, "tool")]
    assert (len(calls), sum(not call.ok for call in calls)) == tuple(map(int, said.groups()))
    assert Counter(finding.rule for finding in audit.findings) == STORIES[story]
    steps = map(json.loads, (folder / "calls.jsonl").read_text().splitlines()[1:])
    order = [(step["actor"], step["tool"]) for step in steps if step["tool"][0] != "$"]
    assert [(call.actor, call.tool) for call in calls] == order


def test_the_public_skills_make_calls_that_are_refused(shared):
    results = check(list(shared.glob("skills/real/*__codex")), Options()).results
    assert [result.host for result in results] == ["codex@0.177.4"] * 2
    messages = " ".join(finding.message for result in results for finding in result.findings)
    assert all(name in messages for name in ("close_agent", "report_agent_job_result", "IMPL-001"))
