# ruff: noqa: RUF001 (skills are written in many scripts)
"""What a heading, a label or a lead-in says of an example: good (True), bad (False) or nothing.

A verdict counts only if it is passed on the example. "Broken calls" labels what follows it, while
"Broken builds" and "Never go idle silently" are about something else. So the test throughout is
whether anything of substance is left once the verdict and the words for the example are taken out.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from . import negation, wording
from .patterns import LazyPattern, words

REACH = 300  # characters either side of a name
SENTENCE_END = LazyPattern(r"(?<!\be\.g)(?<!\bi\.e)[.!?](?=[*_\"')]*(?:\s|$))|[。！？│]")
SPAN = re.compile(r"`[^`]*`")
MARK = LazyPattern(
    r"^\W*?(?:([❌✗✘🚫⛔👎]|(?:BAD|WRONG)\b(?! [A-Z]{2}))|[✅✓✔👍]|(?:GOOD|RIGHT)\b)"
)
_NEXT_CLAUSE = LazyPattern(
    r"[;；，]|[,:](?!\s*(?:`|or\b|and\b|which\b))"
    r"|\b(?:then|so|if|when|whenever|that|who|whose|where|until|unless|because|(?:al)?though)\b"
    # An aside with a subject of its own, as in "(a broadcast is refused)".
    r"|\((?!(?:this|that|it|which|these|they|both|the (?:tool|call))\b)(?:[\w-]+ ){1,2}(?:is|are)\b"
)
_COLON = LazyPattern("[:：]")
_LABEL = LazyPattern(r"\W*+([^:：—–(.,，。!`\n]{0,50}+)(?:[:：—–(.,，。!]|$)")
_PARTS = LazyPattern(r"[:：—–()（）]|\s-+\s")
_BEFORE = LazyPattern(
    r"\W*(?:before|(?:the )?original|upstream|vorher|avant|antes|修改前|変更前)\W*", re.IGNORECASE
)
_AFTER_FAULTS = LazyPattern(r"\W*$| (?:[\d#&]|(?:to|is|and|when|while|in|with|of|for)\b)", re.I)
_FAULTS_ELSEWHERE = LazyPattern(r"\W*mistakes? (?:in|of)\b", re.IGNORECASE)  # "in a report"
# "Testing older versions" is work to do, while "Migrating from older versions" shows their calls.
_ACTIVITY = LazyPattern(r"\W*(?!us|migrat|upgrad|support|runn|mov|port|break)[a-z]+ing ", re.I)
_ONLY_IF = LazyPattern(r"(?:if|when|whenever|unless)\b")
_FRONTED_CONDITION = LazyPattern(r"^[\W_]*(?:if|when|whenever|once)\b[^,]{1,80},", re.IGNORECASE)
_ONLY_FOR = LazyPattern(r"(?: \w+ly)? (?:for|on|once|after|while|until) (?!\D{0,20}\d\.\d)")
_ADJUNCT = words(r"if|when\w*|while|once|after|during|in|on|at|for|under|as|\w+ly")
_STATUS = LazyPattern(r"[:：→—–,]|\s-+>?\s")
_TOOL = LazyPattern(r"`[^`]*`|\b[A-Z][a-z]+[A-Z]\w+|\b[a-z]+_\w+")
_SUBSTANCE = LazyPattern(r"[^\W\d_]|[/&=`{]")
# A bare verb and the start of its object, as in "Wake them" or "Tell the lead".
_IMPERATIVE = LazyPattern(
    r"[\W_]*(?:(?:so|then|first|just|please),? )?"
    r"(?!(?:if|when|once|after|before|with|without|in|on|at|for|by|to|of|from|as|like|and|or|but"
    r"|not|all|both|only|even|here|now|that|while|the|an?|one|this|each|every|your)\b)"
    r"[a-z][a-z-]*(?<!ing)(?<!ed)(?<![^s]s)(?<!ly)[*_]* (?:(?:up|down|off|out) )?"
    r"(?:(?:them|it|him|her|the|an?|each|every\w*|your|their|its|this|all|with|for)\b|`)",
    re.IGNORECASE,
)
# What may stand before a phrase that dates the call: nothing, a preposition or a form of "be".
_DATES = LazyPattern(
    r"(?:^|[,;:(（—–│]|\s-\s|//|#|\b(?:in|on|for|with|under|from|is|are|was|were|as|now|been))"
    r"[\W_]*(?:(?:the|an?|this|that|our|some|we|you|it|only)\W+)*"
    r"(?-i:(?<=\s)(?:[A-Z]\w+ ){1,2})?v?$",
    re.IGNORECASE,
)
_REPLACED = LazyPattern(
    r"\b(?:replac(?:e|es|ing)|supersedes?|change|rename|swap|rewrite|convert|migrate|remove"
    r"|update(?= (?:any|every|all))|prefer .* (?:over|to)"
    r"|(?:switch|mov|migrat|chang|upgrad)\w* (?:away )?from|used to (?:be|call|use|write|take))"
    r"(?: (?:the|any|every|each|all|old|calls?|uses?|to|of))*[\s*_]*$",
    re.IGNORECASE,
)
_REFUSES = LazyPattern(r"\b(?:(?:reject|refuse)s|will (?:reject|refuse))[\s*_]*$", re.IGNORECASE)


class Label(NamedTuple):
    """A verdict, with the words that pass it."""

    is_good: bool
    words: str
    is_heading: bool = False


def label(text: str) -> bool | None:
    """The verdict of a label at the start of the text."""
    mark = MARK.match(text[:60])
    if mark and not (mark[1] and _is_about_something_else(mark[1], text[mark.end() :])):
        return not mark[1]
    found = _LABEL.match(text[:60])
    return _phrase(found[1].partition(" - ")[0]) if found else None


def _is_about_something_else(mark: str, after: str) -> bool:
    """A cross can mark an outcome ("❌ Tests fail: …"), and a stop sign can stress an order."""
    head = _STATUS.split(after[:REACH].partition("`")[0])[0].strip("\ufe0f*_ ")
    if wording.INSISTS.search(head) and not negation.NEGATIVE.search(head):
        return True
    if mark == "⛔" and (is_order(head) or negation.opening(head)):
        return not _condemns(head)
    outcome = wording.OUTCOMES.search(head)
    is_status = outcome is not None and not _is_empty(head[: outcome.start()], wording.BAD)
    return bool(wording.SUPPOSES.match(head)) or (is_status and len(head.split()) <= 4)


@lru_cache(maxsize=256)
def heading(title: str) -> bool | None:
    """Any part of it can be the label, as in "Polling (wrong)"."""
    marks = {
        label(title[sign.start() :])
        for sign in re.finditer(r"[^\w\s]", title)
        if MARK.match(sign[0])
    }
    verdicts = marks - {None} or {label(title), *map(_phrase, _PARTS.split(title))} - {None}
    if verdicts:
        return verdicts.pop() if len(verdicts) == 1 else None
    if any(map(_forbids_what_follows, _PARTS.split(title))):
        return False
    is_about_work = wording.SUPPOSES.search(title) or _ACTIVITY.match(title)
    return False if _is_dated(title) and not is_about_work else None


def names_other_product(column: str, host: str) -> bool:
    """Whether a column's heading is only the names of coding agents, and the host is not one."""
    products = [found[0].lower() for found in wording.PRODUCTS.finditer(column)]
    if not products or any(product in host for product in products):
        return False
    rest = wording.PRODUCT_TRIMMINGS.sub("", wording.PRODUCTS.sub("", column))
    return not any(map(str.isalpha, rest))


