"""The agents that a simulated vault has, and their briefings."""

import re
from collections.abc import Iterable, Mapping

from ..dsh.validation import KEBAB_CASE
from ..toolkit import Args, View
from .catalogue import error

PREFIX = "agent-"
SHIPPED = ("curator", "ingester", "oracle", "reconciler")

_AGENT_FILE = re.compile(r"(?:.*/)?agents/(agent-[^/]+)\.md")
_JOB_LINE = re.compile(r"^Leased job: (.+)$", re.MULTILINE)


def short(agent: str) -> str:
    return agent.removeprefix(PREFIX)


def briefing(agent: str, args: Args) -> str:
    """It stands in for the rules and notes that the real one compiles from the vault."""
    text = f"You are {PREFIX}{agent}, briefed at the {args.get('profile', 'standard')} profile."
    return f"{text}\nLeased job: {args['job']}" if "job" in args else text


def job_briefed(prompt: str) -> str | None:
    match = _JOB_LINE.search(prompt)
    return match[1] if match else None


class Roster:
    """The vault's agents. Where a scenario names none, any well-formed name is one."""

    def __init__(self, named: Iterable[str], files: Mapping[str, str]) -> None:
        filed = (match[1] for match in map(_AGENT_FILE.fullmatch, files) if match)
        self._agents = {short(agent) for agent in (*named, *filed)}

    def require(self, agent: str, **context: str) -> None:
        if not (agent in self._agents if self._agents else KEBAB_CASE.fullmatch(agent)):
            raise error("render-failed", **context, detail=f'the vault has no agent "{agent}"')

    def listing(self, actor: str, args: Args) -> list[View]:
        return [{"id": PREFIX + agent} for agent in sorted(self._agents or SHIPPED)]

    def brief(self, actor: str, args: Args) -> str:
        agent = short(args["agent"])
        self.require(agent)
        return briefing(agent, args)
