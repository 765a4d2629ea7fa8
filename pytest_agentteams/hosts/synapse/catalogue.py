"""The delegation tools of Synapse 0.18.2, and the harness's tools that go with them."""

import json
import re

from ...core.catalogue import Catalogue, Param, Tool, Type
from ...core.events import Intent, Reason
from ...core.host import RefusalError
from ..dsh.catalogue import CATALOGUE as DSH

MCP_PREFIX = "mcp__synapse__"
CLAIM = "synapse_claim_and_brief"
SPAWN = "synapse_spawn"
STATUS = "synapse_spawn_status"
RENEW = "synapse_spawn_renew"
RELEASE = "synapse_spawn_release"
LIST = "synapse_spawn_list"
PROFILES = ("lean", "standard", "fat")

_AGENT, _JOB = Param("agent", required=True), Param("job", required=True)
_PROFILE = Param("profile", choices=PROFILES)
_CLAIM = (
    _AGENT,
    Param("task", required=True),
    _JOB,
    Param("target"),
    _PROFILE,
    Param("ttlMs", Type.NUMBER),
    Param("force", Type.BOOLEAN),
)
_PROOF = (_JOB, Param("owner", required=True), Param("token", Type.INTEGER, required=True))

_DELEGATION = (
    Tool(
        CLAIM,
        Intent.CREATE_TASK,
        "Lease a job and get the briefing for its doer. This starts nothing.",
        *_CLAIM,
        subject="job",
    ),
    Tool(
        SPAWN,
        Intent.SPAWN,
        "Lease a job and start its doer as a detached process, in one call.",
        *_CLAIM,
        Param("cli", choices=("cursor", "claude", "opencode")),
        Param("cwd"),
        Param("model"),
        subject="job",
    ),
    Tool(
        STATUS,
        Intent.STATUS,
        "Show the state of a spawn, or of a job's latest. This renews a lease that looks alive.",
        Param("spawnId"),
        Param("job"),
        shown=("spawnId", "job"),
    ),
    Tool(RENEW, Intent.OTHER, "Start a live lease's time again.", *_PROOF, subject="job"),
    Tool(
        RELEASE,
        Intent.UPDATE_TASK,
        "Free a job, and record the doer's answer as the summary of the run.",
        *_PROOF,
        Param("spawnId"),
        Param("episodeId"),
        Param("outcome", choices=("done", "failed", "abandoned")),
        Param("summary"),
        Param("refs", Type.STRINGS),
        subject="job",
        shown=("job", "outcome"),
    ),
    Tool(LIST, Intent.STATUS, "List the spawns that have not been marked as ended."),
)
# We know what these are for and not all of their arguments, so none is reported as dropped.
LENIENT = (
    Tool("synapse_list_agents", Intent.OTHER, "List the vault's agents."),
    Tool("synapse_history", Intent.OTHER, "List the runs that have been closed."),
    Tool(
        "synapse_brief",
        Intent.OTHER,
        "Get an agent's briefing, with no lease.",
        _AGENT,
        _PROFILE,
        Param("hub"),
        Param("task"),
        subject="agent",
    ),
    Tool("job_list", Intent.STATUS, "List background shell jobs. A doer is never one."),
    Tool("job_output", Intent.STATUS, "Read a shell job's output.", Param("job_id")),
    Tool("job_kill", Intent.OTHER, "Stop a shell job.", Param("job_id")),
)
_SUBAGENT = Tool(
    "subagent",
    Intent.SPAWN,
    "Launch a doer on a prompt. Only with run_in_background false does its answer come back.",
    Param("prompt", required=True),
    Param("description"),
    Param("run_in_background", Type.BOOLEAN),
    shown=("description",),
)
_WORK = [DSH.tools[name] for name in ("read", "write", "edit", "glob", "grep", "bash", "skill")]
_TOOLS = (*_DELEGATION, _SUBAGENT, *LENIENT, *_WORK)
_NOT_MODELLED = ("synapse_lint", "synapse_log", "synapse_recall")

CATALOGUE = Catalogue.of(
    *_TOOLS,
    others={
        *_NOT_MODELLED,
        *(MCP_PREFIX + name for name in _NOT_MODELLED),
        *DSH.others.difference(tool.name for tool in _TOOLS),
    },
    aliases={
        MCP_PREFIX + tool.name: tool.name for tool in _TOOLS if tool.name.startswith("synapse_")
    },
)

_REASONS = {
    "render-failed": Reason.UNKNOWN_MEMBER,
    "launch-failed": Reason.OTHER,
    "unknown-spawn": Reason.NOT_FOUND,
}


def error(code: str, **more: object) -> RefusalError:
    """Synapse's errors are JSON, so a model does see their codes."""
    return RefusalError(_REASONS[code], code, json.dumps({"error": code, **more}))


VERSION = "0.18.2"


def covers(version: str) -> bool:
    """Whether a version of the runtime is known to behave as `VERSION` does."""
    return bool(re.fullmatch(r"0\.18(\.2)?", version))
