"""Protocols through pytest, `agentteams check`, the marker and Python roles."""

import json
import shlex
import subprocess

import pytest
from click.testing import CliRunner
from protocol_lab import END, RETRY, SOUND_LEAD, START, WAKE, write_protocol

from pytest_agentteams import Call, Say, run_scenario
from pytest_agentteams.cli import main

ONE_TASK = {"parser": {"by": "impl"}}
GREETER = [START, {"when": "start", "do": "tell all HELLO"}, RETRY, END]
QUICK = "--agentteams-explore=60"
ANY_FOLDER = '[tool.agentteams]\nchecks = {name-mismatch = "off"}'


@pytest.fixture
def check(pytester, monkeypatch):
    monkeypatch.setattr("pytest_agentteams.protocols.gate.SCHEDULES", 60)

    def run(*args):
        result = CliRunner().invoke(main, ["check", "--format=json", *args])
        return result.exit_code, json.loads(result.stdout)

    return run


def findings_in(report):
    return [(f["rule"], f["severity"]) for skill in report["skills"] for f in skill["findings"]]


def commit():
    identity = ["-c", "user.name=a", "-c", "user.email=a@example.invalid"]
    for command in (["init", "-q"], ["add", "-A"], [*identity, "commit", "-qm", "x"]):
        subprocess.run(["git", *command], check=True)


def test_a_protocol_is_a_test_whose_failure_replays_and_can_be_saved(pytester):
    folder = pytester.path / ".dsh/skills/team"
    folder.mkdir(parents=True)
    write_protocol(folder, tasks=ONE_TASK, lead=GREETER)
    result = pytester.runpytest(QUICK, "--agentteams-save=saved", "--agentteams-html=page.html")
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines(["*SKILL.md:8: error: team-stalled: *", "*Evidence: protocol."])
    assert "team-stalled" in (pytester.path / "page.html").read_text()
    replay = next(line for line in result.outlines if line.startswith("Replay: "))
    again = pytester.runpytest(*shlex.split(replay)[2:])
    again.assert_outcomes(failed=1)
    again.stdout.fnmatch_lines(["*SKILL.md:8: error: team-stalled: *"])
    pytester.runpytest("saved").assert_outcomes(passed=1)


def test_a_saved_failure_keeps_the_call_that_follows_a_wiped_board(pytester):
    create = {"call": "TeamCreate", "args": {"team_name": "crew"}}
    lead = [
        {"when": "start", "do": ["file", create, "spawn all"]},
        {"when": "DONE", "do": "finish"},
    ]
    write_protocol(pytester.path, host="claude-code@2.1.177", lead=lead)
    result = pytester.runpytest(QUICK, "--agentteams-save=saved")
    result.stdout.fnmatch_lines(["Saved: *false-done*"])
    pytester.runpytest("saved", "-k", "false-done").assert_outcomes(passed=1)


def test_a_broken_quote_replays_as_such(pytester):
    write_protocol(pytester.path, host="claude-code", lead=[START, WAKE, RETRY, END])
    skill = pytester.path / "SKILL.md"
    skill.write_text(skill.read_text().replace("Rule lead 2 applies.", ""))
    replay = next(line for line in pytester.runpytest(QUICK).outlines if "Replay: " in line)
    pytester.runpytest(*shlex.split(replay)[2:]).stdout.fnmatch_lines(["*error: pin-broken: *"])


def test_the_marker_and_team_run_take_a_protocol(pytester):
    write_protocol(pytester.path, tasks=ONE_TASK, lead=GREETER).rename("team.protocol.yml")
    pytester.makepyfile(
        test_it="""
        import pytest

        @pytest.mark.agentteams("team.protocol.yml", explore=60)
        @pytest.mark.agentteams_finding("team-stalled")
        def test_it_is_known_to_stall():
            pass

        def test_without_faults(team_run):
            run = team_run("team.protocol.yml", faults=[], explore=30)
            run.assert_order("lead spawn_teammate", "lead send_message")
        """
    )
    pytester.runpytest("test_it.py").assert_outcomes(passed=2)


