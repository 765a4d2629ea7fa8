"""The check `dead-hook`."""

import re
from collections.abc import Iterator
from difflib import get_close_matches

from ....skills.bundle import LOADED_BY_NAME, Kind
from ....skills.checks.base import Check
from ....skills.findings import Place, SkillFinding
from ....skills.format import SkillFormat
from ....skills.index import MAX_NAME
from ....skills.view import SkillView
from ..matchers import is_broken, listed_names, matches
from ..plugins import Hook
from .names import agents_ending_in, declarations, find_agent, hooks_of, names_given_in

_TOOL_EVENTS = ("PreToolUse", "PostToolUse", "PostToolUseFailure", "PermissionRequest")
_AGENT_EVENTS = ("SubagentStart", "SubagentStop")
_TEAM_EVENTS = ("TeammateIdle", "TaskCreated", "TaskCompleted", *_AGENT_EVENTS)
_OF_THE_TEAM = r"(?i)team|task|agent"
_MOVE = "declare it in the plugin's hooks/hooks.json, or in .claude/settings.json"


class DeadHook(Check):
    """A hook can never fire, or never for a teammate.

    Its event or its matcher names something that the host lacks, or it is declared in a
    frontmatter, whose hooks do not run for teammates. The host reports none of this. It is a
    warning where the hook still fires for subagents, as one that matches an agent type does, and
    where a broken matcher is for no team tool.
    """

    name = "dead-hook"
    fix = "correct the hook, or remove it"
    kinds = frozenset({Kind.CONFIG, Kind.AGENT, *LOADED_BY_NAME})

    def run(self, skill: SkillView) -> Iterator[SkillFinding]:
        for hook in hooks_of(skill):
            place = Place.at_line(skill.main, hook.line)
            if hook.event in _TOOL_EVENTS:
                yield from self._of_tools(hook, place, skill.format)
            elif hook.event == "TeammateIdle" and skill.kind is not Kind.CONFIG:
                message = "a frontmatter's hooks do not run for teammates, so this one never does"
                yield self.finding(place, message, _MOVE)
            elif hook.event == "TaskCompleted" and skill.kind is not Kind.CONFIG:
                message = "a frontmatter's hooks do not run when a teammate completes a task"
                yield self.finding(place, message, _MOVE, as_warning=True)
            elif hook.event in _AGENT_EVENTS:
                yield from self._of_agents(hook, place, skill)
            elif hook.event not in _TEAM_EVENTS and re.search(_OF_THE_TEAM, hook.event):
                close = get_close_matches(hook.event[:MAX_NAME], _TEAM_EVENTS, n=1, cutoff=0)[0]
                yield self.finding(place, f"there is no event `{hook.event}`", f"use `{close}`")

    def _of_tools(self, hook: Hook, place: Place, host: SkillFormat) -> Iterator[SkillFinding]:
        """A matcher that selects none of the host's tools may still be for an MCP server's."""
        matcher, tools = hook.matcher, [*host.catalogue.tools, *host.catalogue.others]
        if is_broken(matcher):
            message = "the matcher is no valid regular expression, so it matches nothing"
            is_of_team = any(tool in matcher for tool in (*host.team_tools, "Task"))
            fix = "match tool names only, and have the hook look at its input"
            yield self.finding(place, message, fix, as_warning=not is_of_team)
        elif any(matches(matcher, tool) for tool in tools):
            return
        elif gone := [tool for tool in host.removed if matches(matcher, tool)]:
            yield self.finding(place, f"the hook waits for `{gone[0]}`, which this version lacks")
        else:
            for name in listed_names(matcher) or ():
                meant = [tool for tool in host.team_tools if name.lower() in tool.lower()]
                if meant or name in host.invented:
                    message = f"`{name}` matches no tool: a name counts whole, and in its own case"
                    fix = f"write `{'|'.join(meant)}`" if meant else ""
                    yield self.finding(place, message, fix)

    def _of_agents(self, hook: Hook, place: Place, skill: SkillView) -> Iterator[SkillFinding]:
        bundle = declarations(skill)
        names = names_given_in(bundle, skill.repository) if bundle and hook.matcher else ()
        if not names or any(matches(hook.matcher, name) for name in names):
            return
        for kind in listed_names(hook.matcher) or ():
            is_type = find_agent(skill, kind) or agents_ending_in(skill, kind)
            if is_type or kind == "general-purpose":
                message = f"`{hook.event}` matches a teammate's name, and not its type `{kind}`"
                yield self.finding(place, message, "match the teammates' names", as_warning=True)
