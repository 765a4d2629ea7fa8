"""The check `hidden-code`."""

import re
from collections.abc import Iterator

from ...rules.base import Severity
from ..files.markdown import Block, Page
from ..findings import Place, SkillFinding
from ..format import SkillFormat
from ..prose.facts import OF_ERRORS, Statement, stated_codes
from ..view import Declared
from .base import PageCheck

_UNSEEN = r"(?i)(?:never|not|n.t)\W+(?:\w+\W+){0,3}(?:see|shown?|visible)|only in .{0,20}log|看不到"


class HiddenCode(PageCheck):
    """The skill relies on an error code, but the model sees only a sentence.

    It fires once in a section, and not on a page that says that the codes are hidden.
    """

    name = "hidden-code"
    severity = Severity.WARNING
    fix = "describe the refusal in words, or say that codes appear only in logs"

    def judge(self, page: Page, host: SkillFormat, declared: Declared) -> Iterator[SkillFinding]:
        if host.codes is None or not host.codes.are_hidden:
            return
        first_in_section: dict[tuple[str, ...], Statement] = {}
        for code in stated_codes(page, host.codes.pattern):
            if code.text in host.codes.known:
                first_in_section.setdefault(code.block.headings, code)
        if not first_in_section or any(map(_says_that_codes_are_hidden, page.blocks)):
            return
        for code in first_in_section.values():
            message = f"the model never sees codes such as `{code.text}`, only a sentence"
            yield self.finding(Place.at_line(page, code.line), message)


def _says_that_codes_are_hidden(block: Block) -> bool:
    return bool(re.search(_UNSEEN, block.text) and re.search(OF_ERRORS, block.text))
