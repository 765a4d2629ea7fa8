"""The checks that only a skill for DSH is held to."""

import re
from collections.abc import Iterator

from ...core.events import LEAD
from ...core.host import RefusalError
from ...skills.checks.bad_value import BadValue
from ...skills.checks.base import CallCheck
from ...skills.findings import SkillFinding
from ...skills.view import ToolCall
from . import validation
from .catalogue import NO_BROADCAST

_ONE_WORD = re.compile(r"@?[\w-]+", re.ASCII)
_TEXT_LIMITS = {
    ("spawn_teammate", "description"): validation.MAX_MEMBER_DESCRIPTION,
    ("team_task_create", "subject"): validation.MAX_SUBJECT,
    ("team_task_create", "description"): validation.MAX_TASK_DESCRIPTION,
    ("team_task_update", "subject"): validation.MAX_SUBJECT,
    ("team_task_update", "description"): validation.MAX_TASK_DESCRIPTION,
}


class RefusedText(BadValue):
    """A teammate's name, a subject or a description that the host refuses."""

    def judge(self, call: ToolCall) -> Iterator[SkillFinding]:
        tool, args = call.tool.name, call.values
        if (
            tool == "spawn_teammate"
            and "name" in args
            and (why := validation.name_problem(args["name"]))
        ):
            yield self.finding(call.place("name"), f'the name "{args["name"]}" is refused', why)
        for key, value in args.items():
            if limit := _TEXT_LIMITS.get((tool, key)):
                try:
                    validation.checked_text(key, value, limit)
                except RefusalError as refusal:
                    yield self.finding(call.place(key), refusal.sentence.removeprefix("Error: "))


class WrongMember(BadValue):
    """A target or an owner that no member can be named."""

    def judge(self, call: ToolCall) -> Iterator[SkillFinding]:
        for key in sorted(call.values.keys() & {"target", "owner"}):
            name, place = validation.trim(call.values[key]), call.place(key)
            nobody = f'no member is named "{name}"'
            if name in call.skill.spawned:
                continue
            if name == LEAD:
                if call.tool.name == "interrupt_agent":
                    yield self.finding(place, "the Lead cannot be interrupted", "name a teammate")
            elif name in ("*", "all", "everyone", "broadcast"):
                yield self.finding(place, nobody, NO_BROADCAST)
            elif name.lower().lstrip("@") in (LEAD, "team-lead", "team_lead", "leader", "main"):
                edits = call.value_edits(key, name, LEAD)
                yield self.finding(place, nobody, f'the Lead is "{LEAD}"', edits=edits)
            elif _ONE_WORD.fullmatch(name) and not validation.KEBAB_CASE.fullmatch(name):
                yield self.finding(place, nobody, "names are lower-kebab-case")


class WrongTaskId(BadValue):
    """A task's id in another host's form."""

    def judge(self, call: ToolCall) -> Iterator[SkillFinding]:
        given = [("task_id", call.values.get("task_id", ""))]
        given += [("blocked_by", task) for task in call.values.get("blocked_by", ())]
        for key, task in given:
            if number := re.fullmatch(r"(?i)(?:#|t|task_?)?(\d+)", task):
                right = f"task-{number[1]}"
                message, edits = f'no task has the id "{task}"', call.value_edits(key, task, right)
                yield self.finding(call.place(key), message, f'write "{right}"', edits=edits)


class BadScope(CallCheck):
    """A write scope is refused, or is a pattern that the host takes literally.

    DSH compares scopes as paths, so one with a `*` in it never warns of an overlap.
    """

    name = "bad-scope"
    fix = "name a file or a folder, relative to the workspace"

    def judge(self, call: ToolCall) -> Iterator[SkillFinding]:
        place = call.place("write_scopes")
        for scope in call.values.get("write_scopes", ()):
            try:
                validation.checked_scopes([scope])
            except RefusalError as refusal:
                yield self.finding(place, refusal.sentence.removeprefix("Error: "))
            if glob := re.search(r"[*?]", scope):
                message = f'the scope "{scope}" is taken literally, so it covers no file'
                folder = scope[: glob.start()].rpartition("/")[0]
                fix = f'write "{folder}", which covers all that is under it' if folder else ""
                # A narrower pattern, such as `src/*.py`, does not mean the whole folder.
                is_all = folder and scope.removeprefix(folder) in ("/*", "/**", "/**/*")
                edits = call.value_edits("write_scopes", scope, folder) if is_all else ()
                yield self.finding(place, message, fix, edits=edits)
