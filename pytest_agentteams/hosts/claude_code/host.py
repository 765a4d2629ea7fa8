"""Claude Code 2.1.358: how a call reaches its tool, and the tools that start and stop teammates."""

import re
from collections.abc import Callable
from operator import attrgetter
from typing import Any

from ...core.catalogue import Tool
from ...core.chooser import Chooser, first
from ...core.events import (
    LEAD,
    USER,
    ArgumentIgnored,
    Called,
    Intent,
    Mail,
    MailKind,
    Reason,
    RoleDeclared,
    SkillLoaded,
    Spawned,
    Stop,
    TeamDeclared,
)
from ...core.host import Seat, Setup
from ..toolkit import Args, View, dropped_arguments, error, free_name, not_simulated
from .catalogue import CATALOGUE, DROP_UNKNOWN_ARGUMENTS, LEAD_ADDRESS, MORE_ARGUMENTS
from .definitions import READ_ONLY_TYPES, AgentType, agent_types_in, is_missing, skills_in
from .messages import Messenger
from .names import member_at, name_problem
from .refusals import Phrase, SoftError
from .team import Member

_MODEL = re.compile(r"claude-([a-z]+)-(\d+)")
_CURRENT_GENERATION = 5
_TOOLS: dict[str, Callable[["ClaudeCode"], Callable[[str, Args], View]]] = {
    "Agent": attrgetter("spawn"),
    "SendMessage": attrgetter("send"),
    "TaskStop": attrgetter("kill"),
    "TaskCreate": attrgetter("board.create"),
    "TaskGet": attrgetter("board.get"),
    "TaskList": attrgetter("board.page"),
    "TaskUpdate": attrgetter("update_task"),
    "TeamCreate": attrgetter("create_team"),
    "TeamDelete": attrgetter("delete_team"),
    "Read": attrgetter("files.read"),
    "Write": attrgetter("files.write"),
    "Edit": attrgetter("files.edit"),
    "Glob": attrgetter("files.glob"),
    "Grep": attrgetter("files.grep"),
    "Bash": attrgetter("files.bash"),
    "Skill": attrgetter("load_skill"),
}


