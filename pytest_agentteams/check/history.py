"""A repository's files as they were at a Git revision.

Objects are read raw, since `git archive` and `git checkout` would run the repository's filters.
"""

import os
import subprocess
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import NamedTuple

from ..errors import InputError
from ..skills.files.repository import MAIN, MAX_SIZE, real, work_tree

_LINK_MODE = b"120000"
_READ = (".md", ".yaml", ".yml", ".json", ".toml")  # skills, scenarios, catalogues and settings


class _Blob(NamedTuple):
    """A file in Git's store."""

    is_link: bool
    id: bytes
    size: int


class Revision:
    """One revision of a repository. Its paths are from the top."""

    def __init__(self, top: Path, ref: str) -> None:
        self.top = top
        self.ref = ref
        tree = self._git("rev-parse", "--verify", "--end-of-options", f"{ref}^{{tree}}").decode()
        self.files: dict[PurePosixPath, _Blob] = {}
        for row in self._git("ls-tree", "-rlz", tree.strip()).split(b"\0")[:-1]:
            facts, _, name = row.partition(b"\t")
            mode, kind, blob, size = facts.split()
            path = PurePosixPath(os.fsdecode(name))
            if kind == b"blob" and ".." not in path.parts and not path.is_absolute():
                self.files[path] = _Blob(mode == _LINK_MODE, blob, int(size))

    @classmethod
    def around(cls, places: Sequence[Path], ref: str) -> "Revision":
        top = work_tree(places[0])
        if top is None or not all(place.is_relative_to(top) for place in places):
            raise InputError("--since needs paths inside one Git repository")
        return cls(top, ref)

    def read(self, paths: Iterable[PurePosixPath]) -> dict[PurePosixPath, bytes]:
        """A file that is too large is left out."""
        blobs = {path: self.files[path] for path in paths if self.files[path].size <= MAX_SIZE}
        asked = b"".join(blob.id + b"\n" for blob in blobs.values())
        batch = self._git("cat-file", "--batch=", given=asked)
        contents, start = {}, 1  # each comes as an empty header line, the content, and a line end
        for path, blob in blobs.items():
            contents[path] = batch[start : start + blob.size]
            start += blob.size + 2
        return contents

    @contextmanager
    def exported(self) -> Iterator[Path]:
        """A temporary copy of what a check reads. All other files are there, but empty."""
        skills = {path.parent for path in self.files if path.name == MAIN}
        contents = self.read(
            path
            for path, blob in self.files.items()
            if blob.is_link or path.suffix.lower() in _READ or path.parent in skills
        )
        with TemporaryDirectory() as scratch:
            top = real(Path(scratch)) / self.top.name  # a skill at the top is named by its folder
            for folder in {PurePosixPath(".git"), *(path.parent for path in self.files)}:
                (top / folder).mkdir(parents=True, exist_ok=True)
            # Links come last, so that nothing is written through one.
            for path in sorted(self.files, key=lambda path: self.files[path].is_link):
                if self.files[path].is_link:
                    (top / path).symlink_to(os.fsdecode(contents[path]))
                else:
                    (top / path).write_bytes(contents.get(path, b""))
            yield top

    def _git(self, *args: str, given: bytes = b"") -> bytes:
        try:
            return subprocess.run(
                ["git", *args], cwd=self.top, input=given, capture_output=True, check=True
            ).stdout
        except OSError as error:
            raise InputError(f"--since needs git: {error.strerror}") from None
        except subprocess.CalledProcessError as error:
            said = error.stderr.decode(errors="replace").strip().partition("\n")[0]
            message = f"cannot read {self.ref!r}; in a shallow clone, fetch it first ({said})"
            raise InputError(message) from None
