"""The check `wrong-result`."""

import re
from collections.abc import Iterator

from ..files.markdown import Page
from ..findings import Place, SkillFinding
from ..format import SkillFormat
from ..prose.facts import statements
from ..view import Declared
from .base import PageCheck


class WrongResult(PageCheck):
    """The skill relies on a result that this host version does not give.

    The model looks for a field or a state that never comes.
    """

    name = "wrong-result"
    fix = "describe what the tool returns on this version"

    def judge(self, page: Page, host: SkillFormat, declared: Declared) -> Iterator[SkillFinding]:
        for result in host.absent_results:
            for statement in statements(page, re.compile(result.pattern)):
                yield self.finding(Place.at_line(page, statement.line), result.message, result.fix)