@lru_cache(maxsize=256)
def introduction(text: str) -> bool | None:
    """What a paragraph or a comment says of the example that follows it."""
    *earlier, last = SENTENCE_END.split(SPAN.sub("``", text[-REACH:]).rstrip(" .。*_:："))
    last = " ".join(last.split())
    pointing = [sentence for sentence in earlier if wording.POINTS.search(sentence)]
    if is_outdated(last, "") or any(map(wording.ILLUSTRATES.search, (*pointing, last))):
        return False
    if _condemns(last):
        return False
    verdict = label(last)
    if verdict is not None:
        return verdict
    if wording.PRESCRIBES.search(last) or (earlier and is_order(last)):
        return True
    return label(text)


def forbidding_lead_in(before: str) -> str | None:
    """The lead-in at the start of a sentence that rules out the rest: "Never do this: …"."""
    *lead_ins, rest = _COLON.split(before)
    if not lead_ins or not _condemns(lead_ins[-1]):
        return None
    is_over = wording.PRESCRIBES.search(rest) or is_command(re.split("[;—–]", rest)[-1])
    return None if is_over and re.search("[;—–,]", rest) else f"{lead_ins[-1]}:"


def is_remedy(earlier: str, sentence: str, outer: Label) -> bool:
    """Whether a sentence gives advice, though it stands among things not to do."""
    advice = wording.PRESCRIBES.search(sentence)
    if advice and (outer.is_heading or advice[0].lower() not in ("always", "should")):
        return True
    if not is_order(_FRONTED_CONDITION.sub("", sentence)):
        return False
    # A mistake is named first, with a noun or a statement, and an order after that mends it.
    follows_mistake = bool(re.search(r"\w", earlier)) and not is_order(earlier)
    return outer.is_heading and (follows_mistake or "pitfall" in outer.words.lower())


def is_refused_object(before: str) -> bool:
    """Whether a sentence has come as far as "the host refuses"."""
    return bool(_REFUSES.search(before)) and not negation.NEGATIVE.search(before[-40:])


def rejects(predicate: str) -> bool:
    """Whether the rest of a sentence says that its subject is wrong or gone, in every case."""
    clause = _NEXT_CLAUSE.split(predicate, maxsplit=1)[0]
    verdict = wording.REJECTS.search(clause)
    if verdict is None or wording.SUPPOSES.search(clause) or _ONLY_IF.match(predicate, len(clause)):
        return False
    return not (verdict[0].lower().startswith("fail") and _ONLY_FOR.match(clause, verdict.end()))


