"""Runs a set of rules over the events of a run."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, lru_cache
from itertools import filterfalse
from operator import attrgetter
from typing import Any, NamedTuple

from ..core import paths
from ..core.events import Called, Event, MailRead, MailSent, TaskChanged
from . import discussion
from .base import Finding, Severity, Topic, Unjudged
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
        self._names = [rule.name for rule in self.rules]
        self._panels: dict[frozenset[type[Event]], _Panel] = {}  # by the kinds of event in a run
        self._extended: dict[tuple[type[Rule], ...], Judge] = {}

    def is_on(self, rule: type[Rule]) -> bool:
        if rule.name in self.levels:
            return self.levels[rule.name] is not Severity.OFF
        return rule.style is None or rule.style in self._styles

    def with_rules(self, more: Iterable[type[Rule]]) -> "Judge":
        """The same judge with a host's own rules too. Of two with one name, ours stays."""
        more = tuple(more)
        if not more:
            return self
        if more not in self._extended:
            added = (rule for rule in more if rule.name not in self._given)
            rules = sorted([*self._given.values(), *added], key=lambda rule: rule.name)
            self._extended[more] = Judge(rules, self.levels, self._styles)
        return self._extended[more]

    def __call__(self, events: Sequence[Event], *, at_rest: bool) -> Judgement:
        panel = self._panel_for(events)
        team = Ledger(self._styles, self._is_aside)
        rules: list[Any] = [rule(team) for rule in panel.rules]
        panel.watch(events, [team, *rules])
        for index in panel.summing:
            rules[index].sum_up()
        if at_rest:
            for index in panel.resting:
                rules[index].at_rest()
        findings = sorted(team.findings, key=attrgetter("step"))
        exercised = [rule.name for rule in rules if rule.exercised]
        return Judgement(
            findings=at_levels(findings, self.levels),
            outcome=team.outcome_at_rest() if at_rest else Outcome.RUNNING,
            exercised=exercised,
            unexercised=list(filterfalse(set(exercised).__contains__, self._names)),
            unjudged=list(team.unjudged.values()),
            off=self.off,
            team=team,
        )

    def _panel_for(self, events: Sequence[Event]) -> "_Panel":
        kinds = frozenset(map(type, events))
        if kinds not in self._panels:
            met = {Event}.union(*(kind.__mro__ for kind in kinds))
            self._panels[kinds] = _panel(*(rule for rule in self.rules if rule.needs_event in met))
        return self._panels[kinds]


def _is_temporary_or_log(path: str) -> bool:
    return paths.is_temporary(path) or discussion.is_log(path)


Route = tuple[int, Callable[[Any, Any], None]]


class _Panel:
    """The rules that watch one run, and which of their methods to call when.

    The work of finding that out is shared by all runs that have the same rules.
    """

    def __init__(self, *rules: type[Rule]) -> None:
        self.rules = rules
        self.summing = [at for at, rule in enumerate(rules) if issubclass(rule, SummingRule)]
        self.resting = [at for at, rule in enumerate(rules) if rule.at_rest is not Rule.at_rest]
        self._handlers = [
            (index, handler)
            for index, monitor in enumerate((Ledger, *rules))
            for handler in _handlers(monitor)
        ]
        self._routes: dict[object, list[Route]] = {}

    def watch(self, events: Iterable[Any], monitors: Sequence[object]) -> None:
        """Hand each event to its handlers. `monitors` are the ledger, and one of each rule."""
        routes = self._routes
        for event in events:
            wanted = routes.get(type(event))
            if wanted is None:
                wanted = self._routes_of(event)
            for index, handler in wanted:
                handler(monitors[index], event)

    def _routes_of(self, event: Event) -> list[Route]:
        """They are kept by the event's class, together with its narrower topic if it has one."""
        kind, narrower = type(event), _narrower_topic(event)
        key = (kind, narrower) if narrower else kind
        if key not in self._routes:
            topics = {narrower, *kind.__mro__}
            self._routes[key] = [r for r in self._handlers if not topics.isdisjoint(r[1].topics)]
        return self._routes[key]


def _narrower_topic(event: Event) -> Topic | None:
    if isinstance(event, Called):
        return event.intent
    if isinstance(event, TaskChanged):
        return TaskChanged, event.task.status
    if isinstance(event, MailSent):
        return MailSent, event.mail.kind
    return (MailRead, event.mail.kind) if isinstance(event, MailRead) else None


_panel: Callable[..., _Panel] = lru_cache(maxsize=256)(_Panel)


@cache
def _handlers(monitor: type) -> list[Any]:
    """The methods marked with `on`, a base class's first."""
    members = {
        name: item for base in reversed(monitor.__mro__) for name, item in vars(base).items()
    }
    return [item for item in members.values() if hasattr(item, "topics")]
