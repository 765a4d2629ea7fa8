"""Turns a scenario's text into something playable, checking every name in it on the way."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path

from ..core import paths
from ..core.agent import Agent, Script
from ..core.events import LEAD, Event
from ..core.faults import FAULTS, NO_FAULTS, FaultPlan
from ..core.host import Setup
from ..core.naming import role_of
from ..core.workspace import Command
from ..errors import canonical, pick, unknown
from ..hosts import all_limits, find_host, limits_of, practices_of, rule_name, rules_of
from ..hosts.profile import Profile
from ..policy.cast import Part
from ..policy.plan import Plan
from ..policy.practices import APPROVE_BEFORE_SPAWN, switch
from ..project.settings import Settings
from ..rules import general_rules
from ..rules.base import Severity
from ..rules.judge import Judge
from ..rules.protocol import PROTOCOL_RULES, STYLE
from ..rules.protocol.order import OutOfOrder
from ..rules.reviews import SpawnBeforeApproval
from ..rules.rule import Rule
from ..yamlfile import Document
from .fakes import default_part, part_for
from .foreign import check_keys
from .format import Expect, ScenarioFile
from .library import in_library, name_of
from .order import expected_orders
from .planfile import budget, build_plan, declarations

_PLAN_ONLY = ("acceptance", "answers", "budget", "faults")


@dataclass(frozen=True)
class Scenario:
    """A scenario that has been checked, with all that it takes to play and judge it."""

    name: str
    document: Document
    spec: ScenarioFile
    hosts: Sequence[Profile]
    setup: Setup
    plan: Plan
    parts: Mapping[str, Part]
    default_part: Part  # plays whoever `parts` does not name
    judge: Judge
    expect: Expect
    declarations: Sequence[Event]
    budget: int
    faults: FaultPlan
    has_own_rules: bool = False  # that the test added
    is_from_library: bool = False  # and changed from Python

    @property
    def has_user_code(self) -> bool:
        return self.has_own_rules or self._has_python_parts

    @property
    def has_outcomes(self) -> bool:
        """Whether its scripts may ask the search how something turns out."""
        return self._has_python_parts

    @property
    def _has_python_parts(self) -> bool:
        return any(part.model for part in (*self.parts.values(), self.default_part))

    def part_of(self, member: str) -> Part:
        """A key such as `dev-*` casts all the numbered members of a role, replacements too."""
        part = self.parts.get(member)
        if part is None and role_of(member) != member:
            part = self.parts.get(f"{role_of(member)}-*")
        return part or self.default_part

    def scripted(self, profile: Profile, part: Part, me: Agent) -> Script[None]:
        """The script of a member that users' Python does not play."""
        return profile.reference(self.plan, part, me)

    def switched(self, on: Iterable[str] = (), off: Iterable[str] = ()) -> "Scenario":
        """The same scenario, with practices switched for the whole team."""
        on, off = list(on), list(off)

        def change(part: Part) -> Part:
            return replace(
                part, practices=switch(part.practices, on, off, practices_of(self.hosts))
            )

        parts = {name: change(part) for name, part in self.parts.items()}
        return replace(self, parts=parts, default_part=change(self.default_part))

    def on_host(self, wanted: Profile | None) -> Sequence[Profile]:
        """The hosts to run on if only `wanted` is. A bare name in the file takes any version."""
        if wanted is None:
            return self.hosts
        bare = [
            host.name
            for label, host in zip(self.spec.host, self.hosts, strict=True)
            if "@" not in label
        ]
        labels = [host.label for host in self.hosts]
        return [wanted] if wanted.name in bare or wanted.label in labels else []


def load(path: Path, settings: Settings) -> Scenario:
    return build(name_of(path), Document.read(path), settings)


def build(
    name: str,
    document: Document,
    settings: Settings,
    own_rules: Iterable[type[Rule]] = (),
    *,
    by_hand: bool = False,
    members: Iterable[str] = (),
) -> Scenario:
    """One that is driven `by_hand` gets its moves from a test. `members` have no job of theirs."""
    spec = ScenarioFile.parse(document)
    if bool(spec.plan) == bool(spec.steps) and not by_hand:
        raise document.error(["steps"], "a scenario needs either a plan or steps, and not both")
    if spec.plan and spec.jobs:
        raise document.error(["jobs"], "jobs stands in for a plan, and goes only with steps")
    for key in _PLAN_ONLY:
        if spec.steps and getattr(spec, key):
            raise document.error([key], f"{key} goes with a plan, and has no effect on steps")
    spec = spec if spec.host else spec.model_copy(update={"host": (settings.host,)})
    hosts = []
    for index, label in enumerate(spec.host):
        with document.at("host", index):
            hosts.append(find_host(label))
    plan = build_plan(spec, hosts, document)
    added = {rule.name: rule for rule in own_rules}
    rules = rules_of(host.name for host in hosts) | added
    expect = _expect(spec, rules, document)
    names = [*members, *_members(spec)]
    orders = expected_orders(expect.order, [*names, *plan.jobs], hosts, document)
    judge = _judge(spec, expect, rules, added, document, settings)
    plan = replace(plan, needs_approval=_needs_approval(spec, expect, judge))
    return Scenario(
        name,
        document,
        spec,
        hosts,
        _setup(spec, hosts, document, settings),
        plan,
        _parts(spec, hosts, document, settings),
        default_part(hosts),
        judge,
        expect,
        [*declarations(plan, spec), *orders],
        spec.budget or budget(plan),
        _faults(spec, names, document),
        has_own_rules=bool(added),
    )


