"""Trials that a model played through `agentteams play`, with an example skill and two edits."""

from pathlib import Path

import pytest

from pytest_agentteams.models.options import TrialOptions
from pytest_agentteams.models.series import run_trials
from pytest_agentteams.project.settings import Settings
from pytest_agentteams.scenario.loader import load

PLAYED = Path(__file__).parent / "played"


@pytest.mark.parametrize(
    ("version", "verdict", "rule"),
    [
        ("unchanged", "pass", None),
        ("contradicted", "pass", None),
        ("reversed", "fail", "team-stalled"),
    ],
)
def test_a_played_trial_keeps_its_verdict(version, verdict, rule):
    scenario = load(PLAYED / "dates.yaml", Settings())
    skills = [PLAYED / version / "team-lead", PLAYED / "team-worker"]
    options = TrialOptions(model="play", skill=skills)
    run = run_trials(scenario, scenario.hosts[0], options, PLAYED / version / "cassette.json")
    assert run.verdict == verdict
    assert rule is None or rule in run.series.rules_broken
