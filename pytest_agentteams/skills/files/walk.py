"""The one walk over a user's folders, which finds skills, scenarios and settings alike.

Every real folder is entered once. Links to folders wait until the rest is done, so that a file is
listed by its real path where it has one under the top. Nothing outside the root is entered. What
the walk passes over is recorded, unless it plainly holds nothing of the user's.
"""

import os
from collections import deque
from pathlib import Path
from typing import NamedTuple

from ...files import MAX_FOLDER_DEPTH
from ...omissions import Omission, Weight

_LISTED = (
    ".md",
    ".yaml",
    ".yml",
    "pyproject.toml",
    "plugin.json",
    "marketplace.json",
    "settings.json",
)
_OURS = ("skill.md", ".scenario.yaml", ".scenario.yml", ".protocol.yaml", ".protocol.yml")
_INSTALLED = {".git", ".tox", "__pycache__", "node_modules", "site-packages"}


class Walked(NamedTuple):
    """The Markdown, YAML, settings and manifests under a folder, and what the walk passed over."""

    files: list[Path]
    left_out: list[Omission]


def walk(top: Path, root: Path) -> Walked:
    """Walk a folder of the repository whose real path is `root`."""
    walker = _Walker(top, root)
    walker.run()
    left_out = sorted(walker.left_out, key=lambda omission: str(omission.path))
    return Walked(sorted(walker.files, key=lambda path: path.parts), left_out)


class _Walker:
    """The state of one walk."""

    def __init__(self, top: Path, root: Path) -> None:
        self.files: list[Path] = []
        self.left_out: list[Omission] = []
        self._top = top
        self._root = root
        self._ignored = _ignored_by_git(root, top)
        self._waiting = deque([(str(top), os.path.realpath(top))])  # each with its real path

    def run(self) -> None:
        # A link that leads up would bring in all that lies beside the top.
        entered = set(map(str, Path(os.path.realpath(self._top)).parents))
        while self._waiting:
            folder, real = self._waiting.popleft()
            if real not in entered:
                entered.add(real)
                self._enter(folder, real)

    def _enter(self, folder: str, real: str) -> None:
        depth = folder.count(os.sep) - str(self._top).count(os.sep)
        if depth > MAX_FOLDER_DEPTH:
            self._leave_out(folder, f"the folder is over {MAX_FOLDER_DEPTH} levels deep")
            return
        try:
            entries = {entry.name: entry for entry in os.scandir(folder)}
        except OSError as error:
            self._leave_out(folder, f"the folder cannot be read: {error.strerror}")
            return
        if depth and "pyvenv.cfg" in entries:
            return
        if depth and ".git" in entries:
            if os.path.isfile(_git_folder(Path(folder)) / "commondir"):  # noqa: PTH113
                self._leave_out(folder, "the folder is another Git worktree", Weight.NOTE)
                return
            self._ignored |= _ignored_by_git(Path(folder), Path(folder))
        for name in sorted(entries.keys() - _INSTALLED):
            self._meet(entries[name], real + os.sep + name)

    def _meet(self, entry: os.DirEntry[str], real: str) -> None:
        if entry.path in self._ignored:
            if _may_be_ours(entry.path):
                self._leave_out(entry.path, "Git ignores it", Weight.NOTE)
        elif entry.is_dir(follow_symlinks=False):
            self._waiting.appendleft((entry.path, real))
        elif entry.name.lower().endswith(_LISTED):
            self.files.append(Path(entry.path))
        elif entry.is_symlink():
            self._meet_link(Path(entry.path))

    def _meet_link(self, link: Path) -> None:
        target = os.path.realpath(link)
        is_folder = os.path.isdir(target)  # noqa: PTH112 (it never raises)
        if is_folder and Path(target).is_relative_to(self._root):
            self._waiting.append((str(link), target))
        elif is_folder and link.parent.name == "skills":
            self.files.append(link / "SKILL.md")  # a skill that cannot be read, which is an error
        elif is_folder:
            self._leave_out(str(link), "the folder is a link out of the repository")
        elif "skills" in (link.name, link.parent.name) and not os.path.lexists(target):
            self._leave_out(str(link), "the link leads nowhere")

    def _leave_out(self, path: str, why: str, weight: Weight = Weight.WARNING) -> None:
        self.left_out.append(Omission("folder", why, weight, Path(path)))


def _may_be_ours(path: str) -> bool:
    """Whether an ignored path is worth a note, as a cache or a build is not."""
    if path.lower().endswith((*_OURS, f"{os.sep}skills")):
        return True
    return any(os.path.lexists(path + os.sep + name) for name in ("SKILL.md", "skills"))


def _git_folder(work_tree: Path) -> Path:
    """`.git` is that folder, or a file that names it."""
    try:
        named = (work_tree / ".git").read_text("utf-8", "replace").removeprefix("gitdir:")
    except OSError:
        return work_tree / ".git"
    return work_tree / named.strip()


def _ignored_by_git(root: Path, top: Path) -> set[str]:
    """The untracked paths under `top` that Git ignores. If Git cannot say, all is walked."""
    if not os.path.lexists(root / ".git"):
        return set()
    import subprocess

    git = ["git", f"--git-dir={root / '.git'}", f"--work-tree={root}", "-c", "core.fsmonitor="]
    ignored = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"]
    try:
        listed = subprocess.run([*git, *ignored], cwd=top, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        return set()
    paths = {str(top / os.fsdecode(name)) for name in listed.split(b"\0") if name}
    return set() if str(top) in paths else paths  # whoever names an ignored folder means it
