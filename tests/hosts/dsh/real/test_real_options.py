import json

import pytest

REAL = "--agentteams-runtime=real"
pytest.importorskip("deepseek_harness_runtime", reason="the extra `dsh` is not installed")


@pytest.mark.parametrize(
    ("options", "remedy"),
    [
        ([REAL, "--agentteams-scenario", "--agentteams-host=claude-code"], "never looked for"),
        ([REAL, "--agentteams-scenario=synapse"], "no real runtime"),
        ([REAL], "never looked for"),
        ([REAL, "--agentteams-patch=none.yml"], "no such patch file"),
        (["--agentteams-patch=none.yml"], "need --agentteams-runtime=real"),
    ],
)
def test_nothing_falls_back_to_the_simulator(pytester, options, remedy):
    pytester.makefile(".scenario.yaml", other="host: claude-code\nplan: {a: {by: ada}}")
    result = pytester.runpytest(*options)
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    result.stderr.fnmatch_lines([f"*{remedy}*"])


@pytest.mark.real_runtime
def test_scenarios_and_fixtures_run_on_the_real_runtime(pytester):
    pytester.makefile(".scenario.yaml", armed="steps: [{by: lead, fault: dropped-message}]")
    pytester.makepyfile(
        """
        from pytest_agentteams import Call

        def test_by_hand(team):
            assert team.call("lead", "team_task_get", task_id="x").code == "TEAM_TASK_NOT_FOUND"

        def test_one_reply_with_two_calls(team_run):
            def lead(me):
                yield [Call("list_agents"), Call("write", file_path="a.py", content="")]

            assert team_run(plan={"a": {"by": "lead", "writes": "a.py"}}, lead=lead).call_count == 2
        """
    )
    options = [REAL, "--agentteams-scenario=lost-wake", "--agentteams-json=out.json"]
    result = pytester.runpytest_subprocess(".", *options, "--agentteams-logs=logs")
    result.assert_outcomes(passed=3, skipped=1)
    result.stdout.fnmatch_lines(["3 runs on the real dsh@0.2.1*"])
    runs = json.loads((pytester.path / "out.json").read_text())["runs"]
    assert {run["source"] for run in runs} == {"real"}
    assert len(list((pytester.path / "logs").iterdir())) == 3
