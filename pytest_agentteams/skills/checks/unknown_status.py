"""The check `unknown-status`."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from ...core.events import Intent
from ...rules.base import Severity
from ..files.markdown import CELL, Block, Page, indent_of
from ..findings import SkillFinding
from ..format import SkillFormat
from ..prose.sentences import MAX_SENTENCE, Sentence, mentions, sentences, sentences_of
from ..view import Declared
from .base import PageCheck, listed
from .claims import speaks_of_teams

_WORD = r"[a-z][a-z_]{1,20}"
_SERIES = rf"\b{_WORD}(?:[\"']? ?(?:,(?: or| and)?|\||/|→|-+>|\bor\b) ?[\"']?{_WORD}\b)+"
_FIRST_WORD = rf"[\W_]{{0,6}}({_WORD})[`*\"']{{0,3}} ?(?:$|[:(—│-])"
_SETS = r"\b(?:mark|set|move|update|change|flip)s?\b"
_NEW_STATUS = rf"(?:\bas|\bto|\bstatus|\btask|\bit)[ :=]{{1,3}}[`\"']{{1,2}}({_WORD})[`\"']"
# Skills also keep states of their own, in files and messages.
_KEPT_ELSEWHERE = (
    r"metadata|\.(?:json|md|ya?ml|csv)|\bfiles?\b|\bbd\b|beads|issue|phase|sprint|story|todo"
)
_NOT_STATUSES = {"or", "and", "then", "etc", "status", "owner", "the", "not", "with", "to"}


class UnknownStatus(PageCheck):
    """A table, a list or a sentence gives tasks a status that the board does not have.

    The host refuses it, and a model that looks for it on the board never finds it.
    """

    name = "unknown-status"
    severity = Severity.WARNING
    fix = "use one of the board's statuses, and put the rest in the task's description"

    def judge(self, page: Page, host: SkillFormat, declared: Declared) -> Iterator[SkillFinding]:
        real = _statuses(host)
        if not real or not speaks_of_teams(page):
            return
        updates = [
            name.lower()
            for name, tool in host.team_tools.items()
            if tool.intent is Intent.UPDATE_TASK
        ]
        found = [
            *_in_series(page, real),
            *_in_lists(page, real),
            *_in_orders(page, "|".join(updates)),
        ]
        for sentence, status in found:
            if status in real or status in _NOT_STATUSES or not _is_about_the_board(sentence):
                continue
            place = sentence.asserts(rf"\b{status}\b")
            if place:
                message = f"the board has no status `{status}`"
                yield self.finding(place, message, f"use {listed(real, 'or')}")


def _statuses(host: SkillFormat) -> list[str]:
    """The choices of any `status` argument. A task can also be deleted."""
    params = [tool.params["status"] for tool in host.team_tools.values() if "status" in tool.params]
    choices = [choice for param in params for choice in param.choices]
    return list(dict.fromkeys([*choices, "deleted"])) if "in_progress" in choices else []


def _is_about_the_board(sentence: Sentence) -> bool:
    around = f"{_enclosing_lines(sentence)} {sentence.setting}"
    return "task" in sentence.setting and not re.search(_KEPT_ELSEWHERE, around)


def _enclosing_lines(sentence: Sentence) -> str:
    """In code, the lines above that a sentence is indented under, such as `metadata: {`."""
    block = sentence.block
    if block.kind != "code":
        return ""
    start, end = block.line_around(sentence.start)
    *above, own = block.text[max(0, start - MAX_SENTENCE) : end].lower().split("\n")
    enclosing = [own]
    for line in reversed(above):
        if line.strip() and indent_of(line) < indent_of(enclosing[-1]):
            enclosing.append(line)
    return " ".join(enclosing[1:])


def _is_the_boards(words: Sequence[str], real: Sequence[str]) -> bool:
    return "in_progress" in words and len(set(words) & set(real)) > 1


def _in_series(page: Page, real: Sequence[str]) -> Iterator[tuple[Sentence, str]]:
    """As in "pending → in_progress → blocked"."""
    for sentence in sentences(page, "in_progress"):
        for series in re.finditer(_SERIES, sentence.text):
            words = re.findall(_WORD, series[0])
            # After a comma, a word with more behind it starts a new clause.
            goes_on = re.match(r" \w", sentence.text[series.end() :])
            first = 0 if words[0] in real or "," not in series[0] else 1
            if _is_the_boards(words, real):
                for word in words[first : -1 if goes_on else None]:
                    yield sentence, word


def _in_lists(page: Page, real: Sequence[str]) -> Iterator[tuple[Sentence, str]]:
    """Rows or items that each start with a status."""
    if not mentions(page, "in_progress"):
        return
    for _, group in groupby(page.blocks, key=lambda block: (block.lead_in, block.columns)):
        blocks = list(group)
        if not any("in_progress" in block.text[:20] for block in blocks):
            continue
        entries = [(block, re.match(_FIRST_WORD, block.text[:40].lower())) for block in blocks]
        words = {block: word[1] for block, word in entries if word and not _is_header(block)}
        if _is_the_boards(list(words.values()), real):
            for block, word in words.items():
                yield sentences_of(page, block)[0], word


def _is_header(block: Block) -> bool:
    return block.text == CELL.join(block.columns)


def _in_orders(page: Page, update_tools: str) -> Iterator[tuple[Sentence, str]]:
    """As in "mark it `failed` with TaskUpdate". A call's own argument is for `bad-value`."""
    for sentence in sentences(page, update_tools or "\0"):
        if sentence.has(_SETS) and not sentence.has(r"status ?[:=]|owner|action|assign"):
            for status in re.findall(_NEW_STATUS, sentence.source):
                yield sentence, status
