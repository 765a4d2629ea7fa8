import json
import time
from random import Random

import pytest
from click.testing import CliRunner
from real_support import DSH, STARTS_THE_RUNTIME, spawn, story

from pytest_agentteams import Call, Say, Think
from pytest_agentteams.cli import main
from pytest_agentteams.core.chooser import first
from pytest_agentteams.core.driver import Driver
from pytest_agentteams.core.events import FaultInjected
from pytest_agentteams.core.faults import FAULTS
from pytest_agentteams.core.host import Setup
from pytest_agentteams.errors import InputError, NotStageableError
from pytest_agentteams.explore import search
from pytest_agentteams.explore.tokens import Token
from pytest_agentteams.hosts.dsh import real
from pytest_agentteams.hosts.real_runtime import RealOptions
from pytest_agentteams.scenario.play import play
from pytest_agentteams.scenario.team import Team

pytestmark = STARTS_THE_RUNTIME
PLAN = {"parser": {"by": "ada", "writes": ["src/parser"]}}


@pytest.fixture
def profile():
    with real.runtime(DSH, RealOptions()) as profile:
        yield profile


@pytest.fixture
def patch(tmp_path):
    def write(text):
        (path := tmp_path / "my patch.yml").write_text(text, encoding="utf-8-sig", newline="\r\n")
        return path

    return write


def test_a_shrunk_counterexample_replays(profile, scenario_of):
    scenario = scenario_of(
        plan=PLAN, lead={"with": ["greet-after-spawn", "end-turn"]}, faults=["model-error"]
    )
    found = search.explore(scenario, DSH, 500)
    confirmed = search.replay(scenario, profile, Token.parse(found.search.token))
    assert "team-stalled" in {finding.rule for finding in confirmed.errors}
    assert story(confirmed.events) == story(found.events)
    assert confirmed.profile.is_real


def test_a_random_schedule_with_every_stageable_fault_is_followed(profile, scenario_of):
    kinds = [name for name, fault in FAULTS.items() if fault.effect]
    plan = PLAN | {"api": {"by": "bo", "writes": ["src/api"]}}
    scenario = scenario_of(plan=plan, faults={"kinds": kinds, "at_most": len(kinds)})

    def run(profile):
        rng, left = Random(1), set(kinds)

        def choose(options):
            due = [one for one in options if one.kind in left and rng.random() < 0.2]
            moves = [one for one in options if one.kind not in kinds]
            chosen = rng.choice(due or moves)
            left.discard(chosen.kind)
            return options.index(chosen)

        return play(scenario, profile, choose, with_faults=True).events

    events = run(profile)
    assert {event.fault for event in events if isinstance(event, FaultInjected)} == set(kinds)
    assert story(events) == story(run(DSH))


@pytest.mark.parametrize("side", [0, 1], ids=["late-notice", "early-notice"])
def test_replies_with_many_calls_and_both_sides_of_the_notice_race(profile, side):
    def run(profile):
        host = profile.build(Setup(files={"a.txt": "a"}), lambda options: side)
        driver = Driver(host)

        def reply(actor, *calls):
            if profile.is_real:
                host.plan_reply(actor, calls)
            for call in calls:
                yield driver.call(actor, call.tool, call.args, more=call is not calls[-1])

        driver.prompt("Go.")
        list(
            reply("lead", Call("spawn_teammate", spawn("ada")), Call("spawn_teammate", spawn("bo")))
        )
        reading = reply("ada", Call("read", file_path="a.txt"), Call("read", file_path="b.txt"))
        next(reading)
        driver.call("bo", "write", {"file_path": "/workspace/b.txt", "content": "b"})
        driver.call("bo", "send_message", {"target": "ada", "message": "Written."})
        assert next(reading).ok
        next(reply("ada", Call("list_agents"), Call("write", file_path="never", content="")))
        list(reply("lead", Call("interrupt_agent", target="ada"), Call("list_agents")))
        driver.call("lead", "wait_agent", {})
        driver.say("bo", "")
        driver.call("lead", "read", {"file_path": "never"})
        driver.call("lead", "read", {"file_path": "a\0"})
        return story(host.trace.events)

    assert run(profile) == run(DSH)


def test_a_python_fake_waits_on_simulated_time(profile, scenario_of):
    seen = []

    def lead(me):
        yield Call("spawn_teammate", spawn("ada"))
        start = time.time()
        result = yield Call("wait_agent", timeout_ms=3_600_000)
        seen.extend([result.value, (time.time() - start) // 60])
        yield Say("I give up.")

    def ada(me):
        yield Think(7200)

    play(scenario_of(plan=PLAN, team={"lead": lead, "ada": ada}), profile)
    assert seen == [{"timedOut": True}, 60]


def test_a_team_by_hand_and_the_moves_that_it_is_not_given(profile, scenario_of):
    team = Team(scenario_of(by_hand=True), profile)
    assert team.call("lead", "spawn_teammate", spawn("ada")).result["member"]["status"] == "running"
    assert team.call("ada", "").refusal.message == "Error: the turn ended before this call ran"
    assert (team.running, team.events[-1].step) == (["lead"], 2)
    team.fault("lead", "lost-wake")
    with pytest.raises(NotStageableError, match="lost-wake"):
        team.call("lead", "send_message", target="ada", message="Wake up.")


def test_a_runtime_that_behaves_differently_fails_the_scenario(patch, scenario_of):
    scenario = scenario_of(
        steps=[{"by": "lead", "call": "spawn_teammate", "args": spawn(name)} for name in "ab"]
    )
    with real.runtime(
        DSH, RealOptions(patches=[patch("- id: agent-team\n  config: {maxMembers: 1}\n")])
    ) as profile:
        run = play(scenario, profile)
    assert (play(scenario, DSH).verdict, run.verdict) == ("pass", "fail")
    assert "TEAM_MEMBER_LIMIT" in run.unmet[0]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("- {id: agent-team, config: {maxMembers: -1}}", "(?s)lacks the team tools.*maxMembers"),
        ("a: [", "(?s)has exited.*my patch.yml"),
    ],
)
def test_a_bad_patch_is_explained(patch, text, words):
    with (
        real.runtime(DSH, RealOptions(patches=[patch(text)])) as profile,
        pytest.raises(InputError, match=words),
    ):
        profile.build(Setup(), first).prompt("Go.")


def fuzz(*args):
    return CliRunner().invoke(main, ["fuzz", "--host", "dsh", "--runtime", "real", *map(str, args)])


def test_generated_calls_show_no_difference():
    result = fuzz("--calls", 300)
    assert result.exit_code == 0, result.output
    assert "on the real runtime of dsh" in result.stdout
    assert "No difference" in result.stdout


def test_a_difference_is_found_and_can_be_repeated(patch):
    path = patch("- {id: agent-team, config: {maxTasks: 1}}")
    result = fuzz("--patch", path, "--shrinks", 0, "--format", "json")
    [run] = json.loads(result.stdout)["runs"]
    assert (result.exit_code, run["source"]) == (1, "real")
    assert run["findings"][0]["answers"]["real"] == {"ok": False, "code": "TEAM_TASK_LIMIT"}
    script = fuzz("--patch", path, "--shrinks", 0).stdout.partition("To repeat it:")[2]
    with pytest.raises(AssertionError, match="refuses a call that ours accepts"):
        exec(script)
