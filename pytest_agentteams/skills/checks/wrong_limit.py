# ruff: noqa: RUF001 (skills are written in many scripts)
"""The check `wrong-limit`."""

import re
from collections.abc import Iterator
from functools import cache

from ..files.markdown import Block, Page
from ..findings import Place, SkillFinding
from ..format import Limit, SkillFormat
from ..prose.context import TextContext
from ..view import Declared
from .base import PageCheck

_NUMBER = (  # of a range, the upper end
    r"(?:\d{1,9} ?(?:[-–~]|to) ?)?(?<![a-z0-9_.,#§])"
    r"(?P<number>[0-9]{1,3}(?:[, _][0-9]{3}){1,4}|[0-9]{1,12})(?![-–~.,]?\d)"
)
_AT_MOST = (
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
_CONFIGURES = r"(?i)\b(?:set|sets|raise\w*|increase\w*|lower\w*|config\w*)\b|设置|配置"
_BY_THE_HOST = (  # who "sets" a default
    r"(?i)\b(?:host|harness|runtime|profile|dsh)(?: \w+)? sets\b"
    r"|\b(?:by default|shipped|out of the box),? [^,;]{0,40}\bis set\b"
    r"|\bis set to \d+ (?:by default|out of the box)"
)


class WrongLimit(PageCheck):
    """A stated limit is not the host's.

    A team may keep to less than the host allows, so a count is wrong only beyond the limit. The
    value of one of the host's settings has to be exact, unless the text is about changing it.
    """

    name = "wrong-limit"
    fix = "state the host's limit, or declare yours under `limits` in the settings"

    def judge(self, page: Page, host: SkillFormat, declared: Declared) -> Iterator[SkillFinding]:
        if not host.limits:
            return
        blocks = [block for block in page.blocks if re.search("[0-9]", block.visible)]
        for limit in host.limits:
            most = declared.limits.get(limit.key, limit.most)
            truth = f"from {limit.least:,} to {most:,}" if limit.least else f"{most:,}"
            fix = "" if limit.key else "state the host's limit"
            for block in blocks:
                for line, number in _wrong_numbers(block, limit, most):
                    message = f"the limit on {limit.what} is {truth}, but the skill says {number:,}"
                    yield self.finding(Place.at_line(page, line), message, fix)


def _wrong_numbers(block: Block, limit: Limit, most: int) -> Iterator[tuple[int, int]]:
    """Each with its line."""
    context = TextContext(block)
    for match, is_setting in _stated_numbers(block.visible, limit):
        number = int(re.sub(r"\D", "", match["number"]))
        sentence = " ".join(context.sentence(*match.span())) + match[0]
        if is_setting:  # in a fence, it is the user's own configuration
            is_wrong = number not in (most, limit.most, limit.unset) and block.kind != "code"
        else:
            is_unset = number == limit.unset and re.search(r"default|unset|默认", sentence)
            is_wrong = not limit.least <= number <= most and not is_unset
        is_configured = re.search(_CONFIGURES, sentence) and not re.search(_BY_THE_HOST, sentence)
        if not is_wrong or (limit.setting and is_configured):
            continue
        if not context.is_counter_example(*match.span()):
            yield block.line_at(match.start("number")), number


def _stated_numbers(text: str, limit: Limit) -> Iterator[tuple[re.Match[str], bool]]:
    """Each with whether it is given as the value of the host's setting."""
    for noun, pattern, is_setting in _patterns(limit):
        if noun.search(text):  # the long pattern is slow to compile, and seldom needed
            for match in re.finditer(pattern, text, re.IGNORECASE):
                yield match, is_setting


@cache
def _patterns(limit: Limit) -> list[tuple[re.Pattern[str], str, bool]]:
    counted = rf"(?<![a-z])(?:{_AT_MOST})[\s*:]{{0,4}}{_NUMBER}{_OF}(?:{limit.counted})"
    value = rf"{_IS}{_NUMBER}(?:{limit.unit})"
    forms = [
        (limit.counted, counted, False),
        (limit.field, f"(?:{limit.field}){value}", False),
        (limit.setting, f"{limit.setting}{value}", True),
    ]
    return [
        (re.compile(noun, re.IGNORECASE), pattern, is_setting)
        for noun, pattern, is_setting in forms
        if noun
    ]
