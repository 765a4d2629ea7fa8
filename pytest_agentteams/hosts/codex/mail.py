"""The kinds of mail that Codex tells apart."""

from ...core.events import Mail, MailKind

ERRORED = "Agent errored:"  # how the final answer of a failed turn starts


class FollowUp(Mail):
    """A further task: the one kind of message that wakes a child."""


def message_type(mail: Mail) -> str:
    """As the heading of the mail has it."""
    if mail.kind is MailKind.NOTICE:
        return "FINAL_ANSWER"
    is_task = mail.kind is MailKind.PROMPT or isinstance(mail, FollowUp)
    return "NEW_TASK" if is_task else "MESSAGE"
