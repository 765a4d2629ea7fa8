"""The running totals of a search."""

from ..rules.base import Finding
from ..scenario.run import Run, Search
from .schedule import Schedule
from .tree import ChoiceTree


class Tally:
    """What all the schedules came to."""

    def __init__(self, default: Run) -> None:
        self.search = Search(idle_faults=[fault.name for fault in default.scenario.faults.kinds])
        self.tree = ChoiceTree()
        self._findings: dict[tuple[str, str], Finding] = {}
        self._missing = dict(default.missing)
        self._unexercised = set(default.unexercised)

    def add(self, schedule: Schedule) -> None:
        run, search = schedule.run, self.search
        search.schedules += 1
        search.calls += run.call_count
        search.capped += run.out_of_steps
        search.distinct += self.tree.add(schedule)
        search.exhaustive = self.tree.is_finished and not search.capped
        for finding in run.findings:
            self._findings.setdefault((finding.rule, finding.actor), finding)
        if self._missing:
            self._missing = {key: why for key, why in self._missing.items() if key in run.missing}
        self._unexercised.intersection_update(run.unexercised)
        if search.idle_faults:
            kinds = {option.kind for option in schedule.taken}
            search.idle_faults = [fault for fault in search.idle_faults if fault not in kinds]

    def close(self, run: Run, *, is_cut_short: bool = False) -> Run:
        """Let one run speak for the whole search."""
        own = {(finding.rule, finding.actor) for finding in run.findings}
        self.search.findings = [found for key, found in self._findings.items() if key not in own]
        suffix = f" in any of {self.search.schedules:,} schedules"
        run.missing = {} if is_cut_short else {k: why + suffix for k, why in self._missing.items()}
        rules = run.exercised + run.unexercised
        run.exercised = sorted(rule for rule in rules if rule not in self._unexercised)
        run.unexercised = sorted(self._unexercised)
        run.search = self.search
        return run
