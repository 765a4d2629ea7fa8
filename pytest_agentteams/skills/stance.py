# ruff: noqa: RUF001 (skills are written in many scripts)
"""Whether a skill means what it shows, or shows it as something not to do."""

import re
from bisect import bisect_right
from functools import cached_property, lru_cache

from . import wording
from .markdown import CELL, Block

REACH = 300  # characters either side of a name
_SENTENCE_END = re.compile(r"[.!?](?=[*_\"')]*(?:\s|$))|[。！？│]")
_CLAUSE_END = re.compile(r"[;；—–]|\s-+\s|[:：](?=\s*\w)|(?<!`)[,，](?!\s*(?:or|nor|and)\b)|\(\w")
_NEXT_CLAUSE = re.compile(
    r"[;；，]|[,:](?!\s*(?:`|or\b|and\b|which\b))|\b(?:then|so|if|when|that)\b"
)
_REMARK = re.compile(r"(?:^|\s)(?://|#|/\*|<!--|←|<-|→|->|=>)")
_LABEL = re.compile(r"[^\w❌✗✘🚫⛔👎✅✓✔👍]*+([^:：—–(.,，。\n]{0,40}+)(?:[:：—–(.,，。]|$)")
_NO_LABEL = re.compile(r"[`={]|^[Tt]o \w+ \w")  # code, or a purpose: "To avoid a clash"
_MARK = re.compile(r"^\W*?([❌✗✘🚫⛔👎✅✓✔👍]|(?:BAD|WRONG|GOOD|RIGHT|CORRECT)\b)")
_BEFORE = re.compile(r"before|vorher|avant|antes|修改前|変更前", re.IGNORECASE)
_THIS = re.compile(r"(?: do)?(?: this)?|这样.?|事项|示例", re.IGNORECASE)
_SPAN = re.compile(r"`[^`]*`")
_REMOVAL = re.compile(r"remov(?:ed|al)|dropped|retired|gone|renamed|replaced", re.IGNORECASE)
_REFUSAL = re.compile(r"(?i:refus|reject|\bfails?\b|\berror\b)|拒绝|失败|[A-Z]+_[A-Z]+")


class Stance:
    def __init__(self, block: Block) -> None:
        self._block = block

    def disowns(self, start: int, end: int) -> bool:
        """Whether the text between two offsets is forbidden, a bad example, or history."""
        before, after = self.sentence(start, end)
        if self.is_bad_example(start) or wording.HISTORY.search(before + after):
            return True
        if self._block.kind == "code" and (remark := _REMARK.search(after)):
            said = after[remark.end() :]
            if _verdict(said) is False or _REFUSAL.search(said.partition(",")[0][:30]):
                return not wording.SUPPOSES.search(said)
        clause = _CLAUSE_END.split(wording.RESUMES.split(before)[-1])[-1]
        if _is_negative(clause):
            return True
        if (_MARK.match(after) or re.match(r"\s*[(（]", after)) and _verdict(after) is False:
            return True
        rest = _NEXT_CLAUSE.split(after, maxsplit=1)[0]
        return bool(wording.DISOWNS.search(rest)) and not wording.SUPPOSES.search(clause + rest)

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
        before, after = (_SPAN.sub("``", side).replace("\n", " ") for side in (before, after))
        return _SENTENCE_END.split(before)[-1], _SENTENCE_END.split(after, maxsplit=1)[0]

    def is_bad_example(self, offset: int) -> bool:
        offsets, verdicts = self._labels
        index = bisect_right(offsets, offset)
        verdict = verdicts[index - 1] if index else None
        return (self._setting if verdict is None else verdict) is False

    @cached_property
    def _setting(self) -> bool | None:
        """The verdict that the block's lead-in, or else its headings, pass on all of it."""
        block = self._block
        verdicts = [_introduction(block.lead_in.visible)] if block.lead_in else []
        verdicts += map(_heading_verdict, reversed(block.sections))
        return next((verdict for verdict in verdicts if verdict is not None), None)

    @cached_property
    def _labels(self) -> tuple[list[int], list[bool | None]]:
        """Each place from which a label says that things are good or bad."""
        labels: dict[int, bool | None] = {}
        block, offset = self._block, 0
        if block.kind == "row":
            cells = block.text.split(CELL)
            row = next(
                (_verdict(cell) for cell in cells if len(cell) < 8 and _MARK.match(cell)), None
            )
            for column, cell in zip(block.columns, cells, strict=False):
                verdicts = (_verdict(cell), row, _heading_verdict(column))
                labels[offset] = next((one for one in verdicts if one is not None), None)
                offset += len(cell) + len(CELL)
        elif block.kind == "code":
            is_fresh = True
            for line in block.text.split("\n"):
                is_remark = bool(_REMARK.match(line.lstrip()))
                verdict = _introduction(line) if is_remark else _verdict(line)
                if verdict is not None or (is_remark and is_fresh):
                    labels[offset] = verdict
                offset, is_fresh = offset + len(line) + 1, not line.strip()
        else:
            for end in (0, *(end.end() for end in re.finditer(r"[.。\n]", block.text))):
                if (verdict := _verdict(block.text[end : end + 60])) is not None:
                    labels[end] = verdict
        return list(labels), list(labels.values())


def _is_negative(clause: str) -> bool:
    """Whether a clause rules out what follows it. "Never skip" and "not without" demand it."""
    if wording.FORBIDS.search(clause):
        return not wording.OMITS.search(_last_words(clause.rstrip("*_ "), 1))
    return bool(wording.NEGATES.search(_last_words(clause, 2)))


def _verdict(text: str) -> bool | None:
    """What a label at the start of the text says: good, bad or neither."""
    label = _MARK.match(text[:60]) or _LABEL.match(text[:60])
    words = label[1].strip("*_ ") if label else ""
    if len(words.split()) > 3 or _NO_LABEL.search(words) or wording.SUPPOSES.search(words):
        return None
    if (rule := wording.FORBIDS.match(words)) and not _THIS.fullmatch(words, rule.end()):
        return None  # a rule of its own, such as "Never poll", and no label
    if wording.BAD.search(words) or _BEFORE.fullmatch(words):
        return False
    return True if wording.GOOD.search(words) else None


def _introduction(text: str) -> bool | None:
    """What a paragraph or a comment says of the example that follows it."""
    sentences = _SENTENCE_END.split(_SPAN.sub("``", text[-REACH:]).rstrip(" .。*_"))
    last = sentences[-1].strip()
    if wording.HISTORY.search(last) or wording.ILLUSTRATES.search(text[-REACH:]):
        return False
    for labelled in (last, text):
        if (verdict := _verdict(labelled)) is not None:
            return verdict
    if wording.SUPPOSES.search(last):
        return None
    clause = _CLAUSE_END.split(wording.RESUMES.split(last)[-1])[-1].lstrip("#/*_ ")
    is_bad = wording.FORBIDS.search(" ".join(clause.split()[:3])) or wording.DISOWNS.search(clause)
    return False if is_bad else None


@lru_cache(maxsize=256)
def _heading_verdict(title: str) -> bool | None:
    is_bad = wording.BAD.search(title) or wording.HISTORY.search(title) or _BEFORE.fullmatch(title)
    if wording.GOOD.search(title) and not re.search("not to", title, re.IGNORECASE):
        return None if is_bad else True
    return False if is_bad and not wording.SUPPOSES.search(title) else None


def _last_words(text: str, count: int) -> str:
    return " ".join(text.split()[-count:])[-24:]
