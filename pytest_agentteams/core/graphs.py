"""The one walk over a graph, such as that of tasks and their blockers."""

from collections.abc import Callable, Iterable, Iterator


def reachable(starts: Iterable[str], links: Callable[[str], Iterable[str]]) -> Iterator[str]:
    """The starts and all that they lead to, each once, nearest first. Cycles do no harm."""
    queue = list(dict.fromkeys(starts))
    found = set(queue)
    for current in queue:
        yield current
        for linked in links(current):
            if linked not in found:
                found.add(linked)
                queue.append(linked)
