"""The check `unknown-recipient`."""

import re
from collections.abc import Iterator, Set
from fnmatch import fnmatchcase

from ....core.events import Intent
from ....skills.checks.base import Check, listed
from ....skills.findings import SkillFinding
from ....skills.format import is_typo
from ....skills.prose.syntax import is_literal
from ....skills.view import SkillView, ToolCall
from ..names import RESERVED
from ..skill_checks import WrongAddress
from .names import declarations, named_spawns, names_given_in, names_in

_PLACEHOLDER = r"\$?\{[^{}]*+\}++|<[^<>]*+>|\[[^\[\]]*+\]|\$\w++|(?<=[-_])[iknxyz]$|\d++$"
_STANDS_FOR_ANY = r"teammate|recipient|member|peer|other|target|someone|^agent|session"


class UnknownRecipient(Check):
    """A message goes to a name that nothing in the plugin or project spawns.

    The host answers that there is no such member, and delivers nothing. It is an error where the
    name is one slip from a teammate's, or is the agent type of a teammate that has another name.
    Nothing is reported where no spawn is spelt out, or where a name is left to the model. Nor
    is it for samples of syntax: more names than spawns, with no message to any that is spawned.
    """

    name = "unknown-recipient"
    fix = "send it to the `name` that the spawn gives"

    def run(self, skill: SkillView) -> Iterator[SkillFinding]:
        spawned = {name.lower() for name in skill.spawned}
        strangers = [call for call in skill.calls(Intent.SEND) if _is_to_stranger(call, spawned)]
        if not strangers:
            return
        own = {name for page in skill.pages for name in names_in(page.front.body)}
        bundle = declarations(skill)
        others = names_given_in(bundle, skill.repository) if bundle else frozenset()
        spawns = [call.use for call in named_spawns(skill)]
        if not (spawns or others):
            return
        patterns = {re.sub(_PLACEHOLDER, "*", name) for name in own | others}
        is_left_open = "*" in patterns
        if spawns:  # then another file's open name is for another team
            patterns.discard("*")
            is_left_open = any(_is_open(spawn.args["name"]) for spawn in spawns)
        by_type = {str(spawn.args.get("subagent_type")): spawn.subject for spawn in spawns}
        are_samples = _are_samples(strangers, skill)
        for call in strangers:
            to = str(call.use.subject)
            if is_left_open or any(fnmatchcase(to.lower(), pattern) for pattern in patterns):
                continue
            slips = [name for name in sorted(skill.spawned or others) if is_typo(to, name)]
            meant = by_type.get(to) or next(iter(slips), None)
            if are_samples and not meant:
                continue
            offered = [meant] if meant else sorted(skill.spawned)[:5]
            fix = f"send it to {listed(offered, 'or')}" if offered else ""
            message = f'nothing here spawns a teammate named "{to}"'
            yield self.finding(call.place(call.tool.subject), message, fix, as_warning=not meant)


def _is_to_stranger(call: ToolCall, spawned: Set[str]) -> bool:
    to = (call.use.subject or "").lower()
    if not re.fullmatch(r"[\w:-]+", to) or to in spawned or to in RESERVED:
        return False
    return not re.search(_STANDS_FOR_ANY, to) and not any(WrongAddress().judge(call))


def _are_samples(strangers: list[ToolCall], skill: SkillView) -> bool:
    """Whether the messages and the spawns are separate illustrations, and not one team's."""
    recipients = {call.use.subject for call in skill.calls(Intent.SEND)}
    names = {call.use.subject for call in strangers}
    return 0 < len(skill.spawned) < len(names) and recipients.isdisjoint(skill.spawned)


def _is_open(name: object) -> bool:
    """Whether a spawn's name could be anything, as `{role}` could and `worker-{n}` could not."""
    if is_literal(name):
        return False
    pattern = re.sub(_PLACEHOLDER, "*", name.lower()) if isinstance(name, str) else ""
    return "*" not in pattern or not pattern.strip("*-_")
