import json
import random
import re
import shlex
import socket
import subprocess
import sys

import pytest
from plan_shapes import SURVIVED
from planted_bugs import BUGS, scenario

from pytest_agentteams import Ask, Attempt, Call, Choose, InputError, Say, events, run_scenario
from pytest_agentteams.explore.schedule import Runner
from pytest_agentteams.explore.search import explore
from pytest_agentteams.explore.tokens import Token
from pytest_agentteams.explore.tree import ChoiceTree
from pytest_agentteams.fuzz.plans import draw_plan
from pytest_agentteams.fuzzkit.draw import Draw
from pytest_agentteams.hosts import find_host
from pytest_agentteams.project.settings import Settings
from pytest_agentteams.report.terminal import explain_failure
from pytest_agentteams.scenario.loader import build
from pytest_agentteams.scenario.play import play
from pytest_agentteams.scenario.usercode import SimulatedTime
from pytest_agentteams.yamlfile import Document

ONE_JOB = {"parser": {"by": "ada", "writes": "src"}}
GREETER = {"with": ["end-turn", "greet-after-spawn"]}
LOST_WAKE = """\
plan:
  parser: {by: impl-parser, writes: [src/parser]}
  api: {by: impl-api, writes: [src/api]}
  review: {by: checker, after: [parser, api]}
team:
  lead: {with: [end-turn, greet-after-spawn]}
faults: [model-error]
"""


def plan_number(seed, host):
    return draw_plan(Draw.seeded(seed), [find_host(host)], 8, 4) | {"host": host}


@pytest.mark.parametrize("name", BUGS)
def test_a_planted_bug_hides_in_the_default_schedule_and_is_found(name):
    assert play(*scenario(name)).verdict == "pass"
    assert explore(*scenario(name), 200, shrinks=False).errors
    assert explore(*scenario(name, is_planted=False), 20).verdict == "pass"


@pytest.mark.parametrize("seed", range(5))
def test_the_lost_wake_is_found_in_any_plan_and_shrunk(seed):
    rng, plan = random.Random(seed), {}
    for n in range(3 + seed):
        after = rng.sample(list(plan), min(n, 1))
        plan[f"job-{n}"] = {"by": f"m{rng.randrange(5)}", "writes": f"dir{n}", "after": after}
    run = run_scenario(plan=plan, lead=GREETER, faults="model-error", explore=200, seed=seed)
    assert run.found("team-stalled")
    assert run.steps <= 10


@pytest.mark.parametrize("host", SURVIVED)
def test_the_reference_survives_generated_plans_under_faults(host):
    struck = set()
    for seed in range(15):
        keys = plan_number(seed, host) | {"faults": SURVIVED[host]}
        run = run_scenario(**keys, explore=12, seed=seed)
        assert (run.verdict, run.errors, run.unmet) == ("pass", [], [])
        struck |= set(SURVIVED[host]) - set(run.search.idle_faults)
    assert struck == set(SURVIVED[host])


@pytest.mark.parametrize("fault", ["crashed-member", "lost-wake", "dropped-message"])
def test_without_a_wait_tool_silence_cannot_be_survived(fault):
    plan = ONE_JOB | {"docs": {"by": "bo", "writes": "docs", "after": "parser"}}
    run = run_scenario(host="claude-code", plan=plan, faults=fault, explore=200)
    assert run.found("team-stalled")


def test_faults_spare_the_lead_and_strike_twice_unless_the_scenario_says_otherwise():
    def victims(faults):
        made = run_scenario(plan=ONE_JOB, faults=faults).scenario
        run = play(made, made.hosts[0], lambda options: len(options) - 1, with_faults=True)
        return [event.actor for event in run.events if isinstance(event, events.FaultInjected)]

    assert victims("slow-member") == ["ada"] * 2
    assert victims({"kinds": "slow-member", "members": "lead", "at_most": 3}) == ["lead"] * 3


def two_looks(me):
    yield Call("spawn_teammate", name="ada", description="Helps.", prompt="Look.")
    yield Call("list_agents")


def one_look(me):
    yield Call("list_agents")


def test_no_schedule_is_played_twice():
    scenario = build("one", Document({"plan": ONE_JOB, "faults": "model-error"}), Settings())
    runner, tree, played = Runner(scenario, scenario.hosts[0], SimulatedTime()), ChoiceTree(), set()
    for _ in range(100):
        schedule = runner.play(tree.steering(lambda options: 0))
        assert tree.add(schedule)
        assert not tree.add(schedule)
        played.add(tuple(schedule.taken))
    assert len(played) == 100


