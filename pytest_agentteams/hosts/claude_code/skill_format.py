"""What a skill for Claude Code has to get right."""

from collections.abc import Iterator, Set
from dataclasses import replace
from functools import partial
from pathlib import Path
from types import ModuleType

from ...core.catalogue import Tool
from ...core.chooser import Chooser
from ...core.host import Host, Setup
from ...skills.changes import FormatChanged, Releases
from ...skills.files.frontmatter import Frontmatter
from ...skills.files.repository import MAIN
from ...skills.format import (
    Args,
    Behaviour,
    ExampleHost,
    Flaw,
    Listing,
    Loader,
    Signs,
    SkillFormat,
    cut_at_comment,
    invalid_yaml,
)
from ...skills.prose.syntax import is_literal
from ...versions import numbers
from .catalogue import (
    BUNDLED_SKILLS,
    CATALOGUE,
    DROP_UNKNOWN_ARGUMENTS,
    LEGACY_CATALOGUE,
    LEGACY_VERSION,
    MORE_ARGUMENTS,
    NO_BROADCAST,
    SPAWNS,
    VERSION,
    covers,
    covers_legacy,
)
from .definitions import MAX_LISTING, TRUTHS, is_manual, keys_of
from .plugins import Layout
from .releases import CHANGES, old_type_of

SHORT_LISTING = 250
_ONLY_TRUE = frozenset({"true"})
_AFTERWARDS = "create the task, and then set it with `TaskUpdate`"
_INSIDE = "put it inside `message`, as in {to, message: {type, ...}}"


def _checks() -> list[ModuleType]:
    from . import plugin_checks, prose_checks, skill_checks  # only this host's skills need them

    return [skill_checks, prose_checks, plugin_checks]


def _build(setup: Setup, choose: Chooser) -> Host:
    from .host import ClaudeCode  # only a skill with a worked example needs the simulator

    return ClaudeCode(setup, choose)


def _build_legacy(setup: Setup, choose: Chooser) -> Host:
    from .legacy import LegacyClaudeCode  # only a skill with a worked example needs the simulator

    return LegacyClaudeCode(setup, choose)


def _listing(truths: Set[str], path: Path, front: Frontmatter) -> Listing:
    keys = keys_of(front)
    names = (path.parent.name if path.name == MAIN else path.stem, keys.get("name"))
    return Listing(tuple(name for name in names if isinstance(name, str)), is_manual(keys, truths))


def _minor_flaws(max_listing: int, front: Frontmatter) -> Iterator[Flaw]:
    """This host loads a skill whatever its frontmatter holds, so none of these is an error."""
    if front.error:
        if front.error_key != "argument-hint":  # as `[file] [line]`, which is its usual form
            yield invalid_yaml(front)
        return
    yield from cut_at_comment(front)
    listed = " ".join(str(front.data.get(key) or "") for key in ("description", "when_to_use"))
    if not listed.strip():
        message = "with no description, the model sees only the first line of the body"
        yield Flaw(message, "add a `description`")
    elif len(listed) > max_listing:
        message = f"the model sees only about {max_listing:,} characters of the description"
        yield Flaw(message, "shorten it", "description")


def _loader(max_listing: int, truths: Set[str]) -> Loader:
    return Loader(
        partial(_listing, truths),
        minor_flaws=partial(_minor_flaws, max_listing),
        name_clash="this host goes by the folder first",
        has_aliases=True,
        roots=(".claude/skills",),
        flat_roots=(".claude/commands",),
        home=".claude/skills",
        layout=Layout,
        bundled=BUNDLED_SKILLS,
    )


def _needed_before_implicit_teams(tool: str, args: Args) -> list[str]:
    if tool != "SendMessage":
        return []
    if args.get("type") in ("message", "shutdown_request"):
        return ["recipient"]
    return ["summary"] if isinstance(args.get("message"), str) else []


def _is_in_old_form(tool: Tool, args: Args) -> bool:
    """Whether a message's `type` stands beside its other arguments, and the tool has no such."""
    if tool.name != "SendMessage" or "type" not in args or "type" in tool.params:
        return False
    return bool(old_type_of(args)) or (not is_literal(args["type"]) and "recipient" in args)


def _in_full(tool: Tool) -> Tool:
    return tool.changed(params=[*tool.params.values(), *MORE_ARGUMENTS.get(tool.name, ())])


