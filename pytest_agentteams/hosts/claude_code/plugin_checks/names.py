"""What the names in one file stand for in the rest of its plugin, project and repository."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from ....core.events import Intent
from ....skills.bundle import Kind
from ....skills.files.markdown import Block, Page, per_page
from ....skills.files.repository import Repository
from ....skills.findings import Place
from ....skills.prose.sentences import context_of
from ....skills.prose.syntax import is_literal
from ....skills.view import SkillView, ToolCall
from ..definitions import BUILT_IN_TYPES, READ_ONLY_TYPES
from ..plugins import Agent, Declarations, Hook, Layout, agent_key, hooks_in

_BUILT_IN = {agent_key(name) for name in (*BUILT_IN_TYPES, *READ_ONLY_TYPES, "fork", "Bash")}
_TYPE = r"subagent_type[\"'`*]*+ ?[:=][ \"'`*]*+([\w:-]++)(?![{<$|/\[])"
_SPAWN = r"\b(?:Agent|Task)(?:\s*+\(|`? tool|:)"
_NAMED = (
    r"(?:\bname[\\\"'`*]*+ ?[:=]|\bnamed?\b)[ \\`*]*+(?:f?[\"']([^\"'\\\n]++)|([^\s,;)`\"'*]++))"
)


class TypeUse(NamedTuple):
    """A place that gives a `subagent_type`."""

    name: str
    place: Place
    call: ToolCall | None  # None where a sentence gives it

    @property
    def is_built_in(self) -> bool:
        return agent_key(self.name) in _BUILT_IN

    @property
    def is_for_teammate(self) -> bool:
        return self.call is not None and "name" in self.call.use.args

    @property
    def outcome(self) -> str:
        """What the host does if it finds no such type."""
        if self.is_for_teammate:
            return "the teammate silently gets every tool and none of its instructions"
        return "the spawn fails, or gives a teammate with every tool"


def declarations(skill: SkillView) -> Declarations | None:
    """The plugin or project that the file belongs to."""
    return skill.bundle if isinstance(skill.bundle, Declarations) else None


def all_declarations(skill: SkillView) -> Sequence[Declarations]:
    """Those of the repository, the ones around the file first."""
    layout = skill.index.layout
    assert isinstance(layout, Layout)
    return list(dict.fromkeys((*layout.around(skill.main.path.parent), *layout.bundles)))


def find_agent(skill: SkillView, name: str) -> Agent | None:
    """A folder with no manifest may be copied into a project, so its prefix can be left out."""
    for bundle in all_declarations(skill):
        agent = bundle.agents.get(agent_key(name))
        if agent is None and not bundle.is_marked:
            agent = bundle.agents.get(agent_key(f"{bundle.prefix}:{name}"))
        if agent:
            return agent
    return None


def agents_ending_in(skill: SkillView, name: str) -> list[Agent]:
    """The plugins' agents whose names are this one with a prefix. Its own plugin's win."""
    ending, found = ":" + agent_key(name), []
    for bundle in all_declarations(skill):
        found += [agent for key, agent in bundle.agents.items() if key.endswith(ending)]
        if found and bundle is skill.bundle:
            break
    return list({agent.name: agent for agent in found}.values())


def named_spawns(skill: SkillView) -> list[ToolCall]:
    """The spawns that give a `name`, as it takes to make a teammate."""
    return [call for call in skill.calls(Intent.SPAWN) if "name" in call.use.args]


def type_uses(skill: SkillView) -> Iterator[TypeUse]:
    spawns = {}
    for spawn in skill.calls(Intent.SPAWN):
        name, place = spawn.use.literals.get("subagent_type"), spawn.place("subagent_type")
        spawns[spawn.page, place.line] = spawn
        if isinstance(name, str) and re.fullmatch(r"[\w:-]+", name):
            yield TypeUse(name, place, spawn)
    for page in skill.pages:
        for block, match in _types_in_prose(page):
            name, line = match[1], block.line_at(match.start())
            call = spawns.get((page, line))
            # In a call, a value without quotes may be a variable, but not if it has `-` or `:`.
            is_unread = call and "subagent_type" not in call.use.literals
            is_new = call is None or (is_unread and not name.isidentifier())
            if is_new and not context_of(page, block).is_counter_example(*match.span()):
                yield TypeUse(name, Place.at_line(page, line, "subagent_type"), call)


@per_page
def _types_in_prose(page: Page) -> list[tuple[Block, re.Match[str]]]:
    return [
        (block, match)
        for block in (page.blocks if "subagent_type" in page.words else ())
        if "subagent_type" in block.text
        for match in re.finditer(_TYPE, block.visible)
        if is_literal(match[1]) and not match[1].endswith((":", "-"))
    ]


def hooks_of(skill: SkillView) -> list[Hook]:
    """Those that the file itself declares, as JSON or in its frontmatter."""
    page, bundle = skill.main, declarations(skill)
    if skill.kind is not Kind.CONFIG:
        return list(hooks_in(page.front.data.get("hooks"), page.path, page.text))
    return [hook for hook in bundle.hooks if hook.path == page.path] if bundle else []


def names_in(text: str) -> set[str]:
    """All that a text may name a teammate, in lower case. It errs on the side of too many."""
    return {(quoted or bare).lower().rstrip(".") for quoted, bare in re.findall(_NAMED, text)}


@lru_cache(maxsize=8)
def names_given_in(bundle: Declarations, repository: Repository) -> frozenset[str]:
    """`names_in` each file of a bundle that spawns."""
    spawning = (body for body in bodies_in(bundle, repository) if re.search(_SPAWN, body))
    return frozenset().union(*map(names_in, spawning))


def bodies_in(bundle: Declarations, repository: Repository) -> Iterator[str]:
    """The text of a bundle's files, and of those in its skills' folders."""
    paths = set(bundle.files)
    for path, kind in bundle.files.items():
        paths.update(repository.markdown_in(path.parent) if kind is Kind.SKILL else ())
    return (repository.front(path).body for path in paths)
