"""Walks over tasks and jobs that wait for one another."""

from collections.abc import Callable, Iterable, Iterator


def reachable(starts: Iterable[str], links: Callable[[str], Iterable[str]]) -> Iterator[str]:
    """The starts and all that they lead to, each once, nearest first."""
    queue = list(dict.fromkeys(starts))
    found = set(queue)
    for current in queue:
        yield current
        fresh = [one for one in dict.fromkeys(links(current)) if one not in found]
        found.update(fresh)
        queue += fresh
