"""The check `pins-missing`."""

from .base import Check


class PinsMissing(Check):
    """A skill that is under `require-pins` in the settings has no pins.

    Without it, deleting a skill's pins would pass where breaking one fails. With `--since`, it
    also fires on a pin that was there and is gone.
    """

    name = "pins-missing"
    fix = "restore agentteams.pins.yaml, or set pins with `agentteams pin`"
