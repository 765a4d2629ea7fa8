"""How Codex shows mail and skills to a model. The prompts are our paraphrase."""

import re

from ...core.agent import Result
from ...core.events import USER, Mail, MailKind, Stop
from ...wire.prompting import Prompting
from ...wire.skill import SkillFolder
from .addresses import member_at, path_of
from .catalogue import SKILL_ROOTS
from .mail import ERRORED, message_type

_MAIL = re.compile(r"Message Type: (\w+)\nTask name: \S+\nSender: (\S+)\nPayload:\n(.*)", re.DOTALL)


class CodexPrompting(Prompting):
    """Mail has a heading, and a skill is listed by its path, without its description."""

    skill_root = SKILL_ROOTS[0]

    def introduce(self, member: str) -> str:
        return f"{super().introduce(member)} Your address is {path_of(member)}."

    def describe(self, skill: SkillFolder) -> str:
        return f"{self.skill_root}/{skill.folder}/SKILL.md"

    def show_mail(self, mail: Mail) -> str:
        is_note = mail.kind is MailKind.NOTICE and mail.stop is None
        if mail.sender == USER or is_note:
            return mail.text
        return (
            f"Message Type: {message_type(mail)}\nTask name: {path_of(mail.to)}\n"
            f"Sender: {path_of(mail.sender)}\nPayload:\n{mail.text}"
        )

    def read_mail(self, text: str, to: str, now: int) -> list[Mail]:
        match = _MAIL.match(text)
        if match is None:
            return super().read_mail(text, to, now)
        heading, sender, payload = match[1], member_at(match[2]), match[3]
        if heading == "FINAL_ANSWER":
            stop = Stop.ERROR if payload.startswith(ERRORED) else Stop.COMPLETED
            return [Mail(MailKind.NOTICE, sender, to, payload, stop)]
        kind = MailKind.PROMPT if heading == "NEW_TASK" else MailKind.MESSAGE
        return [Mail(kind, sender, to, payload)]

    def show_result(self, result: Result) -> str:
        return "" if result.ok and result.value is None else super().show_result(result)
