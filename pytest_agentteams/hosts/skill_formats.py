"""The skill formats of all hosts, and every check that a skill can fail on any of them."""

from collections.abc import Mapping, Sequence
from functools import cache

from ..skills.checks.base import Check
from ..skills.checks.registry import named_checks
from ..skills.format import SkillFormat
from . import all_hosts


@cache
def modelled_hosts() -> Mapping[str, Sequence[SkillFormat]]:
    """By name, newest version first."""
    hosts = all_hosts().values()
    return {host.name: host.skill_formats() for host in hosts if host.skill_formats}


@cache
def all_checks() -> Mapping[str, type[Check]]:
    return named_checks(version for versions in modelled_hosts().values() for version in versions)
