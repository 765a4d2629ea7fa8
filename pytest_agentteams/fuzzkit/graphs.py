"""Questions about tasks that wait for one another. A graph maps each task to its blockers."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from typing import Protocol

Graph = Mapping[str, Sequence[str]]
LONG_CYCLE = 5  # tasks


class _Task(Protocol):
    """What a graph needs of a model's task."""

    @property
    def status(self) -> str: ...

    @property
    def blocked_by(self) -> Sequence[str]: ...


def live_graph(tasks: Mapping[str, _Task]) -> Graph:
    """The graph of the tasks that are not deleted."""
    return {name: task.blocked_by for name, task in tasks.items() if task.status != "deleted"}


def upstream(graph: Graph, starts: Iterable[str]) -> dict[str, int]:
    """The starts, at distance 0, and all that they wait for, nearest first."""
    distances = dict.fromkeys(starts, 0)
    queue = list(distances)
    for task in queue:
        for blocker in graph.get(task, ()):
            if blocker not in distances:
                distances[blocker] = distances[task] + 1
                queue.append(blocker)
    return distances


def cycle_length(graph: Graph, task: str, blockers: Iterable[str]) -> int:
    """How many tasks are in the shortest cycle that these blockers would close, or else 0."""
    return upstream(graph, blockers).get(task, -1) + 1


def is_diamond(graph: Graph, blockers: Sequence[str]) -> bool:
    """Whether two of the blockers wait for one same task, and not for each other."""
    above = {blocker: upstream(graph, [blocker]).keys() for blocker in blockers}
    for left, right in combinations(above, 2):
        shared = above[left] & above[right]
        if shared and not shared & {left, right}:
            return True
    return False
