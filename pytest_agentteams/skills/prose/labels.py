# ruff: noqa: RUF001 (skills are written in many scripts)
"""What a heading, a label or a lead-in says of an example: good (True), bad (False) or nothing.

A verdict counts only if it is passed on the example. "Broken calls" labels what follows it, while
"Broken builds" and "Never go idle silently" are about something else.
"""

import re
from functools import lru_cache

from . import wording

REACH = 300  # characters either side of a name
SENTENCE_END = re.compile(r"[.!?](?=[*_\"')]*(?:\s|$))|[。！？│]")
SPAN = re.compile(r"`[^`]*`")
MARK = re.compile(r"^\W*?(?:([❌✗✘🚫⛔👎]|(?:BAD|WRONG)\b(?! [A-Z]{2}))|[✅✓✔👍]|(?:GOOD|RIGHT)\b)")
_CLAUSE_END = re.compile(r"[;；—–→]|\s-+>?\s|(?<!`)[,，](?!\s*(?:or|nor|and|like|such as)\b)|\(\w")
_NEXT_CLAUSE = re.compile(
    r"[;；，]|[,:](?!\s*(?:`|or\b|and\b|which\b))"
    r"|\b(?:then|so|if|when|whenever|that|who|whose|where|until|unless|because|(?:al)?though)\b"
)
_COLON = re.compile("[:：]")
_LABEL = re.compile(r"\W*+([^:：—–(.,，。!`\n]{0,50}+)(?:[:：—–(.,，。!]|$)")
_PARTS = re.compile(r"[:：—–()（）]|\s-+\s")
_BEFORE = re.compile(r"\W*(?:before|vorher|avant|antes|修改前|変更前)\W*", re.IGNORECASE)
_AFTER_FAULTS = re.compile(r"\W*$| (?:[\d#&]|(?:to|is|and|when|while|in|with|of|for)\b)", re.I)
_FAULTS_ELSEWHERE = re.compile(r"\W*mistakes? (?:in|of)\b", re.IGNORECASE)  # "in a report"
# "Testing older versions" is work to do, while "Migrating from older versions" shows their calls.
_ACTIVITY = re.compile(r"\W*(?!us|migrat|upgrad|support|runn|mov|port|break)[a-z]+ing ", re.I)
_ONLY_IF = re.compile(r"(?:if|when|whenever|unless)\b")
_OPEN_BAN = re.compile(r"\b(?:must|should|may|do|does)\W*(?:not|n.t|never)\W*$", re.IGNORECASE)
_TOOL = re.compile(r"`[^`]*`|\b[A-Z][a-z]+[A-Z]\w+|\b[a-z]+_\w+")
_SUBSTANCE = re.compile(r"[^\W\d_]|[/&=`{]")


def label(text: str) -> bool | None:
    """The verdict of a label at the start of the text."""
    if mark := MARK.match(text[:60]):
        return not mark[1]
    found = _LABEL.match(text[:60])
    return _phrase(found[1].partition(" - ")[0]) if found else None


@lru_cache(maxsize=256)
def heading(title: str) -> bool | None:
    """Any part of it can be the label, as in "Polling (wrong)"."""
    marks = {not mark[1] for mark in map(MARK.match, re.findall(r"[^\w\s]", title)) if mark}
    verdicts = marks or {label(title), *map(_phrase, _PARTS.split(title))} - {None}
    if verdicts:
        return verdicts.pop() if len(verdicts) == 1 else None
    is_about_work = wording.SUPPOSES.search(title) or _ACTIVITY.match(title)
    return False if wording.HISTORY.search(title) and not is_about_work else None


def introduction(text: str) -> bool | None:
    """What a paragraph or a comment says of the example that follows it."""
    sentences = SENTENCE_END.split(SPAN.sub("``", text[-REACH:]).rstrip(" .。*_:："))
    last = sentences[-1].strip()
    on_the_example = (
        one for one in sentences if one is sentences[-1] or wording.POINTS.search(one)
    )
    if wording.HISTORY.search(last) or any(map(wording.ILLUSTRATES.search, on_the_example)):
        return False
    if (verdict := label(last)) is not None:
        return verdict
    if _condemns(last):
        return False
    if prescribes(last) or (len(sentences) > 1 and is_order(last)):
        return True
    return label(text)


