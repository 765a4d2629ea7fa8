"""How Claude Code shows mail and skills to a model. The prompts are our paraphrase."""

import json
from collections.abc import Mapping

from ...core.agent import Call, Result
from ...core.events import USER, Mail, MailKind, Stop
from ...wire.prompting import Prompting
from ...wire.skill import SkillFolder
from .catalogue import LEAD_ADDRESS
from .logs.mail import IDLE, frame_in, letters_in
from .names import address

MAX_DESCRIPTION = 1536


class ClaudeCodePrompting(Prompting):
    """Claude Code's wrapping of mail and skills."""

    skill_root = ".claude/skills"

    def introduce(self, member: str) -> str:
        addresses = f"Only SendMessage reaches another member. The Lead is `{LEAD_ADDRESS}`."
        return f"{super().introduce(member)} {addresses}"

    def describe(self, skill: SkillFolder) -> str:
        description = super().describe(skill) or skill.body.partition("\n")[0]
        return f"{description} {skill.frontmatter.get('when_to_use', '')}".strip()[:MAX_DESCRIPTION]

    def show_mail(self, mail: Mail) -> str:
        if mail.sender == USER:
            return mail.text
        body = json.dumps(dict(mail.frame), ensure_ascii=False) if mail.frame else mail.text
        return (
            f'<teammate-message teammate_id="{address(mail.sender)}">\n{body}\n</teammate-message>'
        )

    def read_mail(self, text: str, to: str, now: int) -> list[Mail]:
        letters = [_as_mail(sender, to, body, now) for sender, body in letters_in(text)]
        return letters or super().read_mail(text, to, now)

    def after_result(self, call: Call, result: Result, bodies: Mapping[str, str]) -> str | None:
        if call.tool != "Skill" or not result.ok:
            return None
        body = bodies.get(result.value["commandName"], "")
        return body.replace("$ARGUMENTS", call.args.get("args", ""))


def _as_mail(sender: str, to: str, body: str, now: int) -> Mail:
    frame = frame_in(body)
    if frame is None:
        return Mail(MailKind.MESSAGE, sender, to, body)
    frame = {**frame, "timestamp": now}  # a fake knows no clock but its own
    if frame["type"] != IDLE:
        return Mail(MailKind.NOTICE, sender, to, body, frame=frame)
    stop = Stop.ERROR if frame.get("idleReason") == "failed" else Stop.COMPLETED
    return Mail(MailKind.NOTICE, sender, to, frame.get("result", ""), stop, frame)
