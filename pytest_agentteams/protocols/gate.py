"""The gate: searches a protocol, and gives one run that speaks for all that was found."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from ..core.events import LEAD
from ..explore.schedule import Runner
from ..explore.search import check_budget
from ..explore.tokens import Token
from ..hosts.profile import Profile
from ..rules.base import CitedLine, Finding, Severity
from ..rules.ledger import Outcome
from ..rules.levels import at_levels
from ..rules.protocol.loops import NeverFires
from ..rules.protocol.order import OutOfOrder
from ..rules.protocol.stalls import Stall
from ..scenario.play import LazyCollector
from ..scenario.run import Failure, Run
from ..scenario.usercode import SimulatedTime
from .edits import PIN_BROKEN, judge_edits
from .loader import ProtocolScenario
from .model import Reaction
from .search import SCHEDULES, Survey
from .sequence import steps_out_of_order
from .vocabulary import LEAD_EVENTS


def verify(
    scenario: ProtocolScenario,
    profile: Profile,
    budget: int | None = None,
    seed: int = 0,
    progress: Callable[[int], None] | None = None,
    token: Token | None = None,
) -> Run:
    """The run of the worst error, or else the default one. Its `search` has the other stories.

    With a `token`, only that schedule is played.
    """
    budget = SCHEDULES if budget is None else budget
    check_budget(budget)
    with LazyCollector(), SimulatedTime() as time:
        now = Survey(Runner(scenario, profile, time), budget)
        if token:
            now.replay(token)
        else:
            now.search(seed, progress)
        stories = [now.story(seen) for seen in now.simplest(list(now.sightings.values()))]
        others = [] if token else [*_never_fired(scenario, now), *steps_out_of_order(scenario)]
        others = at_levels(others, scenario.judge.levels)
        if scenario.cited.lost or scenario.cited.swapped:
            before = Survey(Runner(scenario.as_written(), profile, time), budget)
            before.search(seed, is_fair_only=token is not None)
            broken, storyless = judge_edits(scenario, now, before)
            # An edit's story takes the place of the finding that it led to.
            tokens = {story.token for story in broken}
            stories = broken + [story for story in stories if story.token not in tokens]
            others = storyless + others
        return _summed_up(scenario, now, stories, others)


def _never_fired(scenario: ProtocolScenario, survey: Survey) -> Iterator[Finding]:
    """A stall on the fair schedule hides all that would have come after it."""
    for seen in survey.sightings.values():
        is_error = seen.finding.severity is Severity.ERROR
        if is_error and seen.finding.rule == Stall.name and not seen.mishaps:
            return
    runs = survey.tally.search.schedules
    for rule in scenario.protocol.rules:
        if rule in scenario.cited.citations and rule.place and not survey.fired[rule.place]:
            why = _why_not(rule, scenario, survey.runner.profile)
            message = f'the rule that says "{rule.says}" never fires{why}'
            details = (f"rule {rule.name}: {rule}", f"searched: {runs:,} runs")
            finding = Finding(NeverFires.name, NeverFires.severity, LEAD, 0, message)
            finding = replace(finding, fix=NeverFires.fix, place=rule.place, details=details)
            yield replace(finding, cause=rule.name)


def _why_not(rule: Reaction, scenario: ProtocolScenario, profile: Profile) -> str:
    """The reason, where it is plain without any run."""
    protocol, event = scenario.protocol, rule.when[0].name
    if len(rule.when) > 1:
        return ""
    if rule.role != LEAD and (event in LEAD_EVENTS or event.startswith("all ")):
        return f": only the Lead meets `{event}`"
    if event == "silence" and profile.moves and not profile.moves.can_wait:
        return f": {profile.name} has no wait that times out, so nothing can keep a deadline"
    if event == "silence" and not any(other.can("wait") for other in protocol.rules):
        return ": no rule waits, and a member that has ended its turn has no clock"
    if event == "all gone" and profile.moves and not profile.moves.must_dismiss:
        return f": on {profile.name}, teammates never leave"
    if event == "capped" and not scenario.setup.limits:
        return ": the file sets no `limits` that its work could reach"
    if event == "strayed" and not protocol.outputs:
        return ": no task has `writes` to stray from"
    return ""


def _summed_up(
    scenario: ProtocolScenario, survey: Survey, stories: list[Failure], others: list[Finding]
) -> Run:
    allowed = scenario.expect.findings + scenario.expect.may

    def passes(finding: Finding) -> bool:
        return finding.severity is not Severity.ERROR or finding.rule in allowed

    # A member that only ever acted by habit has no passage to blame.
    top = CitedLine(scenario.cited.files[0], 1)
    for story in stories:
        story.findings = [replace(found, place=found.place or top) for found in story.findings]
    stories.sort(key=lambda story: passes(story.findings[0]))
    fails_in_story = bool(stories) and not passes(stories[0].findings[0])
    run = stories[0].run if fails_in_story else (survey.unfinished or survey.default).run
    run = survey.tally.close(run)
    _keep_only_told(run, stories)
    run.findings += others
    if scenario.expect.order and OutOfOrder.name in run.unexercised and not survey.replayed:
        run.findings += at_levels([_idle_gate(top)], scenario.judge.levels)
    told = [found for story in stories if story.run is not run for found in story.findings]
    assert run.search is not None
    run.search.findings, run.search.failures = told, stories
    run.search.token = stories[0].token if fails_in_story else survey.replayed
    run.search.is_replay = survey.replayed is not None
    run.broken += filter(None, [survey.nondeterminism])
    run.exercised = sorted({*run.exercised, NeverFires.name, PIN_BROKEN})
    run.unexercised = [name for name in run.unexercised if name not in run.exercised]
    met = {finding.rule for finding in run.all_findings}
    run.missing = {rule: why for rule, why in run.missing.items() if rule not in met}
    return run


def _idle_gate(place: CitedLine) -> Finding:
    message = "nothing that `expect.order` names happens in any run, so it tests nothing"
    return Finding(
        NeverFires.name, NeverFires.severity, LEAD, 0, message, (), NeverFires.fix, place
    )


def _keep_only_told(shown: Run, stories: Sequence[Failure]) -> None:
    """Each finding is reported once, by the run that tells its story."""
    for run in (shown, *(story.run for story in stories)):
        if any(finding.rule == Stall.name for finding in run.findings):
            run.outcome = Outcome.STALLED  # even if all the work is done, since nobody says so
        run.findings = [found for story in stories if story.run is run for found in story.findings]
