"""A base for rules that report many moves as one finding."""

from .rule import Rule


class SummingRule(Rule):
    """A rule with a last word, which it has even if the record stops before the team does."""

    def sum_up(self) -> None:
        """Called after the last event."""
