"""How DSH shows mail and skills to a model. The prompts are our paraphrase."""

import re

from ...core.events import LEAD, Mail, MailKind, Stop
from ...wire.prompting import Prompting
from ...wire.skill import SkillFolder
from .skills import MAX_DESCRIPTION, PROJECT_ROOTS

_ENDINGS = {Stop.COMPLETED: "finished", Stop.ABORTED: "was interrupted", Stop.ERROR: "failed"}
_STOPS = {ending: stop for stop, ending in _ENDINGS.items()}
_CLOSING = "\nIts closing message:\n"
_MESSAGE = re.compile(r"Team message from (\S+):\n?(.*)", re.DOTALL)
_NOTICE = re.compile(rf"Background subagent (\S+) ({'|'.join(_STOPS)})\b")


class DshPrompting(Prompting):
    """DSH's wrapping of mail and skills."""

    skill_root = PROJECT_ROOTS[0]
    broken_json_ends_turn = True

    def introduce(self, member: str) -> str:
        waiting = " Wait for your teammates before you answer the user."
        return super().introduce(member) + (waiting if member == LEAD else "")

    def describe(self, skill: SkillFolder) -> str:
        return super().describe(skill)[:MAX_DESCRIPTION]

    def show_mail(self, mail: Mail) -> str:
        if mail.kind is MailKind.MESSAGE:
            return f"Team message from {mail.sender}:\n{mail.text}"
        if mail.stop is None:
            return mail.text
        closing = _CLOSING + mail.text if mail.text else ""
        ending = _ENDINGS[mail.stop]
        return f"Background subagent {mail.sender} {ending}, and is idle until messaged.{closing}"

    def read_mail(self, text: str, to: str, now: int) -> list[Mail]:
        if match := _MESSAGE.match(text):
            return [Mail(MailKind.MESSAGE, match[1], to, match[2])]
        if match := _NOTICE.match(text):
            closing = text.partition(_CLOSING)[2]
            return [Mail(MailKind.NOTICE, match[1], to, closing, _STOPS[match[2]])]
        return super().read_mail(text, to, now)
