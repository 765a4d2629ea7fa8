# ruff: noqa: RUF001 (skills are written in many scripts)
"""Holds the error codes, limits and results that a skill states to the host's."""

import re
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from functools import cache

from .files.markdown import Block, Page, per_page
from .findings import WARNING, Problem, SkillFinding
from .format import Codes, Limit, SkillFormat
from .prose import wording
from .prose.stance import Stance
from .view import Declared, SkillView

_DIGIT = re.compile("[0-9]")
_NUMBER = (  # of a range, the upper end
    r"(?:\d{1,9} ?(?:[-–~]|to) ?)?(?<![a-z0-9_.,#§])"
    r"(?P<number>[0-9]{1,3}(?:[, _][0-9]{3}){1,4}|[0-9]{1,12})(?![-–~.,]?\d)"
)
_CAP = (
    r"up to|at most|max(?:imum)?\b(?: of)?|cap(?:ped)?(?: is| of| at)?|limit(?:ed)?(?: is| of| to)?"
    r"|(?:no|not|never)(?: \w+){0,2} more than|exceed|spawn|start|launch|(?:can|may) have"
    r"|≤|<=|bis zu|höchstens|maximal"
    r"|jusqu.à|hasta|máximo(?: de)?|até|до|最多(?:\w{0,4}?)|上限[为是]?|不超过|最大|최대"
)
_IS = (
    r"(?:[\s`*(（:：=≤<│]|[为是は는]|最多|最大|默认"
    r"|\b(?:is|are|of|at|most|up|to|defaults?|max|be|may|can|hold|holds|limited)\b){1,16}"
)
_OF = r"[\s*+个名位人명の의]{0,4}(?:[a-z]+ )?"
_CONFIGURES = re.compile(
    r"\b(?:set|sets|raise\w*|increase\w*|lower\w*|config\w*)\b|设置|配置", re.I
)
_OF_ERRORS = re.compile(
    r"error|refus|reject|fail|\bcodes?\b|错误|報錯|エラー|오류|에러|fehler|erreur", re.I
)
_DENIES = re.compile(
    r"\b(?:no|not|never|nor|without|nicht|kein\w*)\s+(?:[\w`]+\s+){0,2}$|(?:没有|不再\w*) $", re.I
)
_IS_DENIED = re.compile(
    r"\W*(?:\w+ ){0,2}(?:does ?n.?.?t exist|no longer|(?:is )?never|(?:was|is) (?:removed|gone))"
    r"|\W*(?:不存在|已移除)"
)
_VARIABLE = re.compile(r"_(?:IDS?|NAMES?|DIR|FILE|PATH|LIST|COUNT|SIZE|ROOT|URL)$")
_UNSEEN = re.compile(
    r"(?:never|not|n.t)\W+(?:\w+\W+){0,3}(?:see|shown?|visible)|only in .{0,20}log|看不到", re.I
)


def check_facts(reading: SkillView) -> Iterator[SkillFinding]:
    for page in reading.skill.pages:
        yield from _untruths(page, reading.format, reading.declared)


@per_page
def _untruths(page: Page, skill_format: SkillFormat, declared: Declared) -> list[SkillFinding]:
    findings = list(_codes(page, skill_format.codes)) if skill_format.codes else []
    for block in page.blocks:
        stance = Stance(block)
        found = [*_claims(block, stance, skill_format)]
        for limit in skill_format.limits if _DIGIT.search(block.visible) else ():
            found += _limits(block, stance, limit, declared.limits)
        findings += (page.finding(problem, block.line_at(at)) for at, problem in found)
    return findings


def _is_denied(stance: Stance, start: int, end: int) -> bool:
    """A fact is stated even in "never resend on X", so it takes a denial of X itself."""
    before, after = stance.sentence(start, end)
    return bool(
        stance.label_against(start)
        or wording.HISTORY.search(before + after)
        or _DENIES.search(before[-40:].rstrip("`* ") + " ")
        or _IS_DENIED.match(after)
    )


