"""The checks that only a skill for Antigravity's subagents is held to."""

from collections.abc import Iterator, Mapping

from ...skills.checks.bad_value import BadValue
from ...skills.checks.missing_argument import MissingArgument
from ...skills.checks.unknown_argument import UnknownArgument
from ...skills.findings import SkillFinding
from ...skills.format import Args, is_typo
from ...skills.prose.syntax import Bare, is_literal
from ...skills.view import ToolCall
from .catalogue import SUBAGENT


class MisspeltField(UnknownArgument):
    """A misspelt field of a subagent."""

    def judge(self, call: ToolCall) -> Iterator[SkillFinding]:
        for entry in _subagents(call):
            for key in entry:
                meant = [name for name in SUBAGENT.params if is_typo(key, name)]
                if meant and key not in SUBAGENT.params:
                    message = f"a subagent has no `{key}`"
                    yield self.finding(call.place("Subagents"), message, f"write `{meant[0]}`")


class WrongChoice(BadValue):
    """A field of a subagent that is none of its choices."""

    def judge(self, call: ToolCall) -> Iterator[SkillFinding]:
        for entry in _subagents(call):
            for key, value in entry.items():
                choices = SUBAGENT.params[key].choices if key in SUBAGENT.params else ()
                if choices and _is_one_word(value) and value not in choices:
                    fix = f"use one of {', '.join(choices)}"
                    yield self.finding(call.place("Subagents"), f'`{key}` cannot be "{value}"', fix)


class MissingType(MissingArgument):
    """A subagent with a role and a prompt, but no type."""

    def judge(self, call: ToolCall) -> Iterator[SkillFinding]:
        for entry in _subagents(call):
            has_type = any(is_typo(key, "TypeName") for key in entry)
            if entry.keys() >= {"Role", "Prompt"} and not has_type:
                message = "a subagent needs a `TypeName`, and these fields leave it out"
                yield self.finding(
                    call.place("Subagents"), message, "add `TypeName`", as_warning=True
                )


def _subagents(call: ToolCall) -> list[Args]:
    entries = call.values.get("Subagents")
    if not isinstance(entries, list):
        return []
    return [entry for entry in entries if isinstance(entry, Mapping)]


def _is_one_word(value: object) -> bool:
    """As opposed to a variable, a placeholder or a list of choices."""
    is_quoted = isinstance(value, str) and not isinstance(value, Bare)
    return is_quoted and is_literal(value) and set(str(value)).isdisjoint(" |/")
