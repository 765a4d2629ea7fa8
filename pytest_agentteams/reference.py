"""Everything that has a name, described from the code. It serves `list`, `explain` and the docs."""

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from .core.catalogue import Param, Tool
from .core.faults import FAULTS
from .errors import canonical
from .hosts import all_hosts, all_practices, all_rules, all_slips, host_names, profiles_of
from .hosts.skill_formats import all_checks, modelled_hosts
from .pins.team import FAULT_NOT_SURVIVED
from .policy.slips import settings_of
from .project.settings import load_settings
from .protocols import vocabulary
from .protocols.drafting.templates import templates
from .protocols.player import defaults
from .rules import STYLES
from .rules.protocol.order import MILESTONES
from .scenario.fakes import fake_files, load_fake
from .scenario.format import ScenarioFile
from .scenario.library import library, name_of
from .yamlfile import Document

_AFTER_VERB = {
    vocabulary.Takes.NOTHING: "",
    vocabulary.Takes.TASKS: " [WHO]",
    vocabulary.Takes.MEMBERS: " WHO",
    vocabulary.Takes.MEMBERS_AND_WORD: " WHO WORD",
}


class Entry(NamedTuple):
    """One named thing, as `explain` and the reference pages show it."""

    name: str
    summary: str
    details: Sequence[str] = ()
    aliases: Sequence[str] = ()

    @property
    def names(self) -> tuple[str, ...]:
        return self.name, *self.aliases


def topics(project: Path) -> dict[str, Callable[[], Iterator[Entry]]]:
    return {
        "hosts": _hosts,
        "checks": _checks,
        "rules": _rules,
        "styles": _styles,
        "practices": _practices,
        "fakes": partial(_fakes, project),
        "slips": _slips,
        "faults": _faults,
        "scenarios": _scenarios,
        **PROTOCOL_TOPICS,
    }


def _hosts() -> Iterator[Entry]:
    for name in host_names():
        profiles = profiles_of(name)
        for index, profile in enumerate(profiles):
            limits = ", ".join(f"{key} {value}" for key, value in profile.limits.items())
            tools = [f"{_call(tool)}: {tool.doc}" for tool in profile.catalogue.tools.values()]
            details = [f"Limits: {limits or 'none'}.", *tools]
            yield Entry(profile.label, profile.doc, details, [] if index else [name])
        for skill_format in modelled_hosts().get(name, ()):
            if all(skill_format.label != profile.label for profile in profiles):
                summary = f"For `agentteams check` only, and not simulated: {skill_format.basis}."
                yield Entry(
                    skill_format.label, summary, list(map(_call, skill_format.team_tools.values()))
                )


def _call(tool: Tool) -> str:
    return f"`{tool.name}({', '.join(map(_signature, tool.params.values()))})`"


def _signature(param: Param) -> str:
    choices = f"={'|'.join(param.choices)}" if param.choices else ""
    return f"{param.name}{'' if param.required else '?'}{choices}"


def _rules() -> Iterator[Entry]:
    owners = {rule.name: host.name for host in all_hosts().values() for rule in host.rules()}
    for name, rule in all_rules().items():
        summary, *details = _paragraphs(rule)
        style = f", in the style {rule.style}" if rule.style else ""
        details.append(f"Severity: {rule.severity}{style}.")
        details += [f"Only on {owners[name]}."] if name in owners else []
        details += [f"Cannot see: {rule.blind_spots}"] if rule.blind_spots else []
        details += [f"Fix: {rule.fix}."] if rule.fix else []
        yield Entry(name, summary, details)


def _checks() -> Iterator[Entry]:
    for name, check in all_checks().items():
        summary, *details = check.paragraphs()
        yield Entry(name, summary, [*details, f"Severity: {check.severity}.", f"Fix: {check.fix}."])
    yield Entry(
        FAULT_NOT_SURVIVED,
        "A pinned skill's team loses a library scenario, but only after an injected fault.",
        [
            "It is a warning on that run, and the skill passes: a host can have defects that no "
            "wording survives. It has no level to set, and cannot be suppressed."
        ],
    )


def _styles() -> Iterator[Entry]:
    for name, summary in STYLES.items():
        rules = [rule.name for rule in all_rules().values() if rule.style == name]
        yield Entry(name, summary, [f"Adds: {', '.join(rules)}."] if rules else [])


def _practices() -> Iterator[Entry]:
    for name, practice in all_practices().items():
        state = (
            f"A {practice.role}'s practice, {'on' if practice.default else 'off'} in the reference."
        )
        yield Entry(name, practice.does, [state, f"Without it: {practice.otherwise}"])


