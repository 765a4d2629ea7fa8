"""Claude Code agent teams."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..parts import HostParts

if TYPE_CHECKING:
    from ...fuzzkit.model import BoardModel
    from ...rules.rule import Rule
    from ...skills.format import SkillFormat
    from ...wire.prompting import Prompting
    from ..parts import LogFormat, RealRuntime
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


def _board_model() -> type[BoardModel]:
    from .fuzzing import ClaudeCodeModel

    return ClaudeCodeModel


def _replayer() -> Replayer:
    from .conform import replay

    return replay


def _rules() -> Sequence[type[Rule]]:
    from ...rules import rules_in

    return rules_in(f"{__name__}.rules")


def _prompting() -> Prompting:
    from .prompting import ClaudeCodePrompting

    return ClaudeCodePrompting()


def _real_runtime() -> RealRuntime:
    from . import real

    return real


HOST = HostParts(
    name="claude-code",
    profiles=_profiles,
    skill_formats=_skill_formats,
    log_format=_log_format,
    board_model=_board_model,
    replayer=_replayer,
    prompting=_prompting,
    rules=_rules,
    real_runtime=_real_runtime,
)
