"""The check `unknown-code`."""

import re
from collections.abc import Iterator
from difflib import get_close_matches

from ..files.markdown import Page
from ..findings import Place, SkillFinding
from ..format import Codes, SkillFormat
from ..prose.facts import OF_ERRORS, Statement, stated_codes
from ..view import Declared
from .base import PageCheck

_VARIABLE = r"_(?:IDS?|NAMES?|DIR|FILE|PATH|LIST|COUNT|SIZE|ROOT|URL)$"


class UnknownCode(PageCheck):
    """No tool of this host version answers with this error code.

    Whatever the skill says to do on that code is never done.
    """

    name = "unknown-code"
    fix = "describe a refusal that the host really gives"

    def judge(self, page: Page, host: SkillFormat, declared: Declared) -> Iterator[SkillFinding]:
        codes = host.codes
        if codes is None:
            return
        for code in stated_codes(page, codes.pattern):
            if code.text in codes.known:
                continue
            if code.text in codes.wrong or _is_meant_as_a_code(code, codes):
                close = get_close_matches(code.text, sorted(codes.known), n=1, cutoff=0.75)
                fix = codes.wrong.get(code.text, f"the nearest is `{close[0]}`" if close else "")
                message = f"no tool answers with `{code.text}`"
                yield self.finding(Place.at_line(page, code.line), message, fix)


def _is_meant_as_a_code(word: Statement, codes: Codes) -> bool:
    """As opposed to a variable, or the common beginning of some codes."""
    text = word.text
    is_stem = text.count("_") < 2 and any(known.startswith(f"{text}_") for known in codes.known)
    if is_stem or re.search(_VARIABLE, text):
        return False
    family = "_".join(text.split("_")[:2]) + "_"
    context = " ".join((word.around, *word.block.columns, *word.block.headings[-1:]))
    return bool(
        sum(known.startswith(family) for known in codes.known) > 1
        or re.search(OF_ERRORS, context)
        or get_close_matches(text, codes.known, n=1, cutoff=0.9)
    )
