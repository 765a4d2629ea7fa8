# ruff: noqa: RUF001 (skills are written in many scripts)
"""Whether a skill means what it shows, or shows it as something not to do."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from ..files.markdown import CELL, Block
from . import labels, negation, wording
from .labels import MARK, REACH, SENTENCE_END, SPAN

_REMARK = re.compile(r"(?:^|\s)(?://|#|/\*|<!--|←|<-|→|->|=>)")
_BREAK = re.compile(r"[.。;；:：—–→]|\s->?\s|\n(?![a-z])")
_ORDER = re.compile(r"\W*+(?:call|use|run|invoke) ", re.IGNORECASE)
_REMOVAL = re.compile(r"remov(?:ed|al)|dropped|retired|gone|renamed|replaced", re.IGNORECASE)
_REFUSAL = re.compile(
    r"(?:^|[:,;—(])\W*+(?i:(?:this|it|is|gets|will|be|returns|gives|an|the|host) )*+"
    r"(?:(?i:refused|rejected|(?:fails?|error|refuses|rejects)\b(?! (?!with|this|it|as|because)\w))"
    r"|[A-Z]+_[A-Z]+)|被拒绝|[会则]失败|^\W*(?:拒绝|失败)(?![\w])"
)


class Negation(NamedTuple):
    start: int
    end: int
    words: str


_OPENING = re.compile(rf"{SENTENCE_END.pattern}|\s\|\s|\n\s*(?:[-*\n]|\d+[.)])")


class Stance:
    def __init__(self, block: Block) -> None:
        self._block = block

    def disowns(self, start: int, end: int) -> bool:
        """Whether the text between two offsets is forbidden, a bad example, or history."""
        before, after = self.sentence(start, end)
        is_dated = any(one.search(before + after) for one in (wording.HISTORY, wording.OPTIONAL))
        if is_dated or self.is_bad_example(start):
            return True
        if self._block.kind == "code" and (remark := _REMARK.search(after)):
            said = after[remark.end() :]
            if labels.label(said) is False or _REFUSAL.search(said[:60]):
                return not wording.SUPPOSES.search(said)
        if labels.forbids(before):
            return True
        if (MARK.match(after) or re.match(r"\s*[(（]", after)) and labels.label(after) is False:
            return True
        clause = labels.last_clause(before)
        # In "call X after a test fails", it is not X that fails.
        is_object = _ORDER.match(clause) and not after.startswith(", which")
        return labels.rejects(after) and not is_object and not wording.SUPPOSES.search(clause)

    def negation_of(self, offset: int) -> Negation | None:
        low = max(0, offset - REACH)
        before = _OPENING.split(self._block.visible[low:offset])[-1]
        rest = _OPENING.split(self._block.visible[offset : offset + REACH])[0]
        found, low = negation.governing(before.replace("\n", " "), rest), offset - len(before)
        return found and Negation(low + found.start(), low + found.end(), found[0])

    def label_against(self, offset: int) -> str | None:
        block = self._block
        if not self.is_bad_example(offset):
            return None
        return block.lead_in.text if block.lead_in else (block.headings or ("a label",))[-1]

    def ban_after(self, offset: int) -> str | None:
        return negation.banning(self._block.visible[offset : offset + REACH])

    def doubts(self, start: int, end: int) -> bool:
        """Whether anything in the sentence is negative. A bare name deserves that much doubt."""
        before, after = self.sentence(start, end)
        whole = self._block.text if self._block.kind == "row" else before + " " + after
        negatives = (wording.FORBIDS, wording.NEGATES, wording.DISOWNS, _REMOVAL)
        return self.disowns(start, end) or any(one.search(whole[: 2 * REACH]) for one in negatives)

    def sentence(self, start: int, end: int) -> tuple[str, str]:
        """What stands either side, as far as the sentence goes. Other inline code is emptied."""
        text, (low, high) = self._block.visible, (0, len(self._block.text))
        if self._block.kind == "code":
            low, high = self._block.line_around(start)[0], self._block.line_around(end)[1]
        elif span := self._block.span_at(start):
            start, end = span[0] - 1, span[1] + 1
        before, after = text[max(low, start - REACH) : start], text[end : min(high, end + REACH)]
        before, after = (SPAN.sub("``", side).replace("\n", " ") for side in (before, after))
        return SENTENCE_END.split(before)[-1], SENTENCE_END.split(after, maxsplit=1)[0]

    def is_bad_example(self, offset: int) -> bool:
        offsets, verdicts = self._labels
        index = bisect_right(offsets, offset)
        verdict = verdicts[index - 1] if index else None
        is_near = self._block.kind == "code" or (index and offset - offsets[index - 1] < REACH)
        if verdict is not None and is_near:
            return not verdict
        is_prose = self._block.kind != "code"
        return self._setting is False and not (
            is_prose and labels.prescribes(" ".join(self.sentence(offset, offset)))
        )

    @cached_property
    def _setting(self) -> bool | None:
        """The verdict that the block's lead-in, or else its headings, pass on all of it."""
        lead_in = self._block.lead_in
        is_led = lead_in is not None and lead_in.kind != "heading"
        verdicts = [labels.introduction(lead_in.visible)] if lead_in and is_led else []
        verdicts += map(labels.heading, reversed(self._block.sections))
        return next((verdict for verdict in verdicts if verdict is not None), None)

    @cached_property
    def _labels(self) -> tuple[list[int], list[bool | None]]:
        """Each place from which a label says that things are good or bad."""
        read = {"row": _row_labels, "code": _code_labels}.get(self._block.kind, _prose_labels)
        found = dict(read(self._block))
        return list(found), list(found.values())


def _row_labels(block: Block) -> Iterator[tuple[int, bool | None]]:
    cells, offset = block.text.split(CELL), 0
    row = next((labels.label(cell) for cell in cells if len(cell) < 8 and MARK.match(cell)), None)
    for column, cell in zip(block.columns, cells, strict=False):
        verdicts = (labels.label(cell), row, labels.heading(column))
        yield offset, next((one for one in verdicts if one is not None), None)
        offset += len(cell) + len(CELL)


def _code_labels(block: Block) -> Iterator[tuple[int, bool | None]]:
    is_fresh, offset = True, 0
    for line in block.text.split("\n"):
        is_remark = bool(_REMARK.match(line.lstrip()))
        verdict = labels.introduction(line) if is_remark else labels.label(line)
        if verdict is not None or (is_remark and is_fresh):
            yield offset, verdict
        offset, is_fresh = offset + len(line) + 1, not line.strip()


def _prose_labels(block: Block) -> Iterator[tuple[int, bool | None]]:
    """An order ends a bad example, as in "Polling. Use X", once that example has been shown."""
    text, shown = block.text, 0
    breaks = (one for one in _BREAK.finditer(text) if not block.span_at(one.start()))
    for at, sign in ((0, "."), *((one.end(), one[0]) for one in breaks)):
        rest = text[at : at + 60]
        verdict = labels.label(rest)
        if verdict is False and sign in ".。\n":
            shown = text.find("`", at, at + REACH)
            yield at, False
        elif verdict or (at > shown >= 0 and sign != "\n" and labels.is_order(rest)):
            yield at, True
