"""The check `board-flag`."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from weakref import WeakKeyDictionary

from ....errors import InputError
from ....rules.base import Severity
from ....skills.checks.base import Check
from ....skills.checks.claims import Claim, skill_mentions, team_pages
from ....skills.files.repository import Repository
from ....skills.findings import Place, SkillFinding
from ....skills.view import SkillView
from ..releases import BOARD_FLAG

FLAG = "CLAUDE_CODE_ENABLE_TODO_TOOLS"
_BOARD = ("TaskCreate", "TaskUpdate", "TaskList", "TaskGet")
_SET_UP_FILES = ("README.md", "CLAUDE.md", "AGENTS.md", "settings.json", ".claude/settings.json")
_USES_BOARD = Claim(
    topic="shared task",
    says=r"\b(?:via|through|from|on|to|use|using|check|monitor) (?:the |a )?shared task ",
)

_first_told: WeakKeyDictionary[Repository, Path] = WeakKeyDictionary()


class BoardFlag(Check):
    """The skill uses the task board, and nothing says how to turn the board on.

    Current models get `TaskCreate` and the rest only with `CLAUDE_CODE_ENABLE_TODO_TOOLS=1`. It is
    enough to name that in the skill, or in a README, a memory file or the settings above it. It is
    reported once for a repository.
    """

    name = "board-flag"
    severity = Severity.WARNING
    fix = f"set {FLAG}=1 under `env` in .claude/settings.json, or name it in the README"

    def run(self, skill: SkillView) -> Iterator[SkillFinding]:
        if BOARD_FLAG not in skill.format.features or skill_mentions(skill, FLAG.lower()):
            return
        place = next(_board_uses(skill), None)
        folders = filter(skill.repository.holds, skill.main.path.parents)
        if place is None or any(_names_flag(skill.repository, folder) for folder in folders):
            return
        # One line mends it for the whole repository, so only the first skill is told.
        if _first_told.setdefault(skill.repository, skill.main.path) == skill.main.path:
            yield self.finding(place, f"the board needs {FLAG}=1, which is named nowhere")


def _board_uses(skill: SkillView) -> Iterator[Place]:
    for page in team_pages(skill):
        for use in skill.uses[page]:
            if use.name in _BOARD and use.is_meant:
                yield Place.at_line(page, use.line())
    for page in team_pages(skill):
        yield from _USES_BOARD.places(page)


@lru_cache(maxsize=256)
def _names_flag(repository: Repository, folder: Path) -> bool:
    for name in _SET_UP_FILES:
        with suppress(InputError):  # most are not there
            if FLAG in repository.read(folder / name):
                return True
    return False
