"""The skills that the setting `require-pins` is about."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from ..errors import InputError
from ..project.settings import Settings, load_settings
from ..skills.files.repository import MAIN, Repository, real

_SETTINGS_FILE = "pyproject.toml"


def required_pins(settings: Settings, checked: Iterable[Path]) -> set[Path]:
    """The real path of each, by these settings or those of a project under the checked paths."""
    inner = (one for path in checked for one in _settings_under(real(path)))
    listed = {path for one in (settings, *inner) for path in one.require_pins}
    return {skill for path in sorted(listed) for skill in _skills_at(path)}


def _settings_under(place: Path) -> Iterator[Settings]:
    """Other tools' files are left unparsed: a template's need not even be TOML."""
    repository = Repository.around(place, ())
    for file in repository.walk(place).files:
        is_settings = file.name == _SETTINGS_FILE and repository.has_file(file)
        if is_settings and b"agentteams" in file.read_bytes():
            yield load_settings(file.parent)


def _skills_at(path: Path) -> list[Path]:
    """There has to be one, or a rename would lift the requirement in silence."""
    place = real(path)
    files = [place] if place.is_file() else Repository.around(place, ()).markdown_under(place)
    if skills := [real(file) for file in files if file.name == MAIN]:
        return skills
    raise InputError(f"`require-pins` names this path, and there is no {MAIN} there", path)
