"""The check `removed-tool`."""

from collections.abc import Iterator

from ..edits import Edits, rename_tool
from ..files.markdown import Page
from ..findings import Place, SkillFinding
from ..prose.calls import Use
from ..prose.names import Meaning
from ..view import SkillView
from .base import Check


class RemovedTool(Check):
    """Another version of the host has the tool, and this one does not.

    A call or an order to call is an error. A bare mention is a warning, since the text may deny
    the tool in words that we do not know.
    """

    name = "removed-tool"
    fix = "use its replacement, or check against the version that you run"

    def run(self, skill: SkillView) -> Iterator[SkillFinding]:
        place = Place.in_frontmatter(skill.main, "allowed-tools")
        for name, meaning in skill.allowed_tools():
            if meaning.is_removed:
                yield self._removed(place, name, meaning, is_order=False)
        by_line: dict[tuple[Place, str], SkillFinding] = {}  # once a line, at its gravest
        for page, use in skill.wrong_names():
            if not use.meaning.is_removed:
                continue
            place = Place.at_line(page, use.line())
            if use.is_ordered or not ((place, use.name) in by_line or skill.doubts(page, use)):
                edits = _renaming(skill, page, use)
                by_line[place, use.name] = self._removed(
                    place, use.name, use.meaning, is_order=use.is_ordered, edits=edits
                )
        yield from by_line.values()

    def _removed(
        self, place: Place, name: str, meaning: Meaning, *, is_order: bool, edits: Edits = ()
    ) -> SkillFinding:
        message = f"this version has no `{name}`"
        return self.finding(place, message, meaning.fix, as_warning=not is_order, edits=edits)


def _renaming(skill: SkillView, page: Page, use: Use) -> Edits:
    """A mention beside the new name compares the two, so it has to stay."""
    successor = skill.format.removed[use.name].successor
    is_compared = use.arguments is None and successor in use.block.text
    return rename_tool(page, use, successor) if successor and not is_compared else ()
