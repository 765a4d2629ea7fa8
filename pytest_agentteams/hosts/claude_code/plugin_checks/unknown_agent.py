"""The check `unknown-agent`."""

from collections.abc import Iterator
from difflib import get_close_matches

from ....skills.bundle import Kind
from ....skills.checks.base import Check
from ....skills.findings import Place, SkillFinding
from ....skills.format import is_typo
from ....skills.index import MAX_NAME
from ....skills.view import SkillView
from ..plugins import agent_key
from .names import TypeUse, agents_ending_in, all_declarations, declarations, find_agent, type_uses


class UnknownAgent(Check):
    """An agent type is meant to be one of the repository's, and the host finds none of that name.

    It has the prefix of a plugin that is here, or is one slip from an agent's name, or is the name
    of a file that declares another name or does not load. A teammate of such a type silently gets
    every tool and none of the file's text. It is a warning where the type stands in a sentence.
    """

    name = "unknown-agent"
    fix = "correct the name, or add the agent file"

    def run(self, skill: SkillView) -> Iterator[SkillFinding]:
        for use in type_uses(skill):
            if fix := correction(skill, use):
                message = f"no agent loads as `{use.name}`, so {use.outcome}"
                yield self.finding(use.place, message, fix, as_warning=use.call is None)
        yield from self._unloaded(skill)

    def _unloaded(self, skill: SkillView) -> Iterator[SkillFinding]:
        """A subfolder may as well hold text that agent files share."""
        bundle, path = declarations(skill), skill.main.path
        if not (bundle and skill.kind is Kind.AGENT and path.parent.name == "agents"):
            return
        if not bundle.prefix and bundle.agent_name(path) is None:
            message = "the host does not load this agent file, so no teammate gets its text"
            fix = "give it a frontmatter with `name` and `description`"
            yield self.finding(Place.in_frontmatter(skill.main), message, fix)


def correction(skill: SkillView, use: TypeUse) -> str | None:
    """What to do about a type that is surely a mistake for one that is here."""
    if use.is_built_in or find_agent(skill, use.name) or agents_ending_in(skill, use.name):
        return None
    plugins = skill.index.plugins_of(use.name)
    if ":" in use.name and not plugins:
        return None  # its plugin is installed from elsewhere
    stem = use.name.rpartition(":")[2]
    bundles = [bundle for bundle in all_declarations(skill) if not plugins or bundle in plugins]
    for bundle in bundles:
        for path, kind in bundle.files.items():
            if kind is Kind.AGENT and agent_key(path.stem) == agent_key(stem):
                name = bundle.agent_name(path)
                return (
                    f"write `{name}`" if name else f"give {path.name} a `name` and a `description`"
                )
    names = [agent.name for bundle in bundles for agent in bundle.agents.values()]
    close = [name for name in names if is_typo(stem, name.rpartition(":")[2])]
    if plugins:
        close += get_close_matches(use.name[:MAX_NAME], names, n=1, cutoff=0.85)
    if close:
        return f"write `{close[0]}`"
    return UnknownAgent.fix if plugins else None