def test_only_a_finished_search_is_exhaustive():
    keys = {"plan": ONE_JOB, "lead": two_looks, "team": {"ada": one_look}}
    keys["expect"] = {"may": "team-stalled"}
    whole = run_scenario(**keys, explore=100).search
    # The orders of the Lead's look and answer, and of ada's look and answer.
    assert (whole.exhaustive, whole.schedules, whole.distinct) == (True, 6, 6)
    assert run_scenario(**keys, explore=6).search.exhaustive
    assert not run_scenario(**keys, explore=5).search.exhaustive
    assert not run_scenario(plan=ONE_JOB, faults="model-error", explore=50).search.exhaustive


def test_an_expected_finding_needs_some_schedule_and_not_every_one():
    keys = {"plan": ONE_JOB, "faults": "model-error", "explore": 100}
    keys["expect"] = {"findings": "team-stalled", "may": ["undelivered-message", "abandoned-task"]}
    assert run_scenario(**keys, lead=GREETER).verdict == "pass"
    assert run_scenario(**keys).unmet == [
        "team-stalled was expected, and did not occur in any of 100 schedules"
    ]


def test_one_capped_schedule_makes_the_search_inconclusive():
    budget = run_scenario(plan=ONE_JOB).steps + 1
    run = run_scenario(plan=ONE_JOB, faults="model-error", budget=budget, explore=50)
    assert run.verdict == "inconclusive"
    assert 0 < run.search.capped < 50


def test_python_that_is_not_deterministic_is_named():
    def ada(me):
        yield Say(str(random.random()))

    run = run_scenario(plan=ONE_JOB, team={"ada": ada}, explore=5)
    assert run.verdict == "fail"
    assert "the Python that plays ada is not deterministic" in run.unmet[0]


@pytest.mark.parametrize("text", ["", "v2.a.b.c", f"v1.{'0' * 6}.{'0' * 24}.AAAA", "v1.é"])
def test_a_malformed_token_is_refused(text):
    with pytest.raises(InputError, match="not a replay token"):
        Token.parse(text)


@pytest.mark.parametrize("choices", [(), (0, 0), (3, 0, 300, 1)])
@pytest.mark.parametrize("dropped", [(), (0,), (0, 4)])
def test_a_token_keeps_its_choices(dropped, choices):
    token = Token(*["abc123"] * 5, dropped, choices)
    again = Token.parse(str(token))
    assert again.dropped == dropped
    assert (*again.choices, *[0] * (len(choices) - len(again.choices))) == choices


@pytest.fixture
def failure(pytester):
    pytester.makefile(".scenario.yaml", **{"my plan": LOST_WAKE})
    result = pytester.runpytest("--agentteams-explore=200", "--agentteams-save=saved")
    result.stdout.fnmatch_lines(["Found in schedule *; shrunk from * steps to 5, with 1 of*"])
    replay = next(line for line in result.outlines if line.startswith("Replay: "))
    return shlex.split(replay)[2:]


def test_a_failure_replays_and_its_saved_steps_pass(pytester, failure):
    pytester.runpytest(*failure).stdout.fnmatch_lines(["*stalled after 5 steps"])
    pytester.runpytest(failure[1]).assert_outcomes(failed=1)
    saved = [path.read_text() for path in (pytester.path / "saved").iterdir()]
    pytester.runpytest("saved").assert_outcomes(passed=len(saved))
    assert any("findings: [team-stalled]" in text for text in saved)


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [("src/api", "src/web", "the scenario my plan has changed"), ("end-turn, ", "", "practices")],
)
def test_a_token_for_a_changed_scenario_is_refused(pytester, failure, old, new, reason):
    pytester.makefile(".scenario.yaml", **{"my plan": LOST_WAKE.replace(old, new)})
    result = pytester.runpytest(*failure)
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines([f"*cannot replay the token: *{reason}*"])


def test_a_token_that_nothing_uses_is_a_usage_error(pytester, failure):
    assert pytester.runpytest("saved", failure[1]).ret == pytest.ExitCode.USAGE_ERROR


def test_saved_steps_carry_the_plan_where_the_host_has_no_scopes(pytester):
    pytester.makefile(
        ".scenario.yaml",
        drift="host: claude-code\nplan: {a: {by: ada, writes: src}}\nteam: {ada: drifter}",
    )
    pytester.runpytest("--agentteams-explore=1", "--agentteams-save=saved")
    pytester.runpytest("saved").assert_outcomes(passed=1)


def test_a_seed_gives_one_result_with_and_without_xdist(pytester):
    def report(*options):
        selection = ["--agentteams-scenario=cap-limits", "--agentteams-explore=15"]
        assert pytester.runpytest(*selection, "--agentteams-json=out.json", *options).ret == 0
        return json.loads((pytester.path / "out.json").read_text())

    assert report("--agentteams-seed=7") == report("--agentteams-seed=7", "-n2") != report()