class ClaudeCode(Messenger):
    """The simulated Claude Code. `Team` gives it turns and mail, and `Messenger` SendMessage."""

    catalogue = CATALOGUE
    call_faults = frozenset({"failed-spawn", "lost-wake", "dropped-message"})
    team_name = "session"

    def __init__(
        self, setup: Setup, choose: Chooser = first, model: str = "claude-sonnet-5-6"
    ) -> None:
        """`model` is the Lead's."""
        super().__init__(setup, choose)
        self._model = _alias(model)
        self._set_model(LEAD, self._model)
        skills = skills_in(self.workspace, setup.skills).items()
        offered = tuple(
            name for name, skill in skills if name == skill.name and not skill.is_manual
        )
        self.emit(TeamDeclared(LEAD, needs_shutdown=True, skills=offered))

    def execute(self, seat: Seat, call: Called) -> Any:
        tool = self._offered(seat.name, call.tool)
        if call.subject == LEAD_ADDRESS and call.intent is Intent.SEND:
            call.subject = LEAD
        is_strict = tool.name not in DROP_UNKNOWN_ARGUMENTS
        dropped = dropped_arguments(tool, call.args, is_strict=is_strict)
        try:
            result = _TOOLS[tool.name](self)(seat.name, call.args)
        except SoftError as soft:
            call.result = soft.result
            raise
        for name in dropped:
            if all(name != param.name for param in MORE_ARGUMENTS.get(tool.name, ())):
                self.emit(ArgumentIgnored(seat.name, call, name))
        return result

    def _offered(self, actor: str, name: str) -> Tool:
        tool = self.catalogue.find(name)
        if tool is None and name in self.catalogue.others:
            raise error(not_simulated(name))
        if tool is None:
            raise Phrase.UNKNOWN_TOOL.error(after=f": {name}")
        if actor != LEAD and not self.members[actor].type.has(tool.name):
            raise error(f"No such tool available to {actor}: {name}", Reason.FORBIDDEN)
        return tool

    def spawn(self, actor: str, args: Args) -> View:
        wanted, kind = args.get("name"), args.get("subagent_type", "")
        if wanted is None:
            return self._start_subagent(kind)
        if problem := self._name_problem(wanted):
            raise error(problem)
        if actor != LEAD:
            raise Phrase.CANNOT_SPAWN.error("Teammates ", " other teammates.")
        if self.strikes("failed-spawn", actor):
            raise error("The teammate could not be started.", Reason.OTHER)
        name, prompt, description = self._free_name(wanted), args["prompt"], args["description"]
        agent_type = agent_types_in(self.workspace).get(kind, AgentType()) if kind else AgentType()
        model = args.get("model") or agent_type.model or self._default_model()
        self.join(name, Member(description, agent_type))
        self._set_model(name, model)
        if kind in READ_ONLY_TYPES and not self._has_stated_role(name):
            self.emit(RoleDeclared(name, read_only=True))
        spawned = Spawned(actor, name, prompt, model, kind, description, model == self._model)
        spawned.lacks_type = is_missing(kind, self.workspace)
        self.emit(spawned)
        self.post(Mail(MailKind.PROMPT, actor, name, prompt))
        return {
            "status": "teammate_spawned",
            "prompt": prompt,
            "teammate_id": f"{name}@{self.team_name}",
            **({"agent_type": kind} if kind else {}),
            "model": model,
            "name": name,
            "team_name": self.team_name,
        }

    def _start_subagent(self, kind: str) -> View:
        """A subagent is no member, so what it does is not simulated."""
        types = agent_types_in(self.workspace)
        if kind and kind not in types:
            raise error(f"Agent type '{kind}' not found; choose from {', '.join(types)}")
        return {"status": "async_launched"}

    def _name_problem(self, name: str) -> str | None:
        return name_problem(name)

    def _free_name(self, wanted: str) -> str:
        """Events keep `lead` and `user` for the Lead and the human, so both count as taken."""
        taken = {LEAD, USER, *map(str.lower, self.present)}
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
        if actor != LEAD:
            raise Phrase.LEAD_ONLY.error(after=f" can stop {name}.")
        self.remove(name, Stop.ABORTED)
        command = self.members[name].description
        return {
            "message": f"Stopped {name}.",
            "task_type": "in_process_teammate",
            "command": command,
        }

    def _no_such_task(self, args: Args) -> Exception:
        return Phrase.NOTHING_TO_STOP.error(after=f" with ID: {args['task_id']}")

    def update_task(self, actor: str, args: Args) -> View:
        result = self.board.update(actor, args)
        if "owner" in result["updatedFields"]:
            # The mail describes the task as this same call has left it.
            entry = self.board.entries[args["taskId"]]
            task = {
                "taskId": entry.id,
                "subject": entry.text["subject"],
                "description": entry.text["description"],
            }
            self.announce(actor, task, member_at(entry.text["owner"]))
        return result

    def load_skill(self, actor: str, args: Args) -> View:
        name = args["skill"].strip().removeprefix("/")
        skill = skills_in(self.workspace, self.setup.skills).get(name)
        if skill is None:
            raise Phrase.UNKNOWN_SKILL.error(after=f": {name}")
        if skill.is_manual:
            raise error(f"Only the user can load the skill {name}.", Reason.FORBIDDEN)
        for known_as in dict.fromkeys((skill.name, name)):
            self.emit(SkillLoaded(actor, known_as))
        return {"success": True, "commandName": name}


def _alias(model: str) -> str:
    """A model of the current generation goes by the name of its tier."""
    match = _MODEL.match(model)
    return match[1] if match and int(match[2]) >= _CURRENT_GENERATION else model
