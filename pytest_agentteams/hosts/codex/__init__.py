"""The multi-agent tools of OpenAI's Codex CLI."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from ..parts import HostParts

if TYPE_CHECKING:
    from ...rules.rule import Rule
    from ...skills.format import SkillFormat
    from ...wire.prompting import Prompting
    from ..parts import LogFormat
    from ..profile import Profile
    from ..recording import Replayer


def _profiles() -> Sequence[Profile]:
    from .profiles import PROFILES

    return PROFILES


def _skill_formats() -> Sequence[SkillFormat]:
    from .skill_format import FORMATS

    return FORMATS


def _log_format() -> LogFormat:
    from . import logs

    return logs


def _replayer() -> Replayer:
    from .conform import replay

    return replay


def _prompting() -> Prompting:
    from .prompting import CodexPrompting

    return CodexPrompting()


def _rules() -> Iterable[type[Rule]]:
    from .rules import NeverWaited

    return [NeverWaited]


HOST = HostParts(
    name="codex",
    profiles=_profiles,
    skill_formats=_skill_formats,
    log_format=_log_format,
    replayer=_replayer,
    prompting=_prompting,
    rules=_rules,
)