def test_the_marker_explores_and_long_searches_show_progress(pytester):
    pytester.makepyfile(
        """
        import pytest
        from pytest_agentteams.plugin import playing

        @pytest.mark.agentteams("woken-on-unblock", explore=3, seed=1)
        def test_search(team_run, monkeypatch):
            monkeypatch.setattr(playing, "PROGRESS_EVERY", 0)
            assert team_run().search.schedules == 3
        """
    )
    result = pytester.runpytest_subprocess()
    result.assert_outcomes(passed=1)
    result.stderr.fnmatch_lines(["test_search: 2 of 3 schedules"])


def test_a_replay_finds_the_second_run_of_a_test(pytester):
    pytester.makepyfile(
        f"""
        def test_two(team_run):
            team_run(plan={ONE_JOB})
            team_run(plan={ONE_JOB}, lead={GREETER}, faults="model-error", explore=200)
        """
    )
    replay = next(line for line in pytester.runpytest().outlines if line.startswith("Replay: "))
    pytester.runpytest(*shlex.split(replay)[2:]).stdout.fnmatch_lines(["*stalled after 5 steps"])


def test_exploration_runs_over_a_socket_gateway(pytester):
    """This is how users spread it over machines."""
    pytester.makefile(".scenario.yaml", lost=LOST_WAKE)
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    command = [sys.executable, "-u", "-m", "execnet.script.socketserver", address]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            next(line for line in server.stdout if "Accept loop" in line)
            gateway = ["-d", f"--tx=socket={address}//chdir={pytester.path}"]
            result = pytester.runpytest_subprocess(
                "--agentteams-explore=200", *gateway, timeout=120
            )
        finally:
            server.kill()
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines(["*team-stalled*", "Replay: *"])


GREETING = {
    "host": "dsh",
    "plan": {"parser": {"by": "impl", "writes": "src"}, "review": {"by": "qa", "after": "parser"}},
    "lead": {"with": ["greet-after-spawn", "end-turn"]},
    "faults": ["dropped-message", "model-error"],
}


@pytest.mark.parametrize("seed", range(5))
def test_a_harmless_failure_does_not_hide_a_deadlock(seed):
    run = run_scenario(**GREETING, explore=100, seed=seed)
    told = [{found.rule for found in failure.findings} for failure in run.search.failures]
    assert run.search.schedules == 100
    assert run.search.failures[0].findings[0].rule == "team-stalled"
    assert "undelivered-message" in set.union(*told)
    assert sum(map(len, told)) == len(set.union(*told))  # each is told once


def test_a_story_ends_where_its_report_says():
    run = run_scenario(**GREETING, explore=100, rules={"team-stalled": "off"})
    for failure in run.search.failures:
        text = explain_failure(failure, lambda *told: ())
        assert max(map(int, re.findall(r"(?m)^ +(\d+)  ", text))) == failure.last_step


def outcomes_met(**keys):
    seen = set()

    def lead(me):
        tone = yield Choose("calm", "curt")
        results = []
        for _ in range(4):
            results.append((yield Attempt("the tests")))
        seen.add((tone, *results))

    run_scenario(plan={"a": {"by": "lead"}}, lead=lead, rules={"team-stalled": "off"}, **keys)
    return seen


def test_a_fake_can_ask_the_search_for_outcomes():
    assert outcomes_met() == {("calm", True, True, True, True)}
    seen = outcomes_met(explore=200)
    assert ("curt", False, True, True, True) in seen
    assert ("calm", False, False, False, False) in seen  # it stayed bad
    assert ("calm", False, False, False, True) not in seen  # three setbacks are one too many


def test_the_human_can_answer_while_the_team_works():
    answers = set()

    def lead(me):
        yield Call("spawn_teammate", name="impl", description="Works.", prompt="Look around.")
        yield Ask("Shall I go on?", yes_or_no=True)
        while me.mail[-1].sender != "user":
            yield Say("Waiting.")
        answers.add((me.mail[-1].text, any(mail.sender == "impl" for mail in me.mail)))

    run_scenario(plan={"a": {"by": "impl"}}, lead=lead, rules={"team-stalled": "off"}, explore=100)
    assert answers == {(text, heard) for text in ("Yes.", "No.") for heard in (True, False)}


def test_the_lead_stops_a_failed_owner_that_the_host_might_revive():
    assert run_scenario("lost-wake-avoided", host="claude-code", explore=60, seed=7).errors == []
