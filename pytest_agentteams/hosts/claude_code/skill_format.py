"""What a skill for Claude Code has to get right."""

import re
from collections.abc import Iterator, Mapping, Set
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path

from ...core.chooser import Chooser
from ...core.host import Host, Setup
from ...errors import InputError
from ...skills.files.frontmatter import Frontmatter
from ...skills.files.repository import MAIN, Repository
from ...skills.findings import ERROR, WARNING, Problem
from ...skills.format import Args, Board, Listing, Loader, Signs, SkillFormat, Spawn
from ...skills.front_checks import cut_at_comment, invalid_yaml, name_mismatch
from .catalogue import (
    CATALOGUE,
    DROP_UNKNOWN_ARGUMENTS,
    FORMS,
    LEAD_ADDRESS,
    LEGACY_CATALOGUE,
    LEGACY_VERSION,
    VERSION,
    covers,
    covers_legacy,
)
from .definitions import READ_ONLY_TYPES, AgentType, agent_types, is_manual, keys_of
from .names import RESERVED, name_problem

MAX_LISTING = 1536
_NO_BROADCAST = "call `SendMessage` once for each teammate"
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


def _load_problems(path: Path, front: Frontmatter) -> Iterator[Problem]:
    """This host loads a skill whatever its frontmatter holds, so none of these is an error."""
    if front.error:
        yield invalid_yaml(front)
        return
    yield from name_mismatch(path, front, "this host goes by the folder")
    yield from cut_at_comment(front)
    listed = " ".join(str(front.data.get(key) or "") for key in ("description", "when_to_use"))
    if not listed.strip():
        message = "with no description, the model sees only the first line of the body"
        yield Problem("frontmatter", message, "add a `description`", severity=WARNING)
    elif len(listed) > MAX_LISTING:
        message = f"the model sees only about {MAX_LISTING:,} characters of the description"
        yield Problem("frontmatter", message, "shorten it", "description", WARNING)


def _values(
    reserved: tuple[str, ...], tool: str, args: Args, spawned: Set[str]
) -> Iterator[Problem]:
    if tool == "Agent" and "name" in args and (why := name_problem(args["name"], reserved)):
        yield Problem("bad-value", f'the name "{args["name"]}" is refused', why, "name")
    if number := re.fullmatch(r"(?:#|task-)(\d+)", args.get("taskId", "")):
        yield Problem(
            "bad-value", f'no task has the id "{number[0]}"', f'write "{number[1]}"', "taskId"
        )
    if tool == "TaskStop" and args.get("task_id", "").isdigit():
        yield Problem(
            "bad-value", "`TaskStop` takes no board id", "give the teammate's name", "task_id"
        )
    if tool == "SendMessage":
        yield from _address_problems(args.get("to", ""), spawned)
        yield from _message_problems(args.get("message"), args.get("to"))


def _address_problems(to: str, spawned: Set[str]) -> Iterator[Problem]:
    nobody = Problem(
        "bad-value", f'no member is named "{to}"', f'the Lead is "{LEAD_ADDRESS}"', "to"
    )
    if to in spawned:
        return
    if to.lower() in ("*", "all", "everyone", "broadcast"):
        yield Problem(
            "bad-value", f'there is no broadcast, so "{to}" reaches nobody', _NO_BROADCAST, "to"
        )
    elif "@" in to:
        yield nobody._replace(fix="write the bare name")
    elif to.lower() in ("lead", "leader", "team_lead", "teamlead"):
        yield nobody
    elif to.lower() in ("orchestrator", "coordinator"):  # another skill may spawn one
        yield nobody._replace(message=f'"{to}" does not reach the Lead', severity=WARNING)


def _message_problems(message: object, to: str | None) -> Iterator[Problem]:
    kind = message.get("type") if isinstance(message, Mapping) else None
    if isinstance(kind, str) and re.fullmatch(r"[a-z_]+", kind) and kind not in FORMS:
        fix = f"send plain text, or use {', '.join(FORMS)}"
        yield Problem("bad-value", f'a message cannot have the type "{kind}"', fix, "message")
    if kind == "shutdown_response" and to not in (None, LEAD_ADDRESS):
        fix = f'send it to "{LEAD_ADDRESS}"'
        yield Problem("bad-value", "a `shutdown_response` goes only to the Lead", fix, "to")


def _role_problems(spawn: Spawn) -> Iterator[Problem]:
    kind, key = spawn.args.get("subagent_type"), "subagent_type"
    if not isinstance(kind, str) or ":" in kind:  # a plugin's, which is installed elsewhere
        return
    types = _agent_types(spawn.repository)
    if kind in READ_ONLY_TYPES and "name" in spawn.args:
        message = f"a named `{kind}` agent is a teammate with full write access"
        yield Problem(
            "role-mismatch", message, "use an agent file that lists its `tools`", key, WARNING
        )
    elif kind not in types and "name" in spawn.args:
        message = f"no agent file here defines `{kind}`; without one, it is a general teammate"
        yield Problem("role-mismatch", message, f"add .claude/agents/{kind}.md", key, WARNING)
    elif "name" in spawn.args and types[kind].lists_skills and "Skill" not in spawn.needs:
        message = f"a teammate does not get the `skills` that the agent type `{kind}` lists"
        yield Problem("role-mismatch", message, "have the prompt load them", key, WARNING)
    for tool in sorted(spawn.needs):
        if not types.get(kind, AgentType()).has(tool):
            message = f"the prompt needs `{tool}`, which the agent type `{kind}` does not have"
            yield Problem("role-mismatch", message, f"add {tool} to its `tools`", key, ERROR)


@lru_cache(maxsize=8)
def _agent_types(repository: Repository) -> Mapping[str, AgentType]:
    """Those of the project and of its plugins, read as the simulated host reads them."""
    found = [
        path
        for path in repository.markdown
        if "agents" in path.relative_to(repository.root).parts[:-1]
    ]
    texts = []
    for path in (*found, *repository.markdown_under(repository.root / ".claude/agents")):
        with suppress(InputError):
            texts.append(repository.read(path))
    return agent_types(texts)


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
        _listing, _load_problems, (".claude/skills",), (".claude/commands",), ".claude/skills"
    ),
    removed={
        "TeamCreate": "remove it; the team is implicit, and a named `Agent` joins it",
        "TeamDelete": "remove it; send each teammate a `shutdown_request`",
    },
    invented={
        **dict.fromkeys(
            ("Broadcast", "broadcast", "BroadcastMessage", "SendBroadcast"), _NO_BROADCAST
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
    values=partial(_values, RESERVED),
    is_lead_only=lambda tool, args: tool == "TaskStop" or (tool == "Agent" and "name" in args),
    role_problems=_role_problems,
    board=Board(_build, "{}", ("addBlockedBy", "addBlocks")),
)

FORMATS = (
    _CURRENT,
    replace(
        _CURRENT,
        version=LEGACY_VERSION,
        covers=covers_legacy,
        catalogue=LEGACY_CATALOGUE,
        removed={},
        values=partial(_values, ()),
        also_required=_needs_summary,
        board=Board(
            _build_legacy,
            "{}",
            ("addBlockedBy", "addBlocks"),
            (("TeamCreate", {"team_name": "example"}),),
        ),
    ),
)
