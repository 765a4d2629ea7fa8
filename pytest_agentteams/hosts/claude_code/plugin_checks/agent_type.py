"""This host's cases of the check `role-mismatch`."""

from collections.abc import Iterator

from ....skills.checks.role_mismatch import RoleMismatch
from ....skills.findings import SkillFinding
from ....skills.prompts import tools_needed
from ....skills.view import SkillView
from ..definitions import READ_ONLY_TYPES
from .names import TypeUse, agents_ending_in, find_agent, type_uses
from .unknown_agent import correction


class WrongAgentType(RoleMismatch):
    """A spawn whose agent type is not what it seems, or lacks a tool that the prompt needs."""

    def run(self, skill: SkillView) -> Iterator[SkillFinding]:
        for use in type_uses(skill):
            if use.call is None:
                continue
            needs, agent = tools_needed(use.call), find_agent(skill, use.name)
            if "name" in use.call.use.literals and (surprise := _surprise(skill, use, needs)):
                yield self.finding(use.place, *surprise, as_warning=True)
            for tool in sorted(needs):
                if agent and not agent.type.has(tool):
                    lack = f"the agent type `{use.name}` does not have"
                    message = f"the prompt needs `{tool}`, which {lack}"
                    yield self.finding(use.place, message, f"add {tool} to its `tools`")


def _surprise(skill: SkillView, use: TypeUse, needs: set[str]) -> tuple[str, str] | None:
    """How a teammate differs from what its type suggests, and the fix."""
    name, agent = use.name, find_agent(skill, use.name)
    if name in READ_ONLY_TYPES:
        message = f"a named `{name}` agent is a teammate with full write access"
        return message, "use an agent file that lists its `tools`"
    if agent and agent.type.lists_skills and "Skill" not in needs:
        message = f"a teammate does not get the `skills` that the agent type `{name}` lists"
        return message, "have the prompt load them"
    if agent or use.is_built_in or ":" in name:
        return None
    if agents_ending_in(skill, name) or correction(skill, use):
        return None  # `missing-prefix` or `unknown-agent` says more
    message = f"no agent file here defines `{name}`; without one, it is a general teammate"
    return message, f"add .claude/agents/{name}.md"
