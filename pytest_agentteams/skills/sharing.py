"""Which passages of a skill are for which host, when it serves more than one.

A block is for the hosts whose own words it has. One with none of those goes by the nearest of its
own text, its lead-in, its headings and its file's name that names a host. What is left is for the
skill's main host. Each host's checks read the whole skill, and only the findings that lie in that
host's passages are kept.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence

from .files.markdown import Block, Page
from .findings import SkillFinding
from .format import SkillFormat
from .prose.names import is_compound

_WORD = re.compile(r"\w+")


def own_words(host: SkillFormat, others: Iterable[SkillFormat]) -> set[str]:
    """The words that show this host and none of the others."""
    theirs = {word for other in others for word in (*other.signs.common, *_tools(other))}
    return {*host.signs.own, *host.signs.likely, *filter(is_compound, _tools(host))} - theirs


def _tools(host: SkillFormat) -> tuple[str, ...]:
    return (*host.team_tools, *host.removed)


class Sharing:
    """The hosts that one skill serves, the main one first."""

    def __init__(self, pages: Iterable[Page], hosts: Sequence[SkillFormat]) -> None:
        self._pages = {page.path: page for page in pages}
        self._hosts = hosts
        self._verdicts: dict[tuple[SkillFormat, Block], bool] = {}
        self._words = {
            host.name: own_words(host, (other for other in hosts if other is not host))
            for host in hosts
        }

    def keeps(self, host: SkillFormat, finding: SkillFinding) -> bool:
        if len(self._hosts) == 1 and not host.not_for:
            return True
        page, line = self._pages.get(finding.path), finding.line or 0
        index = bisect_right(page.blocks, line, key=lambda block: block.first) if page else 0
        if page is None or not index:
            return host.name == self._hosts[0].name
        key = host, page.blocks[index - 1]
        if key not in self._verdicts:  # one long block may have thousands of findings
            self._verdicts[key] = self._is_for(*key, page)
        return self._verdicts[key]

    def _is_for(self, host: SkillFormat, block: Block, page: Page) -> bool:
        """A passage that is marked as for another of the host's tool sets is not."""
        lead_in = block.lead_in.visible[-200:] if block.lead_in else ""
        labels = (block.text, lead_in, *reversed(block.sections))
        if host.not_for and any(re.search(host.not_for, label.lower()) for label in labels):
            return False
        if len(self._hosts) == 1:
            return True
        words = set(_WORD.findall(block.text))
        if shown := [name for name, own in self._words.items() if not own.isdisjoint(words)]:
            return host.name in shown
        for label in map(str.lower, (*labels, page.path.name)):
            if named := [each.name for each in self._hosts if each.signs.title in label]:
                return host.name == named[0]
        return host.name == self._hosts[0].name
