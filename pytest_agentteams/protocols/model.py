"""A protocol in memory: a sample of work, and what each role does when something happens."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from ..core.events import LEAD
from ..core.naming import role_of
from ..policy.plan import Job
from ..rules.base import CitedLine
from .vocabulary import BAD_NEWS, DONE, TEAMMATE, is_word

ROUNDS = 12  # of work on one task, after which a loop counts as endless


def is_one_of(member: str, who: str) -> bool:
    """Whether `who`, which is a name or a role, takes in this member."""
    return who in (member, role_of(member)) or (who == TEAMMATE and member != LEAD)


class When(NamedTuple):
    """An event that a rule waits for, such as `idle`, `DONE from dev` or `all done from dev`."""

    name: str
    source: str | None = None

    def __str__(self) -> str:
        return f"{self.name} from {self.source}" if self.source else self.name


class ExactCall(NamedTuple):
    """A call, as the skill spells it."""

    tool: str
    args: Mapping[str, Any]


class Move(NamedTuple):
    """One thing that a rule has a member do. With a `call`, the rest is what that stands for."""

    verb: str  # empty for a call that stands for no move
    target: str | None = None
    word: str | None = None
    call: ExactCall | None = None

    def __str__(self) -> str:
        plain = " ".join(filter(None, (self.verb, self.target, self.word)))
        return plain or (self.call.tool if self.call else "")


@dataclass(frozen=True, eq=False)
class Reaction:
    """One rule of a protocol. The name keeps it apart from the rules that judge a run."""

    role: str
    when: tuple[When, ...]
    do: tuple[Move, ...]
    condition: str = ""
    is_negated: bool = False
    alternative: tuple[Move, ...] = ()  # `or`
    limit: int | None = None  # `max`
    past_limit: tuple[Move, ...] = ()  # `then`
    after: When | None = None
    says: str = ""  # empty for a default
    index: int = 0  # among the rules of its role in the file
    place: CitedLine | None = None  # of the passage that it cites

    @property
    def name(self) -> str:
        """Such as `lead.3`, for the Lead's third rule."""
        return f"{self.role}.{self.index + 1}"

    @property
    def moves(self) -> tuple[Move, ...]:
        """All that it could do."""
        return self.do + self.alternative + self.past_limit

    def can(self, *verbs: str) -> bool:
        return any(move.verb in verbs for move in self.moves)

    def __str__(self) -> str:
        events = " or ".join(map(str, self.when))
        return f"when {events}, {', '.join(map(str, self.do))}"


@dataclass(frozen=True)
class Protocol:
    """The rules that are played, with the team and the work that they are played on."""

    tasks: Mapping[str, Job]  # each comes after those that it waits for
    team: Sequence[str]  # the teammates that `spawn all` starts
    rules: Sequence[Reaction]  # in the order in which they fire
    outputs: Mapping[str, Sequence[str]] = field(default_factory=dict)  # each task's files
    subagents: Sequence[str] = ()  # roles

    def is_subagent(self, member: str) -> bool:
        return any(is_one_of(member, role) for role in self.subagents)

    @cached_property
    def dependents(self) -> Mapping[str, list[str]]:
        dependents: dict[str, list[str]] = {name: [] for name in self.tasks}
        for name, task in self.tasks.items():
            for blocker in task.after:
                dependents[blocker].append(name)
        return dependents

    @cached_property
    def uses_board(self) -> bool:
        return any(rule.can("file") for rule in self.rules)

    @cached_property
    def spelt_tools(self) -> frozenset[str]:
        """The tools of its exact calls."""
        return frozenset(move.call.tool for rule in self.rules for move in rule.moves if move.call)

    @cached_property
    def completes_unasked(self) -> bool:
        """Whether the Lead completes what is done: nobody else sees the board, and no rule says."""
        if any(rule.role == LEAD and rule.can("complete") for rule in self.rules):
            return False
        return all(map(self.is_subagent, self.team))

    @cached_property
    def says_finish(self) -> bool:
        return any(rule.can("finish") for rule in self.rules)

    @cached_property
    def max_rounds(self) -> int:
        """A loop that the skill bounds is never endless, however high the bound."""
        return ROUNDS + sum(rule.limit or 0 for rule in self.rules)

    @cached_property
    def lead_states(self) -> list[When]:
        """The `all ...` events that the Lead has to watch for."""
        rules = [rule for rule in self.rules if rule.role == LEAD]
        awaited = [when for rule in rules for when in (*rule.when, rule.after) if when]
        states = [when for when in awaited if when.name.startswith("all ")]
        return list(dict.fromkeys([*states, When("all done")]))

    @cached_property
    def awaits_leaving(self) -> bool:
        return any(when.name == "all gone" for when in self.lead_states)

    @cached_property
    def bad_news(self) -> frozenset[str]:
        """The events that say that something went wrong, and the words that pass those on."""
        news = {*BAD_NEWS, "FAILED", "REJECTED"}
        while more := set(self._words_sent_on(news)) - news - self.good_news:
            news |= more
        return frozenset(news)

    @cached_property
    def good_news(self) -> frozenset[str]:
        """The words in which a member says that its work or review went well."""
        return frozenset({DONE, *self._words_sent_on({"done", "approved"})})

    def words_heard_by(self, member: str) -> list[str]:
        """The words in a message that mean something to this member."""
        rules = [rule for rule in self.rules if is_one_of(member, rule.role)]
        events = [when.name for rule in rules for when in (*rule.when, rule.after) if when]
        words = [name.removeprefix("all ") for name in events]
        closing = [DONE] if member == LEAD else []
        return list(dict.fromkeys(filter(is_word, [*words, *closing])))

    def _words_sent_on(self, events: set[str]) -> Iterator[str]:
        for rule in self.rules:
            if any(when.name in events for when in rule.when):
                yield from (move.word for move in rule.moves if move.word)
