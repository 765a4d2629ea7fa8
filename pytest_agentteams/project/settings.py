"""A project's settings: the `[tool.agentteams]` table of a pyproject.toml.

Every command reads them, so they are checked by hand: importing pydantic would cost more than
checking a skill does.
"""

import os
import re
import tomllib
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from ..errors import InputError, canonical, pick, unknown
from ..files import MEGABYTE, read_text, usable_paths
from ..hosts import all_limits, all_rules, find_host, parts_of, rules_of
from ..omissions import Omission, Weight

SETTINGS_FILE = "pyproject.toml"
_LEVELS = ("error", "warning", "off")
_OUR_TABLE = re.compile(
    rb"^[^#\n]*\btool\W+(?:pytest\W?)?agent[-_]?teams"
    rb"|^[ \t]*(?:pytest\W?)?agent[-_]?teams\s*[.=]\s*[{\w]",
    re.IGNORECASE | re.MULTILINE,
)


@dataclass(frozen=True)
class Settings:
    """What a project has set. Its paths are absolute."""

    host: str = "dsh"  # for scenarios that name none, and for the `team` fixture
    rules: Mapping[str, str] = field(default_factory=dict)  # their levels
    fakes: tuple[Path, ...] = ()  # more folders of fakes
    check_hosts: tuple[str, ...] = ()  # the host versions that skills are held to, if not `host`
    checks: Mapping[str, str] = field(default_factory=dict)  # their levels
    require_pins: tuple[Path, ...] = ()  # skills, or folders of them, that fail without pins
    exclude: tuple[Path, ...] = ()  # files and folders that `check` leaves out
    catalogues: tuple[Path, ...] = ()  # of hosts that we do not model
    tools: tuple[str, ...] = ()  # the user's own, which no check questions
    skills: tuple[str, ...] = ()  # installed outside the repository
    limits: Mapping[str, int] = field(default_factory=dict)  # those of the user's installation

    names_host: bool = False  # `host` was set, and is not just the default
    plugins: tuple[Path, ...] = ()  # only an option names them, as their hooks may be run
    path: Path | None = None
    text: str = field(default="", repr=False)

    def line_of(self, *keys: str) -> int | None:
        """The line of a key of our table, such as `line_of("checks", "bad-value")`."""
        return _line_of(self.text, keys)

    def excludes(self, path: Path) -> bool:
        return any(path.is_relative_to(excluded) for excluded in self.exclude)

    def turned_off(self, kind: Literal["rule", "check"]) -> list[Omission]:
        """A note for each rule, or each check, that is off."""
        levels = self.rules if kind == "rule" else self.checks
        return [
            Omission(
                kind,
                f"the {kind} {name} is off",
                Weight.NOTE,
                self.path,
                self.line_of(f"{kind}s", name),
            )
            for name, level in levels.items()
            if level == "off"
        ]


@usable_paths()
def load_settings(start: Path) -> Settings:
    """The settings that apply to a file or folder."""
    found = map(read_settings, settings_files(start))
    return next(filter(None, found), Settings())


def settings_files(start: Path) -> Iterator[Path]:
    """Where a path's settings may be, nearest first, up to the top of its Git work tree."""
    for folder in (start, *start.parents):
        yield folder / SETTINGS_FILE
        if os.path.lexists(folder / ".git"):
            return


def read_settings(path: Path) -> Settings | None:
    """None if there is no such file, or it lacks our table."""
    if not os.path.isfile(path):  # noqa: PTH113 (it never raises)
        return None
    try:
        text = read_text(path, MEGABYTE)
        table = _our_table(text)
    except InputError as error:
        # Another tool's file is not ours to judge: a template's need not even be TOML.
        if _OUR_TABLE.search(path.read_bytes().replace(b"\0", b"")):
            raise InputError(error.message, path, error.line) from None
        return None
    if table is None:
        return None
    values: dict[str, Any] = {}
    for key, given in table.items():
        name = canonical(key).replace("-", "_")
        try:
            if name in values:
                raise InputError(f"the key {name!r} is given twice")
            values[name] = _value(name, given, path.parent)
        except InputError as error:
            line = _line_of(text, [key])
            raise InputError(f"[tool.agentteams]: {error.message}", path, line) from None
    return Settings(**values, names_host="host" in values, path=path, text=text)