def test_coverage_counts_the_cited_passages(pytester, own_coverage):
    write_protocol(pytester.path, tasks=ONE_TASK, lead=[START, END])
    with (pytester.path / "SKILL.md").open("a") as skill:
        skill.write("\n\nNo rule cites this.\n")
    pytester.makefile(
        ".toml", pyproject='[tool.coverage.run]\nplugins = ["pytest_agentteams.pins.coverage"]'
    )
    result = pytester.runpytest_subprocess(QUICK, "--cov=.", "--cov-report=term-missing")
    result.stdout.fnmatch_lines(["SKILL.md * 3 * 1 * 67% * 10"])


@pytest.mark.parametrize("path", [".", "SKILL.md", "tests/team.protocol.yaml"])
def test_check_gives_one_verdict_from_wherever_it_starts(pytester, check, path):
    protocol = write_protocol(pytester.path, skill="../SKILL.md", tasks=ONE_TASK, lead=GREETER)
    protocol.rename(pytester.mkdir("tests") / protocol.name)
    pytester.makepyprojecttoml(ANY_FOLDER)
    commit()
    status, report = check(path)
    [skill], [run] = report["skills"], report["runs"]
    assert (status, findings_in(report)) == (1, [("team-stalled", "error")])
    assert "protocol" in skill["evidence"]
    assert (run["protocol"], run["schedules"]) == ("tests/team.protocol.yaml", 60)
    assert skill["findings"][0]["details"][-1].startswith("replay: pytest tests/team.protocol.yaml")


def test_sarif_describes_the_rule_of_each_finding(pytester, check):
    write_protocol(pytester.path, tasks=ONE_TASK, lead=GREETER)
    pytester.makepyprojecttoml(ANY_FOLDER)
    [run] = json.loads(CliRunner().invoke(main, ["check", "--format=sarif"]).stdout)["runs"]
    [result] = run["results"]
    assert run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == "team-stalled"


def test_since_warns_of_new_passages_and_misses_a_deleted_protocol(pytester, check):
    protocol = write_protocol(pytester.path, lead=SOUND_LEAD)
    skill = pytester.path / "SKILL.md"
    skill.write_text(f"{skill.read_text()}\n\nEach teammate calls `team_task_list()`.\n")
    commit()
    skill.write_text(f"{skill.read_text()}\nUse short lines.\n\nNever message a teammate.\n")
    status, report = check("--since=HEAD")
    assert (status, findings_in(report)) == (0, [("passage-uncited", "warning")])
    protocol.unlink()
    status, report = check("--since=HEAD")
    assert (status, report["left_out"][-1]["kind"]) == (1, "protocol")


@pytest.mark.parametrize("role", [{}, {"impl": "roles.py:impl"}])
def test_since_tells_a_moved_protocol_from_one_for_another_skill(pytester, check, role):
    def lost():
        _, report = check("--since=HEAD")
        return [entry["severity"] for entry in report["left_out"] if "is gone" in entry["message"]]

    keys = {"tasks": ONE_TASK, "lead": [START, END], **role}
    protocol = write_protocol(pytester.mkdir("team"), **keys)
    commit()
    renamed = protocol.rename(protocol.with_name("renamed.protocol.yaml"))
    assert lost() == []
    renamed.unlink()
    write_protocol(pytester.mkdir("other"), **keys)
    assert lost() == ["error"]


def test_check_runs_no_python_and_says_so(pytester, check):
    pytester.makepyfile(roles="open('ran', 'w').close()\ndef impl(me):\n    yield from ()")
    write_protocol(pytester.path, tasks=ONE_TASK, lead=[START, END], impl="roles.py:impl")
    with (pytester.path / "SKILL.md").open("a") as skill:
        skill.write("\n\nEach teammate calls `team_task_list()`.\n")
    _, report = check()
    assert [(entry["kind"], entry["severity"]) for entry in report["left_out"]] == [
        ("protocol", "warning")
    ]
    assert not (pytester.path / "ran").exists()


