"""How Claude Code shows mail and skills to a model. The prompts are our paraphrase."""

import json
import re
from collections.abc import Mapping
from dataclasses import replace

from ...core.agent import Call, Result
from ...core.events import USER, Mail, MailKind, Stop
from ...core.host import Setup
from ...wire.prompting import Prompting
from ...wire.skill import SkillFolder
from .catalogue import LEAD_ADDRESS
from .definitions import MAX_LISTING, is_manual
from .logs.mail import IDLE, frame_in, letters_in
from .names import address
from .substitution import with_arguments, with_folders, with_positions

PLUGINS = ".claude/plugins"  # where a plugin's files are put in the workspace


class ClaudeCodePrompting(Prompting):
    """Claude Code's wrapping of mail and skills."""

    skill_root = ".claude/skills"

    def install(self, setup: Setup, skill: SkillFolder) -> Setup:
        setup = super().install(setup, skill)
        if skill.plugin is None:
            return setup
        root = f"{PLUGINS}/{skill.plugin.name}"
        files = {f"{root}/{path}": text for path, text in skill.plugin.files.items()}
        skills = {**setup.skills, self.full_name(skill, skill.folder): skill.body}
        return replace(setup, files={**setup.files, **files}, skills=skills)

    def full_name(self, skill: SkillFolder, name: str) -> str:
        return f"{skill.plugin.name}:{skill.folder}" if skill.plugin else name

    def body(self, skill: SkillFolder) -> str:
        names = re.findall(r"[\w-]+", skill.frontmatter.get("arguments", ""))
        plugin = f"{PLUGINS}/{skill.plugin.name}" if skill.plugin else None
        body = with_positions(skill.body, names)
        return with_folders(body, f"{self.skill_root}/{skill.folder}", plugin)

    def as_typed(self, skill: SkillFolder, request: str) -> str | None:
        if not is_manual(skill.frontmatter):
            return None
        body = with_arguments(self.body(skill), request)
        return f"The user typed /{self.full_name(skill, skill.folder)} with that.\n\n{body}"

    def introduce(self, member: str) -> str:
        addresses = f"Only SendMessage reaches another member. The Lead is `{LEAD_ADDRESS}`."
        return f"{super().introduce(member)} {addresses}"

    def describe(self, skill: SkillFolder) -> str:
        description = super().describe(skill) or skill.body.partition("\n")[0]
        return f"{description} {skill.frontmatter.get('when_to_use', '')}".strip()[:MAX_LISTING]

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
        return with_arguments(body, call.args.get("args", ""))


def _as_mail(sender: str, to: str, body: str, now: int) -> Mail:
    frame = frame_in(body)
    if frame is None:
        return Mail(MailKind.MESSAGE, sender, to, body)
    frame = {**frame, "timestamp": now}  # a fake knows no clock but its own
    if frame["type"] != IDLE:
        return Mail(MailKind.NOTICE, sender, to, body, frame=frame)
    stop = Stop.ERROR if frame.get("idleReason") == "failed" else Stop.COMPLETED
    return Mail(MailKind.NOTICE, sender, to, frame.get("result", ""), stop, frame)
