"""Reads what a real model's message asks for or reports, for scripts that understand no prose.

It goes clause by clause, on English keywords. Where it finds nothing it says so, and the script
then does what it would do for any unclear message.
"""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from ..core.naming import tasks_named

_CLAUSE_END = re.compile(r"(?<=[.!?;])\s+|\n|\s[-\u2013\u2014]\s|,? but ")
_WORD = re.compile(r"[\w./-]*\w")
_NEGATION = re.compile(
    r"\b(not|never|no|none|nothing|0|cannot|unable)\b|n['\u2019]t\b", re.IGNORECASE
)
_ORDER = re.compile(
    r"\b(do|redo|take|start|begin|claim|handle|finish|complete|resume|continue|retry|implement"
    r"|work on|pick up|carry out|proceed|go ahead|assign(?:ed|ing)? you|you (?:now )?own"
    r"|your (?:next |new |only )?(?:task|job|assignment))\b",
    re.IGNORECASE,
)
_IS_YOURS = re.compile(r"\b(?:is|are) (?:now )?(?:yours|assigned to you)\b", re.IGNORECASE)
_ASIDE = re.compile(  # what follows is about other tasks than the ordered ones
    r"\b(after|once|when|until|before|which|since|because|while|now that|blocked by|depends)\b",
    re.IGNORECASE,
)
_HOLD = re.compile(
    r"(?:\bnot|n['\u2019]t|\bnever) (?:start|begin|claim|take|touch|work on)\b|\bhold off\b",
    re.IGNORECASE,
)
_FOR_NOW = re.compile(r"\b(yet|until)\b", re.IGNORECASE)
_UNDO = re.compile(
    r"\b(undo|revert|restore|remove|delete|back out|(?:roll|put) (?:\S+ )?back)\b", re.IGNORECASE
)
_OUTCOMES = {  # bad news first, as a report of it often tells of a part that is done
    "FAILED": r"fail(ed|s|ure)|(could not|couldn.t|cannot|can.t|unable to) (finish|complete|do)",
    "BLOCKED": r"blocked",
    "REJECTED": r"reject(ed)?|needs? (revision|changes|rework)|changes requested",
    "APPROVED": r"approved?|lgtm",
    "UNDONE": r"undone|undid|reverted|restored",
    "DONE": r"done|finished|completed?",
}


@dataclass
class Orders:
    """The tasks that a message speaks of, by what it wants done about them."""

    ordered: list[str] = field(default_factory=list)
    held: list[str] = field(default_factory=list)  # not to be started
    mentioned: list[str] = field(default_factory=list)  # all of them


def tasks_in(text: str, ids: Mapping[str, str], jobs: Collection[str]) -> list[str]:
    """`ids` has the task that each id on the board stands for. A job's name stands for itself."""
    by_id = [ids[task] for task in tasks_named(text, ids)]
    return list(dict.fromkeys([*by_id, *_names_in(text, jobs)]))


def read_orders(text: str, ids: Mapping[str, str], jobs: Collection[str]) -> Orders:
    if tasks_named(text, ids):
        jobs = ()  # a name is then more likely to be a teammate's, or a plain word
    orders = Orders(mentioned=tasks_in(text, ids, jobs))
    for clause in _CLAUSE_END.split(text):
        hold, order = _HOLD.search(clause), _ORDER.search(clause)
        if hold:
            named = tasks_in(_before_aside(clause[hold.end() :]), ids, jobs)
            named = named or tasks_in(clause[: hold.start()], ids, jobs)
            is_about_all = not named and _FOR_NOW.search(clause)
            orders.held += orders.mentioned if is_about_all else named
        elif _IS_YOURS.search(clause):
            orders.ordered += tasks_in(_IS_YOURS.split(clause)[0], ids, jobs)[-1:]
        elif order and not _NEGATION.search(clause[: order.end() + len(" not")]):
            orders.ordered += tasks_in(_before_aside(clause[order.end() :]), ids, jobs)
    orders.ordered = [task for task in dict.fromkeys(orders.ordered) if task not in orders.held]
    return orders


def asks_to_undo(text: str) -> bool:
    return _is_affirmed(_UNDO, text)


def outcome_in(text: str) -> str | None:
    """How the writer says that its work went, as one of the words of `_OUTCOMES`."""
    for word, pattern in _OUTCOMES.items():
        if _is_affirmed(re.compile(rf"\b({pattern})\b", re.IGNORECASE), text):
            return word
    return None


def keywords_in(text: str, keywords: Iterable[str]) -> list[str]:
    """Those that the text has in capitals and does not deny, in its order."""
    found = [word for word in keywords if _is_affirmed(re.compile(rf"\b{word}\b"), text)]
    return sorted(found, key=text.index)


def paths_in(text: str, paths: Iterable[str]) -> list[str]:
    """Those that the text names, in full or by the file's name."""
    named = {PurePosixPath(word).name for word in _WORD.findall(text)}
    return [path for path in paths if PurePosixPath(path).name in named]


def _names_in(text: str, names: Collection[str]) -> list[str]:
    found = {}
    for name in names:
        match = re.search(rf"(?<![\w/-]){re.escape(name)}(?![\w/-]|\.\w)", text, re.IGNORECASE)
        if match:
            found[name] = match.start()
    return sorted(found, key=found.__getitem__)


def _before_aside(text: str) -> str:
    return _ASIDE.split(text)[0]


def _is_affirmed(pattern: re.Pattern[str], text: str) -> bool:
    """Whether it occurs with no negation before it in its phrase."""
    for phrase in re.split(rf"{_CLAUSE_END.pattern}|[,:]", text):
        match = pattern.search(phrase)
        if match and not _NEGATION.search(phrase[: match.start()]):
            return True
    return False