def is_outdated(before: str, after: str) -> bool:
    """Whether a sentence says that what stands between its two parts belongs to the past."""
    if _REPLACED.search(before):
        return True
    first_clause = re.split("[,:]", before)[0]
    is_framed = not is_order(first_clause) and _is_dated(first_clause)  # "On older versions, …"
    own_before = re.split(r"\b(?:and|then|but)\b|;", before)[-1]
    own_after = re.split(r"\b(?:then|but|so|about|to)\b|, and|;", after)[0]
    return is_framed or _is_dated(f"{own_before}``{own_after}")


def _is_dated(clause: str) -> bool:
    """In "hand over the legacy API" the old thing is the verb's object, and dates nothing."""
    for found in wording.HISTORY.finditer(clause):
        is_frame = found["frame"] or found["unspaced_frame"]
        if is_frame or _DATES.search(clause[max(0, found.start() - 60) : found.start()]):
            return True
    return False


def is_optional(before: str, after: str) -> bool:
    """Whether "if available" is said of what stands between the two parts of a sentence."""
    follows = wording.OPTIONAL.match(re.sub(r"^\W*(?:tool\W+)?", "", after))
    fronted = wording.OPTIONAL.match(before.lstrip("*_(- "))
    return bool(follows or (fronted and _is_empty(fronted.string[fronted.end() :])))


def is_command(clause: str) -> bool:
    """Whether it starts with a verb such as "call"."""
    return bool(wording.COMMANDS.match(clause.lstrip("*_-> ")))


def is_order(clause: str) -> bool:
    """Whether it starts with an imperative that is not negated."""
    is_positive = not negation.NEGATIVE.match(clause.lstrip("*_-> "))
    return is_command(clause) or (is_positive and bool(_IMPERATIVE.match(clause)))


def _condemns(lead_in: str) -> bool:
    """Whether a lead-in forbids or rejects the very thing that it leads to."""
    if _forbids_what_follows(lead_in):
        return True
    clause = negation.last_clause(lead_in).strip("#/*_ ")
    if negation.OMISSION.search(clause) or wording.SUPPOSES.match(clause):
        return False
    if _phrase(clause) is False:
        return True
    if re.fullmatch(r"(?i)\W*fail\W*", clause):  # a verdict on the work, as in "FAIL: reopen it"
        return False
    if negation.NEGATIVE.search(clause) and (likeness := wording.LIKENS.search(clause)):
        negative = negation.governing(clause[: likeness.start()])
        if negative:  # "Use a long wait instead of a short one, like this" shows the long one
            return not (negative.start() and negative[0].lower() in ("instead of", "rather than"))
    own = re.sub(r"(?i)\b(this|these|calls?) that\b", r"\1", clause)
    subject = wording.REJECTS.split(own, maxsplit=1)[0]
    is_pointed = wording.POINTS.match(subject) and len(subject.split()) <= 3  # "this short wait"
    return rejects(own) and bool(is_pointed or wording.LIKENS.search(subject) or _is_empty(subject))


def _forbids_what_follows(lead_in: str) -> bool:
    """As "The lead must not", "Never do these when idle" and "Skip the steps below" do."""
    clause = re.split(r"[,;:：—–.]", lead_in.rstrip("*_:：. "))[-1]
    pointer = wording.POINTS.search(clause)
    negative = negation.governing(clause[: pointer.start()] if pointer else clause)
    if negative is None or re.search(r"(?i)\b(?:until|unless|before|without)\b", clause):
        return False
    governed = clause[negative.end() :]
    if pointer:
        return _is_empty(_ADJUNCT.split(governed)[0])
    is_verb = bool(negative["verb"]) and " " in clause.strip() and not re.search("[/&]", clause)
    return is_verb and _is_empty(governed) and not wording.SUPPOSES.search(clause)


@lru_cache(maxsize=1024)
def _phrase(text: str) -> bool | None:
    """The verdict of a few words that say nothing else."""
    text = text.strip("*_ ")
    if faults := wording.FAULTS.search(text):
        kind = _TOOL.sub("", text[: faults.start()])
        is_named = _is_empty(kind, wording.TOPICS) or kind.lower().startswith("common ")
        is_label = is_named and _AFTER_FAULTS.match(text, faults.end())
        return False if is_label and not _FAULTS_ELSEWHERE.match(text) else None
    if negation.PROHIBITION.search(text) or wording.BAD.search(text):
        is_turned = re.search(r"(?i)\bnot (?:wrong|bad)|^(?:how )?to avoid \w", text)
        is_bare = _is_empty(text, wording.BAD, negation.PROHIBITION)
        return False if is_bare and not is_turned else None
    if _BEFORE.fullmatch(text):
        return False
    return True if wording.GOOD.search(text) and _is_empty(text, wording.GOOD) else None


def _is_empty(text: str, *besides: LazyPattern) -> bool:
    for pattern in (*besides, wording.POINTS, wording.NEUTRAL):
        text = pattern.sub(" ", text)
    return not _SUBSTANCE.search(text)
