"""Reads a protocol file into a scenario that the rest of the package can play like any other."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from typing import Any

from ..core.agent import Agent, Script
from ..core.events import LEAD
from ..core.naming import role_of
from ..errors import InputError, unknown
from ..hosts import host_names, profiles_of
from ..hosts.profile import Profile
from ..policy.cast import Part
from ..project.settings import Settings
from ..rules.protocol import STYLE, notes
from ..rules.protocol.order import OrderExpected
from ..rules.rule import Rule
from ..scenario.fakes import python_model
from ..scenario.library import name_of
from ..scenario.loader import Scenario, build
from ..yamlfile import Document, Key
from .citations import CitedRules, read_cited_files
from .format import ProtocolFile
from .grammar import Grammar
from .model import Protocol, Reaction, is_one_of
from .player.actions import STRAY_FILE, STRAY_FILE_TEXT
from .player.defaults import HABITS
from .player.loop import Player, Rulebook
from .vocabulary import TEAMMATE, is_word

MAX_TASKS = 100
MAX_RULES = 500
USUAL_FAULTS = ("model-error", "slow-member")
_STEPS_PER_TASK = 5000  # the player ends its own loops, so this is only a last resort


@dataclass(frozen=True, kw_only=True)
class ProtocolScenario(Scenario):
    """A scenario whose members follow a protocol, in place of the reference team."""

    protocol: Protocol  # as the skill has it now
    cited: CitedRules
    python_roles: Sequence[str]

    @cached_property
    def _rulebook(self) -> Rulebook:
        return Rulebook(self.protocol)

    @property
    def has_outcomes(self) -> bool:
        return True

    def scripted(self, profile: Profile, part: Part, me: Agent) -> Script[None]:
        assert profile.moves is not None
        return Player(self._rulebook, profile.catalogue, me, profile.moves(me)).play()

    def as_written(self) -> "ProtocolScenario":
        """With every rule of the file, in the file's order, whatever the skill says now."""
        return replace(self, protocol=replace(self.protocol, rules=self.cited.written))


class _AsScenario(Document):
    """A protocol's text with a scenario's data, so that a mistake still gets its own line."""

    def line(self, where: Sequence[Key]) -> int | None:
        return super().line(["tasks", *where[1:]] if where[:1] == ["plan"] else where)


def load_protocol(path: Path, settings: Settings, *, imports: bool = True) -> ProtocolScenario:
    return build_protocol(name_of(path), Document.read(path), settings, imports=imports)


def build_protocol(
    name: str,
    document: Document,
    settings: Settings,
    own_rules: Iterable[type[Rule]] = (),
    *,
    imports: bool = True,
) -> ProtocolScenario:
    """Without `imports`, no Python that the file names is run, and the result cannot be played."""
    spec = ProtocolFile.parse(document)
    if len(spec.tasks) > MAX_TASKS:
        raise document.error(["tasks"], f"a sample of work has at most {MAX_TASKS} tasks")
    if not spec.host and not settings.names_host:
        raise document.error([], "the key 'host' is missing")
    team = [member for member in spec.team or _planned_members(spec) if member != LEAD]
    roles = _roles(spec, team, document)
    rules = list(_rules(roles, team, document))
    python = {_role(key, team): code for key, code in roles.items() if not isinstance(code, list)}

    data = _scenario_data(spec, rules)
    as_scenario = _AsScenario(data, document.path, document.text)
    scenario = build(name, as_scenario, settings, own_rules, members=[*team, *roles])
    _check_hosts(scenario, team, document)
    _check_subagents(spec, scenario, [*team, *(_role(key, team) for key in roles)], document)
    if not python:  # a generator may send any word
        _check_words_of_gates(scenario, rules, document)
    plan = scenario.plan
    outputs = {job.name: plan.outputs(job) for job in plan.jobs.values() if job.writes}
    cited = CitedRules(rules, read_cited_files(spec.skill, document), document)
    # The rules cannot know what work a generator does, so they do not ask for it.
    unseen = [job.name for job in plan.jobs.values() if any(is_one_of(job.by, r) for r in python)]
    shared = {field.name: getattr(scenario, field.name) for field in fields(scenario)}
    shared["declarations"] = [*scenario.declarations, notes.Waived(LEAD, tuple(unseen))]
    shared["parts"] = dict(_python_parts(python, document)) if imports else {}
    shared["default_part"] = shared["parts"].pop(TEAMMATE, scenario.default_part)
    shared["parts"].setdefault(LEAD, scenario.default_part)
    protocol = Protocol(plan.jobs, team, cited.played, outputs, spec.subagents)
    return ProtocolScenario(**shared, protocol=protocol, cited=cited, python_roles=list(python))


def hosts_with_moves() -> list[str]:
    """The names of the hosts on which a protocol can be played."""
    return [name for name in host_names() if profiles_of(name)[0].moves]


def _planned_members(spec: ProtocolFile) -> list[str]:
    return list(dict.fromkeys(task.by for task in spec.tasks.values()))