def _our_table(text: str) -> dict[str, Any] | None:
    try:
        tools = tomllib.loads(text).get("tool", {})
    except (ValueError, RecursionError) as error:
        raise InputError(f"invalid TOML: {error}") from None
    if not isinstance(tools, dict):
        raise InputError("`tool` should be a table")
    for name in tools.keys() - {"agentteams"}:
        if canonical(name).replace("-", "").removeprefix("pytest") == "agentteams":
            raise InputError(f"[tool.{name}] is not read; call it [tool.agentteams]")
    table = tools.get("agentteams")
    if table is not None and not isinstance(table, dict):
        raise InputError("[tool.agentteams] should be a table")
    return table


def _value(key: str, given: object, folder: Path) -> object:
    """One setting, checked. Tables of names are imported only for a project that uses them."""
    match key:
        case "host":
            if not isinstance(given, str):
                raise InputError("host should be one name; `check-hosts` takes several")
            # Only a version needs the host's simulator loaded. `check` vets `check_hosts` itself.
            if "@" in given:
                find_host(given)
            else:
                parts_of(given)
            return given
        case "check_hosts" | "tools" | "skills":
            return _texts(key, given)
        case "fakes" | "require_pins" | "exclude" | "catalogues":
            paths = tuple(Path(os.path.normpath(folder / text)) for text in _texts(key, given))
            for path in paths:
                if key == "fakes" and not path.is_dir():
                    raise InputError(f"fakes: there is no folder {path}")
            return paths
        case "rules":
            known = rules_of([])  # the hosts' own rules are loaded only if one may be meant
            if isinstance(given, dict) and not given.keys() <= known.keys():
                known = all_rules()
            return _by_name("rule", given, known, _level)
        case "checks":
            from ..hosts.skill_formats import all_checks

            return _by_name("check", given, all_checks(), _level)
        case "limits":
            limits = _by_name("limit", given, all_limits(), _limit)
            return {name.replace("-", "_"): limit for name, limit in limits.items()}
    keys = list(Settings.__annotations__)  # a file can set those that come before `names_host`
    raise InputError(unknown("key", key, keys[: keys.index("names_host")]))


def _texts(key: str, given: object) -> tuple[str, ...]:
    """A list of strings, which a lone one can stand for."""
    texts: list[Any] = given if isinstance(given, list) else [given]
    if not all(isinstance(text, str) and "\0" not in text for text in texts):
        raise InputError(f"{key} should be a list of strings")
    return tuple(texts)


def _by_name(
    what: str, given: object, known: Iterable[str], read: Callable[[object], object]
) -> dict[str, object]:
    if not isinstance(given, dict):
        raise InputError(f"{what}s should be a mapping of keys to values")
    values = {pick(what, name, known): read(value) for name, value in given.items()}
    if len(values) < len(given):
        raise InputError("two of these keys are spellings of the same name")
    return values


def _level(given: object) -> str:
    return "off" if given is False else pick("level", str(given), _LEVELS)


def _limit(given: object) -> int:
    if not re.fullmatch(r"[1-9][0-9]{0,17}", str(given)):
        raise InputError(f"a limit should be a whole number greater than 0, not {given!r}")
    return int(str(given))


def _line_of(text: str, keys: Iterable[str]) -> int | None:
    """tomllib keeps no positions, so each key is looked for after the one that holds it."""
    code = re.sub(r"(?m)(?:^|\s)#.*", lambda comment: "\n" * comment[0].count("\n"), text)
    code = code.lower().replace("_", "-")
    position = 0
    for key in ("tool", "agentteams", *keys):
        pattern = re.compile(rf"(?<![\w-]){re.escape(canonical(key))}[\"' \t]*[.=\]]")
        found = pattern.search(code, position)
        if found is None:
            return None
        position = found.end()
    return code.count("\n", 0, position) + 1
