"""DSH's file tools. They guard against stale and blind writes, and know nothing of scopes."""

import re
from functools import lru_cache

from ...core import paths
from ...core.workspace import Workspace
from ..bounds import replaced, workspace_path
from ..toolkit import Args, is_below_a_file, undeclared
from .catalogue import refusal
from .validation import trim

MAX_LINES = 2000
MAX_LINE_LENGTH = 2000
MAX_READ_BYTES = 50 * 1024
_ABSENT = -1  # the version of a file that was looked for and was not there
_NUMBERED = re.compile(r"^\d+: ?(.*)$", re.MULTILINE)


class FileTools:
    """The tools that read and change files, and run commands."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._observed: dict[str, dict[str, int]] = {}  # member: path: version

    def forget(self, member: str) -> None:
        self._observed.pop(member, None)

    def read(self, actor: str, args: Args) -> str:
        given = filled(args, "file_path")
        offset, limit = args.get("offset", 1), args.get("limit", MAX_LINES)
        if offset < 1 or offset % 1:
            raise refusal(None, "the offset has to be a whole number, 1 or more")
        if not 1 <= limit <= MAX_LINES or limit % 1:
            raise refusal(None, f"the limit has to be a whole number from 1 to {MAX_LINES}")
        path, observed = self._resolve(given), self._observed.setdefault(actor, {})
        file = self._workspace.files.get(path)
        if file is None:
            self._require_not_folder(path)
            observed[path] = _ABSENT
            raise refusal("FS_NOT_FOUND", f"{_quoted(path)} was not found")
        if "\0" in file.text:
            raise refusal("FS_NOT_TEXT", f"{_quoted(path)} is a binary file")
        lines = lines_of(file.text)
        if offset > max(1, len(lines)):
            raise refusal("FS_NOT_FOUND", f"{_quoted(path)} has only {len(lines)} lines")
        observed[path] = self._workspace.read(actor, path).version
        return _envelope(path, _window(lines, int(offset), int(limit)))

    def write(self, actor: str, args: Args) -> str:
        path = self._resolve(filled(args, "file_path"))
        _require_writable(path)
        exists = path in self._workspace.files
        version = self._observed.setdefault(actor, {}).get(path, _ABSENT)
        if not exists:
            self._require_not_folder(path)
        if version != _ABSENT:
            self._require_current(path, version)
        elif exists:
            raise _unread(path)
        self._observed[actor][path] = self._workspace.write(actor, path, args["content"]).version
        return _envelope(path, "Updated." if exists else "Created.")

    def edit(self, actor: str, args: Args) -> str:
        given, old, new = filled(args, "file_path"), args["old_string"], args["new_string"]
        if not old:
            raise refusal(None, "old_string cannot be empty")
        if old == new:
            raise refusal(None, "old_string and new_string are the same")
        path = self._resolve(given)
        version = self._observed.setdefault(actor, {}).get(path)
        if version is None:
            raise _unread(path)
        if version == _ABSENT:
            raise refusal("FS_NOT_FOUND", f"{_quoted(path)} was not found")
        _require_writable(path)
        self._require_current(path, version)
        stored = self._workspace.files[path].text
        text, old, new = (part.replace("\r\n", "\n") for part in (stored, old, new))
        matches = text.count(old)
        if not matches:
            raise refusal("FS_EDIT_NOT_FOUND", f"{_quoted(path)} does not contain old_string")
        if matches > 1 and not args.get("replace_all"):
            advice = "make it unique, or set replace_all"
            sentence = f"{_quoted(path)} contains old_string {matches} times; {advice}"
            raise refusal("FS_AMBIGUOUS_EDIT", sentence)
        text = replaced(text, old, new).replace("\n", "\r\n" if "\r\n" in stored else "\n")
        self._observed[actor][path] = self._workspace.write(actor, path, text, whole=False).version
        return f"Edited {paths.absolute(path)}."

    def bash(self, actor: str, args: Args) -> str:
        line = filled(args, "command")
        filled(args, "description")
        command = self._workspace.run(actor, line)
        if command is None:
            raise refusal(None, undeclared(line))
        status = f"\n[exit code: {command.exit}]" if command.exit else ""
        return (command.output or "(no output)") + status

    def _resolve(self, given: str) -> str:
        if "\0" in given:
            raise refusal(None, "a path cannot hold a null byte")
        path = workspace_path(given)
        if is_below_a_file(self._workspace, path):
            raise refusal("FS_NOT_FOUND", f"a parent of {_quoted(path)} is not a folder")
        before, crosses, _ = given.partition("/../")
        if crosses and before.strip("./") and not self._workspace.is_folder(paths.relative(before)):
            raise refusal("FS_NOT_FOUND", f'the folder "{before}" was not found')
        return path

    def _require_not_folder(self, path: str) -> None:
        if self._workspace.is_folder(path):
            raise refusal("FS_NOT_REGULAR_FILE", f"{_quoted(path)} is a folder")

    def _require_current(self, path: str, version: int) -> None:
        file = self._workspace.files.get(path)
        if file is None or file.version != version:
            sentence = f"{_quoted(path)} has changed since it was read; read it again first"
            raise refusal("FS_STALE_VERSION", sentence)


def lines_of(text: str) -> list[str]:
    lines = text.removeprefix("\ufeff").replace("\r\n", "\n").split("\n")
    return lines if lines[-1] else lines[:-1]


@lru_cache(maxsize=256)  # the runs of a search read the same things
def text_shown(result: str) -> str:
    """The text in a result of `read`."""
    return "".join(f"{line}\n" for line in _NUMBERED.findall(result))


def _window(lines: list[str], offset: int, limit: int) -> str:
    rows, size = [], 0
    for number, line in enumerate(lines[offset - 1 : offset - 1 + limit], offset):
        if len(line) > MAX_LINE_LENGTH:
            line = f"{line[:MAX_LINE_LENGTH]}... (cut at {MAX_LINE_LENGTH} characters)"
        size += len(line.encode(errors="replace")) + 1
        if size > MAX_READ_BYTES:
            break
        rows.append(f"{number}: {line}\n")
    following = offset + len(rows)
    more = f"; go on with offset={following}" if following <= len(lines) else ""
    return f"{''.join(rows)}\n({len(lines)} lines in all{more})"


def _envelope(path: str, content: str) -> str:
    return (
        f"<path>{paths.absolute(path)}</path>\n<type>file</type>\n<content>\n{content}\n</content>"
    )


def filled(args: Args, name: str) -> str:
    value: str = args[name]
    if not trim(value):
        raise refusal(None, f"{name} cannot be blank")
    return value


def _require_writable(path: str) -> None:
    if path.startswith("/") and not paths.is_temporary(path):
        raise refusal("FS_SANDBOX_DENIED", f"the sandbox allows no write to {_quoted(path)}")


def _unread(path: str) -> Exception:
    return refusal("FS_NOT_OBSERVED", f"{_quoted(path)} has not been read; read it first")


def _quoted(path: str) -> str:
    return f'"{paths.absolute(path)}"'