def _needs_approval(spec: ScenarioFile, expect: Expect, judge: Judge) -> bool:
    """Whether the scenario speaks of the user's approval: by its answer, practice or rule."""
    has_answer = "approval" in map(canonical, spec.config)
    has_practice = LEAD in spec.team and APPROVE_BEFORE_SPAWN.name in spec.team[LEAD].on
    has_rule = SpawnBeforeApproval in judge.rules and SpawnBeforeApproval.name not in expect.may
    return has_answer or has_practice or has_rule


def _setup(
    spec: ScenarioFile, hosts: Sequence[Profile], document: Document, settings: Settings
) -> Setup:
    limits = {}
    known = limits_of(hosts)
    for name, value in spec.limits.items():
        if canonical(name) not in known:  # a limit of another host is idle, and the run says so
            known = all_limits()
        with document.at("limits", name):
            limits[pick("limit", name, known).replace("-", "_")] = value
    for path in spec.files:
        for folder in paths.lineage(path)[1:]:
            if folder in spec.files:
                message = f"{folder} cannot be both a file and a folder"
                raise document.error(["files", path], message)
    commands = {line.strip(): Command(**dict(entry)) for line, entry in spec.commands.items()}
    check_keys(spec.config, hosts, lambda host: host.config.known_keys(), document, ["config"])
    config = {
        host.name: host.config.parse(replace(document, data={"config": spec.config}), "config")
        for host in hosts
    }
    return Setup(limits, spec.files, commands, spec.skills, config, settings.plugins)


def _parts(
    spec: ScenarioFile, hosts: Sequence[Profile], document: Document, settings: Settings
) -> dict[str, Part]:
    members = dict.fromkeys([LEAD, *_members(spec)])
    folders = list(_fake_folders(document, settings)) if spec.team else []
    parts = {}
    for name, entry in spec.team.items():
        is_role = name.endswith("-*") and name.removesuffix("-*") in map(role_of, members)
        if name not in members and not is_role and (spec.plan or spec.steps):
            raise document.error(["team", name], unknown("member", name, members))
        if spec.steps and (entry.fake or entry.on or entry.off):
            raise document.error(
                ["team", name], "steps are exact, so they take no fakes or practices"
            )
        role = "lead" if name == LEAD else "teammate"
        parts[name] = part_for(role, entry, hosts, document, ["team", name], folders)
    return parts


def _faults(spec: ScenarioFile, names: Iterable[str], document: Document) -> FaultPlan:
    if spec.faults is None:
        return NO_FAULTS
    members, named = [LEAD, *names], spec.faults.members
    for name in named or ():
        if name not in members:
            raise document.error(["faults", "members"], unknown("member", name, members))
    kinds = tuple(FAULTS[name] for name in dict.fromkeys(spec.faults.kinds))
    return FaultPlan(kinds, None if named is None else frozenset(named), spec.faults.at_most)


def _members(spec: ScenarioFile) -> list[str]:
    planned = [job.by for job in (spec.plan or spec.jobs).values()]
    return planned + [step.by for step in spec.steps if step.by]


def _fake_folders(document: Document, settings: Settings) -> Iterator[Path]:
    """`fakes/` beside the scenario and above it up to the project's root; then the settings'."""
    path = document.path.resolve() if document.path else Path.cwd() / "scenario"
    if in_library(path):
        return
    for folder in path.parents:
        yield folder / "fakes"
        if (folder / "pyproject.toml").exists() or (folder / ".git").exists():
            break
    yield from settings.fakes


def _expect(spec: ScenarioFile, rules: Collection[str], document: Document) -> Expect:
    def rule_names(key: str, given: Iterable[str]) -> Iterator[str]:
        for index, name in enumerate(given):
            with document.at("expect", key, index):
                yield rule_name(name, rules)

    expect = spec.expect
    for job in expect.finished_by:
        if spec.plan and job not in spec.plan:
            raise document.error(["expect", "finished_by", job], unknown("job", job, spec.plan))
    files = spec.files if expect.unchanged else ()
    known = {folder for path in files for folder in paths.lineage(path)}
    for scope in expect.unchanged:
        # A path that is not there must not appear, unless it looks like a slip for one that is.
        if scope not in known and get_close_matches(scope, known, n=1, cutoff=0.85):
            raise document.error(["expect", "unchanged"], unknown("path", scope, sorted(known)))
    findings, may = rule_names("findings", expect.findings), rule_names("may", expect.may)
    return expect.model_copy(update={"findings": tuple(findings), "may": tuple(may)})


def _judge(
    spec: ScenarioFile,
    expect: Expect,
    rules: Mapping[str, type[Rule]],
    added: Mapping[str, type[Rule]],
    document: Document,
    settings: Settings,
) -> Judge:
    # A project's settings cannot take away a rule that the scenario is about.
    levels = {name: level for name, level in settings.rules.items() if name not in expect.findings}
    for name, level in spec.rules.items():
        with document.at("rules", name):
            levels[rule_name(name, rules)] = level
    severities = {name: Severity(level) for name, level in levels.items()}
    usual = general_rules()  # each run adds the rules of its own host
    if STYLE in spec.styles:
        asked_for = [rule_name(name, rules) for name in spec.rules]
        usual = {name: usual[name] for name in asked_for if name in usual}
        usual |= {rule.name: rule for rule in PROTOCOL_RULES}
    if expect.order:
        severities.setdefault(OutOfOrder.name, Severity.ERROR)
    judge = Judge({**usual, **added}.values(), severities, spec.styles)
    for name in expect.findings:
        if name not in rules:
            raise document.error(["expect", "findings"], f"{name} is a rule of another host")
        if not judge.is_on(rules[name]):
            raise document.error(["expect", "findings"], f"{name} is expected, but it is off here")
    return judge
