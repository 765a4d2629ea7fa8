"""The runtime's configuration: a team, then the user's patch files, then what keeps a run safe."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ....files import write_text
from ..catalogue import CATALOGUE, LIMITS

LEAD_SESSION = "session-lead"
_GATES_PLUGIN = Path(__file__).resolve().parent / "assets" / "gates.mjs"
_LONGEST_TIMER = 2**31 - 1
_OFF = {
    "reaches the network": (
        "session-telemetry-otel",
        "session-log-deepseek",
        "plugin-package-inventory-deepseek",
        "tool-web",
        "web-search-deepseek",
        "web-deepseek-api",
        "web-fetch-http",
        "llm-pi-ai",
        "llm-deepseek-account",
        "deepseek-account",
        "otel",
        "plugin-manager",
    ),
    "runs a model's commands or code": (
        "tool-bash",
        "tool-pwsh",
        "tool-workflow",
        "workflow-ptc",
        "ptc-runtime",
    ),
    "asks a model for something other than a move": (
        "session-title-llm",
        "compaction-basic",
        "command-compact",
    ),
    "competes with the team's tools": (
        "tool-subagent",
        "tool-subagent-fork",
        "tool-subagent-control",
        "tool-subagent-list-agents",
    ),
}

Row = dict[str, Any]


def write_patches(
    folder: Path, limits: Mapping[str, int], theirs: Sequence[Path], url: str, logs: Path
) -> list[Path]:
    """The files in the order in which they apply. A later row overrides an earlier one."""
    first, last = folder / "team.patch.yml", folder / "safety.patch.yml"
    write_text(first, json.dumps(_team({**LIMITS, **limits}), ensure_ascii=False))
    write_text(last, json.dumps(_safety(folder, url, logs), ensure_ascii=False))
    return [first, *theirs, last]


def _team(limits: Mapping[str, int]) -> list[Row]:
    config = {
        "maxMembers": limits["members"],
        "maxTasks": limits["tasks"],
        "maxMessageBytes": limits["message_bytes"],
    }
    plugins = [
        {"id": "agent-team", "name": "@deepseek-ai/dsh-experimental-agent-team", "config": config},
        {"id": "tool-agent-team", "name": "@deepseek-ai/dsh-experimental-tool-agent-team"},
    ]
    return [
        {"id": "subagent", "config": {"maxActiveSubagents": limits["active"]}},
        {"insert": plugins},
    ]


def _safety(folder: Path, url: str, logs: Path) -> list[Row]:
    gates = {"lead": LEAD_SESSION, "folder": str(folder), "tools": list(CATALOGUE.tools)}
    return [
        *({"id": row, "disabled": True} for rows in _OFF.values() for row in rows),
        {"id": "llm-deepseek", "config": {"baseURL": url, "streamIdleTimeoutMs": _LONGEST_TIMER}},
        {"id": "agent-loop", "config": {"agents": [], "maxParallelToolCalls": 1}},
        # The gates plugin can see a file request in flight, but not a compression.
        {"id": "session-persistence-jsonl", "config": {"root": str(logs), "compression": "none"}},
        {"insert": [{"id": "gates", "name": _GATES_PLUGIN.as_uri(), "config": gates}]},
    ]
