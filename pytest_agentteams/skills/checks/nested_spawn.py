"""The check `nested-spawn`."""

from collections.abc import Iterator

from ...core.events import Intent
from ...rules.base import Severity
from ..findings import Place, SkillFinding
from ..prose.sentences import LEAD
from ..view import SkillView, ToolCall
from .base import Check
from .claims import Claim, prompt_sentences, team_pages

_SPAWN = r"\b(?:spawn|create|launch|start|recruit|hire|form|assemble|spin up|bring in)s?"
_TEAMMATES = (
    r"(?:team-?mates?|(?:sub-?)?teams?(?=\W*$| of|[,;]| and| to| for)|named (?:sub-?)?agents?)"
)
_SPAWNS_TEAMMATES = (
    rf"{_SPAWN} (?:(?!(?:for|to|with|by|from|and|the)\b)[\w-]+ ){{0,3}}{_TEAMMATES}(?!')"
)
_TEAMMATE_SPAWNS = Claim(
    topic="teammate|sub-team|subteam",
    about=(
        r"\b(?:teammate|worker|member|sub-?lead)s? (?:(?:can|may|should|must|will|then|also|each"
        r"|to)"
        rf" )*{_SPAWN} (?:its|their|more|further|additional|other|new|an?|one|sub)",
    ),
    says=_SPAWNS_TEAMMATES,
    unless=rf"{LEAD} (?:\w+ )?{_SPAWN}|\bif\b|\bwhen\b|error|refus",
)


class NestedSpawn(Check):
    """A teammate is told in words to spawn teammates of its own.

    Only the Lead may, so the host refuses it and the work is not handed on.
    """

    name = "nested-spawn"
    severity = Severity.WARNING
    fix = "have the Lead spawn them, or have the teammate ask the Lead to"

    def run(self, skill: SkillView) -> Iterator[SkillFinding]:
        if not skill.format.behaviour.only_lead_spawns:
            return
        places = [place for page in team_pages(skill) for place in _TEAMMATE_SPAWNS.places(page)]
        for spawn in skill.calls(Intent.SPAWN):
            if skill.is_lead_only(spawn.use):  # and so makes a teammate
                places += _orders_in_prompt(spawn)
        for place in places:
            yield self.finding(place, "a teammate cannot spawn teammates")


def _orders_in_prompt(spawn: ToolCall) -> Iterator[Place]:
    for sentence in prompt_sentences(spawn):
        if "team" in sentence.text or "named" in sentence.text:
            place = sentence.asserts(_SPAWNS_TEAMMATES)
            if place and not sentence.has(rf"{LEAD} (?:\w+ )?{_SPAWN}"):
                yield place
