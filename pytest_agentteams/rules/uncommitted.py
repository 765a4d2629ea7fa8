"""The changes that Git has not committed yet, indexed so that a command meets only its own."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from ..core import paths
from ..core.events import FileWritten

_WHOLE_TREE = "."


class Uncommitted:
    """Each member's latest write to each changed file."""

    def __init__(self) -> None:
        self.writes: dict[str, dict[str, FileWritten]] = {}  # by path and member
        self._new: set[str] = set()  # the files that Git does not track
        self._under: defaultdict[tuple[str, bool], dict[str, None]] = defaultdict(dict)

    def add(self, write: FileWritten) -> None:
        if write.created and write.path not in self._new:
            earlier = self.take(write.path)  # to index it anew
            self._new.add(write.path)
            for change in earlier:
                self.add(change)
        if write.path not in self.writes:
            for key in self._keys(write.path):
                self._under[key][write.path] = None
        self.writes.setdefault(write.path, {})[write.actor] = write

    def files_under(self, scopes: Iterable[str], *, edited: bool, new: bool) -> list[str]:
        kinds = [is_new for is_new, is_wanted in ((False, edited), (True, new)) if is_wanted]
        found = (path for scope in scopes for kind in kinds for path in self._under[scope, kind])
        return list(dict.fromkeys(found))

    def take(self, path: str) -> list[FileWritten]:
        """Forget a file's changes, and give them."""
        if path not in self.writes:
            return []
        for key in self._keys(path):
            del self._under[key][path]
        return list(self.writes.pop(path).values())

    def commit(self, path: str) -> None:
        self.take(path)
        self._new.discard(path)

    def _keys(self, path: str) -> Iterator[tuple[str, bool]]:
        """A command reaches neither files outside the tree nor into another worktree."""
        scopes = paths.lineage(path)
        is_inside = not path.startswith(("/", "../"))
        for scope in {*scopes, _WHOLE_TREE} if is_inside else scopes:
            if "worktrees/" not in path.removeprefix(scope):
                yield scope, path in self._new
