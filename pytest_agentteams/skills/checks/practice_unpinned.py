"""The check `practice-unpinned`, which is raised where pins are played."""

from ...rules.base import Severity
from .base import Check


class PracticeUnpinned(Check):
    """A skill with pins has none for a practice of its role.

    Only a practice without which some scenario is lost counts.
    """

    name = "practice-unpinned"
    severity = Severity.WARNING
    fix = "teach the practice, and pin that passage"
