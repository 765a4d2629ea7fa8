"""What `agentteams init` learns of a folder, and what it adds to a pyproject.toml."""

import json
import re
import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ..errors import InputError, canonical
from ..files import MEGABYTE, read_exactly, write_text
from ..hosts.skill_formats import modelled_hosts
from ..project.detection import Clues
from ..project.discovery import Discovery
from ..skills.bundle import LOADED_BY_NAME
from ..skills.files.repository import MAIN, PIN_FILE
from ..skills.skill import Skill
from ..yamlfile import parse_yaml
from .selection import declaration, files_cited_by, select

_HEADER = re.compile(r"^\ufeff?[ \t]*\[[ \t]*tool\.agentteams[ \t]*\][^\r\n]*", re.MULTILINE)
_PIN_LIST = re.compile(r"require[-_]pins[ \t]*=[ \t]*\[", re.IGNORECASE)


def team_skills(folder: Path) -> dict[Path, str]:
    """Each skill or command under a folder that has pins or shows its host, with that host."""
    hosts, discovery = modelled_hosts(), Discovery()
    found = {}
    for path, repository in select([folder], discovery).skills.values():
        declared = declaration(path, repository, discovery)
        if declared.kind not in LOADED_BY_NAME or path.name == PIN_FILE:
            continue
        try:
            if is_pinned(path):
                pins = parse_yaml(repository.read(path.with_name(PIN_FILE)))
                label = pins.get("host", "") if isinstance(pins, dict) else ""
                found[path] = canonical(str(label)).partition("@")[0]
                continue
            skill = Skill.read(path, repository, declared.kind)
            if host := Clues(skill, declared.host).detect(hosts):
                found[path] = host
        except InputError:  # `check` will say what is wrong with it
            found[path] = ""
    return found


def is_pinned(skill: Path) -> bool:
    return skill.name == MAIN and skill.with_name(PIN_FILE).is_file()


def cited_files(folder: Path) -> list[list[Path]]:
    """For each protocol under a folder, the files that it cites, with links resolved."""
    cited = map(files_cited_by, Discovery().contents(folder).protocols)
    return [files for files in cited if files]


def add_table(path: Path, host: str) -> bool:
    """Add our table to a pyproject.toml. False if it is there already."""
    text = read_exactly(path, MEGABYTE) if path.exists() else ""
    try:
        if "agentteams" in _parsed(text).get("tool", {}):
            return False
        end = _line_end(text)
        if text:
            text += end if text.endswith("\n") else end * 2
        text += f'[tool.agentteams]{end}host = "{host}"{end}'
        _parsed(text)
    except (ValueError, TypeError, RecursionError) as error:
        raise InputError(f"cannot add [tool.agentteams]: {error}", path) from None
    write_text(path, text)
    return True


def require_pins(path: Path, skills: Sequence[str]) -> bool:
    """List more skills under `require-pins`. False if the file is laid out too unusually."""
    text = read_exactly(path, MEGABYTE)
    for edited in _with_entries(text, skills):
        try:
            table = _parsed(edited)["tool"]["agentteams"]
        except tomllib.TOMLDecodeError:
            continue
        lists = [value for key, value in table.items() if canonical(key) == "require-pins"]
        if len(lists) == 1 and skills[0] in lists[0]:
            write_text(path, edited)
            return True
    return False


def _with_entries(text: str, skills: Sequence[str]) -> Iterator[str]:
    """Texts that may be right: with the skills in a list that is there, or in a new one."""
    entries = ", ".join(json.dumps(skill, ensure_ascii=False) for skill in skills)
    for found in _PIN_LIST.finditer(text):
        yield f"{text[: found.end()]}{entries}, {text[found.end() :]}"
    for found in _HEADER.finditer(text):
        line = f"{_line_end(text)}require-pins = [{entries}]"
        yield text[: found.end()] + line + text[found.end() :]


def _parsed(text: str) -> dict[str, Any]:
    return tomllib.loads(text.removeprefix("\ufeff"))


def _line_end(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"
