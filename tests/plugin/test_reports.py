"""Our reports agree with pytest, and replace nothing of the user's."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

REPORTS = ("--agentteams-json=report.json", "--agentteams-html=report.html")
PASSING = "plan: {parser: {by: impl, writes: [src]}}\n"
TESTS = """
    import pytest

    pytestmark = pytest.mark.agentteams(plan={"parser": {"by": "impl", "writes": "src"}})

    @pytest.fixture
    def bad_start():
        raise OSError("no disk")

    @pytest.fixture
    def bad_end():
        yield
        raise OSError("still open")

    def test_fine(team_run):
        team_run()

    def test_assert(team_run):
        assert team_run().outcome == "stalled"

    def test_board(team_run):
        team_run().assert_board({"parser": "pending"})

    def test_secret(team_run):
        team_run()
        raise ValueError("ghp_" + "a1B2c3D4e" * 4)

    def test_setup(team_run, bad_start): ...

    def test_teardown(team_run, bad_end):
        team_run()

    @pytest.mark.xfail(reason="known drift")
    def test_xfail(team_run):
        team_run(team={"impl": {"fake": "drifter", "path": "x.cfg"}})

    @pytest.mark.xfail(strict=True, reason="mended")
    def test_xpass(team_run):
        team_run()

    def test_skip(team_run):
        team_run()
        pytest.skip("no database")

    def test_short(team_run):
        team_run(budget=3)
