"""A scenario made ready for a real model: its skills installed, and what the model is shown."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ..core.chooser import first
from ..core.events import LEAD, Intent, TeamDeclared
from ..core.host import Setup
from ..errors import InputError, unknown
from ..hosts import prompting_of
from ..hosts.profile import Profile
from ..protocols.loader import ProtocolScenario
from ..rules.ledger import Outcome
from ..scenario.loader import Scenario
from ..scenario.play import play
from ..skills.files.repository import MAIN
from ..wire.chat import ToolSpec
from ..wire.prompting import Prompting, tool_specs
from ..wire.skill import SkillFolder
from .briefing import briefing


@dataclass(frozen=True)
class Role:
    """What the model that plays one member is told."""

    system: str
    briefing: str  # follows its first prompt
    skill_names: Sequence[str] = ()  # it has to load its skill, by one of these


@dataclass(frozen=True)
class PreparedScenario:
    """A scenario with the skills installed, and the prompts and tools of the models' roles."""

    scenario: Scenario
    profile: Profile
    roles: Mapping[str, Role]  # by member
    skills: Mapping[str, SkillFolder]  # by the host's name for each, in the user's order
    prompting: Prompting
    tools: Sequence[ToolSpec]
    must_deliver: bool  # since doing nothing breaks no rule

    @property
    def skill(self) -> str | None:
        return next(iter(self.skills), None)

    @property
    def bodies(self) -> dict[str, str]:
        """The text of each skill, by every name that loads it."""
        aliases, given = {}, {}
        for name, skill in self.skills.items():
            body = self.prompting.body(skill)
            aliases[skill.frontmatter.get("name", "")] = body
            given[name] = given[self.prompting.full_name(skill, name)] = body
        return {**self.scenario.setup.skills, **aliases, **given}

    def is_user_script(self, member: str) -> bool:
        return member not in self.roles and self.scenario.part_of(member).model is not None


def why_not(scenario: Scenario, role: str) -> str | None:
    """Why a model cannot take this role."""
    workers = [job.by for job in scenario.plan.jobs.values()]
    if isinstance(scenario, ProtocolScenario):
        workers = list(scenario.protocol.team)
    members = dict.fromkeys([LEAD, *workers])
    if not scenario.spec.plan:
        return "its steps are exact, which leaves no role for a model"
    return None if role in members else unknown("role", role, members)


def is_scripted(scenario: Scenario, role: str) -> bool:
    """Whether the scenario is about a particular way of playing the role."""
    entry = scenario.spec.team.get(role)
    return bool(entry and (entry.fake or entry.on or entry.off))


def prepare(
    scenario: Scenario, profile: Profile, members: Sequence[str], folders: Sequence[SkillFolder]
) -> PreparedScenario:
    """The first skill is the first member's own, and so on. All of them are on offer to all."""
    for member in members:
        problem = why_not(scenario, member)
        if problem:
            raise InputError(f"{scenario.name}: {problem}")
    prompting, setup = prompting_of(profile), scenario.setup
    typed = None  # the Lead's skill, if only the user can start it
    if folders and members[0] == LEAD:
        typed = prompting.as_typed(folders[0], scenario.plan.request)
    names = [folders[0].folder] if typed else []
    names += [_name_on_host(folder, profile, prompting) for folder in folders[len(names) :]]
    skills = _by_name(names, folders)
    for skill in skills.values():
        setup = prompting.install(setup, skill)
    parts = {name: part for name, part in scenario.parts.items() if name not in members}
    scenario = replace(scenario, setup=setup, parts=parts)

    full_names = {name: prompting.full_name(skill, name) for name, skill in skills.items()}
    listing = {}
    for name in _offered(profile, setup):
        if not (typed and name == full_names[names[0]]):
            listing[full_names.get(name, name)] = ""
    for name in names[1:] if typed else names:
        listing[full_names[name]] = prompting.describe(skills[name])

    def role(member: str, own: str | None) -> Role:
        if not _has_skill_tool(profile):
            bodies = [skills[name].body for name in [own, *names[len(members) :]] if name]
            system = "\n\n".join([prompting.introduce(member), *bodies])
            return Role(system, briefing(scenario, member, None, members))
        system = prompting.system(member, listing)
        if typed and member == LEAD:
            return Role(system, f"{typed}\n\n{briefing(scenario, member, None, members)}")
        if own is None:
            return Role(system, briefing(scenario, member, None, members))
        told = briefing(scenario, member, full_names[own], members)
        return Role(system, told, (own, full_names[own]))

    own_skills = dict(zip(members, names, strict=False))
    roles = {member: role(member, own_skills.get(member)) for member in members}
    tools = tool_specs(profile.catalogue)
    must_deliver = not scenario.expect.outcome and _is_deliverable(scenario, profile)
    return PreparedScenario(scenario, profile, roles, skills, prompting, tools, must_deliver)


def _by_name(names: Sequence[str], folders: Sequence[SkillFolder]) -> dict[str, SkillFolder]:
    """A skill that two roles share is given twice, and kept once."""
    skills: dict[str, SkillFolder] = {}
    for name, folder in zip(names, folders, strict=True):
        for other_name, other in skills.items():
            if other.path != folder.path and (other_name == name or other.folder == folder.folder):
                raise InputError(
                    "two skills have one name; to compare, use a baseline", folder.path
                )
        skills[name] = folder
    return skills


def _has_skill_tool(profile: Profile) -> bool:
    """Without one, a skill's body is part of the system prompt."""
    return any(tool.intent is Intent.SKILL for tool in profile.catalogue.tools.values())


def _name_on_host(skill: SkillFolder, profile: Profile, prompting: Prompting) -> str:
    if not _has_skill_tool(profile):
        return skill.folder
    if offered := _offered(profile, prompting.install(Setup(), replace(skill, plugin=None))):
        return offered[0]
    problem = f"{profile.label} would not offer this skill to a model"
    raise InputError(f"{problem}; see its frontmatter", skill.path / MAIN)


def _offered(profile: Profile, setup: Setup) -> Sequence[str]:
    events = profile.build(setup, first).trace.events
    return [name for event in events if isinstance(event, TeamDeclared) for name in event.skills]


def _is_deliverable(scenario: Scenario, profile: Profile) -> bool:
    return play(scenario, profile).outcome is Outcome.DELIVERED
