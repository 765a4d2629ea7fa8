"""Synapse's leases, with doers that the DSH harness launches."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..parts import HostParts

if TYPE_CHECKING:
    from ...fuzzkit.model import BoardModel
    from ...rules.rule import Rule
    from ...skills.format import SkillFormat
    from ..profile import Profile


def _profiles() -> Sequence[Profile]:
    from .profiles import PROFILES

    return PROFILES


def _skill_formats() -> Sequence[SkillFormat]:
    from .skill_format import FORMATS

    return FORMATS


def _board_model() -> type[BoardModel]:
    from .fuzzing import SynapseModel

    return SynapseModel


def _rules() -> Sequence[type[Rule]]:
    from ...rules import rules_in

    return rules_in(f"{__name__}.rules")


HOST = HostParts(
    name="synapse",
    profiles=_profiles,
    skill_formats=_skill_formats,
    board_model=_board_model,
    rules=_rules,
)
