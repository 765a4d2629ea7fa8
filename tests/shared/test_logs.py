"""Audits of the logs that the real runtimes wrote."""

import json
import shlex
import shutil
from collections import Counter

import pytest
from click.testing import CliRunner
from row_fuzzer import fuzz_logs, fuzz_recording

from pytest_agentteams.audit import audit_logs
from pytest_agentteams.cli import main
from pytest_agentteams.core.events import Called
from pytest_agentteams.logs.costs import Tokens
from pytest_agentteams.project.settings import Settings
from pytest_agentteams.report.data import run_record
from pytest_agentteams.scenario.loader import load
from pytest_agentteams.scenario.play import play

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


def report_on(command, folder):
    """The exit status and the runs. A scenario is played here, as pytest would play it."""
    if command[0] == "pytest":
        scenario = load(folder / command[-1], Settings())
        return None, [run_record(play(scenario, scenario.hosts[0]))]
    result = CliRunner().invoke(main, [*command[1:], "--format", "json"])
    return result.exit_code, json.loads(result.stdout)["runs"]


def test_the_small_cases(shared, tmp_path, monkeypatch):
    for case in json.loads((shared / "cases/audit.json").read_text()):
        folder, want = tmp_path / case["name"], case["want"]
        for name, text in case["files"].items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text, encoding="utf-8")
        monkeypatch.chdir(folder)
        status, [run] = report_on(shlex.split(case["run"]), folder)
        assert status in want.get("exit", [status]), case["name"]
        assert run["outcome"] != want.get("outcome_not"), case["name"]
        assert not {found["rule"] for found in run["findings"]} & set(want.get("none_of", ()))
        if "finding" in want:
            wanted = want["finding"].items()
            assert any(wanted <= found.items() for found in run["findings"]), case["name"]


@pytest.mark.parametrize(
    ("story", "rules"),
    [
        ("hook-keeps-teammate-working", []),
        ("plugin-agents", ["unknown-agent-type"]),
        ("tool-search", ["unverified-done"]),
    ],
)
def test_the_stories_with_plugins(shared, story, rules):
    [audit] = audit_logs(shared / "logs/claude-code-plugins" / story)
    assert [finding.rule for finding in audit.findings] == rules
    assert sum(usage.refusals for usage in audit.members.values()) == 1
    assert audit.members["backend"].turns == 3


def test_the_real_team_that_did_its_work_twice(shared):
    [audit] = audit_logs(shared / "logs/real/panes-2.1.42")
    report = audit.explain()
    assert audit.bill.tokens[:3] == (18_221, 1_868_066, 73_518_613)  # as ccusage 17 has them
    assert audit.bill.record()["output_at_first_row"] == 43_013  # and this
    assert audit.bill.tokens.output == 126_211
    for fact in (
        "29 of 29 tasks completed",
        "97.5% of the input",
        "9 of 36 messages lay unread",
        "30m 47s",
        "28m 52s (34%): lead sat in",
        "double-work: 2 findings; 2,523,498 tokens wasted, 53.1% of",
        "the Lead took #9",
    ):
        assert fact in report


def test_real_teams_with_only_their_leads_logs(shared):
    audits = audit_logs(shared / "logs/real/leads-alone")
    assert Counter(audit.outcome for audit in audits)["ended"] == 16
    tokens = Tokens.sum(audit.bill.tokens for audit in audits)
    assert tokens[:3] == (4_798, 6_244_794, 166_939_292)  # as ccusage 17 has them
    assert not any(audit.found("duplicate-message") for audit in audits)
