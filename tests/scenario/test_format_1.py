"""Scenarios and fakes of format 1, as the first release read them and as it saved them."""

from pathlib import Path

import pytest

from pytest_agentteams import run_scenario

SAMPLES = sorted(Path(__file__).with_name("format_1").glob("*.yaml"))


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.stem)
def test_it_still_shows_what_it_expects(path):
    run = run_scenario(path)
    assert run.scenario.expect.findings or run.scenario.expect.outcome
    assert (run.verdict, run.unmet) == ("pass", [])
