import pytest
from real_support import DSH, STARTS_THE_RUNTIME, story

from pytest_agentteams.audit import audit_logs
from pytest_agentteams.core import events as ev
from pytest_agentteams.errors import InputError
from pytest_agentteams.hosts.dsh import real
from pytest_agentteams.hosts.real_runtime import RealOptions
from pytest_agentteams.plugin.runtimes import why_not_stageable
from pytest_agentteams.project.settings import Settings
from pytest_agentteams.scenario.library import library
from pytest_agentteams.scenario.loader import load
from pytest_agentteams.scenario.play import play

pytestmark = STARTS_THE_RUNTIME
SCENARIOS = [one for path in library() if DSH in (one := load(path, Settings())).hosts]
NEVER_LOGGED = (ev.JobPlanned, ev.RoleDeclared, ev.SoloRequested, ev.Reviewed)


def as_logged(events):
    """A log has no plan, has a review's verdict only as prose, and hides what a command wrote."""
    commands = {event.step for event in events if isinstance(event, ev.CommandRan)}
    for event in events:
        if isinstance(event, ev.CommandRan):
            yield ev.CommandRan(event.actor, "bash", opaque=True, step=event.step)
        elif not isinstance(event, NEVER_LOGGED) and not (
            event.step in commands and isinstance(event, ev.FileWritten)
        ):
            yield event


def culprits(findings):
    return sorted((finding.rule, finding.actor) for finding in findings)


@pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda scenario: scenario.name)
def test_the_real_runtime_and_its_logs_agree_with_the_simulator(scenario, tmp_path):
    if why := why_not_stageable(scenario, real, with_faults=False):
        pytest.skip(why)
    ours = play(scenario, DSH)
    with real.runtime(DSH, RealOptions(keep_logs=tmp_path)) as profile:
        theirs = play(scenario, profile)
    assert story(theirs.events) == story(ours.events)
    assert (theirs.verdict, theirs.findings, theirs.files) == ("pass", ours.findings, ours.files)

    if not any(isinstance(event, (ev.Spawned, ev.TaskChanged)) for event in ours.events):
        with pytest.raises(InputError, match="no log of a team"):
            audit_logs(tmp_path)
        return
    [audit] = audit_logs(tmp_path, styles=scenario.spec.styles, rules=scenario.spec.rules)
    is_over = not any(seat.running for seat in ours._host.seats.values())
    expected = scenario.judge(list(as_logged(ours.events)), at_rest=is_over).findings
    assert (culprits(audit.findings), audit.is_finished) == (culprits(expected), is_over)