def _claims(
    block: Block, stance: Stance, skill_format: SkillFormat
) -> Iterator[tuple[int, Problem]]:
    for claim in skill_format.claims:
        for match in re.finditer(claim.pattern, block.visible):
            start, end = match.span(match.lastindex or 0)
            if not _is_denied(stance, start, end):
                yield start, claim.problem


def _codes(page: Page, codes: Codes) -> Iterator[SkillFinding]:
    pattern = re.compile(rf"(?<![\w$<{{/])(?:{codes.pattern})(?![\w=>}}*]|\.\w)", re.ASCII)
    is_aware = not codes.are_hidden or any(
        _UNSEEN.search(block.text) and _OF_ERRORS.search(block.text) for block in page.blocks
    )
    warned: set[tuple[str, ...]] = set()
    for block in page.blocks:
        stance = Stance(block)
        for match in pattern.finditer(block.visible):
            code, line = match[0], block.line_at(match.start())
            if _is_denied(stance, *match.span()):
                continue
            if code not in codes.known:
                context = " ".join(
                    (*stance.sentence(*match.span()), *block.columns, *block.headings[-1:])
                )
                if problem := _unknown_code(code, codes, context):
                    yield page.finding(problem, line)
            elif not is_aware and block.headings not in warned:
                warned.add(block.headings)
                message = f"the model never sees codes such as `{code}`, only a sentence"
                yield page.finding(Problem("hidden-code", message, severity=WARNING), line)


def _unknown_code(code: str, codes: Codes, context: str) -> Problem | None:
    problem = Problem("unknown-code", f"no tool answers with `{code}`", codes.wrong.get(code, ""))
    if problem.fix:
        return problem
    is_stem = code.count("_") < 2 and any(known.startswith(f"{code}_") for known in codes.known)
    if is_stem or _VARIABLE.search(code):
        return None
    family = "_".join(code.split("_")[:2]) + "_"
    close = get_close_matches(code, sorted(codes.known), n=1, cutoff=0.75)
    is_kin = sum(known.startswith(family) for known in codes.known) > 1
    if (
        not is_kin
        and not _OF_ERRORS.search(context)
        and not get_close_matches(code, close, cutoff=0.9)
    ):
        return None
    return problem._replace(fix=f"the nearest is `{close[0]}`" if close else "")


def _limits(
    block: Block, stance: Stance, limit: Limit, declared: Mapping[str, int]
) -> Iterator[tuple[int, Problem]]:
    most = declared.get(limit.key, limit.most)
    for kind, pattern in _patterns(limit).items():
        for match in pattern.finditer(block.visible):
            number = int(re.sub(r"\D", "", match["number"]))
            sentence = " ".join(stance.sentence(*match.span())) + match[0]
            if kind == "setting":  # in a fence, or after "set", it is configuration
                is_wrong = number not in (most, limit.most, limit.unset) and block.kind != "code"
            else:
                is_unset = number == limit.unset and re.search(r"default|unset|默认", sentence)
                is_wrong = not limit.least <= number <= most and not is_unset
            if not is_wrong or (limit.setting and _CONFIGURES.search(sentence)):
                continue
            if not stance.disowns(*match.span()):
                truth = f"from {limit.least:,} to {most:,}" if limit.least else f"{most:,}"
                message = f"the limit on {limit.what} is {truth}, but the skill says {number:,}"
                fix = "" if limit.key else "state the host's limit"
                yield match.start("number"), Problem("wrong-limit", message, fix)


@cache
def _patterns(limit: Limit) -> dict[str, re.Pattern[str]]:
    forms = {
        "counted": rf"(?<![a-z])(?:{_CAP})[\s*:]{{0,4}}{_NUMBER}{_OF}(?:{limit.counted})",
        "field": rf"(?:{limit.field}){_IS}{_NUMBER}(?:{limit.unit})",
        "setting": rf"{limit.setting}{_IS}{_NUMBER}(?:{limit.unit})",
    }
    return {
        kind: re.compile(form, re.IGNORECASE)
        for kind, form in forms.items()
        if getattr(limit, kind)
    }
