"""The checks that only a skill for flow-state is held to, most of them on its `agents:`."""

import os
import re
from collections.abc import Hashable, Iterator
from difflib import get_close_matches
from itertools import islice, takewhile
from pathlib import Path
from typing import Any, NamedTuple

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import MappingNode, ScalarNode, SequenceNode

from ...errors import InputError
from ...skills.checks.bad_value import BadValue
from ...skills.checks.broken_link import BrokenLink
from ...skills.checks.dropped_argument import DroppedArgument
from ...skills.checks.frontmatter import LostFrontmatter
from ...skills.checks.unreadable_file import UnreadableFile
from ...skills.checks.wont_load import WontLoad
from ...skills.checks.wrong_result import WrongResult
from ...skills.files.markdown import Page
from ...skills.files.repository import Repository
from ...skills.findings import Place, SkillFinding
from ...skills.prose.context import TextContext
from ...skills.prose.syntax import is_literal
from ...skills.view import SkillView, ToolCall
from .catalogue import ADD, AGENT_KEY, GRANT, MAX_NAME, NO_WAY_BACK, PATCH, RUN

PERSONAS = ("prompt", "prompt-ref", "agent-ref")
TUNING = ("tools", "model", "visibility", "context-supply")
OVERRIDES = "agent-overrides"
_OVERRIDABLE = ("tools", "model", "visibility")
_IN_BLOCK = re.compile(r"[\s#]|- |$")
_NULLS = ("", "~", "null")
_COMPARED = 50  # names, in the search for the one that was meant
# Unquoted, only a name that fills its inline code or has a hyphen is surely no variable.
_ASSIGNEE = re.compile(
    r"""\bassignee["'`]?[ \t]*+(?:[:=]|set to)[ \t]*+"""
    r"""(?:`?["']([^"'\n]*+)["']|`([\w-]++)`|(\w++(?:-\w++)++|\w++(?=`)))"""
)


class DeclaredTeam(WontLoad):
    """The agents that a skill declares. One walk over them serves several checks."""

    def run(self, skill: SkillView) -> Iterator[SkillFinding]:
        page = skill.main
        team = Team(page, skill.repository)
        yield from team.findings
        yield from _assignees(page, team)
        if team.names and ADD in page.front.body and RUN not in page.front.body:
            message = "the skill has tasks added, and never has them run"
            fix = "tell the coordinator to call `runBoard`, and to read its result"
            place = Place.in_frontmatter(page, "agents")
            yield WrongResult.finding(place, message, fix, as_warning=True)


class DroppedPatch(DroppedArgument):
    """A key of `patch` that changes nothing."""

    def judge(self, call: ToolCall) -> Iterator[SkillFinding]:
        for key in PATCH.unused(call.values.get("patch", {})):
            message = f"`{call.tool.name}` silently drops `patch.{key}`"
            yield self.finding(call.place("patch"), message, NO_WAY_BACK)


class Field(NamedTuple):
    """One key of a YAML mapping, with its line and its value."""

    key: str
    line: int
    node: Any  # a YAML node, since values alone lose their style and their repeats

    @property
    def text(self) -> str | None:
        return str(self.node.value) if isinstance(self.node, ScalarNode) else None

    @property
    def fields(self) -> dict[str, "Field"]:
        """Of a repeated key, the last."""
        pairs = self.node.value if isinstance(self.node, MappingNode) else ()
        return {
            str(key.value): Field(str(key.value), key.start_mark.line + 1, value)
            for key, value in pairs
            if isinstance(key, ScalarNode)
        }


def field_of(page: Page, key: str) -> Field | None:
    """A top-level key, read by itself so that bad YAML elsewhere does not hide it."""
    if (line := page.front.lines.get(key)) is None:
        return None
    block = takewhile(_IN_BLOCK.match, page.lines[line : page.front.length - 1])
    source = "\n" * (line - 1) + "\n".join([page.lines[line - 1], *block])
    try:
        return Field("", line, YAML(typ="safe", pure=True).compose(source)).fields.get(key)
    except (YAMLError, RecursionError):
        return None  # reported with the frontmatter as a whole


