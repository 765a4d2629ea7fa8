"""What a skill for Codex has to get right.

The model decides which set of tools a session gets. A version stands for the set of its default
model, and `-v1` or `-v2` after it asks for the other, as in `codex@0.177.4-v1` or just `codex@v1`.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from types import ModuleType

from ...core.catalogue import Catalogue, Param, Type
from ...skills.changes import Change, Releases
from ...skills.format import AbsentTool, Args, Conversion, Signs, SkillFormat
from ...versions import numbers
from . import releases
from .catalogue import CATALOGUE, TEAM_TOOLS, VERSION
from .loader import LOADER

_SPAWN, *_OTHER_TOOLS = TEAM_TOOLS
_UNLISTED = (Param("service_tier"), Param("environment_ids", Type.ANY))
_V1 = {tool.name: tool for tool in releases.V1_TOOLS}
_OLD_WAIT = _V1["wait_agent"].changed(params=[Param("ids", Type.STRINGS)])
_OTHERS = {"apply_patch", "exec_command", "list_agent_models", *CATALOGUE.others} - {"wait"}
_NAMES_SET = r"(?<![a-z0-9./])v{0}\b(?![./]\w)|agentv{0}"
# A skill that serves both sets without naming them makes the older tools conditional.
_OLD_TOOL = "(?:close_agent|send_input|resume_agent)"
_GUARD = (
    r"(?:\b(?:if|when|whenever|where|whichever)\b[^.,]{0,60}"
    r"\b(?:available|expose[sd]|support(?:s|ed)|offer(?:s|ed)|exists|tool list)"
    r"|\b(?:older|earlier|legacy) (?:codex|build|release|version|host|runtime|model))"
)
_GUARDED = f"{_OLD_TOOL}[^.]{{0,120}}{_GUARD}|{_GUARD}[^.]{{0,120}}{_OLD_TOOL}"
_ON_V1 = "; if the skill is for a model with the v1 tools, check it as codex@v1"


def _checks() -> list[ModuleType]:
    from . import skill_checks  # only a skill for this host needs them

    return [skill_checks]


def _tool_set(version: str) -> tuple[str, str]:
    """The release and the set that a version asks for. The set is empty if there was none."""
    if version in ("v1", "v2"):
        return VERSION, version
    release, _, wanted = version.partition("-")
    usual = "v2" if numbers(release) >= numbers(releases.V2_BY_DEFAULT) else "v1"
    first = {"v1": releases.FIRST_V1, "v2": releases.FIRST_V2}.get(wanted or usual)
    return release, (wanted or usual) if first and numbers(release) >= numbers(first) else ""


def _with_history(newest: SkillFormat, tools: str, changes: Sequence[Change]) -> SkillFormat:
    table = Releases(newest, changes, basis="read from the schemas that its releases sent")
    observed = table.observed(VERSION, covers=lambda version: _tool_set(version)[1] == tools)

    @cache
    def derive(version: str) -> SkillFormat:
        release = _tool_set(version)[0]
        found = observed if release == VERSION else observed.as_of(release)
        is_usual = _tool_set(release)[1] == tools
        return replace(found, version=release if is_usual else f"{release}-{tools}", derive=derive)

    return derive(tools)


def _message_or_items(tool: str, args: Args) -> list[str]:
    return ["message"] if tool in ("spawn_agent", "send_input") and "items" not in args else []


_V2_FORMAT = SkillFormat(
    name="codex",
    version=VERSION,
    basis="observed",
    covers=VERSION.__eq__,
    catalogue=Catalogue.of(
        _SPAWN.changed(params=[*_SPAWN.params.values(), *_UNLISTED]), *_OTHER_TOOLS, others=_OTHERS
    ),
    signs=Signs(
        own={"fork_turns", "multi_agent_v2", "spawn_agents_on_csv", "report_agent_job_result"},
        likely={"spawn_agent", "close_agent", "send_input", "resume_agent", "fork_context"},
        common={"Codex", *(tool.name for tool in _OTHER_TOOLS)},
        rivals={"spawn_teammate", "team_task_create", "team_task_update", "invoke_subagent"},
        title="codex",
    ),
    not_for=f"{_NAMES_SET.format(1)}|{_GUARDED}",
    loader=LOADER,
    removed={
        "send_input": AbsentTool(f"use `followup_task`{_ON_V1}", _V1["send_input"]),
        "resume_agent": AbsentTool("use `followup_task`, which reloads", _V1["resume_agent"]),
        "wait": AbsentTool("use `wait_agent`, which takes only `timeout_ms`", _OLD_WAIT),
        "spawn_agents_on_csv": AbsentTool("call `spawn_agent` for each row"),
        "report_agent_job_result": AbsentTool(releases.NO_JOBS),
    },
    invented=dict.fromkeys(("kill_agent", "stop_agent"), "use `interrupt_agent`"),
    strict={tool.name for tool in TEAM_TOOLS} | {"assign_task", "close_agent"},
    renamed={
        **dict.fromkeys(("id", "agent_id", "to", "recipient"), "target"),
        **dict.fromkeys(("prompt", "content", "text"), "message"),
        "spawn_agent.name": "task_name",
        "subagent_type": "agent_type",
        "timeout": "timeout_ms",
    },
    converted={"spawn_agent.fork_context": Conversion("fork_turns", {False: "none", True: "all"})},
    advice={
        "spawn_agent.fork_context": 'write `fork_turns`, as "none" for false or "all" for true',
        "wait_agent.ids": "remove it; any mail ends the wait",
        "send_message.interrupt": "call `interrupt_agent`, and then `followup_task`",
        **{f"{tool.name}.items": "put the text in `message`" for tool in TEAM_TOOLS if tool.text},
    },
    obsolete={"wait_agent.ids"},
    result_keys={"agent_name", "agent_status", "previous_status", "timed_out", "nickname"},
    features=frozenset({"v2"}),
    checks=_checks,
)
_V1_FORMAT = replace(
    _V2_FORMAT,
    catalogue=Catalogue.of(*releases.V1_TOOLS, others=_OTHERS),
    not_for=_NAMES_SET.format(2),
    removed={
        **dict.fromkeys(("send_message", "followup_task"), AbsentTool("use `send_input`")),
        "interrupt_agent": AbsentTool("use `close_agent`, or `send_input` with `interrupt`"),
        "list_agents": AbsentTool("keep the ids that `spawn_agent` returns"),
    },
    invented={},
    strict=frozenset(),
    renamed={"prompt": "message", "agent_id": "target", "timeout": "timeout_ms"},
    converted={"spawn_agent.fork_turns": Conversion("fork_context", {"none": False, "all": True})},
    advice={
        "spawn_agent.task_name": "remove it; address the child by the id that the call returns",
        "spawn_agent.fork_turns": "write `fork_context`, as true or false",
    },
    obsolete=frozenset(),
    also_required=_message_or_items,
    features=frozenset(),
)

FORMATS = (
    _with_history(_V2_FORMAT, "v2", releases.V2_CHANGES),
    _with_history(_V1_FORMAT, "v1", releases.V1_CHANGES),
)
