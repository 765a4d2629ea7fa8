"""What calls ask for, what they do to files, and why they are refused."""

from ....core import events as ev
from ....core.events import Intent, Reason
from ....logs.history import Effect, History
from ....logs.reader import Json
from ..catalogue import LEGACY_CATALOGUE
from ..refusals import reason_of
from .transcript import Call

_DELEGATES = ("Workflow", "Monitor", "NotebookEdit")
_INERT = frozenset(
    {
        *("ToolSearch", "TodoWrite", "PushNotification", "SendUserFile", "WaitForMcpServers"),
        *("RemoteTrigger", "EndConversation", "ListMcpResourcesTool", "Artifact", "TaskOutput"),
        *("ListAgents", "KillShell", "Teammate", "StructuredOutput"),
    }
)
_HOST_FILES = ("/.claude/plans/", "/.claude/projects/")  # plans and memory are no one's work


def in_present_form(args: Json) -> Json:
    """Before 2.1.75, the arguments of `SendMessage` were `type`, `recipient` and `content`."""
    if "to" in args and "message" in args:
        return args
    kind = args.get("type")
    to = "*" if kind == "broadcast" else args.get("to", args.get("recipient", "team-lead"))
    if kind in ("message", "broadcast"):
        return {"to": to, "message": args.get("content", args.get("message"))}
    if isinstance(kind, str):
        return {"to": to, "message": {"type": kind, "approve": args.get("approve")}}
    return args


def went_to_an_inbox(move: Call, is_legacy: bool) -> bool:
    """Older releases accept mail for any name. For a subagent that they can reach, they say so."""
    said = str(move.result.get("message")).lower()
    return is_legacy and "resum" not in said and "queued" not in said


def refusal(move: Call) -> str | None:
    """A command that exits with an error has still run."""
    if move.error is not None:
        sentence = move.error.removeprefix("<tool_use_error>").removesuffix("</tool_use_error>")
        return None if sentence.startswith("Exit code") else sentence
    if move.result.get("success") is False:
        return str(move.result.get("error") or move.result.get("message", ""))
    return None


def reason_for(call: ev.Called, sentence: str) -> Reason:
    if call.tool == "TeamDelete" and "member" in sentence:
        return Reason.BLOCKED
    otherwise = Reason.INVALID if call.intent is Intent.SEND else Reason.OTHER
    return reason_of(sentence, otherwise)


def dropped_arguments(history: History, call: ev.Called, move: Call) -> list[str]:
    """Only those that are known to be dropped: the real tools take more than we model."""
    tool = history.host.catalogue.find(call.tool)
    if tool and call.intent is Intent.CREATE_TASK:
        return tool.unused(move.args)
    if tool and call.intent is Intent.SPAWN and call.subject:
        retired = LEGACY_CATALOGUE.tools["Agent"].params
        return [name for name in tool.unused(move.args) if name in retired]
    return []


def work(history: History, call: ev.Called, move: Call) -> None:
    path = call.subject or ""
    is_the_hosts = path.startswith("/") and any(folder in path for folder in _HOST_FILES)
    if call.intent is Intent.WRITE and is_the_hosts:
        return
    effect = Effect(
        created=move.result.get("type") == "create",
        replaced=move.result.get("originalFile"),
        cwd=move.cwd,
        failed=move.error is not None,
        delegates=call.intent is Intent.SPAWN or call.tool in _DELEGATES,
        is_inert=call.tool in _INERT,
    )
    history.work(call, move.args, effect)
