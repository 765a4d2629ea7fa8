"""The tree of choices that a search has played, which keeps it from playing a schedule twice.

A schedule is a path from the root to a leaf. A branch is *finished* once every leaf under it has
been played. A chooser that never enters a finished branch has to end at a new leaf, and when the
root is finished the search is exhaustive.

Only the forks that have both a finished branch and an open one are kept, so there is at most one
entry for each schedule. A fork is named by the path to it, with a character for each choice.
"""

from __future__ import annotations

from collections.abc import Sequence

from ..core.chooser import Chooser, Option
from .schedule import Schedule


class ChoiceTree:
    """Which schedules have been played."""

    def __init__(self) -> None:
        self.is_finished = False
        # By depth, so that most paths need no hashing. A bit is set for each finished branch.
        self._forks: dict[int, dict[str, int]] = {}

    def add(self, schedule: Schedule) -> bool:
        """Finish a schedule's leaf, and each fork that this completes. Says whether it was new."""
        path = "".join(map(chr, schedule.choices))
        if self._has_played(path):
            return False
        for depth in reversed(range(len(path))):
            forks, fork = self._forks.setdefault(depth, {}), path[:depth]
            finished = forks.get(fork, 0) | 1 << schedule.choices[depth]
            if finished.bit_count() < schedule.widths[depth]:
                forks[fork] = finished
                return True
            forks.pop(fork, None)
        self.is_finished = True
        return True

    def _has_played(self, path: str) -> bool:
        for depth, forks in self._forks.items():
            if depth < len(path) and forks.get(path[:depth], 0) >> ord(path[depth]) & 1:
                return True
        return self.is_finished

    def steering(self, choose: Chooser) -> Chooser:
        """For one run: `choose`, but the first open branch wherever it picks a finished one."""
        path, forks_at = "", self._forks

        def steer(options: Sequence[Option]) -> int:
            nonlocal path
            index = choose(options)
            if len(options) > 1:
                forks = forks_at.get(len(path))
                finished = forks.get(path, 0) if forks else 0
                if finished >> index & 1:
                    # None is open only if users' Python has not done the same twice.
                    still_open = (at for at in range(len(options)) if not finished >> at & 1)
                    index = next(still_open, index)
                path += chr(index)
            return index

        return steer