"""


def page_runs():
    page = Path("report.html").read_text()
    return json.loads(re.search(r'id="report".*?>(.*?)</script>', page)[1])["runs"]


@pytest.mark.parametrize("workers", ["-n0", "-n1"])
def test_every_report_has_each_tests_outcome_and_reason(pytester, workers):
    pytester.makepyfile(test_it=TESTS)
    result = pytester.runpytest(*REPORTS, workers, "--tb=no", "-rN")
    report = json.loads(Path("report.json").read_text())
    expected = {  # the outcome, a part of the reason, the JSON's verdict and the page's
        "fine": ("passed", "", "pass", "pass"),
        "assert": ("failed", "== 'stalled'", "fail", "fail"),
        "board": ("failed", "parser", "fail", "fail"),
        "secret": ("failed", "ValueError: [masked", "fail", "fail"),
        "setup": ("error", "in its setup: OSError: no disk", None, "error"),
        "teardown": ("error", "in its teardown: OSError: still open", "fail", "error"),
        "xfail": ("xfailed", "known drift", "fail", "xfailed"),
        "xpass": ("failed", "XPASS(strict)", "fail", "fail"),
        "skip": ("skipped", "no database", "inconclusive", "skipped"),
        "short": ("failed", "still moving", "inconclusive", "inconclusive"),
    }
    tests = {test["test"]: test for test in report["tests"]}
    verdicts = {run["test"]: run["verdict"] for run in report["runs"]}
    shown = {run["test"]["test"]: run for run in page_runs()}
    assert len(tests) == len(shown) == len(expected)
    for name, (outcome, reason, verdict, on_page) in expected.items():
        test = f"test_it.py::test_{name}"
        assert (tests[test]["outcome"], verdicts.get(test)) == (outcome, verdict), name
        assert reason in tests[test]["reason"], name
        assert (shown[test]["verdict"], shown[test]["test"]) == (on_page, tests[test])
    result.stdout.fnmatch_lines(
        [
            "9 runs on *: 1 error, 4 fail, 1 inconclusive, 1 pass, 1 skipped, 1 xfailed",
            "failed: test_it.py::test_assert: *== 'stalled'",
            "inconclusive: test_short: the team was still moving after *",
        ]
    )


def test_a_file_that_cannot_be_read_is_in_the_reports(pytester):
    pytester.makefile(".scenario.yaml", typo=PASSING + "expcet: {}")
    pytester.runpytest(*REPORTS)
    [run] = page_runs()
    assert run["verdict"] == "error"
    assert "expcet" in run["test"]["reason"]


def test_each_failure_of_a_search_has_a_timeline(pytester):
    faults = "faults: [crashed-member, model-error]\nexpect: {outcome: delivered}"
    team = "team: {lead: {with: end-turn}}\nhost: claude-code\n"
    pytester.makefile(".scenario.yaml", frail=PASSING + team + faults)
    pytester.runpytest(*REPORTS, "--agentteams-explore=60")
    [run] = json.loads(Path("report.json").read_text())["runs"]
    assert len(page_runs()) == len(run["failures"]) > 1


def test_a_replay_command_keeps_the_plugin(pytester):
    pytester.makefile(".md", **{"crew/commands/go": "Go."})
    frail = "host: claude-code\nfaults: [crashed-member]\nexpect: {outcome: delivered}"
    pytester.makefile(".scenario.yaml", frail=PASSING + frail)
    result = pytester.runpytest("--agentteams-explore=20", "--agentteams-plugin=crew")
    result.stdout.fnmatch_lines(["Replay: pytest * --agentteams-plugin=crew *"])


def test_a_tilde_that_is_nobodys_home_stays_in_a_path(pytester):
    pytester.makefile(".scenario.yaml", good=PASSING)
    assert pytester.runpytest("--agentteams-json=~report.json").ret == 0
    assert Path("~report.json").is_file()
    result = pytester.runpytest("--agentteams-runtime=real", "--agentteams-program=~nobody-at-all")
    result.stderr.fnmatch_lines(["*there is no such program"])


@pytest.mark.parametrize("option", ["--agentteams-json", "--agentteams-html"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("test_a.py", "def test_a(): pass"),
        ("__init__.py", ""),
        ("index.html", "<!doctype html><p>Ours"),
        ("data.json", '{"version": 1, "runs": []}'),
    ],
)
def test_a_report_replaces_no_other_file(pytester, option, name, text):
    pytester.makefile(".scenario.yaml", good=PASSING)
    Path(name).write_text(text)
    result = pytester.runpytest(option, name)
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    result.stdout.no_fnmatch_line("*passed*")
    assert Path(name).read_text() == text


def test_a_report_replaces_an_earlier_one_or_an_empty_file(pytester):
    pytester.makefile(".scenario.yaml", good=PASSING)
    Path("report.json").touch()
    assert [pytester.runpytest(*REPORTS).ret for _ in range(2)] == [0, 0]


@pytest.mark.parametrize(
    ("options", "problem"),
    [
        (["--agentteams-json=r", "--agentteams-html=./r"], "two reports would go to one file"),
        (["--agentteams-json=r", "--junitxml=r"], "two reports would go to one file"),
        (["--agentteams-html=."], "not a regular file"),
        (["--agentteams-json=a", "--agentteams-json", "b"], "can be given only once"),
        (["--agentteams-explore=2", "--agentteams-explore=3"], "can be given only once"),
    ],
)
def test_options_that_cannot_be_honoured(pytester, options, problem):
    result = pytester.runpytest(*options)
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    result.stderr.fnmatch_lines([f"*{problem}*"])


def test_the_command_line_overrides_addopts(pytester):
    pytester.makefile(".scenario.yaml", good=PASSING)
    pytester.makeini("[pytest]\naddopts = --agentteams-explore=50")
    result = pytester.runpytest("--agentteams-explore=2")
    result.stdout.fnmatch_lines(["Scripted models played 2 schedules*"])


def test_a_story_keeps_its_lines_in_a_code_page(pytester, monkeypatch):
    drift = "team: {impl: {fake: drifter, path: 設定.cfg}}\n"
    Path("bad.scenario.yaml").write_text(PASSING + drift, encoding="utf-8")
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    done = subprocess.run([sys.executable, "-m", "pytest"], capture_output=True, check=False)
    assert done.returncode == 1
    assert rb"\u8a2d\u5b9a.cfg" in done.stdout
    assert re.search(rb"\n  help: ", done.stdout)
