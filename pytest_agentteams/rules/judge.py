"""Runs a set of rules over the events of a run."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

from ..core import paths
from ..core.events import Called, Event, Intent
from . import discussion
from .base import Finding, Severity, Unjudged
from .ledger import Ledger, Outcome
from .levels import at_levels
from .rule import Rule
from .summing import SummingRule


class Judgement(NamedTuple):
    """What the rules made of one run."""

    findings: list[Finding]
    outcome: Outcome
    exercised: list[str]
    unexercised: list[str]  # rules whose situation never arose, and which so tested nothing
    unjudged: list[Unjudged]  # rules that an opaque command kept from a verdict
    off: Sequence[str]  # rules that the user turned off
    team: Ledger


class Judge:
    """A set of rules with their severities. It is built once, and called for each run."""

    def __init__(
        self,
        rules: Iterable[type[Rule]],
        levels: Mapping[str, Severity] | None = None,
        styles: Iterable[str] = (),
    ) -> None:
        """`levels` overrides severities, and turns on a style's rule without its style."""
        self._given = {rule.name: rule for rule in rules}
        self.levels = levels or {}
        self._styles = frozenset(styles)
        is_discussion = discussion.STYLE in self._styles
        self._is_aside = _is_temporary_or_log if is_discussion else paths.is_temporary
        self.rules = [rule for rule in self._given.values() if self.is_on(rule)]
        self.off = [name for name in self._given if self.levels.get(name) is Severity.OFF]
        self._routes = _shared_routes(Ledger, *self.rules)
        self._summing = [at for at, rule in enumerate(self.rules) if issubclass(rule, SummingRule)]
        self._extended: dict[tuple[type[Rule], ...], Judge] = {}

    def is_on(self, rule: type[Rule]) -> bool:
        if rule.name in self.levels:
            return self.levels[rule.name] is not Severity.OFF
        return rule.style is None or rule.style in self._styles

    def with_rules(self, more: Iterable[type[Rule]]) -> "Judge":
        """The same judge with a host's own rules too. Of two with one name, ours stays."""
        added = tuple(rule for rule in more if rule.name not in self._given)
        if not added:
            return self
        if added not in self._extended:
            rules = sorted([*self._given.values(), *added], key=lambda rule: rule.name)
            self._extended[added] = Judge(rules, self.levels, self._styles)
        return self._extended[added]

    def __call__(self, events: Sequence[Event], *, at_rest: bool) -> Judgement:
        team = Ledger(self._styles, self._is_aside)
        rules: list[Any] = [rule(team) for rule in self.rules]
        monitors = [team, *rules]
        routes = self._routes
        for event in events:
            for index, handler in routes[event.intent if type(event) is Called else type(event)]:
                handler(monitors[index], event)
        for index in self._summing:
            rules[index].sum_up()
        if at_rest:
            for rule in rules:
                rule.at_rest()
        findings = sorted(team.findings, key=lambda finding: finding.step)
        return Judgement(
            findings=at_levels(findings, self.levels),
            outcome=team.outcome_at_rest() if at_rest else Outcome.RUNNING,
            exercised=[rule.name for rule in rules if rule.exercised],
            unexercised=[rule.name for rule in rules if not rule.exercised],
            unjudged=list(team.unjudged.values()),
            off=self.off,
            team=team,
        )


def _is_temporary_or_log(path: str) -> bool:
    return paths.is_temporary(path) or discussion.is_log(path)


Route = tuple[int, Callable[[Any, Any], None]]


class _Routes(dict[type[Event] | Intent, list[Route]]):
    """For each kind of event or call, the handlers that want it and their monitor's index."""

    def __init__(self, *monitors: type) -> None:
        self._handlers = [
            (index, handler)
            for index, monitor in enumerate(monitors)
            for handler in _handlers(monitor)
        ]

    def __missing__(self, kind: type[Event] | Intent) -> list[Route]:
        names = {kind, *Called.__mro__} if isinstance(kind, Intent) else set(kind.__mro__)
        self[kind] = [route for route in self._handlers if names.intersection(route[1].kinds)]
        return self[kind]


_shared_routes: Callable[..., _Routes] = lru_cache(maxsize=64)(_Routes)


@cache
def _handlers(monitor: type) -> list[Any]:
    """The methods marked with `on`, a base class's first."""
    members = {
        name: item for base in reversed(monitor.__mro__) for name, item in vars(base).items()
    }
    return [item for item in members.values() if hasattr(item, "kinds")]
