import pytest
from claude_real_support import CLAUDE, STARTS_THE_PROGRAM, real_runtime

from pytest_agentteams.errors import NotStageableError
from pytest_agentteams.hosts.claude_code import real
from pytest_agentteams.plugin.runtimes import why_not_stageable
from pytest_agentteams.project.settings import Settings
from pytest_agentteams.scenario.library import library
from pytest_agentteams.scenario.loader import load
from pytest_agentteams.scenario.play import play

pytestmark = STARTS_THE_PROGRAM
SCENARIOS = [scenario for path in library() if CLAUDE in (scenario := load(path, Settings())).hosts]


def outcome(run):
    return run.verdict, run.files, [(finding.rule, finding.actor) for finding in run.findings]


@pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda scenario: scenario.name)
def test_the_real_program_gives_the_findings_of_the_simulator(scenario):
    if why := why_not_stageable(scenario, real, with_faults=False):
        pytest.skip(why)
    try:
        with real_runtime() as profile:
            theirs = play(scenario, profile)
    except NotStageableError as error:
        pytest.skip(str(error))
    assert outcome(theirs) == outcome(play(scenario, CLAUDE))
