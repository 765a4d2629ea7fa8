"""`agentteams check`, from Python."""

import os
from collections.abc import Sequence
from pathlib import Path

import click

from ..errors import InputError
from ..files import usable_paths
from ..omissions import Omission
from ..rules.base import Severity
from ..skills.findings import SkillFinding, in_order
from .gate import check
from .report import merged, text_lines
from .results import Options, Report

AnyPath = str | os.PathLike[str]


class SkillsCheck:
    """What `check_skills` found. As a string, it is the command's text report."""

    def __init__(self, report: Report) -> None:
        self._report = report

    @property
    def passed(self) -> bool:
        """Whether the command would exit with 0."""
        return not self._report.failed

    @property
    def findings(self) -> list[SkillFinding]:
        """Each once, by file and line."""
        return in_order(merged(self._report.results))

    @property
    def errors(self) -> list[SkillFinding]:
        return [finding for finding in self.findings if finding.severity is Severity.ERROR]

    @property
    def warnings(self) -> list[SkillFinding]:
        return [finding for finding in self.findings if finding.severity is Severity.WARNING]

    @property
    def checked(self) -> list[Path]:
        """The skills and other files for which there is some evidence."""
        return sorted(self._report.checked)

    @property
    def left_out(self) -> list[Omission]:
        return self._report.left_out

    def assert_ok(self) -> None:
        """Fail with the text report, unless the check passed."""
        __tracebackhide__ = True
        if not self.passed:
            raise AssertionError(str(self))

    def __bool__(self) -> bool:
        """So that `assert check_skills()` can fail."""
        return self.passed

    def __str__(self) -> str:
        return click.unstyle("\n".join(text_lines(self._report)))

    def __repr__(self) -> str:
        return f"<{str(self).splitlines()[-1]}>"


@usable_paths()
def check_skills(
    *paths: AnyPath,
    host: str | Sequence[str] = (),
    catalogues: AnyPath | Sequence[AnyPath] = (),
    since: str | None = None,
    strict: bool = False,
) -> SkillsCheck:
    """Check skills, plugins or repositories. The keywords are the command's options.

    With no path, the current folder is checked. Raises `InputError` where the command exits with 2:
    for unusable input, and if nothing could be checked.
    """
    places = [Path(path) for path in paths] or [Path()]
    for place in places:
        if not place.exists():
            raise InputError("there is no such file or folder", place)
    hosts = [host] if isinstance(host, str) else host
    files = [catalogues] if isinstance(catalogues, str | os.PathLike) else catalogues
    report = check(places, Options(hosts, [Path(file) for file in files], strict), since)
    report.require_a_verdict()
    return SkillsCheck(report)
