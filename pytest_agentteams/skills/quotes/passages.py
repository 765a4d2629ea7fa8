"""A page of Markdown as passages: what a pin holds, and what skill coverage counts."""

import re
from dataclasses import dataclass
from functools import cache, cached_property

from ..files.markdown import CELL, COMMENT, Block, Page, per_page
from ..prose.patterns import words
from .words import words_of

_TEAM = words(
    r"team\w*|lead(?:er)?|orchestrator|coordinator|supervisor|workers?|reviewers?|verifiers?"
    r"|implementers?|(?:sub-?)?agents?|members?|owners?|roster|board|blockers?|unblock\w*|idle"
    r"|(?:re)?spawn\w*|dispatch\w*|delegat\w+|(?:re)?assign\w*|claim\w*|wakes?|hand-?offs?"
    r"|shut[ _]?down\w*|tasks?|task(?:create|update|list|get|stop)|send_?message|\w+_agents?",
    "团队|队友|成员|任务|委派|子代理|チーム|タスク|팀|작업",
)


@dataclass(frozen=True)
class Passage:
    """A paragraph, a list item's own text, a table row or a code block."""

    file: str  # as the caller named it
    lines: range
    under: tuple[str, ...]  # the headings above it, outermost first
    text: str  # on one line, without comments

    @property
    def place(self) -> str:
        return f"{self.file}:{self.lines.start}"

    @cached_property
    def words(self) -> tuple[str, ...]:
        """Equal for passages that differ only in case, punctuation, Markdown or wrapping."""
        return words_of(self.text)

    @property
    def speaks_of_team(self) -> bool:
        return bool(_TEAM.search(self.text))


@per_page
def passages_of(page: Page, file: str) -> list[Passage]:
    title = cache(_title)
    passages = []
    for block in page.blocks:
        text = _text(block)
        if text and block.kind not in ("heading", "comment"):
            under = tuple(map(title, block.headings))
            passages.append(Passage(file, range(block.first, block.last + 1), under, text))
    return passages


def _title(heading: str) -> str:
    return " ".join(COMMENT.sub("", heading).split())


def _text(block: Block) -> str:
    return re.sub(r"\s+", " ", block.visible.replace(CELL, " | ")).strip()
