"""Claude Code 2.1.358: how a call reaches its tool, and the tools for tasks and skills.

The host is built in layers, each a subclass of the one before: `Team` has members, turns and mail;
`HookedTeam` hooks; `PlanningTeam` plan approval; `Messenger` SendMessage; and `Spawner` Agent.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from operator import attrgetter
from typing import Any

from ...core.catalogue import Param, Tool
from ...core.chooser import Chooser, first
from ...core.events import (
    LEAD,
    USER,
    ArgumentIgnored,
    Called,
    Intent,
    Mail,
    Reason,
    SkillLoaded,
    TeamDeclared,
)
from ...core.host import RefusalError, Seat, Setup
from ..toolkit import Args, View, dropped_arguments, error, not_simulated
from .board import text_of
from .catalogue import CATALOGUE, DROP_UNKNOWN_ARGUMENTS, LEAD_ADDRESS, MORE_ARGUMENTS
from .definitions import is_manual, tool_entries
from .installed import Skill
from .names import member_at
from .refusals import Phrase, SoftError
from .spawning import USUAL_MODEL, Spawner
from .toolbox import SESSION_TOOLS, has_tool, search_tools

_TOOLS: dict[str, Callable[["ClaudeCode"], Callable[[str, Args], View]]] = {
    "Agent": attrgetter("spawn"),
    "SendMessage": attrgetter("send"),
    "TaskStop": attrgetter("kill"),
    "TaskCreate": attrgetter("create_task"),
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
    "ToolSearch": attrgetter("search_tools"),
    "EnterPlanMode": attrgetter("enter_plan_mode"),
    "ExitPlanMode": attrgetter("exit_plan_mode"),
}
_LENIENT = (*DROP_UNKNOWN_ARGUMENTS, "ExitPlanMode")


class ClaudeCode(Spawner):
    """The simulated Claude Code."""

    catalogue = CATALOGUE
    call_faults = frozenset({"failed-spawn", "lost-wake", "dropped-message"})
    session_tools: Mapping[str, Tool] = SESSION_TOOLS
    more_arguments: Mapping[str, Sequence[Param]] = MORE_ARGUMENTS  # not in the catalogue

    def __init__(self, setup: Setup, choose: Chooser = first, model: str = USUAL_MODEL) -> None:
        """`model` is the Lead's."""
        super().__init__(setup, choose, model)
        # The tools that skills bar, by the member that loaded them. The Lead's bind everyone.
        self._barred: defaultdict[str, set[str]] = defaultdict(set)
        self.emit(TeamDeclared(LEAD, needs_shutdown=True, skills=self.installed.offered_skills()))

    def execute(self, seat: Seat, call: Called) -> Any:
        actor = seat.name
        if self.has_hooks:
            self.restart_holds(actor)
        if self.planning:
            self.tell_of_plan_file(actor)
        tool = self._offered(actor, call.tool)
        if call.subject == LEAD_ADDRESS and call.intent is Intent.SEND:
            call.subject = LEAD
        dropped = () if tool.takes(call.args) else self._dropped(tool, call.args)
        try:
            if self.has_hooks:
                perform = partial(self._perform_as_changed, actor, tool)
                result = self.call_with_hooks(actor, tool.name, call.args, perform)
            elif seat.is_subagent:
                result = self._perform(actor, tool, call.args)
            else:
                result = _TOOLS[tool.name](self)(actor, call.args)
        except SoftError as soft:
            call.result = soft.result
            raise
        for name in dropped:
            self.emit(ArgumentIgnored(actor, call, name))
        return result

    def _offered(self, actor: str, name: str) -> Tool:
        tool = self.catalogue.find(name) or self.session_tools.get(name)
        if tool is None and name in self.catalogue.others:
            raise error(not_simulated(name))
        if tool is None or (name == "ToolSearch" and not self.config.tool_search):
            raise Phrase.UNKNOWN_TOOL.error(after=f": {name}")
        if actor != LEAD and not has_tool(self.members[actor], tool.name):
            raise error(f"No such tool available to {actor}: {name}", Reason.FORBIDDEN)
        if self._barred and tool.name in self._barred[LEAD] | self._barred[actor]:
            raise error(f"A skill's `disallowed-tools` has barred {name}.", Reason.FORBIDDEN)
        return tool

    def _dropped(self, tool: Tool, args: Args) -> list[str]:
        """Refuses arguments that do not fit, and gives those that have no effect."""
        if tool.name == "TaskCreate":  # which also drops these two if they have the wrong type
            for name in ("activeForm", "metadata"):
                if name in args and tool.params[name].problem(args[name]):
                    rest = {key: value for key, value in args.items() if key != name}
                    return [name, *self._dropped(tool, rest)]
        for param in self.more_arguments.get(tool.name, ()):
            if param.name in args:
                tool = tool.changed(params=[*tool.params.values(), param])
        return dropped_arguments(tool, args, is_strict=tool.name not in _LENIENT)

    def _perform_as_changed(self, actor: str, tool: Tool, args: Args) -> View:
        self._dropped(tool, args)  # a hook may have put others in their place
        return self._perform(actor, tool, args)

    def _perform(self, actor: str, tool: Tool, args: Args) -> View:
        is_isolated = actor != LEAD and self.members[actor].worktree
        if is_isolated and "file_path" in tool.params:
            args = self.in_worktree(actor, tool.name, args)
        return _TOOLS[tool.name](self)(actor, args)

    def search_tools(self, actor: str, args: Args) -> View:
        return search_tools(self.members.get(actor), args)

    # Tasks.

    def create_task(self, actor: str, args: Args) -> View:
        if self.has_hooks:
            task_id = str(self.board.last_id + 1)
            if feedback := self.task_feedback(actor, "TaskCreated", task_id, text_of(args)):
                self.board.last_id += 1
                raise error(feedback, Reason.HOOK)
        return self.board.create(actor, args)

    def update_task(self, actor: str, args: Args) -> View:
        if self.has_hooks and args.get("status") == "completed":
            self._vet_completion(actor, args)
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

    def _vet_completion(self, actor: str, args: Args) -> None:
        entry = self.board.entries.get(args["taskId"])
        if entry is None or entry.status == "completed":
            return
        feedback = self.task_feedback(actor, "TaskCompleted", entry.id, {**entry.text, **args})
        if feedback:
            raise SoftError(Reason.HOOK, feedback, "error", taskId=entry.id, updatedFields=[])

    # Skills.

    def load_skill(self, actor: str, args: Args) -> View:
        name, skills = args["skill"].strip().removeprefix("/"), self.installed.skills()
        skill = skills.get(name)
        if skill is None:
            raise _unknown_skill(name, skills)
        if is_manual(skill.keys):
            raise error(f"Only the user can load the skill {name}.", Reason.FORBIDDEN)
        effects = self._use(actor, skill, name, args.get("args", ""))
        return {"success": True, "commandName": name} | effects

    def _use(self, actor: str, skill: Skill, name: str, arguments: str) -> View:
        """Let a skill take effect, and give what that adds to the result."""
        if skill.keys.get("context") == "fork":
            call = {
                "name": skill.name.replace(":", "-"),
                "description": f"/{name} {arguments}".strip(),
                "prompt": skill.text(arguments),
                "subagent_type": str(skill.keys.get("agent") or ""),
            }
            fork = self.delegate(actor, call)["agentId"]
            sentence = f"It runs in the background, as {fork}."
            return {"status": "forked", "background": True, "agentId": fork, "result": sentence}
        for known_as in dict.fromkeys((skill.name, name)):
            self.emit(SkillLoaded(actor, known_as))
        self.hooks.load(skill.path, actor)
        if barred := skill.tools("disallowed-tools"):
            self._barred[actor] |= barred
        allowed = tool_entries(skill.keys.get("allowed-tools"))
        return {"allowedTools": allowed} if allowed else {}

    def _begin(self, seat: Seat, batch: list[Mail]) -> None:
        """The user's prompt to the Lead lifts all bars, and may be a command."""
        super()._begin(seat, batch)
        if batch[-1].sender == USER and seat.name == LEAD:
            self._barred.clear()
            command, _, arguments = batch[-1].text.partition(" ")
            if command.startswith("/") and (skill := self.installed.skills().get(command[1:])):
                self._use(LEAD, skill, command[1:], arguments)


def _unknown_skill(name: str, skills: dict[str, Skill]) -> RefusalError:
    meant = " or ".join(known for known in skills if known.endswith(f":{name}"))
    return Phrase.UNKNOWN_SKILL.error(after=f": {name}" + (f". Try {meant}." if meant else ""))
