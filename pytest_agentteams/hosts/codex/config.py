"""How a session is set up: a scenario's or a protocol's `config`, and the roles in its files."""

import re
import tomllib
from collections.abc import Mapping
from typing import NamedTuple

from ...schema import Schema

_ROLE_FILE = re.compile(r"(~/)?\.codex/agents/[^/]+\.toml")
_BUILT_IN_ROLES = ("default", "explorer", "worker")


class CodexConfig(Schema):
    """The two settings that decide what becomes of a Lead that ends its turn."""

    wake_on_agent_messages: bool = False  # Codex's unfinished feature of that name
    exec: bool = False  # as under `codex exec`, the program exits when the Lead stops


class Role(NamedTuple):
    """An `agent_type`. Its `sandbox_mode` is left out, since it has no effect on a child."""

    instructions: str = ""
    model: str = ""


def roles_in(files: Mapping[str, str]) -> dict[str, Role]:
    """Codex ignores a file that is broken or has no instructions."""
    roles = dict.fromkeys(_BUILT_IN_ROLES, Role())
    for path in filter(_ROLE_FILE.fullmatch, files):
        try:
            role = tomllib.loads(files[path])
            roles[role["name"]] = Role(str(role["developer_instructions"]), role.get("model", ""))
        except (ValueError, KeyError, TypeError, RecursionError):
            continue
    return roles
