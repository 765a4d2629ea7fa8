"""Audits of the logs that the real runtimes wrote."""

import json
import shutil
from collections import Counter

import pytest
from row_fuzzer import fuzz_logs, fuzz_recording

from pytest_agentteams.audit import audit_logs
from pytest_agentteams.core.events import Called

STALL = {"abandoned-task": 1, "stranded-dependent": 1, "team-stalled": 1}
ERRORS = {
    "dsh/clean-run": {},
    "dsh/stalled-owner": STALL,
    "dsh/lead-polling": {"polling": 2, "unverified-done": 1},
    "dsh/scope-drift": {"out-of-scope-write": 3, "two-writers": 1, "unverified-done": 1},
    "claude-code/clean-hub-and-spoke": {},
    "claude-code/clean-hub-and-spoke-legacy": {},
    "claude-code/clean-hub-and-spoke-panes": {},
    "claude-code/crosstalk-two-writers": {"two-writers": 1, "lost-update": 1, "unverified-done": 1},
    "claude-code/idle-with-waiting-dependent": STALL | {"unverified-done": 1},
}
CLEAN = [story for story, errors in ERRORS.items() if not errors]


@pytest.mark.parametrize("story", ERRORS)
def test_the_errors_of_each_story(shared, story):
    [audit] = audit_logs(shared / "logs" / story)
    assert audit.is_finished
    assert Counter(finding.rule for finding in audit.errors) == ERRORS[story]
    assert bool(audit.findings) == (story not in CLEAN)


@pytest.mark.parametrize("form", ["plain", "zstd"])
@pytest.mark.parametrize("story", [story for story in ERRORS if story.startswith("dsh")])
def test_calls_come_in_their_true_order(shared, story, form):
    lines = (shared / "logs" / story / "calls.jsonl").read_text().splitlines()[1:]
    rows = [row for row in map(json.loads, lines) if not row["tool"].startswith("$")]
    [audit] = audit_logs(shared / "logs" / story / form)
    calls = [event for event in audit.events if isinstance(event, Called)]
    assert [(call.actor, call.tool, call.ok) for call in calls] == [
        (row["actor"], row["tool"], row["ok"]) for row in rows
    ]


def test_crosstalk_under_hub_and_spoke(shared):
    [audit] = audit_logs(shared / "logs/claude-code/crosstalk-two-writers", styles="hub-and-spoke")
    assert [finding.actor for finding in audit.found("peer-message")] == ["frontend", "backend"]
    assert [usage.refusals for usage in audit.members.values()] == [0, 0, 1]


@pytest.mark.parametrize("story", [story for story in CLEAN if "hub-and-spoke" in story])
def test_the_clean_stories_keep_their_style(shared, story):
    [audit] = audit_logs(shared / "logs" / story, styles="hub-and-spoke")
    assert audit.verdict == "pass"


@pytest.mark.parametrize(
    ("story", "rule"),
    [
        ("claude-code/idle-with-waiting-dependent", "no-shutdown"),
        ("dsh/lead-polling", "duplicate-message"),
    ],
)
def test_warnings(shared, story, rule):
    [audit] = audit_logs(shared / "logs" / story)
    assert [finding.severity for finding in audit.found(rule)] == ["warning"]


def plain_copy(shared, story, folder):
    skipped = shutil.ignore_patterns("zstd", "calls.jsonl")
    options = {"ignore": skipped, "copy_function": shutil.copyfile, "dirs_exist_ok": True}
    return shutil.copytree(shared / "logs" / story, folder, **options)


@pytest.mark.parametrize("story", CLEAN)
def test_no_cut_in_a_clean_story_gives_an_error(shared, tmp_path, story):
    for path in plain_copy(shared, story, tmp_path).rglob("*.jsonl"):
        whole = path.read_bytes()
        for tenth in range(1, 10):
            path.write_bytes(whole[: len(whole) * tenth // 10])
            for audit in audit_logs(tmp_path, on_problem=lambda problem: None):
                assert (audit.verdict, audit.errors) == ("inconclusive", [])
        path.write_bytes(whole)


@pytest.mark.parametrize("story", ERRORS)
def test_no_damage_to_a_log_causes_a_crash(shared, tmp_path, story):
    assert fuzz_logs(plain_copy(shared, story, tmp_path), range(15))


@pytest.mark.parametrize("host", ["dsh", "claude-code", "flow-state"])
def test_no_damage_to_a_recording_causes_a_crash(shared, tmp_path, host):
    statuses = set()
    for number, path in enumerate(sorted(shared.glob(f"recordings/{host}/d*.jsonl"))):
        seeds = range(5 * number, 5 * number + 5)
        statuses |= fuzz_recording(path.read_bytes(), tmp_path / path.name, seeds)
    assert statuses >= {1, 2}
