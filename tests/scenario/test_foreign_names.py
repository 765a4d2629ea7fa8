import pytest

from pytest_agentteams import run_scenario
from pytest_agentteams.errors import InputError

JOB = {"by": "ada", "writes": "a.py"}


@pytest.mark.parametrize(
    ("host", "keys", "message"),
    [
        (
            "dsh",
            {"team": {"lead": {"without": "Run_The_Board"}}},
            "the practice 'run-the-board' does not apply on dsh; it belongs to flow-state",
        ),
        (
            "synapse",
            {"team": {"ada": "staller"}},
            "slip 'stall' does not apply on synapse; it belongs to captain, claude-code and dsh",
        ),
        (
            "flow-state",
            {"plan": {"job": JOB | {"verdicts": "pass"}}},
            "'verdicts' does not apply on flow-state; it belongs to captain, claude-code and dsh",
        ),
        (
            "claude-code",
            {"plan": {"job": JOB | {"Claimed-Twice": True}}},
            "'Claimed-Twice' does not apply on claude-code; it belongs to synapse",
        ),
        ("dsh", {"config": {"held": {}}}, "'held' does not apply on dsh; it belongs to synapse"),
        ("dsh", {"plan": {"job": JOB | {"verdict": "pass"}}}, "did you mean 'verdicts'"),
        ("dsh", {"config": {"aproval": "Yes."}}, "unknown key 'aproval'; did you mean 'approval'"),
        ("dsh", {"plan": {"job": JOB | {"kind": "repair"}}}, "the only kind of job on this host"),
    ],
)
def test_a_name_of_another_host_is_told_from_an_unknown_one(host, keys, message):
    with pytest.raises(InputError, match=message):
        run_scenario(host=host, **{"plan": {"job": JOB}, **keys})


def test_a_limit_of_another_host_is_noted_with_its_hosts():
    run = run_scenario(host="claude-code", plan={"job": JOB}, limits={"members": 2})
    assert "had no effect; it belongs to captain and dsh" in run.notes[0]
