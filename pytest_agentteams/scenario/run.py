"""One run of a scenario, judged."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from operator import countOf

from ..core import paths
from ..core.events import Called, Refused
from ..core.host import Host
from ..core.naming import job_named
from ..errors import pick
from ..hosts import parts_of
from ..hosts.profile import Profile
from ..rules.base import Finding, Severity
from .history import History
from .loader import Scenario
from .notes import notes_on
from .verdict import Verdict


@dataclass
class Failure:
    """One way in which a search saw the team go wrong, with the shortest run found for it."""

    run: "Run"
    findings: list[Finding]  # those that this story tells; none, if it only breaks an expectation
    token: str
    found_in: int  # the number of the first schedule that showed it
    found_steps: int  # the length of that schedule
    last_step: int  # where the story ends


@dataclass
class Search:
    """What exploring a scenario came to. One run of it stands for the whole."""

    schedules: int = 0
    distinct: int = 0
    capped: int = 0
    calls: int = 0
    exhaustive: bool = False
    findings: list[Finding] = field(default_factory=list)  # those that only other schedules had
    idle_faults: list[str] = field(default_factory=list)  # those that never struck
    failures: list[Failure] = field(default_factory=list)  # the worst first
    token: str | None = None  # replays the run that stands for the search
    is_replay: bool = False


class Run(History):
    """A scenario as it was played once on one host, with what the rules found in it."""

    search: Search | None = None

    def __init__(
        self,
        scenario: Scenario,
        profile: Profile,
        host: Host,
        *,
        broken_steps: Sequence[str] = (),
        out_of_steps: bool = False,
    ) -> None:
        super().__init__(host)
        self.scenario = scenario
        self.profile = profile
        self.out_of_steps = out_of_steps
        judge = scenario.judge.with_rules(parts_of(profile.name).loaded_rules)
        judgement = judge(host.trace.events, at_rest=host.at_rest and not broken_steps)
        self.findings = judgement.findings
        self.outcome = judgement.outcome
        self.exercised = judgement.exercised
        self.unexercised = judgement.unexercised
        self.unjudged = judgement.unjudged
        self.rules_off = judgement.off
        self._team = judgement.team
        self.broken = [*broken_steps] or [*self._broken()]  # what must hold in every schedule
        self.missing = {} if broken_steps else dict(self._missing())  # what must occur in some

    @property
    def steps(self) -> int:
        return self._host.trace.step

    @property
    def call_count(self) -> int:
        return countOf(map(type, self.events), Called)

    @property
    def unmet(self) -> list[str]:
        return [*self.broken, *self.missing.values()]

    @property
    def notes(self) -> list[str]:
        """What a reader might take this run to have tested, and it did not."""
        played = self.scenario, self.profile, self._host, self.outcome
        return list(notes_on(*played, lacks_something=bool(self.missing)))

    @property
    def all_findings(self) -> list[Finding]:
        return self.findings + (self.search.findings if self.search else [])

    @property
    def errors(self) -> list[Finding]:
        """The findings that fail the run: errors that it neither expects nor tolerates."""
        allowed = self.scenario.expect.findings + self.scenario.expect.may
        errors = (finding for finding in self.findings if finding.severity is Severity.ERROR)
        return [finding for finding in errors if finding.rule not in allowed]

    @property
    def verdict(self) -> Verdict:
        if self.out_of_steps:
            return Verdict.INCONCLUSIVE
        return Verdict.FAIL if self.errors or self.unmet else Verdict.PASS

    def found(self, rule: str) -> list[Finding]:
        rule = pick("rule that is on", rule, self.exercised + self.unexercised)
        return [finding for finding in self.all_findings if finding.rule == rule]

    def _broken(self) -> Iterator[str]:
        expect = self.scenario.expect
        if expect.outcome not in (None, self.outcome):
            yield f"the outcome is {self.outcome}, not {expect.outcome}"
        if expect.unchanged:
            before, after = self.scenario.setup.files, self.files
            for path in {**before, **after}:
                if before.get(path) != after.get(path) and paths.within(path, expect.unchanged):
                    yield f"{path} was left changed"

    def _missing(self) -> Iterator[tuple[object, str]]:
        expect, team = self.scenario.expect, self._team
        for rule in expect.findings:
            if not any(finding.rule == rule for finding in self.findings):
                yield rule, f"{rule} was expected, and did not occur"
        for why in expect.refusals:
            if not any(isinstance(event, Refused) and event.is_for(why) for event in self.events):
                yield why, f"a refusal for {why} was expected, and did not occur"
        for job, member in expect.finished_by.items():
            done = (change.task for change in team.completed.values())
            owners = [
                task.owner for task in done if job in (task.id, job_named(task.subject, [job]))
            ]
            if member not in owners:
                yield (job, member), f"{job} was not finished by {member}"
