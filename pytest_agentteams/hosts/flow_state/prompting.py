"""How flow-state shows things to a model. The prompts are our paraphrase."""

import json

from ...core.events import LEAD, Mail, MailKind
from ...wire.prompting import Prompting

_BRIEF = "\n\nThe task in full: "


class FlowStatePrompting(Prompting):
    """flow-state's wrapping of a worker's task."""

    def introduce(self, member: str) -> str:
        if member != LEAD:
            return f"You are {member}. Do the task that you are given, and reply with its result."
        return "You coordinate agents through a task board."

    def show_mail(self, mail: Mail) -> str:
        return mail.text + (_BRIEF + json.dumps(mail.frame) if mail.frame else "")

    def read_mail(self, text: str, to: str, now: int) -> list[Mail]:
        goal, found, rest = text.rpartition(_BRIEF)
        if not found:
            return super().read_mail(text, to, now)
        return [Mail(MailKind.PROMPT, LEAD, to, goal, frame=json.loads(rest))]
