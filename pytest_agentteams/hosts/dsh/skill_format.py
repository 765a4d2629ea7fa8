"""What a skill for DSH has to get right."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from types import ModuleType

from ...core.chooser import Chooser
from ...core.host import Host, Setup
from ...skills.files.frontmatter import Frontmatter
from ...skills.format import (
    AbsentResult,
    AbsentTool,
    Args,
    Behaviour,
    Codes,
    ExampleHost,
    Flaw,
    Limit,
    Listing,
    Loader,
    Signs,
    SkillFormat,
    cut_at_comment,
)
from . import older, validation
from .catalogue import CATALOGUE, LIMITS, NO_BROADCAST, REASONS, TIMEOUT, VERSION, covers
from .skills import MAX_DESCRIPTION, PROJECT_ROOTS, loaded, reasons_to_drop

MAX_BODY = 50_000

_NO_TEARDOWN = "remove it; a teammate just stops, and the team ends with the session"
_NO_NOTES = "a task has no notes; use `send_message`, or `edit` its description"
_NO_READY = "a pending task becomes ready by itself, once its blockers are completed"
_CHARACTERS = r"\s*(?:char|字|文字|자|zeichen|caract)"
_NO_UNIT = r"(?!\s*(?:s|sec\w*|min\w*|h|hours?|k|ki?b)\b|\s*[秒分*])"
_SHORTEST_WAIT, _LONGEST_WAIT = TIMEOUT.bounds or (0, 0)


def _checks() -> list[ModuleType]:
    from . import prose_checks, skill_checks  # only a skill for this host needs them

    return [skill_checks, prose_checks]


def _build(setup: Setup, choose: Chooser) -> Host:
    from .host import Dsh  # only a skill with a worked example needs the simulator

    return Dsh(setup, choose)


def _listing(path: Path, front: Frontmatter) -> Listing:
    skill = loaded(front)
    return Listing((skill.name,), skill.hidden) if skill else Listing(())


def _minor_flaws(front: Frontmatter) -> Iterator[Flaw]:
    if not loaded(front):
        return
    yield from cut_at_comment(front)
    if len(" ".join(front.data["description"].split())) > MAX_DESCRIPTION:
        message = f"the model sees only the first {MAX_DESCRIPTION} characters of the description"
        yield Flaw(message, "shorten it", "description")
    if "whenToUse" in front.data:
        message = "the model never sees `whenToUse`"
        yield Flaw(message, "say it in the description", "whenToUse")


def _is_lead_only(tool: str, args: Args) -> bool:
    return tool in ("spawn_teammate", "interrupt_agent") or args.get("action") == "reassign"


_CODES = Codes(
    known={code for code in REASONS if code}
    | {"TEAM_NOT_MEMBER", "TEAM_DISPOSED", "TEAM_DISPOSAL_TIMEOUT", "TEAM_INVALID_CONFIG"}
    | {"TEAM_PROVISIONING_CONFLICT"},
    pattern=r"(?:TEAM|FS)_[A-Z_]*[A-Z]",
    wrong={
        older.MAILBOX_FULL: "remove it; unread mail has no cap on this version",
    },
    are_hidden=True,
)

_LIMITS = (
    Limit(
        "teammates",
        LIMITS["members"],
        counted="teammates|members|队友|成员|チームメイト|メンバー|팀원|compañeros|coéquipiers"
        "|teammitglieder|mitglieder",
        setting="maxMembers",
        key="members",
        unset=16,
    ),
    Limit("active teammates", LIMITS["active"], setting="maxActiveSubagents", key="active"),
    Limit("tasks", LIMITS["tasks"], counted="tasks|任务|タスク", setting="maxTasks", key="tasks"),
    Limit(
        "a message's bytes",
        LIMITS["message_bytes"],
        setting="maxMessageBytes",
        key="message_bytes",
        unit=_NO_UNIT,
    ),
    Limit("a message's kilobytes", 66, field="messages?", unit=r"\s*ki?b"),
    Limit("a subject", validation.MAX_SUBJECT, field="subjects?", unit=_CHARACTERS),
    Limit(
        "a description", validation.MAX_TASK_DESCRIPTION, field="descriptions?", unit=_CHARACTERS
    ),
    Limit("`timeout_ms`", _LONGEST_WAIT, _SHORTEST_WAIT, field="`timeout_ms`", unit=_NO_UNIT),
)

_CURRENT = SkillFormat(
    name="dsh",
    version=VERSION,
    basis="observed",
    covers=covers,
    catalogue=CATALOGUE,
    signs=Signs(
        own={"spawn_teammate", *(name for name in CATALOGUE.tools if name.startswith("team_task"))},
        likely={"expected_revision", "write_scopes", "maxMembers"},
        common={"send_message", "list_agents", "wait_agent", "interrupt_agent", "followup_task"},
        rivals={
            *(
                "spawn_agent",
                "close_agent",
                "invoke_subagent",
                "manage_subagents",
                "define_subagent",
            ),
            *("team_create", "team_delete", "team_send_message", "team_status", "team_spawn"),
            *("team_shutdown_request", "read_inbox", "poll_inbox", "broadcast_message"),
            *("synapse_brief", "synapse_claim_and_brief", "addTask", "runBoard"),
            *("agent_teams_create", "agent_teams_add_member", "agent_teams_claim_task"),
        },
        title="dsh",
    ),
    loader=Loader(
        _listing,
        lambda path, front: reasons_to_drop(front),
        _minor_flaws,
        name_clash="this host goes by the name",
        max_body=MAX_BODY,
        roots=PROJECT_ROOTS,
        flat_roots=PROJECT_ROOTS,
        home=PROJECT_ROOTS[0],
        only_at_top=True,
    ),
    removed={
        "followup_task": AbsentTool(
            "use `send_message`, which now wakes its target", successor="send_message"
        )
    },
    invented={
        **dict.fromkeys(("spawn_agent", "create_teammate", "add_teammate"), "use `spawn_teammate`"),
        **dict.fromkeys(
            ("wait_teammate", "wait_for_agent", "wait_for_teammate"), "use `wait_agent`"
        ),
        **dict.fromkeys(("list_teammates", "list_members"), "use `list_agents`"),
        **dict.fromkeys(
            ("interrupt_teammate", "kill_agent", "stop_agent", "stop_teammate"),
            "use `interrupt_agent`",
        ),
        **dict.fromkeys(("claim_task", "complete_task", "assign_task"), "use `team_task_update`"),
        **dict.fromkeys(("broadcast", "broadcast_message", "team_broadcast"), NO_BROADCAST),
        **dict.fromkeys(("team_create", "create_team"), "remove it; the team is already there"),
        **dict.fromkeys(
            (
                "team_teardown",
                "teardown_team",
                "tear_down_team",
                "team_delete",
                "delete_team",
                "team_shutdown",
                "team_disband",
                "close_agent",
                "shutdown_teammate",
                "remove_teammate",
            ),
            _NO_TEARDOWN,
        ),
    },
    renamed={
        **dict.fromkeys(("to", "recipient", "name", "agent", "teammate"), "target"),
        **dict.fromkeys(("content", "text", "body"), "message"),
        **dict.fromkeys(
            ("depends_on", "dependencies", "deps", "blockers", "addBlockedBy"), "blocked_by"
        ),
        **dict.fromkeys(("scopes", "scope", "paths", "files"), "write_scopes"),
        **dict.fromkeys(("revision", "rev", "version"), "expected_revision"),
        **dict.fromkeys(("id", "task"), "task_id"),
        "title": "subject",
        "assignee": "owner",
        "timeout": "timeout_ms",
        "path": "file_path",
        "skill.skill": "name",
        "team_task_update.status": "action",
    },
    advice={
        "spawn_teammate.model": "remove it; a teammate always gets the Lead's model",
        "team_task_create.owner": "create the task, and then `reassign` it",
        "team_task_update.status": "give an `action`, such as claim or complete",
        "team_task_update.ready": _NO_READY,
        **{f"team_task_update.{key}": _NO_NOTES for key in ("note", "notes", "reason", "comment")},
        **dict.fromkeys(("ready", "set_ready", "unblock"), _NO_READY),
        **dict.fromkeys(("done", "finish"), "use `complete`, or `completed` in a filter"),
        "assign": "use `reassign`",
    },
    harmless={"spawn_teammate.description", "team_task_create.description"},
    shapes={frozenset({"expected_revision"}): "team_task_update"},
    result_keys={
        "writeScopeWarnings",
        "ownerName",
        "diagnostics",
        "timedOut",
        "nextCursor",
        "sent",
    },
    behaviour=Behaviour(
        "lead", wakes_only_on_mail=True, only_lead_spawns=True, timers=("wait_agent",)
    ),
    checks=_checks,
    is_lead_only=_is_lead_only,
    codes=_CODES,
    limits=_LIMITS,
    absent_results=(
        AbsentResult(
            r"(?i:deliver|send|sent|messag|消息|投递)[^.\n]{0,80}?[`\"](queued)[`\"]"
            r"|`(queued)`(?=[^.\n]{0,60}(?:deliver|send|messag|durable|消息|投递))|\bmessageId\b",
            "a message has no id and is never `queued` on this version",
            "`send_message` returns only {sent: true}; cite task ids",
        ),
    ),
    example_host=ExampleHost(_build, "task-{}", ("blocked_by",)),
)


def _older(version: str) -> SkillFormat:
    return replace(
        _CURRENT,
        version=version,
        basis="read from source",
        covers=lambda asked: bool(re.fullmatch(rf"{re.escape(version)}(-?[a-z]+\.?\d+)?", asked)),
        codes=Codes(_CODES.known | _CODES.wrong.keys(), _CODES.pattern),
        absent_results=(),
    )


FORMATS = (
    _CURRENT,
    replace(_older("0.1.5"), catalogue=older.CATALOGUE_0_1_5),  # its board has the same rules
    replace(_older("0.1.1"), catalogue=older.CATALOGUE_0_1_1, removed={}, example_host=None),
)
