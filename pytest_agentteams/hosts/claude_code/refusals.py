"""How Claude Code refuses a call. It gives no codes, so a refusal is known by its words."""

from enum import Enum
from typing import Any

from ...core.events import Reason
from ...core.host import RefusalError
from ..toolkit import View


class Phrase(Enum):
    """The words that mark a kind of refusal, in a real log and on the simulated host alike."""

    HOOK_FEEDBACK = "hook feedback", Reason.HOOK  # first, since a hook's own words follow
    HOOK_ERROR = "hook error", Reason.HOOK
    UNKNOWN_TOOL = "No such tool available", Reason.UNKNOWN_TOOL
    BAD_INPUT = "InputValidationError", Reason.INVALID
    UNKNOWN_AGENT = "No agent named", Reason.UNKNOWN_MEMBER
    NOTHING_TO_STOP = "No task found", Reason.UNKNOWN_MEMBER
    UNKNOWN_TASK = "Task not found", Reason.NOT_FOUND
    MISSING = "does not exist", Reason.NOT_FOUND
    UNKNOWN_SKILL = "Unknown skill", Reason.NOT_FOUND
    STALE_FILE = "modified since read", Reason.STALE_FILE
    UNREAD_FILE = "not been read yet", Reason.UNREAD_FILE
    CANNOT_SPAWN = "cannot spawn", Reason.FORBIDDEN
    CANNOT_STOP = "cannot stop", Reason.FORBIDDEN
    LEAD_ONLY = "Only the team lead", Reason.FORBIDDEN

    def __init__(self, words: str, reason: Reason) -> None:
        self.words = words
        self.reason = reason

    def error(self, before: str = "", after: str = "") -> RefusalError:
        return RefusalError(self.reason, None, f"{before}{self.words}{after}")

    def soft_error(self, after: str = "", **more: Any) -> "SoftError":
        return SoftError(self.reason, f"{self.words}{after}", **more)


def reason_of(sentence: str, otherwise: Reason) -> Reason:
    """Why the real host refused, as far as its sentence tells."""
    return next((phrase.reason for phrase in Phrase if phrase.words in sentence), otherwise)


class SoftError(RefusalError):
    """An ordinary result that says `success: false`. It counts as a refusal all the same."""

    def __init__(self, reason: Reason, sentence: str, key: str = "message", **more: Any) -> None:
        super().__init__(reason, None, sentence)
        self.result: View = {"success": False, key: sentence, **more}
