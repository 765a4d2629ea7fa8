"""The check `scenario-lost`, which is raised where pins are played."""

from .base import Check


class ScenarioLost(Check):
    """A team with the pinned practices loses a scenario.

    The finding gives the command that shows the run.
    """

    name = "scenario-lost"
    fix = "teach another practice, or correct the scenario"
