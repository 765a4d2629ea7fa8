"""Reads a skill from disk, for a real model to follow."""

from pathlib import Path

from ..errors import InputError
from ..skills.files.frontmatter import read_frontmatter
from ..skills.files.repository import MAIN, Repository, skill_folder
from ..wire.skill import SkillFolder

MAX_FILES = 200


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
    return SkillFolder(path, path.name, dict(sorted(files.items())), keys, body)
