"""What calls do to files, and why they are refused."""

from ....core import events as ev
from ....core.events import Intent, Reason
from ....logs.story import Story
from ..catalogue import LEGACY_CATALOGUE
from .transcript import Call

# The host gives no codes.
_REASONS = {
    "No such tool available": Reason.UNKNOWN_TOOL,
    "InputValidationError": Reason.INVALID,
    "No agent named": Reason.UNKNOWN_MEMBER,
    "No task found": Reason.UNKNOWN_MEMBER,
    "Task not found": Reason.NOT_FOUND,
    "does not exist": Reason.NOT_FOUND,
    "Unknown skill": Reason.NOT_FOUND,
    "modified since read": Reason.STALE_FILE,
    "not been read yet": Reason.UNREAD_FILE,
    "cannot spawn": Reason.FORBIDDEN,
    "cannot stop": Reason.FORBIDDEN,
    "Only the team lead": Reason.FORBIDDEN,
}
_DELEGATES = ("Workflow", "Monitor", "NotebookEdit")
_HOST_FILES = ("/.claude/plans/", "/.claude/projects/")  # plans and memory are no one's work


def refusal(move: Call) -> str | None:
    """A command that exits with an error has still run."""
    if move.error is not None:
        sentence = move.error.removeprefix("<tool_use_error>").removesuffix("</tool_use_error>")
        return None if sentence.startswith("Exit code") else sentence
    if move.result.get("success") is False:
        return str(move.result.get("error") or move.result.get("message", ""))
    return None


def reason_for(call: ev.Called, sentence: str) -> Reason:
    otherwise = Reason.INVALID if call.intent is Intent.SEND else Reason.OTHER
    return next((reason for words, reason in _REASONS.items() if words in sentence), otherwise)


def dropped_arguments(story: Story, call: ev.Called, move: Call) -> list[str]:
    """Only those that are known to be dropped: the real tools take more than we model."""
    tool = story.profile.catalogue.find(call.tool)
    if tool and call.intent is Intent.CREATE_TASK:
        return tool.unused(move.args)
    if tool and call.intent is Intent.SPAWN and call.subject:
        retired = LEGACY_CATALOGUE.tools["Agent"].params
        return [name for name in tool.unused(move.args) if name in retired]
    return []


def work(story: Story, call: ev.Called, move: Call) -> None:
    catalogue, actor, args = story.profile.catalogue, call.actor, move.args
    if call.intent is Intent.READ:
        story.emit(ev.FileRead(actor, call.subject or ""))
    elif call.intent is Intent.WRITE:
        path, whole = call.subject or "", call.tool == "Write"
        old = move.result.get("originalFile") if whole else args.get("old_string")
        new = args.get("content" if whole else "new_string")
        created = move.result.get("type") == "create"
        if not (path.startswith("/") and any(folder in path for folder in _HOST_FILES)):
            story.write(ev.FileWritten(actor, path, created, whole, _text(old), _text(new)))
    elif call.intent is Intent.SKILL:
        story.emit(ev.SkillLoaded(actor, (call.subject or "").removeprefix("/")))
    elif call.intent is Intent.COMMAND:
        story.run_unseen(call)
        if move.error is None:
            story.follow_rm(call, move.cwd)
    elif (
        call.intent is Intent.SPAWN
        or call.tool in _DELEGATES
        or not (catalogue.find(call.tool) or call.tool in catalogue.others)
    ):
        story.run_unseen(call)


def _text(value: object) -> str | None:
    return value if isinstance(value, str) else None
