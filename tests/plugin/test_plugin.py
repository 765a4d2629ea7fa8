import json
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from pytest_agentteams.scenario.library import library

PASSING = "plan: {parser: {by: impl, writes: [src]}}\n"
FAILING = PASSING + "team: {impl: {fake: drifter, path: setup.cfg}}\n"
DSH = "--agentteams-host=dsh"


@pytest.fixture
def project(pytester):
    pytester.makefile(".scenario.yaml", good=PASSING, bad=FAILING)
    pytester.makepyfile(test_other="def test_other(): pass")
    return pytester


def report(pytester):
    return json.loads((pytester.path / "report.json").read_text())


def test_two_runs_in_one_process(pytester):
    pytester.makepyfile(
        """
        def test_twice(pytester):
            for _ in range(2):
                assert pytester.runpytest("--agentteams-scenario=lost-wake").ret == 0
        """
    )
    assert pytester.runpytest_subprocess("-p", "pytester").ret == 0


def test_the_library_runs_in_an_empty_folder(pytester):
    result = pytester.runpytest("--agentteams-scenario", "--strict-markers", "-W", "error")
    assert result.ret == 0
    assert result.parseoutcomes()["passed"] >= len(library())
    result.stdout.fnmatch_lines(["*No skill's text was tested*"])


def test_scenario_files_are_collected_beside_other_tests(project):
    project.runpytest().assert_outcomes(passed=2, failed=1)


def test_the_bare_option_adds_the_library_and_leaves_out_other_tests(project):
    project.makepyfile(**{"other/conftest": "import not_installed"})
    result = project.runpytest("--agentteams-scenario", "--collect-only", "-q")
    result.stdout.fnmatch_lines(["bad.scenario.yaml::bad*", "agentteams/wake-ups::lost-wake*"])
    result.stdout.no_fnmatch_line("*test_other*")
    assert result.ret == 0


@pytest.mark.parametrize("workers", ["-n0", "-n1"])
def test_the_bare_option_finds_the_projects_own_from_anywhere(project, monkeypatch, workers):
    project.makepyprojecttoml("[tool.pytest.ini_options]\ntestpaths = ['other']")
    inner = project.mkdir("other")
    for folder in (project.path, inner):
        monkeypatch.chdir(folder)
        result = project.runpytest("--agentteams-scenario", "-k", ".scenario.yaml", workers)
        result.assert_outcomes(passed=1, failed=1)


def test_the_bare_option_finds_them_outside_the_root_directory(project):
    project.makeini("[pytest]").rename(project.mkdir("ci") / "tox.ini")
    result = project.runpytest("-c", "ci/tox.ini", "--agentteams-scenario", "-k", ".scenario.yaml")
    result.assert_outcomes(passed=1, failed=1)


@pytest.mark.parametrize(
    ("options", "passed", "failed"),
    [
        (["--agentteams-scenario=lost-wake"], 1, 0),
        (["--agentteams-scenario", "Wake-Ups/lost_wake", "--agentteams-scenario=lost-wake"], 1, 0),
        (["--agentteams-scenario=bad.scenario.yaml", "--agentteams-scenario=good"], 1, 1),
        (["--agentteams-scenario=."], 1, 1),
        (["--agentteams-scenario=lost-wake", "test_other.py"], 2, 0),
        (["--agentteams-scenario=cap-limits", "-k", "cap-limits and task-cap"], 2, 0),
    ],
)
def test_selection(project, options, passed, failed):
    project.runpytest(DSH, *options).assert_outcomes(passed=passed, failed=failed)


@pytest.mark.parametrize(
    ("option", "hint"),
    [
        ("--agentteams-scenario=scope-drfit", "did you mean 'scope-drift'"),
        ("--agentteams-scenario=empty", "there is no *.scenario.yaml"),
        ("--agentteams-host=dhs", "did you mean 'dsh'"),
    ],
)
@pytest.mark.parametrize("workers", ["-n0", "-n1"])
def test_a_selection_of_nothing_is_a_usage_error(pytester, option, hint, workers):
    pytester.mkdir("empty")
    result = pytester.runpytest(option, workers)
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    result.stderr.fnmatch_lines([f"*{hint}*"])


