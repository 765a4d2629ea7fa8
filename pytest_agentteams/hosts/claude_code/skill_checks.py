"""The checks that only a skill for Claude Code is held to."""

import re
from collections.abc import Iterator, Mapping

from ...skills.checks.bad_value import BadValue
from ...skills.checks.base import listed
from ...skills.checks.dropped_argument import DroppedArgument
from ...skills.checks.unknown_argument import UnknownArgument
from ...skills.findings import SkillFinding
from ...skills.prose.syntax import is_literal
from ...skills.view import ToolCall
from . import old_messages
from .catalogue import FORMS, LEAD_ADDRESS, NO_BROADCAST, SPAWNS
from .names import RESERVED, name_problem
from .releases import BROADCAST, RESERVED_NAMES, STOP_BY_NAME, old_type_of

_PREFIXED_ID = re.compile(r"(?:#|task-)(\d++)|#(\$?\{[^{}]++\}|<[^<>]++>|\$\w++)")
_NAME = r"(?:[\w$-]|\{[\w. -]++\}|<[\w. -]++>)++"  # with any placeholders in it
_WITH_TEAM = re.compile(rf"({_NAME})@{_NAME}|@({_NAME})")


class WrongNameOrId(BadValue):
    """A teammate's name that is refused, or an id in another form than the tool takes."""

    def judge(self, call: ToolCall) -> Iterator[SkillFinding]:
        tool, args = call.tool.name, call.values
        reserved = RESERVED if RESERVED_NAMES in call.skill.format.features else ()
        if tool in SPAWNS and "name" in args and (why := name_problem(args["name"], reserved)):
            yield self.finding(call.place("name"), f'the name "{args["name"]}" is refused', why)
        yield from self._prefixed_ids(call)
        if tool == "TaskStop" and args.get("task_id", "").isdigit():
            message = "`TaskStop` takes no board id"
            yield self.finding(call.place("task_id"), message, "give the teammate's name")
        stops_teammate = tool == "TaskStop" and args.get("task_id") in call.skill.spawned
        if stops_teammate and STOP_BY_NAME not in call.skill.format.features:
            message = "`TaskStop` takes no teammate's name on this version"
            yield self.finding(call.place("task_id"), message, "send it a `shutdown_request`")

    def _prefixed_ids(self, call: ToolCall) -> Iterator[SkillFinding]:
        """An id is a bare number, so a prefix is wrong before a placeholder for one too."""
        for key in sorted(call.used_args.keys() & {"taskId", "addBlockedBy", "addBlocks"}):
            value = call.used_args[key]
            for task in value if isinstance(value, list) else [value]:
                prefixed = _PREFIXED_ID.fullmatch(task) if isinstance(task, str) else None
                # In a list, a label such as "task-1" commonly stands for an id that comes later.
                if prefixed and (key == "taskId" or task.startswith("#")):
                    bare = prefixed[1] or prefixed[2]
                    message, fix = f'no task has the id "{task}"', f'write "{bare}"'
                    edits = call.value_edits(key, task, bare)
                    yield self.finding(call.place(key), message, fix, edits=edits)


class WrongAddress(BadValue):
    """A recipient that reaches nobody."""

    def judge(self, call: ToolCall) -> Iterator[SkillFinding]:
        if call.tool.name != "SendMessage":
            return
        key = call.written_key(call.tool.subject)
        to = call.use.args.get(key)
        if not isinstance(to, str) or to in call.skill.spawned:
            return
        place, nobody = call.place(key), f'no member is named "{to}"'
        use_lead = f'the Lead is "{LEAD_ADDRESS}"'
        if bare := _WITH_TEAM.fullmatch(to):
            edits = call.value_edits(key, to, bare[1] or bare[2])
            yield self.finding(place, nobody, "write the bare name", edits=edits)
        elif not is_literal(to):
            return
        elif "@" in to:
            yield self.finding(place, nobody, "write the bare name")
        elif to.lower() in ("*", "all", "everyone", "broadcast"):
            if to != "*" or BROADCAST not in call.skill.format.features:
                message = f'there is no broadcast, so "{to}" reaches nobody'
                yield self.finding(place, message, NO_BROADCAST)
        elif to.lower() in ("lead", "leader", "team_lead", "teamlead"):
            edits = call.value_edits(key, to, LEAD_ADDRESS)
            yield self.finding(place, nobody, use_lead, edits=edits)
        elif to.lower() in ("orchestrator", "coordinator"):  # another skill may spawn one
            yield self.finding(place, f'"{to}" does not reach the Lead', use_lead, as_warning=True)


class OldMessageForm(UnknownArgument):
    """A message whose `type` stands beside its other arguments, as it did up to 2.1.74."""

    def judge(self, call: ToolCall) -> Iterator[SkillFinding]:
        if not call.is_in_old_form:
            return
        args = call.use.args
        kind, edits = old_type_of(args), old_messages.rewritten(call)
        old_keys = [key for key in args if key != "type" and key not in call.tool.params]
        place = call.place(next(iter(old_keys), "type"))
        if kind == "broadcast":
            yield self.finding(call.place("type"), "there is no broadcast", NO_BROADCAST)
            return
        form = f'message: {{type: "{kind}", ...}}' if kind in FORMS else "message"
        fix = f"write {{to, {form}}}"
        # A sentence that names only a protocol's own keys may be speaking of what is in `message`.
        is_sure = not call.is_cut or not args.keys().isdisjoint(("recipient", "content", "message"))
        if old_keys:
            message = f"`SendMessage` has no argument {listed(['type', *old_keys], 'or')}"
            yield self.finding(place, message, fix, as_warning=not is_sure, edits=edits)
        else:
            message = "`SendMessage` silently drops `type`"
            is_harmless = kind == "message" or isinstance(args.get("message"), Mapping)
            is_minor = is_harmless or not is_sure
            yield DroppedArgument.finding(place, message, fix, is_minor=is_minor, edits=edits)


class WrongMessageType(BadValue):
    """A structured message that the host does not have, or that goes to the wrong member."""

    def judge(self, call: ToolCall) -> Iterator[SkillFinding]:
        body = call.values.get("message")
        if call.tool.name != "SendMessage" or not isinstance(body, Mapping):
            return
        kind = body.get("type")
        if isinstance(kind, str) and re.fullmatch(r"[a-z_]+", kind) and kind not in FORMS:
            fix = f"send plain text, or use {', '.join(FORMS)}"
            yield self.finding(
                call.place("message"), f'a message cannot have the type "{kind}"', fix
            )
        if kind == "shutdown_response" and call.values.get("to") not in (None, LEAD_ADDRESS):
            message = "a `shutdown_response` goes only to the Lead"
            yield self.finding(call.place("to"), message, f'send it to "{LEAD_ADDRESS}"')