def test_a_generator_plays_its_role_and_any_replacement(tmp_path):
    names = set()

    def impl(me):
        names.add(me.name)
        word = "FAILED" if me.name == "impl" else "DONE"
        yield Call("send_message", target="lead", message=f"{word} parser")
        yield Say()

    lead = [{"when": "start", "do": "order all"}, {"when": "FAILED", "do": "replace"}, END]
    protocol = write_protocol(tmp_path, tasks=ONE_TASK, lead=lead, faults=[])
    run = run_scenario(protocol, impl=impl, explore=10)
    assert (run.verdict, run.all_findings, names) == ("pass", [], {"impl", "impl-2"})


@pytest.mark.parametrize(
    ("order", "verdict"),
    [
        (["file", "spawn", "work", "complete", "finish"], "pass"),
        (["complete parser", "claim docs"], "pass"),
        (["lead team_task_create", "impl write"], "pass"),
        (["complete docs", "work on parser"], "fail"),
        (["approved", "finish"], "fail"),
    ],
)
def test_a_scenario_can_state_an_order_too(order, verdict):
    plan = {"parser": {"by": "impl", "writes": "src"}, "docs": {"by": "writer", "after": "parser"}}
    assert run_scenario(plan=plan, expect={"order": order}, explore=5).verdict == verdict


def test_a_skill_that_would_not_load_fails_though_its_protocol_holds(pytester, check):
    """Only the protocol shows the host, since the text names no tool."""
    write_protocol(pytester.path, lead=SOUND_LEAD)
    skill = pytester.path / "SKILL.md"
    skill.write_text(skill.read_text().replace("description: Leads.\n", ""))
    status, report = check()
    [(rule, _)] = findings_in(report)
    assert (status, report["skills"][0]["evidence"]) == (1, ["text", "protocol"])
    pytester.makepyfile("def test_it(team_run): team_run('team.protocol.yaml', explore=5)")
    result = pytester.runpytest(QUICK)
    result.assert_outcomes(failed=2)
    result.stdout.fnmatch_lines([f"*SKILL.md:*: error ?{rule}? *"])


def test_a_python_protocol_meets_require_pins_and_fails_a_check_that_names_it(pytester, check):
    folder = pytester.mkdir("team")
    protocol = write_protocol(folder, tasks=ONE_TASK, lead=[START, END], impl="roles.py:impl")
    (folder / "roles.py").write_text("def impl(me):\n    yield from ()")
    pytester.makepyprojecttoml('[tool.agentteams]\nrequire-pins = ["team"]')
    assert (check()[0], check(str(protocol))[0]) == (0, 1)


def test_since_warns_of_a_passage_that_lost_its_rule(pytester, check):
    protocol = write_protocol(pytester.mkdir("team"), lead=SOUND_LEAD)
    commit()
    data = json.loads(protocol.read_text())
    data["lead"] = [rule for rule in data["lead"] if rule["when"] != "waiting"]
    protocol.write_text(json.dumps(data))
    assert ("passage-uncited", "warning") in findings_in(check("--since=HEAD")[1])
    commit()
    assert findings_in(check("--since=HEAD")[1]) == []


def test_what_the_settings_exclude_is_not_played_by_pytest_either(pytester):
    for folder in ("vendor", ".claude"):
        write_protocol(pytester.mkdir(folder), tasks=ONE_TASK, lead=GREETER)
    pytester.makepyprojecttoml('[tool.agentteams]\nexclude = ["vendor", ".claude"]')
    pytester.runpytest(QUICK).assert_outcomes()


def test_a_key_in_a_reworded_passage_is_masked(pytester, check):
    key = "sk-ant-api03-" + "aB3dE5fG7h" * 4
    start = START | {"says": "Start the team with the usual token today"}
    write_protocol(pytester.path, tasks=ONE_TASK, lead=[start, END])
    skill = pytester.path / "SKILL.md"
    skill.write_text(skill.read_text().replace("usual", key))
    report = json.dumps(check()[1])
    assert "diff: " in report
    assert key[-20:] not in report