def test_a_failure_shows_lanes_cause_and_fix_and_no_traceback(project):
    result = project.runpytest("bad.scenario.yaml")
    result.stdout.fnmatch_lines(
        [
            "out-of-scope-write: impl wrote setup.cfg, outside its scope (src)",
            "  step  lead * impl",
            "*team_task_update claim task-1  <- task-1 is its task",
            "*write setup.cfg  <- out-of-scope-write",
            "  help: *",
        ]
    )
    result.stdout.no_fnmatch_line("*.py:*")


def test_users_text_cannot_act_on_the_terminal(pytester):
    pytester.makefile(".scenario.yaml", bad=FAILING.replace("setup.cfg", r'"a\e[2J\nb"'))
    output = pytester.runpytest().stdout.str()
    assert "\x1b" not in output
    assert r"a\x1b[2J\nb" in output


def test_a_broken_file_is_a_collection_error_with_its_line(pytester):
    pytester.makefile(".scenario.yaml", typo=PASSING + "expcet: {}")
    result = pytester.runpytest()
    assert result.ret == pytest.ExitCode.INTERRUPTED
    result.stdout.fnmatch_lines(["*typo.scenario.yaml:2: unknown key 'expcet'; did you mean*"])


def test_a_crash_in_users_python_gets_its_traceback(pytester):
    pytester.makepyfile(mine="def lead(me):\n    yield 1 / 0")
    pytester.makefile(".scenario.yaml", crash=PASSING + "team: {lead: 'mine:lead'}")
    pytester.runpytest().stdout.fnmatch_lines(["*mine.py:2: in lead", "*ZeroDivisionError*"])


def test_inconclusive_fails(pytester):
    pytester.makefile(".scenario.yaml", short=PASSING + "budget: 3")
    result = pytester.runpytest("--agentteams-json=report.json")
    result.assert_outcomes(failed=1)
    assert report(pytester)["runs"][0]["verdict"] == "inconclusive"


@pytest.mark.parametrize(
    ("text", "remark"),
    [
        (f"{PASSING}faults: model-error", "*warning: left out: model-error never struck*"),
        (
            "plan: {a: {by: impl, question: Why}}",
            "*warning: left out: *ended with a question for the human*",
        ),
        (
            "steps: [{by: lead, fault: failed-spawn}]",
            "*warning: left out: *failed-spawn never struck*",
        ),
        (
            "steps: [{by: lead, call: list_agent, refused: true}]",
            "*warning: left out: *mean 'list_agents'?",
        ),
    ],
)
def test_a_pass_says_what_it_left_untested(pytester, text, remark):
    pytester.makefile(".scenario.yaml", thin=text, full=PASSING)
    result = pytester.runpytest("thin.scenario.yaml")
    result.assert_outcomes(passed=1)
    result.stdout.fnmatch_lines([remark])
    pytester.runpytest("full.scenario.yaml").stdout.no_fnmatch_line(remark)


@pytest.mark.parametrize(
    ("option", "why"),
    [
        ("--agentteams-seed=0", "nothing was explored"),
        ("--agentteams-trials=3", "no real model played"),
    ],
)
def test_an_option_without_effect_is_named(project, option, why):
    result = project.runpytest("good.scenario.yaml", option)
    result.stdout.fnmatch_lines([f"*: {option.partition('=')[0]} had no effect: {why}"])


def test_an_option_that_was_used_is_not(project):
    result = project.runpytest("good.scenario.yaml", "--agentteams-explore=2", "-n1")
    result.assert_outcomes(passed=1)
    result.stdout.no_fnmatch_line("*had no effect*")


def test_last_failed_reruns_a_library_scenario_and_a_file(project):
    project.syspathinsert()
    project.makepyfile(
        saboteur="def pytest_runtest_call(item): assert not item.name.startswith('lost-wake[')"
    )
    project.runpytest("--agentteams-scenario", "-p", "saboteur")
    project.runpytest("--agentteams-scenario", "--lf").assert_outcomes(failed=1, passed=1)


def test_settings_set_levels(project):
    project.makepyprojecttoml(
        '[tool.agentteams]\nrules = {out-of-scope-write = "warning", write-without-task = "off"}'
    )
    result = project.runpytest("bad.scenario.yaml")
    result.assert_outcomes(passed=1)
    result.stdout.fnmatch_lines(["warning: bad: out-of-scope-write*"])
    project.makepyprojecttoml("[tool.agentteams]\nrule = {}")
    project.runpytest("--agentteams-scenario").stderr.fnmatch_lines(["*did you mean 'rules'*"])


