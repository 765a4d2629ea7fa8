"""Who can be given a task, as a scenario's `config` declares it."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator

from ...core.events import LEAD, USER
from ...schema import Many, Schema
from .catalogue import AGENT_KEY, UNKNOWN_ASSIGNEE, refusal

DEFAULT_WORKER = "default"
AVAILABLE = "Available: "


def name_problem(name: str) -> str | None:
    if AGENT_KEY.fullmatch(name) and name not in (LEAD, USER):
        return None
    return 'an agent\'s name has letters, digits, "_" and "-", and is neither "lead" nor "user"'


def _checked_name(name: str) -> str:
    if problem := name_problem(name):
        raise ValueError(f"{name!r}: {problem}")
    return name


def _names_alone(agents: Any) -> Any:
    names = [agents] if isinstance(agents, str) else agents
    return dict.fromkeys(map(str, names)) if isinstance(names, list | tuple) else agents


class AgentEntry(Schema):
    """An agent in a scenario's `config`."""

    tools: Many[str] = ()


AgentName = Annotated[str, AfterValidator(_checked_name)]


class Config(Schema):
    """A scenario's `config` on this host: the agents that a flow declares."""

    agents: Annotated[dict[AgentName, AgentEntry], BeforeValidator(_names_alone)] = {}
    tool_seats: Many[str] = ()
    delegation: bool = True


class Roster:
    """The agents and tool seats that a task can be assigned to."""

    def __init__(self, agents: Mapping[str, AgentEntry], tool_seats: Iterable[str]) -> None:
        self.agents = {name: entry.tools for name, entry in agents.items()}  # with their tools
        self.tool_seats = [name for name in tool_seats if name not in agents]

    def check(self, assignee: str) -> None:
        """A board with no agent and no tool seat has nothing to check a name against."""
        if assignee not in self.agents and assignee not in self.tool_seats and self.names:
            advice = "use an exact name, or none for the default worker"
            listing = AVAILABLE + ", ".join(self.names)
            raise refusal(UNKNOWN_ASSIGNEE, f'nobody here is "{assignee}"; {advice}. {listing}')

    @property
    def names(self) -> list[str]:
        return [*self.agents, *self.tool_seats]


def member_for(assignee: str | None) -> str:
    """The name under which a task's worker acts."""
    return DEFAULT_WORKER if not assignee or assignee in (LEAD, USER) else assignee
