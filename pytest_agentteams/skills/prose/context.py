# ruff: noqa: RUF001 (skills are written in many scripts)
"""Whether a skill means a piece of its text, or shows it as something not to do.

Text is taken as meant unless something that governs it says otherwise. From the inside out, that
can be its own sentence (`negation`), a label or lead-in earlier in its block, the lead-in above the
block, or a heading (`labels`). Of the last three the nearest has the say, so a remedy can stand
among mistakes. A call is also not meant if the text says that the host refuses it, or once took it.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from ..files.markdown import CELL, Block, in_force
from . import labels, negation, wording
from .labels import MARK, REACH, SENTENCE_END, SPAN, Label
from .patterns import LazyPattern

_MAX_LEAD_INS = 6  # above one block, as of lists within lists
_ITEM = r"[ \t]*(?:[-*•]|\d+[.)])\s"
_PROSE_BREAK = LazyPattern(rf"{SENTENCE_END.pattern}|\s\|\s|\n{_ITEM}")
_CODE_BREAK = LazyPattern(rf"{_PROSE_BREAK.pattern}|\n(?![ \t]*[a-z]+\b(?![_(.]))")
_REMARK = LazyPattern(r"(?:^|\s)(?://|#|/\*|<!--|←|<-|→|->|=>)")
_LABEL_BREAK = LazyPattern(r"[.。;；:：—–→]|\s(?:->?|\|)\s|\n(?![a-z])")
_OPENS_ASIDE = LazyPattern(r"\s*[(（]")
_REMOVAL = LazyPattern(r"remov(?:ed|al)|dropped|retired|gone|renamed|replaced", re.IGNORECASE)
_ABSENCE = LazyPattern(r"(?i)\b(?:is|are|has|have|needs?) no\b|\bno need|没有|不再")
_REFUSAL = LazyPattern(
    r"(?:^|[:,;—(])\W*+(?i:(?:this|it|is|gets|will|be|returns|gives|an|the|host) )*+"
    r"(?:(?i:refused|rejected|(?:fails?|error|refuses|rejects)\b(?! (?!with|this|it|as|because)\w))"
    r"|[A-Z]+_[A-Z]+)|被拒绝|[会则]失败|^\W*(?:拒绝|失败)(?![\w])"
)


class Negation(NamedTuple):
    """A negative word, by its offsets in the block."""

    start: int
    end: int
    words: str


class TextContext:
    """What the text around any part of one block says of that part."""

    def __init__(self, block: Block, host: str = "") -> None:
        self._block = block
        self._host = host  # that the text is held to

    def is_counter_example(self, start: int, end: int) -> bool:
        """Whether the call or name between two offsets is forbidden, a bad example, or history."""
        before, after = self.sentence(start, end)
        span = self._block.span_at(start)
        return bool(
            self._text[start:end].isspace()  # struck through
            or self.label_against(start)
            or self._is_for_other_product(start)
            or self.negation_of(span[0] - 1 if span else start)
            or self._is_refused(before, after)
            or labels.is_outdated(before, after)
            or labels.is_optional(before, after)
        )

    def is_near_negative(self, start: int, end: int) -> bool:
        """Whether anything in the sentence is negative. A bare name deserves that much doubt."""
        is_negative = negation.NEGATIVE.search(self._statement(start, end))
        return bool(is_negative) or self.is_counter_example(start, end)

    def says_is_gone(self, start: int, end: int) -> bool:
        """Whether the text may say that a name is no more. That holds for its other mentions too.

        A mere "do not use it here" says nothing of them.
        """
        statement = f"{self._statement(start, end)} {self.label_against(start) or ''}"
        signs = (wording.REJECTS, wording.HISTORY, _REMOVAL, _ABSENCE)
        return any(sign.search(statement) for sign in signs)

    def _statement(self, start: int, end: int) -> str:
        """The rest of the sentence, or the whole of a table's row."""
        if self._block.kind == "row":
            return self._block.text[: 2 * REACH]
        return " ".join(self.sentence(start, end))

    def sentence(self, start: int, end: int) -> tuple[str, str]:
        """What stands either side, as far as the sentence goes. Other inline code is emptied."""
        text, (low, high) = self._text, (0, len(self._text))
        if self._block.kind == "code":
            low, high = self._block.line_around(start)[0], self._block.line_around(end)[1]
        elif span := self._block.span_at(start):
            start, end = span[0] - 1, span[1] + 1
        before, after = text[max(low, start - REACH) : start], text[end : min(high, end + REACH)]
        before, after = (SPAN.sub("``", side).replace("\n", " ") for side in (before, after))
        return SENTENCE_END.split(before)[-1], SENTENCE_END.split(after, maxsplit=1)[0]

    def negation_of(self, offset: int) -> Negation | None:
        """The negative word that governs an offset from within its own sentence."""
        before, rest = self._around(offset)
        found, low = negation.governing(before, rest), offset - len(before)
        return Negation(low + found.start(), low + found.end(), found[0]) if found else None

    def ban_after(self, offset: int) -> str | None:
        """The words after an offset that take back what stands before it."""
        return negation.banning(self._text[offset : offset + REACH].replace("\n", " "))

    def label_against(self, offset: int) -> str | None:
        """The label, lead-in or heading that marks an offset as part of something not to do."""
        before, rest = self._around(offset)
        if lead_in := labels.forbidding_lead_in(before):
            return lead_in
        index = bisect_right(self._labels, offset, key=lambda entry: entry[0])
        if index:
            start, label = self._labels[index - 1]
            if label and (self._block.kind != "paragraph" or offset - start < REACH):
                earlier = self._text[start : offset - len(before)]
                is_over = _only_names(earlier) and labels.is_order(before + rest)
                return None if label.is_good or is_over else label.words
        outer = self._outer_label
        if outer is None or outer.is_good:
            return None
        if self._block.kind == "paragraph":
            earlier = self._text[max(0, offset - len(before) - REACH) : offset - len(before)]
            mistake, _, advice = before.rpartition(": ")  # as in "Polling: wait for mail"
            if labels.is_remedy(earlier, before + rest, outer) or (
                mistake and labels.is_remedy(earlier + mistake, advice + rest, outer)
            ):
                return None
        return outer.words

    def _is_for_other_product(self, offset: int) -> bool:
        """Whether an offset lies in a table's column for some coding agent that is not the host."""
        if self._block.kind != "row":
            return False
        index = self._block.text.count(CELL, 0, offset)
        columns = self._block.columns[index : index + 1]
        return any(labels.names_other_product(column, self._host) for column in columns)

    def _is_refused(self, before: str, after: str) -> bool:
        remark = _REMARK.search(after) if self._block.kind == "code" else None
        if remark:
            said = after[remark.end() :]
            if wording.SUPPOSES.search(said) or wording.TOLERATES.search(said):
                return False
            if labels.label(said) is False or _REFUSAL.search(said[:60]):
                return True
        if (MARK.match(after) or _OPENS_ASIDE.match(after)) and labels.label(after) is False:
            return True
        clause = negation.last_clause(before)
        # In "call X after a test fails", it is not X that fails.
        is_object = labels.is_order(clause + "``") and not after.startswith(", which")
        if is_object or wording.SUPPOSES.search(clause):
            return negation.is_retraction(after)
        return (
            labels.is_refused_object(clause)
            or labels.rejects(after)
            or bool(negation.banning(after))
        )

    def _around(self, offset: int) -> tuple[str, str]:
        """The sentence either side of an offset, at its true length, without other inline code."""
        breaks = _CODE_BREAK if self._block.kind == "code" else _PROSE_BREAK
        low = max(0, offset - REACH)
        span = self._block.span_at(offset)
        split = span[0] - 1 if span and span[0] > low else offset
        before = SPAN.sub(lambda code: "`" * len(code[0]), self._text[low:split])
        text = before + self._text[split : offset + REACH]
        start, end = 0, len(text)
        for found in breaks.finditer(text):
            if found.end() > offset - low:
                end = max(found.start(), offset - low)
                break
            start = found.end()
        text = text.replace("\n", " ")
        return text[start : offset - low], text[offset - low : end]

    @cached_property
    def _text(self) -> str:
        return in_force(self._block.visible)

    @cached_property
    def _outer_label(self) -> Label | None:
        """What the lead-ins above the block, or else its headings, say of all of it."""
        lead_in = self._block.lead_in
        for _ in range(_MAX_LEAD_INS):
            if lead_in is None or lead_in.kind == "heading":
                break
            verdict = labels.introduction(lead_in.visible)
            if verdict is not None:
                return Label(verdict, lead_in.visible[-80:])
            lead_in = lead_in.lead_in
        for title in reversed(self._block.sections):
            verdict = labels.heading(title)
            if verdict is not None:
                return Label(verdict, title, is_heading=True)
        return None

    @cached_property
    def _labels(self) -> list[tuple[int, Label | None]]:
        """Each offset from which a label in the block applies, or none does any more."""
        readers = {"row": _row_labels, "code": _code_labels}
        return list(readers.get(self._block.kind, _prose_labels)(self._block))


