"""The check `wrong-address`."""

import re
from collections.abc import Iterator

from ...core.events import Intent
from ...rules.base import Severity
from ..findings import SkillFinding
from ..prose.sentences import sentences
from ..view import SkillView
from .base import Check
from .claims import team_pages

_TITLES = r"(?:team[ _-]?)?lead(?:er)?|orchestrator|coordinator|manager|supervisor|parent|captain"
_SENDS = r"\b(?:send_?message|send|message|report|notify|reply|address|dm)\b"
_QUOTED = rf"{_SENDS}(?:`|[^.;\"`(]{{0,40}}?\bto|`? to|)(?: the)? [`\"']{{1,2}}"
# With the tool's name and no article, a bare word is an address too.
_BARE = r"\bsend_?message`? to "
_WITH_TEAM = r"[\w{}<>-]{1,40}@[\w{}<>\[\]$-]{1,40}+"
_ADDRESS = rf"(?i)(?:{_QUOTED}|{_BARE})(?P<to>{_WITH_TEAM}|{_TITLES})(?![\w-]|\.\w| \w+[`\"'])"


class WrongAddress(Check):
    """A sentence gives a recipient that no member is named: a title, or a name with `@`.

    The model copies it into the call, and the report reaches nobody.
    """

    name = "wrong-address"
    severity = Severity.WARNING
    fix = "give the member's name"

    def run(self, skill: SkillView) -> Iterator[SkillFinding]:
        lead = skill.format.behaviour.lead_address
        if not lead:
            return
        judged = {call.place()[:2] for call in skill.calls(Intent.SEND) if call.use.subject}
        for page in team_pages(skill):
            for sentence in sentences(page, "send|message|report|notify|reply|address"):
                found = re.search(_ADDRESS, " ".join(sentence.source.split()))
                if not found or not _reaches_nobody(found, lead, skill):
                    continue
                place = sentence.asserts(re.escape(found["to"].lower()))
                if place and place[:2] not in judged:
                    fix = "write the bare name" if "@" in found["to"] else f'the Lead is "{lead}"'
                    yield self.finding(place, f'no member is named "{found["to"]}"', fix)


def _reaches_nobody(found: re.Match[str], lead: str, skill: SkillView) -> bool:
    name = found["to"].lower()
    if name == lead or name in map(str.lower, skill.spawned):
        return False
    is_quoted = found.string[found.start("to") - 1] != " "
    # A model that is given the real address takes a bare title for a description.
    return is_quoted or "@" in name or not any(lead in page.text for page in skill.pages)