class Team:
    """What a skill declares, and what is wrong with it."""

    def __init__(self, page: Page, repository: Repository) -> None:
        self._page = page
        self._repository = repository
        self.names: list[str] = []
        self.tools: set[str] = set()  # those that its agents are given
        self._seen: set[Hashable] = set()
        declared = field_of(page, "agents")
        self.findings = list(self._check(declared)) if declared else []

    def _is_new(self, *what: Hashable) -> bool:
        """Aliases and references can lead to the same thing any number of times."""
        is_new = what not in self._seen
        self._seen.add(what)
        return is_new

    def _check(self, declared: Field) -> Iterator[SkillFinding]:
        agents = declared.fields
        self.names = list(agents)
        if declared.text not in _NULLS and (not agents or declared.node.flow_style):
            message = "`agents` has to be a block mapping with at least one agent"
            yield _drop(self._page, declared, message, "put each agent on a line of its own")
        for key, _ in declared.node.value if agents else ():
            last, line = agents.get(str(key.value)), key.start_mark.line + 1
            if last and last.line != line:
                message = (
                    f"the agent `{last.key}` is declared again below, and only that one counts"
                )
                yield LostFrontmatter.finding(
                    Place.at_line(self._page, line), message, "remove one"
                )
        for agent in agents.values():
            yield from self._check_agent(agent)

    def _check_agent(self, agent: Field) -> Iterator[SkillFinding]:
        page = self._page
        if not AGENT_KEY.fullmatch(agent.key):
            fix = "use letters, digits, `_` and `-`, and begin with a letter or a digit"
            yield _drop(page, agent, f"`{agent.key}` cannot be an agent's name", fix)
        if not self._is_new(agent.node):
            return
        fields = agent.fields
        personas = [fields[key] for key in PERSONAS if key in fields]
        if len(personas) != 1 or not personas[0].text:
            message = f"the agent `{agent.key}` needs exactly one persona, as text"
            yield _drop(page, agent, message, "give `prompt`, `prompt-ref` or `agent-ref`")
            return
        persona = personas[0]
        allowed, fix = {
            "prompt": (TUNING, "put the tuning directly beside `prompt`"),
            "prompt-ref": ((), f"move it to the frontmatter of {persona.text}"),
            "agent-ref": ((OVERRIDES,), f"`{OVERRIDES}` takes {_listed(_OVERRIDABLE)}"),
        }[persona.key]
        for field in fields.values():
            if field.key not in (*PERSONAS, *TUNING, OVERRIDES):
                yield _unknown(page, field, "an agent", (*PERSONAS, *TUNING, OVERRIDES))
            elif field is not persona and field.key not in allowed:
                message = (
                    f"the agent `{agent.key}` cannot have `{field.key}` beside `{persona.key}`"
                )
                yield _drop(page, field, message, fix)
            yield from self._check_value(page, field)
        if persona.key == "prompt-ref":
            yield from self._check_prompt_file(persona)

    def _check_value(self, page: Page, field: Field) -> Iterator[SkillFinding]:
        if not self._is_new(field.key, field.node):
            return
        wanted = None
        match field.key, field.node:
            case "tools", SequenceNode(value=items):
                self.tools.update(item.value for item in items if isinstance(item, ScalarNode))
            case "tools", _:
                wanted = "a list"
            case "model", _ if not field.text:
                wanted = "text"
            case "context-supply", _ if field.text != "conversation":
                wanted = "`conversation`"
            case "visibility", _ if field.text not in ("primary", "sub", "trace"):
                flags = {key: flag.text in ("true", "false") for key, flag in field.fields.items()}
                if flags != {"client": True, "history": True}:
                    wanted = "`primary`, `sub`, `trace`, or the booleans `client` and `history`"
            case "agent-overrides", MappingNode():
                for inner in field.fields.values():
                    if inner.key in _OVERRIDABLE:
                        yield from self._check_value(page, inner)
                    else:
                        yield _unknown(page, inner, f"`{OVERRIDES}`", _OVERRIDABLE)
            case "agent-overrides", _:
                wanted = "a mapping"
        if wanted:
            yield _drop(page, field, f"`{field.key}` has to be {wanted}", f"write it as {wanted}")

    def _check_prompt_file(self, reference: Field) -> Iterator[SkillFinding]:
        folder = self._page.path.parent
        path = Path(os.path.normpath(folder / str(reference.text).replace("\0", "")))
        if not path.is_relative_to(folder) or not self._repository.has_file(path):
            message = f"the prompt file `{reference.text}` is not in the skill's folder"
            yield BrokenLink.finding(Place.at_line(self._page, reference.line), message)
            return
        if not self._is_new(path):
            return
        try:
            page = Page(path, self._repository.read(path))
        except InputError as error:
            yield UnreadableFile.of_error(path, error)
            return
        for key, line in page.front.lines.items():
            if key not in (known := ("description", *TUNING)):
                yield _unknown(page, Field(key, line, None), "a prompt file", known)
            elif key in TUNING and (field := field_of(page, key)):
                yield from self._check_value(page, field)


def _assignees(page: Page, team: Team) -> Iterator[SkillFinding]:
    """Without a roster, the skill alone does not say which names the board takes."""
    seats = page.front.data.get("allowed-tools") or page.front.written.get("allowed-tools")
    tool_seats = re.findall(r"[\w.:-]+", str(seats)) if seats else team.tools - {GRANT}
    known = dict.fromkeys((*team.names, *tool_seats))
    for block in page.blocks if team.names else ():
        context = TextContext(block)
        for match in _ASSIGNEE.finditer(block.visible):
            name = match[match.lastindex or 0]
            if (
                name not in known
                and is_literal(name)
                and not context.is_counter_example(*match.span())
            ):
                close = get_close_matches(name[:MAX_NAME].lower(), islice(known, _COMPARED), n=1)
                message = f'the assignee "{name}" is not among `agents` or `allowed-tools`'
                fix = f'write "{close[0]}"' if close else "declare it, or leave the assignee unset"
                yield BadValue.finding(
                    Place.at_line(page, block.line_at(match.start())), message, fix
                )


def _drop(page: Page, field: Field, message: str, fix: str) -> SkillFinding:
    return WontLoad.finding(Place.at_line(page, field.line), message, fix)


def _unknown(page: Page, field: Field, owner: str, known: tuple[str, ...]) -> SkillFinding:
    return _drop(page, field, f"{owner} has no key `{field.key}`", f"use only {_listed(known)}")


def _listed(keys: tuple[str, ...]) -> str:
    return ", ".join(f"`{key}`" for key in keys)
