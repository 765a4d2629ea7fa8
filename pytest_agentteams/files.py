"""Reading users' files and writing ours."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from stat import S_IMODE

from .errors import InputError

MEGABYTE = 1_000_000
MAX_FOLDER_DEPTH = 100  # `os.walk` and `rglob` recurse on Python 3.11


@contextmanager
def usable_paths() -> Iterator[None]:
    """A path that the system refuses, as too long or out of bounds, is bad input."""
    try:
        yield
    except OSError as error:
        if error.filename is None:
            raise
        raise InputError(f"cannot use this path: {error.strerror}", error.filename) from None


def expand_home(path: str | Path) -> Path:
    """As in a shell, `~name` stays as it is if there is no such user."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def start_of(path: str | os.PathLike[str], here: Path, root: Path) -> Path:
    """Where a relative path starts: `here` if it is found there, and else at the root."""
    return here if (here / path).exists() else root


def files_under(top: Path) -> Iterator[Path]:
    """Down to the limit of depth, and not through links."""
    for folder, subfolders, names in os.walk(top):
        if folder.count(os.sep) - str(top).count(os.sep) >= MAX_FOLDER_DEPTH:
            subfolders.clear()
        yield from (Path(folder, name) for name in names)


def read_text(path: Path, limit: int) -> str:
    return as_plain_text(read_exactly(path, limit))


def as_plain_text(saved: str) -> str:
    """With no byte order mark, and one kind of line end."""
    return saved.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def read_exactly(path: Path, limit: int) -> str:
    """With its byte order mark and line ends, for a file that is to be written back."""
    try:
        _refuse_special(path)
        if path.stat().st_size > limit:
            raise InputError(f"the file is over the limit of {limit // MEGABYTE} MB", path)
        return path.read_bytes().decode()
    except OSError as error:
        raise InputError(f"cannot read the file: {error.strerror}", path) from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError("the file is not UTF-8; save it as UTF-8", path, line) from None


def write_text(path: Path, text: str) -> None:
    """Replace a file in one step, so that nobody ever sees half of it. A link stays a link."""
    try:
        _refuse_special(path)
        target = Path(os.path.realpath(path))
        if target.is_symlink():
            raise InputError("cannot write the file: its links form a loop", path)
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.parent / f".agentteams-{os.urandom(8).hex()}.tmp"
        try:
            draft.write_text(text, encoding="utf-8", errors="backslashreplace", newline="")
            if target.exists():
                draft.chmod(S_IMODE(target.stat().st_mode))
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write the file: {error.strerror}", path) from None


def _refuse_special(path: Path) -> None:
    """Reading a pipe or a device may never end, and replacing one would destroy it."""
    if "\0" in str(path):
        raise InputError("a path cannot hold a NUL character", path)
    if path.exists() and not path.is_file():
        kind = "a folder" if path.is_dir() else "a pipe or a device"
        raise InputError(f"this is {kind}, not a regular file", path)


def shown(path: Path) -> str:
    """A path from the current folder, if it lies there."""
    here = Path.cwd()
    return (path.relative_to(here) if path.is_relative_to(here) else path).as_posix()


def shipped(folder: str) -> Path:
    """`scenarios` or `fakes`: inside the package in a wheel, and beside it in a checkout."""
    package = Path(__file__).resolve().parent
    return package / folder if (package / folder).is_dir() else package.parent / folder
