"""The check `bad-config`."""

from collections.abc import Iterator

from ....skills.bundle import Kind
from ....skills.checks.base import Check
from ....skills.findings import Place, SkillFinding
from ....skills.view import SkillView
from ..plugins import MANIFEST
from .names import declarations


class BadConfig(Check):
    """A manifest, a marketplace or a file of hooks is not a JSON object, or names nothing.

    The host gets nothing from it, and nothing in it was checked. It is a warning for an empty file,
    which has nothing to lose, and for a path in a manifest with nothing there, which may be built
    later.
    """

    name = "bad-config"
    fix = "correct the JSON, which allows no comments and no trailing commas"
    kinds = frozenset({Kind.CONFIG})

    def run(self, skill: SkillView) -> Iterator[SkillFinding]:
        page, bundle = skill.main, declarations(skill)
        if problem := bundle and bundle.problems.get(page.path):
            place = Place.at_line(page, problem.line or 1)
            yield self.finding(place, problem.message, as_warning=not page.text.strip())
        if bundle and page.path == bundle.root / MANIFEST:
            for path in bundle.absent:
                line = page.text.count("\n", 0, max(page.text.find(f'"{path}"'), 0)) + 1
                message = f"there is nothing at `{path}`, so nothing was checked there"
                fix = "correct the path, or remove it"
                yield self.finding(Place.at_line(page, line), message, fix, as_warning=True)