def _only_names(labelled: str) -> bool:
    """Whether it is as "Forbidden: long summaries.", which shows no example and gives no order."""
    named = labelled.partition(":")[2].strip("*_ \n")
    if "`" in named or not named.endswith("."):
        return False
    return not (labels.is_order(named) or negation.NEGATIVE.match(named))


def _labelled(verdict: bool | None, words: str) -> Label | None:
    return None if verdict is None else Label(verdict, words[:80])


def _row_labels(block: Block) -> Iterator[tuple[int, Label | None]]:
    """A cell has its own label, or that of a mark in its row, or that of its column."""
    cells, offset = block.text.split(CELL), 0
    mark = next((cell for cell in cells if len(cell) < 8 and MARK.match(cell)), "")
    for column, cell in zip(block.columns, cells, strict=False):
        own = _labelled(labels.label(cell), cell) or _labelled(labels.label(mark), mark)
        yield offset, own or _labelled(labels.heading(column), column)
        offset += len(cell) + len(CELL)


def _code_labels(block: Block) -> Iterator[tuple[int, Label | None]]:
    """A comment labels the lines under it, until a blank line and another comment."""
    lines = block.text.split("\n")
    is_diff = block.language in ("diff", "patch")
    follows_blank, is_in_list, offset = True, False, 0
    for line in lines:
        is_remark = bool(_REMARK.match(line.lstrip()))
        is_lead_in = line.rstrip("*_ ").endswith(":") and not is_remark
        verdict = labels.introduction(line) if is_remark or is_lead_in else labels.label(line)
        if is_diff:
            yield offset, Label(False, "a removed line") if line.startswith("-") else None
        elif verdict is not None or (is_remark and follows_blank):
            yield offset, _labelled(verdict, line.strip())
            is_whole_rule = ":" in line and negation.opening(line)  # as in "NEVER: poll"
            is_in_list = is_lead_in or bool(is_whole_rule and not is_remark)
        elif is_in_list and follows_blank and line.strip() and not re.match(_ITEM, line):
            yield offset, None
            is_in_list = False
        offset, follows_blank = offset + len(line) + 1, not line.strip()


def _prose_labels(block: Block) -> Iterator[tuple[int, Label | None]]:
    """An order ends a bad example, as in "Polling. Use X", once that example has been shown."""
    text = block.text
    breaks = [(0, ".")]
    for found in _LABEL_BREAK.finditer(text):
        if not block.span_at(found.start()):
            breaks.append((found.end(), found[0]))
    example = 0  # where the latest bad example shows its code
    for offset, sign in breaks:
        rest = text[offset : offset + 60]
        verdict = labels.label(rest)
        if verdict is False and sign in ".。\n":
            example = text.find("`", offset, offset + REACH)
            yield offset, Label(False, re.split("(?<=[:：])", rest)[0])
        elif verdict or (offset > example >= 0 and sign != "\n" and labels.is_command(rest)):
            yield offset, Label(True, rest)
        elif "|" in sign:  # a table that has lost its line breaks
            yield offset, None
