"""What a skill for Claude Code has to get right."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ...core.chooser import Chooser
from ...core.host import Host, Setup
from ...skills.files.frontmatter import Frontmatter
from ...skills.files.repository import MAIN
from ...skills.format import (
    Args,
    ExampleHost,
    Flaw,
    Listing,
    Loader,
    Signs,
    SkillFormat,
    cut_at_comment,
    invalid_yaml,
)
from .catalogue import (
    CATALOGUE,
    DROP_UNKNOWN_ARGUMENTS,
    LEGACY_CATALOGUE,
    LEGACY_VERSION,
    VERSION,
    covers,
    covers_legacy,
)
from .definitions import is_manual, keys_of

MAX_LISTING = 1536
NO_BROADCAST = "call `SendMessage` once for each teammate"
_AFTERWARDS = "create the task, and then set it with `TaskUpdate`"
_INSIDE = "put it inside `message`, as in {to, message: {type, ...}}"


def _build(setup: Setup, choose: Chooser) -> Host:
    from .host import ClaudeCode  # only a skill with a worked example needs the simulator

    return ClaudeCode(setup, choose)


def _build_legacy(setup: Setup, choose: Chooser) -> Host:
    from .legacy import LegacyClaudeCode  # only a skill with a worked example needs the simulator

    return LegacyClaudeCode(setup, choose)


def _listing(path: Path, front: Frontmatter) -> Listing:
    keys = keys_of(front)
    names = (path.parent.name if path.name == MAIN else path.stem, keys.get("name"))
    return Listing(tuple(name for name in names if isinstance(name, str)), is_manual(keys))


def _minor_flaws(front: Frontmatter) -> Iterator[Flaw]:
    """This host loads a skill whatever its frontmatter holds, so none of these is an error."""
    if front.error:
        yield invalid_yaml(front)
        return
    yield from cut_at_comment(front)
    listed = " ".join(str(front.data.get(key) or "") for key in ("description", "when_to_use"))
    if not listed.strip():
        message = "with no description, the model sees only the first line of the body"
        yield Flaw(message, "add a `description`")
    elif len(listed) > MAX_LISTING:
        message = f"the model sees only about {MAX_LISTING:,} characters of the description"
        yield Flaw(message, "shorten it", "description")


def _needs_summary(tool: str, args: Args) -> list[str]:
    is_text = tool == "SendMessage" and isinstance(args.get("message"), str)
    return ["summary"] if is_text else []


_CURRENT = SkillFormat(
    name="claude-code",
    version=VERSION,
    basis="observed",
    covers=covers,
    catalogue=CATALOGUE,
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
    ),
    loader=Loader(
        _listing,
        minor_flaws=_minor_flaws,
        name_clash="this host goes by the folder",
        roots=(".claude/skills",),
        flat_roots=(".claude/commands",),
        home=".claude/skills",
    ),
    removed={
        "TeamCreate": "remove it; the team is implicit, and a named `Agent` joins it",
        "TeamDelete": "remove it; send each teammate a `shutdown_request`",
    },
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
    words={"TaskCreated", "TaskCompleted", "TaskOutput", "TodoWrite"},
    partial={"Read", "Write", "Edit", "Glob", "Grep", "Bash"},
    strict={*CATALOGUE.tools, *LEGACY_CATALOGUE.tools} - {*DROP_UNKNOWN_ARGUMENTS},
    renamed={
        **dict.fromkeys(("recipient", "target", "target_agent_id"), "to"),
        **dict.fromkeys(("content", "text", "body"), "message"),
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
        "Agent.team_name": "remove it; there is one team, and it is implicit",
        "Agent.mode": "remove it; a teammate has the Lead's permission mode",
        "done": "use `completed`",
    },
    harmless={
        "Agent.team_name",
        "Agent.mode",
        "Agent.resume",
        "Agent.max_turns",
        "SendMessage.type",
    },
    shapes={
        frozenset({"type", "recipient"}): "SendMessage",
        frozenset({"type", "content", "summary"}): "SendMessage",
        frozenset({"taskId", "addBlockedBy"}): "TaskUpdate",
    },
    result_keys={"from", "timestamp", "success", "id", "agentId", "agent_id"},
    checks=f"{__package__}.skill_checks",
    is_lead_only=lambda tool, args: tool == "TaskStop" or (tool == "Agent" and "name" in args),
    example_host=ExampleHost(_build, "{}", ("addBlockedBy", "addBlocks")),
)

FORMATS = (
    _CURRENT,
    replace(
        _CURRENT,
        version=LEGACY_VERSION,
        covers=covers_legacy,
        catalogue=LEGACY_CATALOGUE,
        removed={},
        also_required=_needs_summary,
        example_host=ExampleHost(
            _build_legacy,
            "{}",
            ("addBlockedBy", "addBlocks"),
            (("TeamCreate", {"team_name": "example"}),),
        ),
    ),
)
