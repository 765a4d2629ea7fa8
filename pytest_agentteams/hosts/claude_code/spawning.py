"""Agent and TaskStop: the tools that start and stop teammates and subagents.

A subagent is a `Member` with a `parent`. It has no board tools, reads mail in mid-turn, and leaves
when its turn ends, which gives its last words to the parent.
"""

import re
from functools import lru_cache

from msgspec.structs import replace

from ...core import paths
from ...core.chooser import Chooser, first
from ...core.events import LEAD, USER, Mail, MailKind, Reason, RoleDeclared, Spawned, Stop
from ...core.host import Setup
from ..toolkit import Args, View, error, free_name
from .definitions import READ_ONLY_TYPES, AgentType
from .messages import Messenger
from .names import name_problem
from .plugins import Agent, agent_key
from .refusals import Phrase
from .team import Member

USUAL_MODEL = "claude-sonnet-5-6"  # the Lead's
WORKTREES = ".claude/worktrees"
_MODEL = re.compile(r"claude-([a-z]+)-(\d+)")
_CURRENT_GENERATION = 5
_FORK = "fork"  # the type of a subagent that starts from its parent's conversation
_NOT_FOR_READERS = frozenset({"Agent", "Edit", "NotebookEdit", "Write"})


class Spawner(Messenger):
    """A team whose members can start and stop others."""

    def __init__(self, setup: Setup, choose: Chooser = first, model: str = USUAL_MODEL) -> None:
        """`model` is the Lead's."""
        super().__init__(setup, choose)
        self.subagents: list[str] = []  # in order of launch
        self._model = _alias(model)
        self._set_model(LEAD, self._model)

    def spawn(self, actor: str, args: Args) -> View:
        wanted, kind = args.get("name"), args.get("subagent_type", "")
        if wanted is None:
            return self.delegate(actor, args)
        if problem := self._name_problem(wanted):
            raise error(problem)
        if actor != LEAD and not self.members[actor].parent:
            raise Phrase.CANNOT_SPAWN.error("Teammates ", " other teammates.")
        if self._makes_subagent(args):
            return self.delegate(actor, args)
        if self.strikes("failed-spawn", actor):
            raise error("The teammate could not be started.", Reason.OTHER)
        name = self._free_name(wanted)
        agent = self.installed.agents().get(agent_key(kind)) if kind else None
        member = _member(args, agent, kind)
        member.spawned_by = actor
        member.must_plan = LEAD in self.planning
        if member.must_plan:
            self.planning.add(name)
        model = self._start(actor, name, member, args)
        return {
            "status": "teammate_spawned",
            "prompt": args["prompt"],
            "teammate_id": f"{name}@{self.team_name}",
            **({"agent_type": member.type_name} if kind else {}),
            "model": model,
            "name": name,
            "team_name": self.team_name,
            **({"plan_mode_required": True} if member.must_plan else {}),
        }

    def _makes_subagent(self, args: Args) -> bool:
        """Whether a call gives no teammate, for all that it has a name."""
        return "isolation" in args or args.get("subagent_type") == _FORK

    def delegate(self, actor: str, args: Args) -> View:
        kind, agents = args.get("subagent_type") or "general-purpose", self.installed.agents()
        agent = agents.get(agent_key(kind))
        if agent is None and kind != _FORK:
            names = ", ".join(agent.name for agent in agents.values())
            raise error(f"Agent type '{kind}' not found; choose from {names}")
        is_isolated = args.get("isolation") == "worktree"
        if is_isolated and not self.config.git:
            raise error("A worktree needs a Git repository.", Reason.OTHER)
        name, member = self._subagent_name(args), _member(args, agent, kind)
        member.parent = actor
        member.worktree = f"{WORKTREES}/agent-{name}" if is_isolated else ""
        if member.type_name in READ_ONLY_TYPES:
            member.type = AgentType(barred=_NOT_FOR_READERS)
        self.subagents.append(name)
        self._start(actor, name, member, args)
        return {"status": "async_launched", "agentId": name}

    def _subagent_name(self, args: Args) -> str:
        """Its id. The real one is random, and ours is as telling as the call allows."""
        wanted = args.get("name", args["description"])
        if name_problem(wanted):
            wanted = f"sub{len(self.subagents) + 1}"
        taken = {USER, *map(str.lower, self.seats)}
        return free_name(wanted, lambda name: name.lower() in taken)

    def _start(self, actor: str, name: str, member: Member, args: Args) -> str:
        """Gives the model that the new member runs on."""
        model: str = args.get("model") or member.type.model or self._default_model()
        kind, prompt = member.type_name, args["prompt"]
        self.join(name, member)
        self._set_model(name, model)
        if kind in READ_ONLY_TYPES and not self._has_stated_role(name):
            self.emit(RoleDeclared(name, read_only=True))
        spawned = Spawned(
            actor, name, prompt, model, kind, member.description, model == self._model
        )
        if kind and not member.agent_file and not member.parent:
            spawned.lacks_type = self.installed.has_agent_files()
        self.emit(spawned)
        self.post(Mail(MailKind.PROMPT, actor, name, prompt))
        return model

    def in_worktree(self, actor: str, tool: str, args: Args) -> Args:
        """A file tool's arguments, for a subagent that has its own checkout."""
        worktree, files = self.members[actor].worktree, self.workspace.files
        given = args["file_path"]
        path = paths.relative(given if given.startswith("/") else f"{worktree}/{given}")
        if paths.covers(worktree, path):
            original = files.get(path.removeprefix(f"{worktree}/"))
            if original:
                files.setdefault(path, original)  # each file is checked out when it is first used
        elif tool != "Read" and not path.startswith("/"):
            raise error(f"{actor} may write only in its worktree, {worktree}.", Reason.FORBIDDEN)
        return {**args, "file_path": path}

    def _name_problem(self, name: str) -> str | None:
        return name_problem(name)

    def _free_name(self, wanted: str) -> str:
        """Events keep `lead` and `user` for the Lead and the human, so both count as taken."""
        taken = {LEAD, USER, *map(str.lower, self.present + self.subagents)}
        return free_name(wanted, lambda name: name.lower() in taken)

    def _default_model(self) -> str:
        return self._model

    def _set_model(self, name: str, model: str) -> None:
        if self._must_read_first(model):
            self.files.must_read_first.add(name)
        else:
            self.files.must_read_first.discard(name)

    def _must_read_first(self, model: str) -> bool:
        return _alias(model).startswith("claude-")

    def _has_stated_role(self, name: str) -> bool:
        roles = (event for event in self.trace.events if isinstance(event, RoleDeclared))
        return any(role.actor == name and role.binding for role in roles)

    def kill(self, actor: str, args: Args) -> View:
        name = self.named(args["task_id"].removesuffix(f"@{self.team_name}"))
        if name not in self.members or not self.is_present(name):
            raise self._no_such_task(args)
        member = self.members[name]
        if actor not in (LEAD, member.parent):
            raise Phrase.LEAD_ONLY.error(after=f" can stop {name}.")
        self.remove(name, Stop.ABORTED)
        return {
            "message": f"Stopped {name}.",
            "task_type": "local_agent" if member.parent else "in_process_teammate",
            "command": member.description,
        }

    def _no_such_task(self, args: Args) -> Exception:
        return Phrase.NOTHING_TO_STOP.error(after=f" with ID: {args['task_id']}")


def _member(args: Args, agent: Agent | None, kind: str) -> Member:
    """A type that is not found gives a general member, with no warning."""
    agent_type = agent.type if agent else AgentType()
    if "effort" in args:
        agent_type = agent_type._replace(effort=args["effort"])
    member = Member(args["description"], agent_type, kind)
    return replace(member, type_name=agent.name, agent_file=agent.path) if agent else member


@lru_cache(maxsize=64)
def _alias(model: str) -> str:
    """A model of the current generation goes by the name of its tier."""
    match = _MODEL.match(model)
    return match[1] if match and int(match[2]) >= _CURRENT_GENERATION else model
