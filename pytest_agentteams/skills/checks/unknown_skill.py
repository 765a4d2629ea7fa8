"""The check `unknown-skill`."""

from collections.abc import Iterator
from functools import cache

from ..findings import SkillFinding
from ..prompts import loads, unknown_mentions
from ..view import SkillView
from .base import Check


class UnknownSkill(Check):
    """A skill that is to be loaded is not in the repository, or a model may not load it.

    It is a warning where the Lead loads a name that is like none here, which may well be installed
    elsewhere, and where a sentence only mentions a name such as `/crew:ship` that the plugin lacks.
    """

    name = "unknown-skill"
    fix = "correct the name, or list skills installed elsewhere under `skills` in the settings"

    def run(self, skill: SkillView) -> Iterator[SkillFinding]:
        nearest = cache(skill.index.nearest)
        ordered = list(loads(skill))
        known = {(load.name, load.place.path, load.place.line) for load in ordered}
        for name, place in unknown_mentions(skill):
            if (name, place.path, place.line) not in known:
                close = nearest(name, skill.main.path)
                message = f"the repository has no skill that loads as `{name}`"
                yield self.finding(
                    place, message, f"write `{close}`" if close else "", as_warning=True
                )
        for load in ordered:
            name = load.name
            if not load.filed and name in skill.format.loader.bundled:
                continue
            if not load.filed:
                close = nearest(name, skill.main.path)
                message = f"the repository has no skill that loads as `{name}`"
                fix = f"write `{close}`" if close else ""
                is_sure = load.is_for_teammate or close or ":" in name
                yield self.finding(load.place, message, fix, as_warning=not is_sure)
            elif skill.repository.is_empty(load.filed):
                continue  # which is `empty-skill`
            elif not load.is_listed:
                message = f"the skill `{name}` is there, but the host does not load it"
                fix = "correct that skill's file; checking it says what is wrong"
                yield self.finding(load.place, message, fix)
            elif load.is_for_teammate and skill.index.listing(load.filed).is_manual:
                fix = "remove `disable-model-invocation` from that skill"
                yield self.finding(load.place, f"a model may not load the skill `{name}`", fix)
