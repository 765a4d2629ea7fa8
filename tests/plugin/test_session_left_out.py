"""A session says what it left out, and fails when that is what the user asked for."""

import json
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

EXAMPLES = Path(__file__).parents[2] / "docs/examples"
PASSING = "plan: {parser: {by: impl, writes: [src]}}\n"
DRIFTING = PASSING + "team: {impl: {fake: drifter, path: setup.cfg}}\n"
LENIENT = '[tool.agentteams]\nrules = {out-of-scope-write = "off", write-without-task = "off"}\n'
SKILL = "--agentteams-skill=team-lead"
both_ways = pytest.mark.parametrize("workers", ["-n0", "-n1"])


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)


@pytest.fixture
def session(pytester):
    """Runs pytest, and gives its result with the JSON report."""

    def run(*options):
        path = pytester.path / "report.json"
        result = pytester.runpytest(f"--agentteams-json={path}", *options)
        result.report = json.loads(path.read_text())
        entries = result.report["left_out"]
        result.left_out = [(entry["severity"], entry["kind"], entry["path"]) for entry in entries]
        return result

    return run


@pytest.fixture
def skill(pytester):
    ignore = shutil.ignore_patterns("*.protocol.yaml")
    shutil.copytree(EXAMPLES / "dsh", pytester.path, ignore=ignore, dirs_exist_ok=True)
    return pytester.path / "team-lead/SKILL.md"


@both_ways
def test_every_format_has_the_account(session, workers):
    write("pyproject.toml", LENIENT)
    write("calm.scenario.yaml", PASSING + "faults: model-error")
    write("other.scenario.yaml", PASSING + "host: synapse")
    options = ("--agentteams-host=dsh", "--agentteams-html=page", "--junitxml=junit", workers)
    result = session(*options)
    assert result.ret == 0
    assert result.left_out == [
        ("warning", "fault", "calm.scenario.yaml"),
        ("note", "scenario", "other.scenario.yaml"),
        ("note", "rule", "pyproject.toml"),
        ("note", "rule", "pyproject.toml"),
    ]
    for entry in result.report["left_out"]:
        for text in (result.stdout.str(), Path("page").read_text(), Path("junit").read_text()):
            assert entry["message"] in text
    result = session(*options, "--agentteams-strict")
    result.assert_outcomes(passed=1, failed=1)
    [failure] = ElementTree.parse("junit").iter("failure")
    assert "model-error never struck" in failure.text


@both_ways
def test_a_named_scenario_that_is_not_played_fails(session, workers):
    write("good.scenario.yaml", PASSING)
    write("other.scenario.yaml", PASSING + "host: synapse")
    Path("empty").mkdir()
    named = ("good.scenario.yaml", "other.scenario.yaml", "empty")
    result = session("--agentteams-host=dsh", "--agentteams-scenario=lost-wake", *named, workers)
    result.assert_outcomes(passed=2, failed=1)
    assert result.left_out[:2] == [("error", "scenario", None), ("error", "folder", "empty")]


def test_a_selection_of_nothing_fails_under_xdist_too(session):
    write("other.scenario.yaml", PASSING + "host: synapse")
    result = session("--agentteams-host=dsh", "--agentteams-scenario=other", "-n1")
    assert result.ret == pytest.ExitCode.TESTS_FAILED


def test_deselected_scenarios_are_counted(session):
    write("good.scenario.yaml", PASSING)
    write("bad.scenario.yaml", DRIFTING)
    result = session("good.scenario.yaml", "bad.scenario.yaml", "-k", "good", "--agentteams-strict")
    assert (result.ret, result.left_out) == (0, [("note", "test", None)])


def test_a_mended_omission_is_no_longer_a_last_failure(pytester):
    write("calm.scenario.yaml", PASSING + "faults: model-error")
    assert pytester.runpytest("--agentteams-strict").ret == 1
    assert pytester.runpytest().ret == 0
    pytester.runpytest("--lf", "--last-failed-no-failures=none").assert_outcomes()


def test_a_role_that_no_scenario_has_fails(session):
    write("good.scenario.yaml", PASSING)
    result = session("--agentteams-model=openai:any", "--agentteams-role=nobody")
    result.assert_outcomes(skipped=1, failed=1)
    result.stdout.fnmatch_lines(["error: left out: *the role 'nobody'*"])


@both_ways
def test_a_skill_that_plays_in_no_run_fails(session, skill, workers):
    write("hello.scenario.yaml", "steps: [{by: lead, say: Hello.}]")
    result = session(SKILL, workers)
    result.assert_outcomes(passed=2, failed=1)
    assert result.left_out[0] == ("error", "skill", "team-lead/SKILL.md")


