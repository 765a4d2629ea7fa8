"""The check `broken-link`."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from ..files.markdown import Page, per_page
from ..findings import SkillFinding
from ..view import SkillView
from .base import Check

_OPEN_FENCE = r"(?m)^ *+(```|~~~)\w.*+(?:\n(?! *+\1).*+)*+\Z"  # the last in a text, if it opens
_FURTHER_READING = (
    r"(?i)[\W\d]*+(?:see also|related\b|(?:further|additional|other) (?:reading|resources)"
    r"|(?:learn|read) more|for (?:more|background)|参见|另见|相关|関連|관련)"
)


class BrokenLink(Check):
    """A linked file does not exist.

    It is an error only in the main file. There too it is a warning for a bare path, which may be an
    example, for further reading, and for a link out of a skill that is not in Git, which may be a
    copy without its neighbours. Links in templates and in sample pages are not judged.
    """

    name = "broken-link"
    fix = "correct the path, or add the file"

    def run(self, skill: SkillView) -> Iterator[SkillFinding]:
        pages = {page.path: page for page in skill.pages}
        for link in skill.files.dead_links:
            page, line = pages[link.place.path], link.place.line
            if not (link.is_bare or skill.repository.holds(link.target)):
                continue
            if any(line in sample for sample in _sample_pages(page)):
                continue
            is_sure = not link.is_bare and skill.files.is_near(link.target)
            is_needed = is_sure and page is skill.main and not _is_further_reading(page, line)
            message = f"`{link.name}` does not exist"
            yield self.finding(link.place, message, as_warning=not is_needed)


def _is_further_reading(page: Page, line: int) -> bool:
    index = bisect_right(page.blocks, line, key=lambda block: block.first) - 1
    if index < 0:
        return False
    block = page.blocks[index]
    labels = (*block.sections[-1:], block.lead_in.text if block.lead_in else "", block.text)
    return any(re.match(_FURTHER_READING, label) for label in labels)


@per_page
def _sample_pages(page: Page) -> list[range]:
    """The lines that were meant to be in a fence, and that an inner fence's end let out of it.

    They run to the next fence with no language, which was meant to close the outer one.
    """
    samples = []
    start = None
    for block in page.blocks:
        if start is not None and block.language == "":
            samples.append(range(start, block.first))
            start = None
        elif start is None and block.language is not None and re.search(_OPEN_FENCE, block.text):
            start = block.last
    return samples