_CURRENT = SkillFormat(
    name="claude-code",
    version=VERSION,
    basis="observed",
    covers=covers,
    catalogue=replace(
        CATALOGUE, tools={name: _in_full(tool) for name, tool in CATALOGUE.tools.items()}
    ),
    signs=Signs(
        own={"TeamCreate", "TeamDelete", "TeammateIdle", "CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS"},
        likely={
            "SendMessage",
            "TaskCreate",
            "TaskUpdate",
            "TaskList",
            "TaskGet",
            "addBlockedBy",
            "subagent_type",
        },
        common={"shutdown_request", "team_name", "TaskStop"},
        rivals={
            "spawn_agent",
            "close_agent",
            "invoke_subagent",
            "manage_subagents",
            "runBoard",
            "synapse_brief",
        },
        title="claude",
    ),
    loader=_loader(MAX_LISTING, TRUTHS),
    invented={
        **dict.fromkeys(
            ("Broadcast", "broadcast", "BroadcastMessage", "SendBroadcast"), NO_BROADCAST
        ),
        **dict.fromkeys(
            ("TaskClaim", "TaskAssign", "TaskComplete", "TaskDelete"), "use `TaskUpdate`"
        ),
        **dict.fromkeys(("SpawnTeammate", "SpawnAgent", "TeamSpawn"), "use `Agent`, with a `name`"),
        **dict.fromkeys(
            ("WaitAgent", "TaskWait"), "end the turn; a teammate's mail starts the next"
        ),
    },
    words={"TaskCreated", "TaskCompleted"},
    partial={"Read", "Write", "Edit", "Glob", "Grep", "Bash", "Teammate"},
    strict={*CATALOGUE.tools, *LEGACY_CATALOGUE.tools} - {*DROP_UNKNOWN_ARGUMENTS},
    renamed={
        **dict.fromkeys(("target", "target_agent_id"), "to"),
        **dict.fromkeys(("text", "body"), "message"),
        **dict.fromkeys(
            ("blockedBy", "blocked_by", "dependsOn", "depends_on", "dependencies"), "addBlockedBy"
        ),
        "blocks": "addBlocks",
        "id": "taskId",
        "title": "subject",
        "assignee": "owner",
        "agent_type": "subagent_type",
        "Skill.name": "skill",
        **dict.fromkeys(("path", "file", "filename"), "file_path"),
        "old_str": "old_string",
        "new_str": "new_string",
        "Bash.cmd": "command",
    },
    advice={
        **{
            f"TaskCreate.{key}": _AFTERWARDS
            for key in ("owner", "status", "addBlockedBy", "blockedBy", "addBlocks")
        },
        **{
            f"SendMessage.{key}": _INSIDE for key in ("request_id", "approve", "reason", "feedback")
        },
        "SendMessage.type": "remove it; a protocol type goes inside `message`",
        "done": "use `completed`",
    },
    harmless={
        "Agent.team_name",
        "Agent.mode",
        "Agent.resume",
        "Agent.max_turns",
        *(f"{spawn}.description" for spawn in SPAWNS),
        "SendMessage.type",
        "SendMessage.summary",
    },
    obsolete={
        "Agent.max_turns",
        *(f"{tool}.team_name" for tool in ("SendMessage", "TaskCreate", "TaskUpdate", "TaskList")),
    },
    is_in_old_form=_is_in_old_form,
    shapes={
        frozenset({"type", "recipient"}): "SendMessage",
        frozenset({"type", "content", "summary"}): "SendMessage",
        frozenset({"taskId", "addBlockedBy"}): "TaskUpdate",
    },
    result_keys={"from", "timestamp", "success", "id", "agentId", "agent_id"},
    behaviour=Behaviour(
        "team-lead",
        wakes_only_on_mail=True,
        only_lead_spawns=True,
        timers=("ScheduleWakeup", "CronCreate", "Monitor"),
    ),
    checks=_checks,
    is_lead_only=lambda tool, args: tool == "TaskStop" or (tool in SPAWNS and "name" in args),
    example_host=ExampleHost(_build, "{}", ("addBlockedBy", "addBlocks")),
)

_LEGACY_EXAMPLES = ExampleHost(
    _build_legacy, "{}", ("addBlockedBy", "addBlocks"), (("TeamCreate", {"team_name": "example"}),)
)
_RELEASES = Releases(
    _CURRENT,
    sorted(
        (
            *CHANGES,
            FormatChanged("2.1.86", {"loader": _loader(MAX_LISTING, _ONLY_TRUE)}),
            FormatChanged("2.1.105", {"loader": _loader(SHORT_LISTING, _ONLY_TRUE)}),
            FormatChanged("2.1.178", {"example_host": _LEGACY_EXAMPLES}),
            FormatChanged("2.1.178", {"also_required": _needed_before_implicit_teams}),
            FormatChanged("2.1.218", {"loader": _loader(MAX_LISTING, _ONLY_TRUE)}),
        ),
        key=lambda change: numbers(change.since),
    ),
    basis="read from the package's declarations and changelog",
)
FORMATS = (
    _RELEASES.observed(VERSION, covers=covers),
    _RELEASES.observed(LEGACY_VERSION, covers=covers_legacy),
)
