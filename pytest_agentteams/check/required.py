"""The skills that the setting `require-pins` is about."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from ..errors import InputError
from ..project.discovery import Discovery, Project
from ..project.settings import Settings
from ..skills.checks.pins_missing import PinsMissing
from ..skills.files.repository import MAIN, real
from ..skills.findings import Place
from .results import SkillResult

_UNPINNED = "the settings require a protocol or pins of this skill, and neither was played"


def add_missing_pins(
    results: Sequence[SkillResult], projects: Iterable[Project], discovery: Discovery
) -> None:
    """An inner project cannot lift what an outer one requires."""
    tables = {
        settings.path: settings
        for project in projects
        for settings in discovery.settings_around(project.root)
    }
    required = {skill for settings in tables.values() for skill in _required(settings, discovery)}
    played = {result.path for result in results if {"policy", "protocol"} & {*result.evidence}}
    played |= {result.path for result in results if result.has_unplayed_protocol}
    for result in results:
        if required and result.path not in played and real(result.path) in required:
            result.findings.append(PinsMissing.finding(Place(result.path), _UNPINNED))


def _required(settings: Settings, discovery: Discovery) -> Iterator[Path]:
    """Each listed path has to hold a skill, or a rename would lift the requirement in silence."""
    for listed in settings.require_pins:
        place = real(listed)
        if place.is_file():  # such as a command, which is not called SKILL.md
            skills = [place] if place.suffix.lower() == ".md" else []
        else:
            skills = [real(file) for file in discovery.contents(place).skills]
        if not skills:
            message = f"`require-pins` names this path, and there is no {MAIN} there"
            raise InputError(message, listed)
        yield from skills
