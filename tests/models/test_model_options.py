import json
import re

import pytest
from stand_in import KEY, PLAN, StandIn, write_skill

from pytest_agentteams.wire.endpoint import Endpoint
from pytest_agentteams.wire.loopback import serve

MODEL = "--agentteams-model=openai:org/any"


@pytest.fixture
def run(pytester, monkeypatch):
    write_skill(pytester.path / "new")
    write_skill(pytester.path / "old", "Spawn first.")
    pytester.makefile(".scenario.yaml", job=json.dumps({"plan": PLAN}))
    with serve(Endpoint(StandIn())) as url:
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        monkeypatch.setenv("OPENAI_BASE_URL", f"{url}/v1")
        yield lambda *args: pytester.runpytest("--strict-markers", *args)


def test_a_missing_cassette_fails_until_it_is_recorded(pytester, run):
    options = [MODEL, "--agentteams-skill=new", "--agentteams-trials=2", "--agentteams-json=r.json"]
    missing = run(*options)
    missing.assert_outcomes(failed=1)
    missing.stdout.fnmatch_lines(["*there is no cassette; record it with --agentteams-record"])
    run(*options, "--agentteams-record").assert_outcomes(passed=1)
    folder = pytester.path / "cassettes/openai-org%2Fany/job.scenario.yaml"
    assert [path.name for path in folder.iterdir()] == ["job.dsh@0.2.1.lead.json"]
    replayed = run(*options)
    replayed.assert_outcomes(passed=1)
    replayed.stdout.fnmatch_lines(["*as lead, with the skill team-lead: pass*", "*passed*2 of 2"])
    record = json.loads((pytester.path / "r.json").read_text())["runs"][0]
    assert (record["evidence"], record["model"]["live"]) == (["model"], 0)


def test_a_failure_tells_the_story_of_a_trial(run):
    result = run(
        MODEL, "--agentteams-skill=old", "--agentteams-baseline=new", "--agentteams-record"
    )
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines(["*passed*0 of 1*1 of 1", "Trial 1:", "write-without-task: *"])


def test_the_marker_gives_each_run_its_own_cassette(pytester, run):
    pytester.makepyfile(
        test_lead=f"""
        import pytest

        @pytest.mark.agentteams_model("openai:any", skill="new", trials=2, threshold=0.5)
        def test_it(team_run):
            assert team_run(plan={PLAN}).series.passes == 2
            assert team_run(plan={PLAN}, files={{"a.txt": ""}}).series.needed == 1
        """
    )
    run("test_lead.py", "--agentteams-record").assert_outcomes(passed=1)
    run("test_lead.py").assert_outcomes(passed=1)


def test_a_marker_drops_no_argument(pytester, run):
    pytester.makepyfile(
        test_lead=f"""
        import pytest

        @pytest.mark.agentteams_model("openai:any", "new")
        def test_model(team_run):
            team_run(plan={PLAN})

        @pytest.mark.agentteams("two-claims", "lost-wake")
        def test_scenarios():
            pass
        """
    )
    result = run("test_lead.py")
    result.assert_outcomes(failed=2)
    result.stdout.fnmatch_lines(["*takes one model*", "*takes one scenario*"])


def test_scenarios_with_no_room_for_the_model_are_skipped_with_a_reason(run):
    chosen = ["--agentteams-scenario=two-claims", "--agentteams-scenario=lost-wake"]
    result = run(MODEL, *chosen, "--agentteams-host=dsh", "-rs")
    result.assert_outcomes(skipped=2, failed=1)
    result.stdout.fnmatch_lines_random(["*steps are exact*", "*scripts the part of lead"])


@pytest.mark.parametrize(
    ("options", "problem"),
    [
        (["--agentteams-model=gpt"], "*openai:NAME or anthropic:NAME*"),
        (["--agentteams-model=opnai:x"], "*did you mean 'openai'?"),
        ([MODEL, "--agentteams-trials=0"], "*trials: input should be greater*"),
        ([MODEL, "--agentteams-threshold=80"], "*threshold: input should be less*"),
        ([MODEL, "--agentteams-explore=5"], "*cannot explore*"),
    ],
)
def test_bad_options(run, options, problem):
    result = run(*options)
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    result.stderr.fnmatch_lines([problem])


def test_what_the_code_under_test_swallows_still_fails_the_test(pytester, run):
    pytester.makepyfile(
        test_app="""
        import contextlib, openai

        def app():
            with contextlib.suppress(Exception):
                openai.OpenAI().chat.completions.create(model="any", messages=[])

        def test_unmatched(fake_model):
            app()

        def test_script(fake_model):
            def picky(me):
                assert me.mail, "no prompt"
                yield "Hi"

            fake_model.play(picky)
            app()
        """
    )
    result = run("test_app.py")
    result.assert_outcomes(failed=2)
    result.stdout.fnmatch_lines(["fake_model: no script answers*", "E*AssertionError: no prompt"])


def test_the_cost_is_said_before_anything_is_recorded(run):
    options = [MODEL, "--agentteams-record", "--agentteams-max-tokens=90000"]
    run(*options, "--agentteams-seed=5").stdout.no_fnmatch_line("*had no effect*")
    result = run(*options, "--agentteams-trials=3")
    result.stdout.fnmatch_lines(["agentteams may record 3 trials *: at most 270,000 tokens*"])
    result.stderr.fnmatch_lines(["*: recording 2 trials with openai:org/any: at most 180,000 *"])


def test_a_model_takes_a_replay_token(pytester, run):
    lead = {"without": "reassign-stalled-owner"}
    keys = {"plan": PLAN, "faults": ["model-error"], "team": {"lead": lead}}
    pytester.makefile(".scenario.yaml", job=json.dumps(keys))
    found = run("job.scenario.yaml", "--agentteams-explore=30").stdout.str()
    token = re.search(r"--agentteams-replay=\S+", found)[0]
    result = run("job.scenario.yaml", MODEL, token, "--agentteams-record")
    result.assert_outcomes(passed=1)
    result.stdout.fnmatch_lines(["*model-error of impl*in 1 trial"])
    assert ".token-" in next(pytester.path.glob("cassettes/*/*/*")).name