def test_reports_are_the_same_under_xdist(project):
    options = ["--agentteams-scenario", "--agentteams-json=report.json", "--junitxml=junit.xml"]
    project.runpytest(*options)
    alone = report(project)
    project.runpytest(*options, "-n2")
    assert report(project) == alone
    [bad] = [run for run in alone["runs"] if run["verdict"] == "fail"]
    assert (bad["name"], bad["host"], bad["findings"][0]["actor"]) == ("bad", "dsh@0.2.1", "impl")
    [failure] = ElementTree.parse(project.path / "junit.xml").iter("failure")
    assert "<- out-of-scope-write" in failure.text


def test_fixtures_and_markers(pytester):
    pytester.makepyfile(
        """
        import unittest

        import pytest

        PLAN = {"parser": {"by": "impl", "writes": "src"}}
        STALL = {"lead": {"without": "reassign-stalled-owner"}, "impl": "staller"}

        @pytest.mark.agentteams(limits={"tasks": 1})
        def test_by_hand(team):
            assert team.call("lead", "team_task_create", subject="a", description="b").ok
            team.call("lead", "team_task_create", subject="a", description="b")
            team.assert_refused("lead team_task_create", "TEAM_TASK_LIMIT")

        def test_fails_by_hand(team):
            team.call("lead", "list_agents", typo=1)

        @pytest.mark.agentteams_finding("ignored-argument")
        def test_expected(team):
            team.call("lead", "list_agents", typo=1)

        @pytest.mark.agentteams_finding("polling")
        def test_fails_unmet(team_run):
            team_run(plan=PLAN)

        @pytest.mark.agentteams_finding("polling")
        def test_fails_with_no_run():
            pass

        @pytest.mark.agentteams("lost-wake-survived", host=["dsh", "dsh@0.2.1"])
        def test_each_host(team_run):
            assert team_run().task("parser").owner == "impl"

        @pytest.mark.agentteams(plan=PLAN, team=STALL)
        def test_fails_from_the_marker_alone():
            pass

        @pytest.mark.agentteams(plan=PLAN, team=STALL, rules={"abandoned-task": "off"})
        @pytest.mark.agentteams_finding("team-stalled")
        def test_with_rules(team_run):
            assert team_run().outcome == "stalled"

        def test_fails_with_another_lead(team_run):
            team_run("lost-wake-survived", lead={"with": ["greet-after-spawn", "end-turn"]})

        def test_fails_misspelt(team_run):
            team_run("lost-wake", limit={})

        @pytest.mark.agentteams(hots="dsh")
        def test_fails_misspelt_marker():
            pass

        def test_fails_never_calling(team_run):
            pass

        def test_fails_auditing_nothing(team_audit):
            team_audit()

        @pytest.mark.agentteams_finding(rule="polling")
        def test_fails_naming_no_rule(team_run):
            team_run(plan=PLAN)

        def test_fails_on_its_second_host(team_run):
            step = {"by": "lead", "call": "list_agents"}
            assert team_run(host=["dsh", "claude-code"], steps=[step]).verdict == "pass"

        class Classic(unittest.TestCase):
            @pytest.mark.agentteams(plan=PLAN, team=STALL)
            def test_fails_in_a_test_case(self):
                pass
        """
    )
    result = pytester.runpytest("--strict-markers", "-rA")
    result.assert_outcomes(passed=5, failed=12)
    result.stdout.no_fnmatch_line("PASSED*test_fails*")


def test_a_finished_test_keeps_no_run(pytester):
    pytester.makepyfile(
        """
        import gc, weakref

        runs = []

        def test_play(team_run):
            runs.append(weakref.ref(team_run(plan={"a": {"by": "impl"}})))

        def test_later():
            gc.collect()
            assert runs[0]() is None
        """
    )
    pytester.runpytest_subprocess().assert_outcomes(passed=2)


def test_an_unused_plugin_imports_nothing_heavy(pytester):
    pytester.makepyfile(
        """
        import sys

        def test_imports():
            heavy = {"pydantic", "ruamel", "freezegun", "click", "jinja2", "zstandard"}
            assert not heavy & {name.split(".")[0] for name in sys.modules}
            ours = {name for name in sys.modules if name.startswith("pytest_agentteams.")}
            assert all(name.startswith("pytest_agentteams.plugin") for name in ours)
        """
    )
    # respx has a plugin of its own, which is heavy.
    subprocess.run(
        [sys.executable, "-m", "pytest", "-p", "no:respx"], cwd=pytester.path, check=True
    )