def _fakes(project: Path) -> Iterator[Entry]:
    for name, path in fake_files([project / "fakes", *load_settings(project).fakes]).items():
        fake = load_fake(path)
        settings = {key: value for slip in fake.slips for key, value in _defaults(slip).items()}
        facts = {
            "Plays": [fake.role],
            "Slips": fake.slips,
            "With": fake.on,
            "Without": fake.off,
            "Settings": [f"{key} ({value!r})" for key, value in (settings | fake.settings).items()],
        }
        details = [f"{label}: {', '.join(values)}." for label, values in facts.items() if values]
        yield Entry(name, fake.title, details)


def _slips() -> Iterator[Entry]:
    for name, slip in all_slips().items():
        settings = ", ".join(f"{key} ({value!r})" for key, value in _defaults(name).items())
        yield Entry(name, _paragraphs(slip)[0], [f"Settings: {settings}."] if settings else [])


def _defaults(slip: str) -> dict[str, object]:
    return {key: getattr(all_slips()[slip], key) for key in settings_of(all_slips()[slip])}


def _faults() -> Iterator[Entry]:
    for name, fault in FAULTS.items():
        basis = "The hosts' real behaviour." if fault.is_real else "Models a reported defect."
        yield Entry(name, fault.doc, [basis])


def _scenarios() -> Iterator[Entry]:
    for path in library():
        document = Document.read(path)
        title, name = ScenarioFile.parse(document).title, name_of(path)
        yield Entry(f"{path.parent.name}/{name}", title, document.text.splitlines(), [name])


def _entries(meanings: Mapping[str, str]) -> Iterator[Entry]:
    return (Entry(name, meaning) for name, meaning in meanings.items())


def _for_whom(meaning: str, is_for_lead: bool) -> str:
    return f"{meaning} Only for the Lead." if is_for_lead else meaning


def _events() -> Iterator[Entry]:
    for name, meaning in vocabulary.EVENTS.items():
        is_for_lead = name in vocabulary.LEAD_EVENTS or name.startswith("all ")
        yield Entry(name, _for_whom(meaning, is_for_lead), (), [canonical(name)])
    yield Entry("WORD", "A message with that word, which is your own and in capitals.")
    yield Entry("all WORD", "Every spawned member has sent that word. Only for the Lead.")
    yield Entry(
        "EVENT from ROLE",
        "The event, if its sender has that role or name. After `all`, only that role's tasks or "
        "members count.",
    )


def _moves() -> Iterator[Entry]:
    for name, verb in vocabulary.VERBS.items():
        form = name + _AFTER_VERB[verb.takes]
        yield Entry(form, _for_whom(verb.doc, verb.is_for_lead), (), [name])


def _targets() -> Iterator[Entry]:
    yield from _entries(vocabulary.TARGETS)
    yield Entry(
        "ROLE",
        "That role's task nearest to the event's (the same one, else a blocker, else a dependent), "
        "and its member. If the event has no task, all of the role's.",
    )


def _protocol_defaults() -> Iterator[Entry]:
    kinds = {
        "Always.": defaults.HABITS,
        "If no rule says `finish`.": [defaults.FINISH],
        "Only with good sense.": defaults.SENSE,
    }
    for kind, rules in kinds.items():
        for rule in rules:
            name = f"{rule.role} on {' or '.join(map(str, rule.when))}"
            if rule.condition:
                name += f", if {'not ' if rule.is_negated else ''}{rule.condition}"
            moves = f"`{', '.join(map(str, rule.do))}`"
            if rule.limit:
                moves += f" {rule.limit} times, then `{', '.join(map(str, rule.past_limit))}`"
            yield Entry(name, f"{moves}. {kind}")


def _templates() -> Iterator[Entry]:
    return (Entry(name, f"{template.summary}.") for name, template in templates().items())


PROTOCOL_TOPICS: dict[str, Callable[[], Iterator[Entry]]] = {
    "events": _events,
    "conditions": partial(_entries, vocabulary.CONDITIONS),
    "moves": _moves,
    "targets": _targets,
    "variables": partial(_entries, vocabulary.VARIABLES),
    "defaults": _protocol_defaults,
    "milestones": partial(_entries, MILESTONES),
    "templates": _templates,
}


def _paragraphs(documented: type) -> list[str]:
    return [" ".join(part.split()) for part in (inspect.getdoc(documented) or "").split("\n\n")]
