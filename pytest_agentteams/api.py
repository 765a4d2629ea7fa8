"""Scenarios from Python: a stored one with changes, or one written in keyword arguments."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from .core.events import LEAD
from .errors import InputError
from .explore import search
from .files import start_of
from .project.settings import Settings, load_settings
from .protocols.format import ProtocolFile
from .protocols.gate import verify
from .protocols.loader import ProtocolScenario, build_protocol
from .rules.rule import Rule
from .scenario.library import in_library, is_protocol, name_of, select
from .scenario.loader import Scenario, build
from .scenario.play import play
from .scenario.run import Run
from .scenario.team import Team
from .yamlfile import Document

Source = str | Path | None


def run_scenario(
    scenario: Source = None, /, *, explore: int | None = None, seed: int = 0, **changes: Any
) -> Run:
    """Play a scenario or a protocol on its first host. Keywords: its keys, `lead`, `add_rules`."""
    here = Path.cwd()
    made = compose(scenario, changes, here / "<python>", here, load_settings(here))
    if isinstance(made, ProtocolScenario):
        return verify(made, made.hosts[0], explore, seed)
    if explore is None:
        return play(made, made.hosts[0])
    return search.explore(made, made.hosts[0], explore, seed)


def new_team(**keys: Any) -> Team:
    """A host to drive by hand. Keywords are scenario keys and `add_rules`."""
    here = Path.cwd()
    made = compose(None, keys, here / "<python>", here, load_settings(here), by_hand=True)
    return Team(made, made.hosts[0])


def compose(
    source: Source,
    changes: Mapping[str, Any],
    caller: Path,
    project: Path,
    settings: Settings,
    *,
    also_expect: Iterable[str] = (),
    by_hand: bool = False,
) -> Scenario:
    """`caller` is the file that asks: paths and fakes are looked for from there."""
    changes = dict(changes)
    rules = _own_rules(changes.pop("add_rules", ()))
    name, document = caller.stem, Document({}, caller)
    if source is not None:
        path = _only(str(source), caller.parent, project)
        if is_protocol(path):
            document = Document.read(path)
            ProtocolFile.parse(document)  # so that the changes are merged into a sound file
            data = _expecting(merge(document.data, changes), also_expect)
            return build_protocol(name_of(path), replace(document, data=data), settings, rules)
        stored = build(name_of(path), Document.read(path), settings, rules)
        name, document = stored.name, document if in_library(path) else stored.document
        document = replace(document, data=stored.spec.model_dump(by_alias=True, exclude_unset=True))
    if "lead" in changes:
        changes["team"] = {**changes.get("team", {}), LEAD: changes.pop("lead")}
    data = _expecting(merge(document.data, changes), also_expect)
    made = build(name, replace(document, data=data), settings, rules, by_hand=by_hand)
    return replace(made, is_from_library=source is not None and in_library(path))


def _expecting(data: dict[str, Any], rules: Iterable[str]) -> dict[str, Any]:
    if not rules:
        return data
    findings = (data.get("expect") or {}).get("findings", ())
    findings = [findings] if isinstance(findings, str) else findings
    return merge(data, {"expect": {"findings": [*findings, *rules]}})


def _own_rules(given: Any) -> list[type[Rule]]:
    is_many = isinstance(given, Iterable) and not isinstance(given, str)
    rules = list(given) if is_many else [given]
    for rule in rules:
        if not (isinstance(rule, type) and issubclass(rule, Rule) and hasattr(rule, "name")):
            raise InputError(f"add_rules takes subclasses of Rule that have a `name`, not {rule!r}")
    return rules


def merge(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """A mapping among the changes adds its entries; any other value replaces."""
    merged = dict(base)
    for key, value in changes.items():
        old = base.get(key)
        merged[key] = old | value if isinstance(old, dict) and isinstance(value, dict) else value
    return merged


def _only(wanted: str, here: Path, project: Path) -> Path:
    found = select(wanted, start_of(wanted, here, project), project)
    if len(found) > 1:
        raise InputError(
            f"{wanted!r} selects {len(found)} scenarios; name one, such as {name_of(found[0])}"
        )
    return found[0]
