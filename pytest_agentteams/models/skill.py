"""Reads a skill from disk, for a real model to follow."""

import re
from collections.abc import Iterable
from pathlib import Path

from ..errors import InputError
from ..skills.files.frontmatter import read_frontmatter
from ..skills.files.repository import MAIN, Repository, skill_folder
from ..wire.chat import json_or_text
from ..wire.skill import EnclosingPlugin, SkillFolder

MAX_FILES = 200
_NAME = r"\.?\w[\w.-]{0,99}"  # of a file or a folder, and never `..`
_IN_PLUGIN = re.compile(rf"\$\{{CLAUDE_PLUGIN_ROOT\}}/((?:{_NAME}/){{0,20}}{_NAME})(?<!\.)")


def read_skill(given: Path) -> SkillFolder:
    """The files may be sent to a provider, so no link is followed out of the repository."""
    path = skill_folder(given)
    repository = Repository.around(path, ())
    text = repository.read(path / MAIN)
    files = {}
    for file in repository.markdown_under(path):
        files[file.relative_to(path).as_posix()] = repository.read(file)
        if len(files) > MAX_FILES:
            raise InputError(f"a skill can have at most {MAX_FILES} Markdown files", path)
    front = read_frontmatter(text)
    body = front.body.strip()
    if not body:
        raise InputError("the skill has no instructions to test", path / MAIN)
    # Whether a skill with broken YAML loads is for the host to say.
    given_keys = front.written if front.error else front.data
    keys = {key: str(value or "") for key, value in given_keys.items()}
    return SkillFolder(
        path, path.name, dict(sorted(files.items())), keys, body, _plugin(path, files.values())
    )


def _plugin(skill: Path, texts: Iterable[str]) -> EnclosingPlugin | None:
    """Only the files that the skill points to are taken, so that others void no cassette."""
    manifests = (
        folder / ".claude-plugin" / "plugin.json" for folder in (skill, *skill.parents[:3])
    )
    manifest = next(filter(Path.is_file, manifests), None)
    if manifest is None:
        return None
    root = manifest.parent.parent
    repository = Repository.around(root, ())
    keys = json_or_text(repository.read(manifest).strip())
    name = keys.get("name") if isinstance(keys, dict) else None
    files: dict[str, str] = {}
    unsearched = list(texts)
    while unsearched:
        for relative in _IN_PLUGIN.findall(unsearched.pop()):
            target = root / relative
            for file in repository.markdown_under(target) if target.is_dir() else [target]:
                path = file.relative_to(root).as_posix()
                if path not in files and file.suffix == ".md" and file.is_file():
                    files[path] = repository.read(file)
                    unsearched.append(files[path])
    return EnclosingPlugin(
        name if isinstance(name, str) else root.name, dict(sorted(files.items()))
    )
