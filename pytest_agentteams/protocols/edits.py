"""What an edit to the skill has cost the team.

A rule whose quote no longer holds is not played, and rules take the order of the steps that they
cite. To learn whether that matters, the protocol is searched a second time as it is written. What
goes wrong only in the edited skill is the error `pin-broken`.
"""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..core import events as ev
from ..core.events import LEAD
from ..explore.schedule import Schedule
from ..files import shown
from ..rules.base import Finding, Severity
from ..rules.protocol import notes
from ..scenario.run import Failure, Run
from .loader import ProtocolScenario
from .model import Reaction
from .search import ODD_SCHEDULE, Sighting, Survey

PIN_BROKEN = "pin-broken"
_SURE_TO_FIRE = 5  # runs. A rule that fired in fewer may be missed by chance


class Loss(NamedTuple):
    """Something that goes wrong with the skill as it is, and not with the protocol as written."""

    what: str
    before: Schedule  # the same moves, played as written
    story: Failure | None = None


def judge_edits(
    scenario: ProtocolScenario, now: Survey, before: Survey
) -> tuple[list[Failure], list[Finding]]:
    """The stories of the edits that did harm, and the findings that have no story of their own."""
    cited = scenario.cited
    edited = [*cited.lost, *(later for _, later in cited.swapped)]
    stories, others = [], []
    blamed: set[Reaction] = set()
    for loss in _losses(scenario, now, before):
        followed = {e.place for e in loss.before.run.events if isinstance(e, notes.Followed)}
        culprits = [rule for rule in edited if rule.place in followed] or edited
        fresh = [rule for rule in dict.fromkeys(culprits) if rule not in blamed]
        blamed.update(fresh)
        findings = [_broken(scenario, rule, loss.what, Severity.ERROR) for rule in fresh]
        if loss.story and findings:
            told, shown_by = findings.pop(0), loss.story.findings[0]
            told = replace(told, actor=shown_by.actor, step=shown_by.step, causes=shown_by.causes)
            stories.append(replace(loss.story, findings=[told]))
        others += findings
    harmless = "the search finds nothing that goes wrong without it"
    for rule in cited.lost:
        if rule not in blamed:
            others.append(_broken(scenario, rule, harmless, Severity.WARNING))
    return stories, others


def _losses(scenario: ProtocolScenario, now: Survey, before: Survey) -> Iterator[Loss]:
    """Those with a story come first."""
    for seen in now.simplest([s for s in now.sightings.values() if not _is_known(s, before)]):
        again = before.runner.imitate(seen.schedule.taken)
        if not any(_is_alike(found, seen.finding) for found in again.run.findings):
            message = seen.finding.message.partition("; the skill leaves")[0]
            yield Loss(f"{seen.finding.rule}: {message}", again, now.story(seen))
    if now.success and before.success:
        for gate in _gates(before.success.run):
            if gate not in _gates(now.success.run):
                what = f"the Lead finishes, and {gate}"
                yield Loss(what, before.success, now.story_of(now.success, _at_finish(now.success)))
    for rule in scenario.protocol.rules:
        if rule.place and before.fired[rule.place] >= _SURE_TO_FIRE and not now.fired[rule.place]:
            yield Loss(f'the rule that says "{rule.says}" never fires', before.first_to_fire(rule))


def _is_known(seen: Sighting, before: Survey) -> bool:
    """A rare finding is known if it was met at all, since its causes are a matter of luck."""
    is_rare = ODD_SCHEDULE in seen.mishaps
    return any(
        _is_alike(old.finding, seen.finding) if is_rare else old.key == seen.key
        for old in before.sightings.values()
        if is_rare or old.mishaps <= seen.mishaps
    )


def _is_alike(first: Finding, second: Finding) -> bool:
    """Which passage gets the blame can change with an edit, but not why a team stalls."""
    is_by_place = first.cause == str(first.place)
    return first.rule == second.rule and (is_by_place or first.cause == second.cause)


def _gates(run: Run) -> list[str]:
    """The checks that a run went through, each worded as what it means to skip it."""
    gates = []
    for event in run.events:
        if isinstance(event, ev.Reviewed):
            gates.append(f"nobody has reviewed {event.task}")
        elif isinstance(event, ev.UserDecided):
            gates.append("the human was never asked")
        elif isinstance(event, ev.Left):
            gates.append(f"{event.actor} is left running")
    return gates


def _at_finish(schedule: Schedule) -> Finding:
    finish = next(event for event in schedule.run.events if isinstance(event, ev.Finished))
    return Finding(PIN_BROKEN, Severity.ERROR, LEAD, finish.step, "")


def _broken(scenario: ProtocolScenario, rule: Reaction, cost: str, severity: Severity) -> Finding:
    citation = scenario.cited.citations[rule]
    if citation.holds:
        earlier = next(first for first, later in scenario.cited.swapped if later is rule)
        what = f'"{rule.says}" now comes before "{earlier.says}"'
        fix = "put the steps back in order; if the new order is meant, swap the two rules"
        details: Sequence[str] = ()
    else:
        what = f'the passage "{rule.says}" {citation.why}'
        fix = "restore the passage, or change the rule to what the skill says now"
        details = [f"diff: {citation.diff}", *_acceptance(scenario, rule)]
    return Finding(
        PIN_BROKEN,
        severity,
        LEAD,
        0,
        f"{what}, and so {cost}" if severity is Severity.ERROR else f"{what}; {cost}",
        fix=fix,
        place=rule.place,
        cause=rule.name,
        details=(f"rule {rule.name}: {rule}", *details),
    )


def _acceptance(scenario: ProtocolScenario, rule: Reaction) -> Iterator[str]:
    path = scenario.document.path
    if path and scenario.cited.citations[rule].status == "reworded":
        command = shlex.join(["agentteams", "protocol", shown(path), "--accept", rule.name])
        yield f"if it means the same: {command}"
