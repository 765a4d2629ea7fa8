"""The `[tool.agentteams]` table of the nearest pyproject.toml."""

import tomllib
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, PositiveInt

from .errors import InputError, canonical
from .files import MEGABYTE, read_text, usable_paths
from .hosts import all_limits, find_host
from .rules import all_rules
from .rules.base import Severity
from .schema import Many, Schema, one_of
from .skills.checks import CHECKS
from .yamlfile import Document

Level = Annotated[
    str,
    BeforeValidator(lambda level: "off" if level is False else level),
    one_of("level", lambda: map(str, Severity)),
]


_Limit = Annotated[
    str, one_of("limit", all_limits), AfterValidator(lambda name: name.replace("-", "_"))
]


class Settings(Schema):
    host: str = "dsh"  # for scenarios that name none, and for the `team` fixture
    rules: dict[Annotated[str, one_of("rule", all_rules)], Level] = {}
    fakes: Many[Path] = ()  # more folders of fakes
    check_hosts: Many[str] = ()  # the host versions that skills are held to, if not `host`
    checks: dict[Annotated[str, one_of("check", lambda: CHECKS)], Level] = {}
    require_pins: Many[Path] = ()  # skills, or folders of them, that fail without pins
    catalogues: Many[Path] = ()  # of hosts that we do not model
    tools: Many[str] = ()  # the user's own, which no check questions
    skills: Many[str] = ()  # installed outside the repository
    limits: dict[_Limit, PositiveInt] = {}  # those of the user's installation


@usable_paths()
def load_settings(start: Path) -> Settings:
    candidates = (folder / "pyproject.toml" for folder in (start, *start.parents))
    path = next(filter(Path.is_file, candidates), None)
    if path is None:
        return Settings()
    table = _table(path)
    try:
        settings = Settings.parse(Document(table))
        find_host(settings.host)  # `check` knows more versions, and vets `check_hosts` itself
    except InputError as error:
        raise InputError(f"[tool.agentteams]: {error.message}", path) from None
    paths = {key: getattr(settings, key) for key in ("fakes", "catalogues", "require_pins")}
    placed = {key: tuple(path.parent / one for one in given) for key, given in paths.items()}
    for folder in placed["fakes"]:
        if not folder.is_dir():
            raise InputError(f"[tool.agentteams]: fakes: there is no folder {folder}", path)
    return settings.model_copy(update=placed)


def _table(path: Path) -> object:
    try:
        tools = tomllib.loads(read_text(path, MEGABYTE)).get("tool", {})
    except (ValueError, RecursionError) as error:
        raise InputError(f"invalid TOML: {error}", path) from None
    if not isinstance(tools, dict):
        raise InputError("`tool` should be a table", path)
    for name in tools.keys() - {"agentteams"}:
        if canonical(name).replace("-", "").removeprefix("pytest") == "agentteams":
            raise InputError(f"[tool.{name}] is not read; call it [tool.agentteams]", path)
    return tools.get("agentteams", {})
