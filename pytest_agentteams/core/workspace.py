"""The team's shared files, in memory, and the commands that a scenario declares."""

import shlex
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from msgspec import Struct

from . import paths
from .events import CommandRan, Event, FileDeleted, FileRead, FileWritten
from .shell import could_check, git_moves


class File(Struct, frozen=True):
    """A file at one moment."""

    text: str
    version: int  # new on every write, even of the same bytes


@dataclass(frozen=True)
class Command:
    """What a shell command would do. No shell is ever started."""

    output: str = ""
    exit: int = 0
    reads: tuple[str, ...] = ()
    writes: Mapping[str, str] = field(default_factory=dict)
    deletes: tuple[str, ...] = ()


class Workspace:
    """The files of one run. Each access emits its event. Paths are as `paths.relative` gives."""

    def __init__(
        self,
        files: Mapping[str, str],
        commands: Mapping[str, Command],
        emit: Callable[[Event], None],
    ) -> None:
        self.files = {path: File(text, 0) for path, text in files.items()}
        self._folders = {".", *(folder for path in files for folder in paths.lineage(path)[1:])}
        self._commands = commands
        self._emit = emit
        self.version = 0  # that of the newest file

    def read(self, actor: str, path: str) -> File:
        self._emit(FileRead(actor, path))
        return self.files[path]

    def write(self, actor: str, path: str, text: str, *, whole: bool = True) -> File:
        before = self.files.pop(path, None)  # the newest file goes last
        self._emit(FileWritten(actor, path, not before, whole, before.text if before else "", text))
        self.version += 1
        if before is None:
            self._folders.update(paths.lineage(path)[1:])
        file = self.files[path] = File(text, self.version)
        return file

    def is_folder(self, path: str) -> bool:
        return path in self._folders

    def under(self, scope: str) -> list[str]:
        if scope in self.files:
            return [scope]
        return [path for path in self.files if paths.covers(scope, path)]

    def run(self, actor: str, line: str) -> Command | None:
        """Apply a command's declared effects. None if the scenario does not know the command."""
        command = self._commands.get(line.strip()) or plain_rm(line)
        if command is None:
            return None
        says_what_it_touches = command.reads or command.writes or command.deletes
        may_test_all = not says_what_it_touches and could_check(line)
        self._emit(CommandRan(actor, line, None if may_test_all else command.reads))
        for move in git_moves(actor, line, paths.relative):
            self._emit(move)
        for path, text in command.writes.items():
            self.write(actor, path, text)
        for scope in command.deletes:
            for path in self.under(scope):
                del self.files[path]
                self._emit(FileDeleted(actor, path))
        return command


def plain_rm(line: str) -> Command | None:
    """The effect of `rm PATH...`, which needs no declaration, as no host has a tool to delete."""
    try:
        words = shlex.split(line)
    except ValueError:
        return None
    targets = [word for word in words[1:] if not word.startswith("-")]
    is_plain = not any(mark in word for word in targets for mark in "*?;&|<>$`")
    if words[:1] == ["rm"] and targets and is_plain:
        return Command(deletes=tuple(map(paths.relative, targets)))
    return None
