"""The check `racing-claim`."""

import re
from collections.abc import Iterator

from ....core.events import Intent
from ....rules.base import Severity
from ....skills.checks.base import Check
from ....skills.checks.claims import Claim, team_pages
from ....skills.findings import SkillFinding
from ....skills.prose.syntax import Opaque
from ....skills.view import SkillView, ToolCall

_ONESELF = (
    r"(?<![a-z])(?:me|(?:my|your|it)?self|(?:my|your|own|its|their)[ _-]?(?:own )?"
    r"(?:\w{1,10}[ _-])?(?:name|id))(?![a-z])"
)
_CLAIMS_BY_NAME = Claim(
    topic="owner",
    says=rf"\bowner(?: field)?\W{{1,5}}(?:to |as )?\W{{0,3}}{_ONESELF}"
    r"|\b(?:set|make|put|add) yourself as (?:the )?owner"
    r"|\bclaim(?:s|ing)? (?:\w+ ){0,4}by setting (?:the |its )?owner",
    about=(r"claim|\bset|taskupdate|\btake|\bpick",),
    unless=r"already|pre-?assigned|\bwhere\b|\bwhose\b|filter|==",
)


class RacingClaim(Check):
    """A teammate claims a task by writing its own name as the owner.

    The host takes that even if the task has an owner by then, so two teammates that pick the same
    task both go on to do it. Setting only the status makes a teammate the owner of an unowned task,
    and the result shows whether it did.
    """

    name = "racing-claim"
    severity = Severity.WARNING
    fix = (
        'set only `status: "in_progress"`, and go on if `updatedFields` has `owner`; '
        "or have the Lead assign each task"
    )

    def run(self, skill: SkillView) -> Iterator[SkillFinding]:
        calls = filter(_claims_by_name, skill.calls(Intent.UPDATE_TASK))
        places = [call.place("owner")._replace(key="") for call in calls]
        places += [place for page in team_pages(skill) for place in _CLAIMS_BY_NAME.places(page)]
        for place in places:
            yield self.finding(place, "a claim that names an owner also takes a task that has one")


def _claims_by_name(call: ToolCall) -> bool:
    owner = call.use.args.get("owner")
    written = owner.text if isinstance(owner, Opaque) else owner
    if not written or not isinstance(written, str):
        return False
    if re.search(_ONESELF, written[:80].lower()):
        return True
    # The Lead assigns with the same call, so it takes the word "claim" beside it.
    use = call.use
    before = use.block.text[max(0, use.start - 80) : use.start].lower()
    own_lines = " ".join(before.split("\n")[-2:])
    return bool(re.search(r"\bclaim\b", own_lines)) and "assign" not in own_lines