def test_a_session_that_runs_no_test_by_design_does_not_fail(pytester, skill):
    for option in ("--collect-only", "--setup-only"):
        assert pytester.runpytest(SKILL, "--agentteams-scenario=clean-run", option).ret == 0


def test_a_skill_that_the_host_would_not_load_fails(session, skill):
    lines = skill.read_text().splitlines(keepends=True)
    skill.write_text("".join(line for line in lines if not line.startswith("description")))
    marker = "@pytest.mark.agentteams('clean-run', skill='team-lead')"
    write("test_it.py", f"import pytest\n{marker}\ndef test_it(): ...")
    session("test_it.py").assert_outcomes(failed=1)
    result = session(SKILL, "--agentteams-scenario=clean-run")
    result.assert_outcomes(passed=1, failed=1)
    result.stdout.fnmatch_lines(["team-lead/SKILL.md:*: error *description*"])


def test_each_host_that_is_given_is_played(session):
    write("two.scenario.yaml", PASSING + "host: [dsh, claude-code, synapse]")
    write("test_it.py", "def test_run(team_run): team_run(plan={'a': {'by': 'impl'}})")
    write("test_hand.py", "def test_hand(team): team.say('lead', 'Hi.')")
    result = session("--agentteams-host=claude-code", "--agentteams-host=dsh")
    result.assert_outcomes(passed=5)
    hosts = sorted(run["host"].partition("@")[0] for run in result.report["runs"])
    assert hosts == ["claude-code"] * 3 + ["dsh"] * 3
    result = session("two.scenario.yaml", "--agentteams-host=dsh", "--agentteams-host=captain")
    result.assert_outcomes(passed=1, failed=1)
    assert result.left_out == [("error", "host", None)]


def test_explore_on_a_test_that_runs_once(session):
    write(
        "test_it.py",
        """if True:
        import pytest

        pytestmark = pytest.mark.agentteams(explore=5)

        @pytest.mark.agentteams(explore=5)
        def test_fails_on_the_wire(fake_model): ...

        @pytest.mark.agentteams(explore=5)
        def test_fails_by_hand(team): ...

        def test_inherits(fake_model):
            fake_model.play(["never asked for"])
        """,
    )
    result = session()
    result.assert_outcomes(passed=1, failed=2)
    assert {entry[:2] for entry in result.left_out} == {
        ("warning", "schedules"),
        ("warning", "script"),
    }


@pytest.mark.parametrize("start", [".", "lenient", "lenient/inner"])
def test_a_scenario_has_its_own_projects_settings(session, monkeypatch, start):
    write("pyproject.toml", "[tool.agentteams]\n[tool.pytest.ini_options]")
    write("lenient/pyproject.toml", LENIENT)
    write("lenient/inner/pyproject.toml", "[project]\nname = 'inner'")
    write("lenient/inner/a.scenario.yaml", DRIFTING)
    write("b.scenario.yaml", DRIFTING)
    monkeypatch.chdir(start)
    session().assert_outcomes(passed=1, failed=start == ".")


@both_ways
def test_a_scenario_beside_a_hidden_skill_is_collected(pytester, workers):
    write(".claude/skills/lead/drift.scenario.yaml", DRIFTING)
    write(".claude/skills/lead/test_not_ours.py", "import not_installed")
    pytester.runpytest(workers).assert_outcomes(failed=1)


def test_pytests_options_hold_in_hidden_folders(session):
    write(".claude/skills/lead/drift.scenario.yaml", DRIFTING)
    write("good.scenario.yaml", PASSING)
    result = session("--ignore=.claude")
    result.assert_outcomes(passed=1)
    assert result.left_out == [("note", "scenario", ".claude/skills/lead/drift.scenario.yaml")]
    session(".claude").assert_outcomes(failed=1)
    session("good.scenario.yaml").assert_outcomes(passed=1)


def test_what_git_ignores_is_left_out_unless_it_is_named(session):
    subprocess.run(["git", "init", "-q"], check=True)
    write(".gitignore", "scratch/\n.claude/worktrees/\n")
    write("scratch/drift.scenario.yaml", DRIFTING)
    write(".claude/worktrees/copy/drift.scenario.yaml", DRIFTING)
    write("good.scenario.yaml", PASSING)
    session().assert_outcomes(passed=1)
    for named in ("scratch", "scratch/drift.scenario.yaml", "--agentteams-scenario=scratch"):
        session(named).assert_outcomes(failed=1)
