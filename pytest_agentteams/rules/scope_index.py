"""A lookup from a path to the tasks whose scopes cover it."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from ..core import paths


class ScopeIndex(Struct, eq=False):
    """Task ids by scope. A lookup costs the depth of the path, however many tasks there are."""

    by_task: dict[str, Sequence[str]] = {}  # only tasks that have a scope
    by_scope: dict[str, dict[str, None]] = {}  # the inner dict is an ordered set

    def add(self, task: str, scopes: Sequence[str]) -> None:
        """Enter a task that is not in the index."""
        if scopes:
            self.by_task[task] = scopes
            for scope in scopes:
                self.by_scope.setdefault(scope, {})[task] = None

    def discard(self, task: str) -> None:
        for scope in self.by_task.pop(task, ()):
            tasks = self.by_scope.get(scope, {})  # a task may list a scope twice
            tasks.pop(task, None)
            if not tasks:
                self.by_scope.pop(scope, None)

    def covering(self, path: str) -> Iterator[str]:
        """The tasks that cover a path, narrowest scope first. One with nested scopes repeats."""
        for scope in (*paths.lineage(path), "."):
            yield from self.by_scope.get(scope, ())

    def covers(self, path: str) -> bool:
        return "." in self.by_scope or not self.by_scope.keys().isdisjoint(paths.lineage(path))
