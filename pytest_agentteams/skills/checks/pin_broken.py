"""The check `pin-broken`, which is raised where pins are played."""

from .base import Check


class PinBroken(Check):
    """A passage that is pinned to a practice was cut, reworded, commented out or forbidden.

    The finding names a scenario that the team loses without the practice. Pins that have no skill
    beside them are broken too.

    The same goes for a passage that a protocol quotes, and for steps that change places. That is an
    error if something now goes wrong that did not before, and otherwise a warning.
    """

    name = "pin-broken"
    fix = "restore the passage, or pin the one that teaches the practice now"