def forbids(before: str) -> bool:
    """Whether the start of a sentence rules out what comes next in it."""
    *lead_ins, clause = _COLON.split(last_clause(before))
    if lead_ins and _condemns(lead_ins[-1]):
        return True
    rules = list(wording.FORBIDS.finditer(clause))
    if not rules:
        return bool(wording.NEGATES.search(" ".join(clause.split()[-2:])[-24:]))
    subject, rest = clause[: rules[-1].end()], clause[rules[-1].end() :]
    if wording.OMITS.search(rest):  # "never skip" and "not without" demand it
        return False
    is_aside = wording.SUPPOSES.search(subject) or wording.QUALIFIES.search(subject)
    order = wording.COMMANDS.search(rest)  # "if it does not answer call X" needs no comma
    return not (is_aside and order and not _is_empty(rest[: order.start()]))


def rejects(predicate: str) -> bool:
    """Whether the rest of a sentence says that its subject is wrong, or is gone."""
    clause = _NEXT_CLAUSE.split(predicate, maxsplit=1)[0]
    is_conditional = wording.SUPPOSES.search(clause) or _ONLY_IF.match(predicate, len(clause))
    return bool(wording.DISOWNS.search(clause)) and not is_conditional


def prescribes(sentence: str) -> bool:
    """Whether it gives the remedy, as under a heading of mistakes."""
    return bool(wording.PRESCRIBES.search(sentence))


def is_order(clause: str) -> bool:
    return bool(wording.COMMANDS.match(clause.lstrip("*_-> ")))


def last_clause(text: str) -> str:
    return _CLAUSE_END.split(wording.RESUMES.split(text)[-1])[-1]


def _condemns(lead_in: str) -> bool:
    """Whether a lead-in forbids or rejects the very thing that it leads to."""
    clause = _COLON.split(last_clause(lead_in))[-1].strip("#/*_ ")
    if wording.OMITS.search(clause) or wording.SUPPOSES.match(clause):
        return False
    if _phrase(clause) is False or _OPEN_BAN.search(clause):
        return True
    if (rule := wording.FORBIDS.search(clause)) and wording.LIKENS.search(clause, rule.end()):
        is_contrast = rule.start() and rule[0].lower() in ("instead of", "rather than")
        return not (is_contrast or wording.QUALIFIES.search(clause[: rule.end()]))
    own = re.sub(r"(?i)\b(this|these|calls?) that\b", r"\1", clause)
    subject = wording.DISOWNS.split(own, maxsplit=1)[0]
    is_pointed = wording.POINTS.match(subject) and len(subject.split()) <= 3  # "this short wait"
    return rejects(own) and bool(is_pointed or wording.LIKENS.search(subject) or _is_empty(subject))


@lru_cache(maxsize=1024)
def _phrase(words: str) -> bool | None:
    """The verdict of a few words that say nothing else."""
    words = words.strip("*_ ")
    if faults := wording.FAULTS.search(words):
        kind = _TOOL.sub("", words[: faults.start()])
        is_named = _is_empty(kind, wording.TOPICS) or kind.lower().startswith("common ")
        is_label = is_named and _AFTER_FAULTS.match(words, faults.end())
        return False if is_label and not _FAULTS_ELSEWHERE.match(words) else None
    if wording.FORBIDS.search(words) or wording.BAD.search(words):
        is_turned = re.search(r"(?i)\bnot (?:wrong|bad)|^(?:how )?to avoid \w", words)
        return False if _is_empty(words, wording.FORBIDS, wording.BAD) and not is_turned else None
    if _BEFORE.fullmatch(words):
        return False
    return True if wording.GOOD.search(words) and _is_empty(words, wording.GOOD) else None


def _is_empty(words: str, *besides: re.Pattern[str]) -> bool:
    for pattern in (*besides, wording.POINTS, wording.NEUTRAL):
        words = pattern.sub(" ", words)
    return not _SUBSTANCE.search(words)
