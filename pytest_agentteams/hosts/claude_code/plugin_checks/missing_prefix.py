"""The check `missing-prefix`."""

from collections.abc import Iterator

from ....skills.checks.base import Check, listed
from ....skills.edits import Edits
from ....skills.findings import SkillFinding
from ....skills.prompts import loads
from ....skills.view import SkillView
from .names import agents_ending_in, declarations, find_agent, type_uses


class MissingPrefix(Check):
    """A plugin's agent or skill is named without the plugin's prefix.

    A teammate of such a type is spawned with no warning, as a general one: it has every tool, the
    Lead's model, and none of the agent file's text. A subagent of such a type is refused. A skill
    loads by its bare name only if its frontmatter gives that `name`. It is a warning for a subagent
    and in a sentence, where the refusal gives a model the right name.
    """

    name = "missing-prefix"
    fix = "write PLUGIN:NAME"

    def run(self, skill: SkillView) -> Iterator[SkillFinding]:
        yield from self._agents(skill)
        yield from self._skills(skill)

    def _agents(self, skill: SkillView) -> Iterator[SkillFinding]:
        for use in type_uses(skill):
            if use.is_built_in or find_agent(skill, use.name):
                continue
            names = [agent.name for agent in agents_ending_in(skill, use.name)]
            if not names:
                continue
            edits: Edits = ()
            if (call := use.call) and len(names) == 1:
                edits = call.value_edits("subagent_type", use.name, names[0])
            yield self.finding(
                use.place,
                f"the agent type `{use.name}` lacks its plugin's prefix, so {use.outcome}",
                f"write {listed(names, 'or')}",
                as_warning=not use.is_for_teammate,
                edits=edits,
            )

    def _skills(self, skill: SkillView) -> Iterator[SkillFinding]:
        plugin = declarations(skill)
        if not (plugin and plugin.prefix and plugin.is_marked):
            return
        for load in loads(skill):
            name, call = load.name, load.call
            full = f"{plugin.prefix}:{name}"
            if name in plugin.skills or full not in plugin.skills:
                continue
            if name in skill.format.loader.bundled or skill.index.installed(plugin.root, name):
                continue
            yield self.finding(
                load.place,
                f"`{name}` loads only with its prefix, as its file does not give that `name`",
                f"write `{full}`",
                as_warning=call is None,
                edits=call.value_edits("skill", name, full) if call else (),
            )
