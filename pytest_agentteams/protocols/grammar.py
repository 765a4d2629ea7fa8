"""Reads the rules of a protocol: their events, conditions and moves.

Each mistake gets its line, and the nearest word that would have been right.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from typing import Any

from ..core.events import LEAD
from ..errors import InputError, pick, unknown
from ..yamlfile import Document, Key
from .format import CallEntry, RuleEntry
from .model import ExactCall, Move, Reaction, When
from .vocabulary import CONDITIONS, EVENTS, TARGETS, VARIABLES, VERBS, Takes, is_word

_USAGE = {
    Takes.NOTHING: ("{}", 0, 0),
    Takes.TASKS: ("{} [WHO]", 0, 1),
    Takes.MEMBERS: ("{} WHO", 1, 1),
    Takes.MEMBERS_AND_WORD: ("{} WHO WORD", 2, 2),
}
_VARIABLE = re.compile(r"\$[a-z]+\b")


class Grammar:
    """Reads the rules of one file. `names` are the members and roles that they may speak of."""

    def __init__(self, document: Document, names: Collection[str]) -> None:
        self._document = document
        self._names = names

    def rule(self, key: str, role: str, index: int) -> Reaction:
        """The rule at that index under that key of the file."""
        document = self._document
        entry = RuleEntry.parse(document, key, index)
        if entry.then and entry.limit is None:
            raise document.error([key, index, "then"], "`then` needs a `max` before it")
        with document.at(key, index, "when"):
            events = tuple(map(self._event, entry.when))
        with document.at(key, index, "after"):
            after = self._event(entry.after) if entry.after else None
        with document.at(key, index, "if"):
            stated = entry.condition.strip().lower()
            condition = stated.removeprefix("not ")
            condition = condition and pick("condition", condition, CONDITIONS)
        return Reaction(
            role,
            events,
            do=self._moves(entry.do, role, key, index, "do"),
            condition=condition,
            is_negated=stated.startswith("not "),
            alternative=self._moves(entry.alternative, role, key, index, "or"),
            limit=entry.limit,
            past_limit=self._moves(entry.then, role, key, index, "then"),
            after=after,
            says=entry.says,
            index=index,
        )

    def _event(self, text: str) -> When:
        name, _, source = " ".join(text.split()).partition(" from ")
        if not is_word(name.removeprefix("all ")):
            name = pick("event", name, EVENTS)
        return When(name, self._name(source) if source else None)

    def _name(self, text: str, others: Iterable[str] = ()) -> str:
        known = [*others, *self._names]
        for name in (text, text.lower()):
            if name in known:
                return name
        raise InputError(unknown("member or role", text, known))

    def _moves(self, entries: Iterable[Any], role: str, *where: Key) -> tuple[Move, ...]:
        moves = []
        for index, entry in enumerate(entries):
            with self._document.at(*where, index):
                move = self._move(entry) if isinstance(entry, str) else self._call(entry)
                if role != LEAD and move.verb and VERBS[move.verb].is_for_lead:
                    raise InputError(f"only the Lead can `{move.verb}`; have {role} tell it a WORD")
            moves.append(move)
        return tuple(moves)

    def _move(self, text: str) -> Move:
        verb, *rest = re.sub(r"(?i)^\s*give up\b", "give-up", text).split() or [""]
        verb = pick("move", verb, VERBS)
        usage, fewest, most = _USAGE[VERBS[verb].takes]
        if not fewest <= len(rest) <= most:
            raise InputError(f"{text!r} should have the form `{usage.format(verb)}`")
        if rest[1:] and not is_word(rest[1]):
            raise InputError(f"a message's word is in capitals, as in {rest[1].upper()!r}")
        target = self._name(rest[0], TARGETS) if rest else None
        return Move(verb, target, rest[1] if rest[1:] else None)

    def _call(self, data: Any) -> Move:
        entry = CallEntry.parse(Document(data))
        for variable in _variables_in(entry.args):
            if variable not in VARIABLES:
                raise InputError(unknown("variable", variable, VARIABLES))
        move = self._move(entry.stands_for) if entry.stands_for else Move("")
        return move._replace(call=ExactCall(entry.call, entry.args))


def _variables_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield from _VARIABLE.findall(value)
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _variables_in(item)
