"""Where scenarios are, and which of them a name, family, file or folder selects."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

from ..errors import InputError, canonical, unknown
from ..files import expand_home, shipped, usable_paths
from ..project.discovery import PROTOCOL_SUFFIXES, SCENARIO_SUFFIXES, Discovery

SUFFIXES = SCENARIO_SUFFIXES
LIBRARY = shipped("scenarios")


def is_scenario(path: Path) -> bool:
    """Whether it is a file that can be played: a scenario or a protocol."""
    return path.name.lower().endswith(SUFFIXES) or is_protocol(path)


def is_protocol(path: Path) -> bool:
    return path.name.lower().endswith(PROTOCOL_SUFFIXES)


def name_of(path: Path) -> str:
    return path.name.rsplit(".", 2 if is_scenario(path) else 1)[0]


def in_library(path: Path) -> bool:
    return path.resolve().is_relative_to(LIBRARY)


def scenarios_under(folder: Path) -> list[Path]:
    return Discovery().contents(folder).playable


@cache
def library() -> tuple[Path, ...]:
    return tuple(sorted(LIBRARY.glob("*/*.scenario.yaml")))


@usable_paths()
def select(wanted: str, here: Path, project: Path) -> list[Path]:
    """A file or folder if `here` has it; else a name or family, ours before the project's."""
    path = here / expand_home(wanted)
    if path.is_file():
        return [path.resolve()]
    if path.is_dir() and (found := scenarios_under(path.resolve())):
        return found
    found = _labelled(wanted, library())
    if found:
        return found
    if path.is_dir():
        raise InputError(f"there is no *{SUFFIXES[0]} file under {path}")
    own = scenarios_under(project)
    if found := _labelled(wanted, own):
        return found
    names = dict.fromkeys(label for file in (*library(), *own) for label in _labels(file)[:2])
    raise InputError(unknown("scenario, family or path", wanted, names))


def _labelled(wanted: str, paths: Iterable[Path]) -> list[Path]:
    return [path for path in paths if canonical(wanted) in _labels(path)]


def _labels(path: Path) -> tuple[str, str, str]:
    """Its family, which is the folder that it is in; its name; and the two together."""
    family, name = canonical(path.parent.name), canonical(name_of(path))
    return family, name, f"{family}/{name}"
