"""The check `pins-missing`."""

from .base import Check


class PinsMissing(Check):
    """A skill that is under `require-pins` in the settings has neither a protocol nor pins.

    Without it, deleting a skill's pins would pass where breaking one fails. With `--since`, it
    also fires on a pin that was there and is gone.
    """

    name = "pins-missing"
    fix = "restore its protocol or agentteams.pins.yaml, or take it out of `require-pins`"
