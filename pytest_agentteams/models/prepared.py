"""A scenario made ready for a real model: its skills installed, and what the model is shown."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ..core.chooser import first
from ..core.events import LEAD, Intent, TeamDeclared
from ..core.host import Setup
from ..errors import InputError, unknown
from ..hosts import prompting_of
from ..hosts.profile import Profile
from ..policy.messages import load_first
from ..rules.ledger import Outcome
from ..scenario.loader import Scenario
from ..scenario.play import play
from ..skills.files.repository import MAIN
from ..wire.chat import ToolSpec
from ..wire.prompting import Prompting, tool_specs
from ..wire.skill import SkillFolder


@dataclass(frozen=True)
class PreparedScenario:
    """A scenario with the skills installed, and the prompt and tools of the model's role."""

    scenario: Scenario
    profile: Profile
    role: str
    skills: Mapping[str, SkillFolder]  # by the host's name for each; the role's own comes first
    prompting: Prompting
    system: str
    tools: Sequence[ToolSpec]

    @property
    def skill(self) -> str | None:
        return next(iter(self.skills), None)

    @property
    def skill_to_load(self) -> str | None:
        return self.skill if _has_skill_tool(self.profile) else None

    @property
    def bodies(self) -> dict[str, str]:
        given = {name: skill.body for name, skill in self.skills.items()}
        aliases = {skill.frontmatter.get("name", ""): skill.body for skill in self.skills.values()}
        return {**self.scenario.setup.skills, **aliases, **given}

    @property
    def briefing(self) -> str:
        """What the role is told besides its first prompt."""
        command = self.scenario.plan.acceptance
        lines = [load_first(self.skill_to_load)] if self.skill_to_load else []
        if command and self.role == LEAD:
            lines.append(f"The work is accepted when `{command}` succeeds.")
        return "\n".join(lines)


def why_not(scenario: Scenario, role: str) -> str | None:
    """Why a model cannot take this role."""
    members = dict.fromkeys([LEAD, *(job.by for job in scenario.plan.jobs.values())])
    if not scenario.spec.plan:
        return "its steps are exact, which leaves no role for a model"
    return None if role in members else unknown("role", role, members)


def is_scripted(scenario: Scenario, role: str) -> bool:
    """Whether the scenario is about a particular way of playing the role."""
    entry = scenario.spec.team.get(role)
    return bool(entry and (entry.fake or entry.on or entry.off))


def prepare(
    scenario: Scenario, profile: Profile, role: str, folders: Sequence[SkillFolder]
) -> PreparedScenario:
    if problem := why_not(scenario, role):
        raise InputError(f"{scenario.name}: {problem}")
    prompting, setup = prompting_of(profile), scenario.setup
    skills: dict[str, SkillFolder] = {}
    for folder in folders:
        name = _name_on_host(folder, profile, prompting)
        if name in skills or folder.folder in (skill.folder for skill in skills.values()):
            raise InputError("two skills have one name; to compare, use a baseline", folder.path)
        skills[name] = folder
        setup = prompting.install(setup, folder)
    if _has_skill_tool(profile):
        listing = dict.fromkeys(_offered(profile, setup), "")
        listing |= {name: prompting.describe(skill) for name, skill in skills.items()}
        system = prompting.system(role, listing)
    else:
        system = "\n\n".join(
            [prompting.introduce(role), *(skill.body for skill in skills.values())]
        )
    parts = {name: part for name, part in scenario.parts.items() if name != role}
    with_skills = _with_outcome(replace(scenario, setup=setup, parts=parts), profile)
    return PreparedScenario(
        with_skills, profile, role, skills, prompting, system, tool_specs(profile.catalogue)
    )


def _has_skill_tool(profile: Profile) -> bool:
    """Without one, a skill's body is part of the system prompt."""
    return any(tool.intent is Intent.SKILL for tool in profile.catalogue.tools.values())


def _name_on_host(skill: SkillFolder, profile: Profile, prompting: Prompting) -> str:
    if not _has_skill_tool(profile):
        return skill.folder
    if offered := _offered(profile, prompting.install(Setup(), skill)):
        return offered[0]
    problem = f"{profile.label} would not offer this skill to a model"
    raise InputError(f"{problem}; see its frontmatter", skill.path / MAIN)


def _offered(profile: Profile, setup: Setup) -> Sequence[str]:
    events = profile.build(setup, first).trace.events
    return [name for event in events if isinstance(event, TeamDeclared) for name in event.skills]


def _with_outcome(scenario: Scenario, profile: Profile) -> Scenario:
    """Doing nothing breaks no rule, so a model has to deliver wherever the reference part does."""
    if scenario.expect.outcome or play(scenario, profile).outcome is not Outcome.DELIVERED:
        return scenario
    expect = scenario.expect.model_copy(update={"outcome": str(Outcome.DELIVERED)})
    return replace(scenario, expect=expect)
