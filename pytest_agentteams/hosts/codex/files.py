"""Files, which agents change by patches and read through the shell. Nothing is ever locked."""

import posixpath
import re
import shlex
from collections.abc import Callable, Mapping
from functools import partial

from ...core import paths
from ...core.events import Called, Event, FileDeleted, SkillLoaded
from ...core.workspace import File, Workspace
from ..bounds import workspace_path
from ..toolkit import View, error, undeclared
from . import patches
from .catalogue import SKILL_ROOTS, refusal_in

Exit = tuple[int, str]  # a command's status and output

_PROTECTED = (".git", ".agents", ".codex")  # by the sandbox `workspace-write`
_SKILL = re.compile(rf"(?:{'|'.join(map(re.escape, SKILL_ROOTS))})/(?:.+/)?([^/]+)/SKILL\.md")
_GIT_WRITES = ("add", "commit", "stash", "checkout", "switch", "reset", "merge", "restore")


class Files:
    """`apply_patch`, and as much of a shell as reads and writes files."""

    def __init__(
        self, workspace: Workspace, skills: Mapping[str, str], emit: Callable[[Event], None]
    ) -> None:
        self._workspace = workspace
        self._files = workspace.files
        self._emit = emit
        for name, body in skills.items():
            self._files[f"{SKILL_ROOTS[0]}/{name}/SKILL.md"] = File(body, 0)
        self.skills = tuple(match[1] for match in map(_SKILL.fullmatch, self._files) if match)

    def patch(self, call: Called) -> View:
        """A patch with one bad part changes nothing. `Add File` overwrites without a word."""
        try:
            changes = patches.parse(call.args["patch"])
            call.subject = workspace_path(changes[0].path)
            texts = list(map(self._text_after, changes))
        except ValueError as problem:
            raise error(str(problem), refusal_in(str(problem)).reason) from None
        for change, text in zip(changes, texts, strict=True):
            path, destination = workspace_path(change.path), workspace_path(change.destination)
            if text is not None:
                self._workspace.write(call.actor, destination, text, whole=change.action == "Add")
            if text is None or destination != path:
                self._files.pop(path, None)
                self._emit(FileDeleted(call.actor, path))
        return {}

    def _text_after(self, change: patches.Change) -> str | None:
        path = workspace_path(change.path)
        if change.action != "Add" and path not in self._files:
            raise ValueError(f"Failed to read {path}: there is no such file")
        if _is_protected(path) or _is_protected(workspace_path(change.destination)):
            raise ValueError("patch rejected: the sandbox lets nothing be written there")
        if change.action == "Update":
            return patches.updated(self._files[path].text, change)
        return change.marked("+") if change.action == "Add" else None

    def run(self, actor: str, line: str, folder: str) -> View:
        """A command that the scenario declares, or else `cat`, `ls` and `echo`, joined by `;`."""
        if declared := self._workspace.run(actor, line):
            return {"exit_code": declared.exit, "output": declared.output}
        commands = [self._simple(actor, command, folder) for command in line.split(";")]
        if not all(commands):
            raise error(undeclared(line))
        codes, outputs = zip(*(command() for command in commands if command), strict=True)
        return {"exit_code": codes[-1], "output": "".join(outputs)}

    def _simple(self, actor: str, command: str, folder: str) -> Callable[[], Exit] | None:
        """What runs one command, if it is one that we know."""

        def located(name: str) -> str:
            return workspace_path(posixpath.join(folder, name))

        try:
            words = shlex.split(command)
        except ValueError:
            return None
        is_plain = not any(word.startswith(("-", "|", "<", ">", "&")) for word in words)
        match words:
            case ["cat", *names] if is_plain:
                return partial(self._cat, actor, list(map(located, names)))
            case ["ls"] | ["ls", _] if is_plain:
                return partial(self._list, located("".join(words[1:])))
            case ["echo", *said, ">", name]:
                return partial(self._echo, actor, " ".join(said), located(name))
            case ["git", verb, *_] if verb in _GIT_WRITES:
                return lambda: (128, "fatal: .git: Read-only file system\n")
        return None

    def _echo(self, actor: str, text: str, path: str) -> Exit:
        if _is_protected(path):
            return 1, f"{path}: Read-only file system\n"
        self._workspace.write(actor, path, f"{text}\n")
        return 0, ""

    def _cat(self, actor: str, files: list[str]) -> Exit:
        code, output = 0, ""
        for path in files:
            if path not in self._files:
                code = 1
                output += f"cat: {path}: No such file or directory\n"
                continue
            output += self._workspace.read(actor, path).text
            if skill := _SKILL.fullmatch(path):  # there is no other way for a model to load one
                self._emit(SkillLoaded(actor, skill[1]))
        return code, output

    def _list(self, folder: str) -> Exit:
        inside = (path.removeprefix(f"{folder}/") for path in self._workspace.under(folder))
        names = {path.partition("/")[0] for path in inside if not path.startswith((".", "~", "/"))}
        return 0, "".join(f"{name}\n" for name in sorted(names))


def _is_protected(path: str) -> bool:
    is_outside = path.startswith("/") and not paths.is_temporary(path)
    return is_outside or paths.within(path, _PROTECTED)
