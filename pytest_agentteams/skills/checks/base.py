"""What a check is."""

from collections.abc import Iterable, Iterator, Set
from inspect import getdoc
from typing import ClassVar

from ...rules.base import Severity
from ..bundle import MARKDOWN, Kind
from ..files.markdown import Page, per_page
from ..findings import Edit, Place, SkillFinding
from ..format import SkillFormat
from ..view import Declared, SkillView, ToolCall


class Check:
    """One kind of mistake in a skill.

    A subclass's docstring is its documentation: a sentence that says when it fires, and then the
    explanation. A host adds cases of its own to a check by a subclass that keeps the name.
    """

    name: ClassVar[str]
    fix: ClassVar[str]  # the usual one, which a finding can make more exact
    severity: ClassVar[Severity] = Severity.ERROR  # an error means that the team would go wrong
    kinds: ClassVar[Set[Kind]] = MARKDOWN  # the files that it is for
    is_about_loading: ClassVar[bool] = False  # then it also judges skills that teach no team

    @classmethod
    def paragraphs(cls) -> list[str]:
        """Its documentation, the summary first."""
        return [" ".join(part.split()) for part in (getdoc(cls) or "").split("\n\n")]

    def run(self, skill: SkillView) -> Iterable[SkillFinding]:
        """The findings on one host version. One that needs more than text is raised elsewhere."""
        return ()

    @classmethod
    def finding(
        cls,
        place: Place,
        message: str,
        fix: str = "",
        *,
        as_warning: bool = False,
        is_minor: bool = False,
        details: Iterable[str] = (),
        edits: Iterable[Edit] = (),
    ) -> SkillFinding:
        """`as_warning` is for a case that is harmless, or that we are not sure of.

        One that `is_minor` is a warning too, and its repeats in a skill are folded into one. Give
        `edits` only if they are certain to be what the author means.
        """
        return SkillFinding(
            cls.name,
            Severity.WARNING if as_warning or is_minor else cls.severity,
            place.path,
            place.line,
            message,
            fix or cls.fix,
            place.source,
            place.key,
            details=tuple(details),
            edits=tuple(edits),
            is_minor=is_minor,
        )


class CallCheck(Check):
    """A check that judges each call of a tool by itself."""

    def run(self, skill: SkillView) -> Iterator[SkillFinding]:
        for call in skill.calls():
            yield from self.judge(call)

    def judge(self, call: ToolCall) -> Iterable[SkillFinding]:
        raise NotImplementedError


class PageCheck(Check):
    """A check that judges each page by itself, and only once however many skills link to it."""

    def run(self, skill: SkillView) -> Iterator[SkillFinding]:
        for page in skill.pages:
            yield from _judged(page, type(self), skill.format, skill.declared)

    def judge(self, page: Page, host: SkillFormat, declared: Declared) -> Iterable[SkillFinding]:
        raise NotImplementedError


@per_page
def _judged(
    page: Page, check: type[PageCheck], host: SkillFormat, declared: Declared
) -> list[SkillFinding]:
    return list(check().judge(page, host, declared))


def listed(names: Iterable[str], joiner: str = "and") -> str:
    """Names for a message, as in "`a`, `b` and `c`"."""
    *rest, last = (f"`{name}`" for name in names)
    return f"{', '.join(rest)} {joiner} {last}" if rest else last