def _roles(spec: ProtocolFile, team: Sequence[str], document: Document) -> dict[str, Any]:
    """The keys of the file that are roles, each with its list of rules or its generator."""
    for name, task in spec.tasks.items():
        if task.by != LEAD and not any(task.by in (member, role_of(member)) for member in team):
            raise document.error(["tasks", name, "by"], unknown("member", task.by, team))
    roles = {key: value for key, value in (spec.model_extra or {}).items() if value is not None}
    known = [LEAD, TEAMMATE, *map(role_of, team), *team]
    for key, value in roles.items():
        is_generator = callable(value) or (isinstance(value, str) and ":" in value)
        # A role may have no task of its own, so only a near miss is taken for a mistake.
        is_known = _role(key, team) in known
        is_misspelt = get_close_matches(key.lower(), [*known, *spec.known_keys()], cutoff=0.75)
        if not is_known and (is_misspelt or not (is_generator or isinstance(value, list))):
            raise document.error([key], unknown("key or role", key, [*spec.known_keys(), *known]))
        if not (is_generator or isinstance(value, list)):
            raise document.error([key], f"{key} should be a list of rules, or FILE.py:FUNCTION")
    if not any(roles.values()):
        raise document.error([], "the protocol has no rules; put them under `lead` and other roles")
    return roles


def _role(key: str, team: Sequence[str]) -> str:
    """The role that a key stands for. Keys have no case, so it is spelt as the team has it."""
    names = (*team, *map(role_of, team))
    return next((name for name in names if name.lower() == key.lower()), key.lower())


def _rules(roles: Mapping[str, Any], team: Sequence[str], document: Document) -> Iterator[Reaction]:
    with_rules = [_role(key, team) for key in roles]
    names = dict.fromkeys([LEAD, TEAMMATE, *team, *map(role_of, team), *with_rules])
    grammar = Grammar(document, names)
    listed = {key: value for key, value in roles.items() if isinstance(value, list)}
    if sum(map(len, listed.values())) > MAX_RULES:
        raise document.error([], f"a protocol has at most {MAX_RULES} rules")
    for key, entries in listed.items():
        for index in range(len(entries)):
            yield grammar.rule(key, _role(key, team), index)


def _scenario_data(spec: ProtocolFile, rules: Sequence[Reaction]) -> dict[str, Any]:
    shared = {"title", "host", "limits", "config", "faults", "rules", "expect"}
    data = spec.model_dump(include=shared)
    data["plan"] = {name: task.model_dump() for name, task in spec.tasks.items()}
    data["styles"] = [STYLE]
    data["budget"] = _STEPS_PER_TASK * len(spec.tasks)
    if any(task.writes for task in spec.tasks.values()):
        data["files"] = {STRAY_FILE: STRAY_FILE_TEXT}
    if spec.faults is None:
        has_stale_rule = any(when.name == "stale" for rule in rules for when in rule.when)
        kinds = [*USUAL_FAULTS, "revision-bump"] if has_stale_rule else USUAL_FAULTS
        data["faults"] = {"kinds": kinds, "at_most": 1}
    return data


def _check_hosts(scenario: Scenario, team: Sequence[str], document: Document) -> None:
    for index, host in enumerate(scenario.hosts):
        if host.moves is None:
            able = ", ".join(hosts_with_moves())
            raise document.error(["host", index], f"protocols play on {able}, not on {host.name}")
        for member in team:
            problem = host.name_problem(member)
            if problem:
                raise document.error(["team"], f"{member!r}: {problem}")


def _check_subagents(
    spec: ProtocolFile, scenario: Scenario, names: Sequence[str], document: Document
) -> None:
    known = dict.fromkeys([TEAMMATE, *map(role_of, names)])
    known.pop(LEAD, None)
    for index, role in enumerate(spec.subagents):
        if role not in known:
            raise document.error(["subagents", index], unknown("role", role, known))
    for host in scenario.hosts if spec.subagents else ():
        if not (host.moves and host.moves.has_subagents):
            raise document.error(["subagents"], f"subagents are not simulated on {host.name}")


def _check_words_of_gates(
    scenario: Scenario, rules: Sequence[Reaction], document: Document
) -> None:
    """A gate before a word that nobody sends would hold in every run, and test nothing."""
    moves = [move for rule in (*rules, *HABITS) for move in rule.moves]
    sent = dict.fromkeys(move.word for move in moves if move.word)
    spelt = " ".join(str(move.call) for move in moves if move.call)
    gates = [event for event in scenario.declarations if isinstance(event, OrderExpected)]
    for word in (milestone.kind for gate in gates for milestone in gate.milestones):
        if is_word(word) and word not in sent and word not in spelt:
            raise document.error(["expect", "order"], unknown("message word", word, sent))


def _python_parts(python: Mapping[str, Any], document: Document) -> Iterator[tuple[str, Part]]:
    folder = document.path.parent if document.path else Path.cwd()
    for role, source in python.items():
        with document.at(role):
            model = python_model(source, folder)
            if model is None:
                raise InputError(f"{role} should be a list of rules, or FILE.py:FUNCTION")
        yield role, Part(model=model)
        yield f"{role}-*", Part(model=model)
