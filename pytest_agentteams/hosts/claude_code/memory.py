"""What each member remembers of the files that it has read or written."""

from msgspec import Struct

from ...core.events import LEAD
from ...core.workspace import File, Workspace

_WHOLE = (1, None)


class Memory(Struct):
    """A file as a member last saw it."""

    file: File
    window: tuple[float, float | None] | None  # the lines read, or None after a write of its own


class _Knowledge(Struct):
    """What one member remembers."""

    looked: int  # the workspace's version when it was last shown changes
    inherited: int = 0  # how many of the Lead's memories it began with
    own: dict[str, Memory] = {}


class Memories:
    """Every member's memories of files.

    A teammate's turn starts from a copy of the Lead's. Those are numbered and never replaced, so
    that such a copy is just a count.
    """

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._knowledge = {LEAD: _Knowledge(workspace.version)}
        self._of_lead: dict[str, list[tuple[int, Memory]]] = {}  # by path, oldest first
        self._count = 0

    def recall(self, member: str, path: str) -> Memory | None:
        knowledge = self._knowledge[member]
        if own := knowledge.own.get(path):
            return own
        for number, memory in reversed(self._of_lead.get(path, ())):
            if number <= knowledge.inherited:
                return memory
        return None

    def keep(self, member: str, path: str, memory: Memory) -> None:
        self._knowledge[member].own[path] = memory
        if member == LEAD:
            self._count += 1
            self._of_lead.setdefault(path, []).append((self._count, memory))

    def forget(self, member: str) -> None:
        self._knowledge[member] = _Knowledge(self._workspace.version)

    def copy_from_lead(self, member: str) -> None:
        self._knowledge[member] = _Knowledge(self._knowledge[LEAD].looked, self._count)

    def notice_changes(self, member: str) -> None:
        """A member is shown changes to the files that it wrote last, which counts as a read."""
        knowledge, workspace = self._knowledge[member], self._workspace
        if knowledge.looked == workspace.version:
            return
        for path, file in reversed(workspace.files.items()):  # newest first
            if file.version <= knowledge.looked:
                break
            known = self.recall(member, path)
            if known and known.window is None and known.file is not file:
                self.keep(member, path, Memory(file, _WHOLE))
        knowledge.looked = workspace.version
