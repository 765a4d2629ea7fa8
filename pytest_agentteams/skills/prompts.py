"""What a skill's prompts tell teammates to do: the skills to load, and the tools to use."""

import re
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from ..core.events import Intent
from .files.markdown import Block, Page, per_page
from .findings import Place
from .index import MAX_NAME
from .prose import wording
from .prose.calls import Use
from .prose.context import TextContext
from .prose.sentences import context_of, mentions
from .view import SkillView, ToolCall

_SKILL_NAME = r"[`'\"\\*]{0,3}(?<![\w:/-])([a-z0-9]++(?:[-:][a-z0-9]++)++)(?!/\w)[`'\"\\*]{0,3}"
_LOADS = (
    rf"(?i:\b(?:load|invoke|use|follow))(?: the)? (?:skill:? {_SKILL_NAME}|{_SKILL_NAME} skill)"
    rf"|加载 ?(?:技能 ?)?{_SKILL_NAME}"
)
_NAMESPACED = (
    r"/(?<![^\s`(\"]/)([\w-]++(?::[\w-]++)++)(?<!-)(?![*{<\[:/])"
    r"|`([\w-]++(?::[\w-]++)++)` (?:skill|command)\b"
)
_OF_PROMPTS = "prompt|spawn|提示词|プロンプト|프롬프트"


class Load(NamedTuple):
    """A place where a skill has someone load a skill."""

    name: str
    place: Place
    is_for_teammate: bool
    filed: Path | None  # the file that has the name, if any has
    is_listed: bool  # the host loads that file
    call: ToolCall | None  # None where a sentence orders it


def loads(skill: SkillView) -> Iterator[Load]:
    """Those of skills that the user has not declared to be installed elsewhere."""
    find = cache(partial(_find, skill))
    for name, place, is_for_teammate, call in _named_skills(skill):
        if name in skill.declared.skills:
            continue
        filed, is_listed = find(name)
        if filed or ":" not in name or skill.index.plugins_of(name):  # or it is another plugin's
            yield Load(name, place, is_for_teammate, filed, is_listed, call)


def _find(skill: SkillView, name: str) -> tuple[Path | None, bool]:
    beside = skill.main.path
    listed = beside if name in skill.listing.names else skill.index.find(name, beside)
    return listed or skill.index.dropped(name[:MAX_NAME], beside), listed is not None


def _named_skills(skill: SkillView) -> Iterator[tuple[str, Place, bool, ToolCall | None]]:
    for call in skill.calls(Intent.SKILL):
        use = call.use
        if use.subject and re.fullmatch(r"[\w-]+(?::[\w-]+)*", use.subject):
            yield (use.subject, call.place(), is_in_spawn(use) or _is_prompt(use.block), call)
    for page, block, start, end in _prompts(skill):
        for match in re.compile(_LOADS).finditer(block.visible, start, end):
            if not context_of(page, block).is_counter_example(*match.span()):
                name = next(filter(None, match.groups()))
                yield (name, Place.at_line(page, block.line_at(match.start())), True, None)


def unknown_mentions(skill: SkillView) -> Iterator[tuple[str, Place]]:
    """Names such as `/crew:ship`, where the plugin is in the repository and has no such skill."""
    index = skill.index
    for page in skill.pages:
        for name, block, span in _namespaced(page):
            if not index.plugins_of(name) or name in skill.declared.skills:
                continue
            if not (
                index.find(name, skill.main.path) or TextContext(block).is_counter_example(*span)
            ):
                yield name, Place.at_line(page, block.line_at(span[0]))


@per_page
def _namespaced(page: Page) -> list[tuple[str, Block, tuple[int, int]]]:
    pattern = re.compile(_NAMESPACED)
    return [
        (match[1] or match[2], block, match.span())
        for block in (page.blocks if pattern.search(page.text) else ())
        for match in pattern.finditer(block.visible)
    ]


def teammate_skills(skill: SkillView) -> set[Path]:
    """The real paths of the other skills that this one has its teammates load."""
    names = {name for name, _, is_for_teammate, _ in _named_skills(skill) if is_for_teammate}
    found = filter(None, (skill.index.find(name, skill.main.path) for name in names))
    return set(map(skill.repository.real, found)) - {skill.repository.real(skill.main.path)}


def tools_needed(spawn: ToolCall) -> set[str]:
    """The tools that a spawn's prompt tells its teammate to use."""
    prompt = str(spawn.use.args.get(spawn.tool.text, ""))
    tools = spawn.skill.format.catalogue.tools
    context = TextContext(Block("paragraph", prompt, 1, 1, ()))
    names = "|".join(map(re.escape, tools))
    verbs = f"(?i:{wording.COMMANDS.pattern})|with"
    needed = set()
    for order in re.finditer(
        rf"\b({names})(?:\(|`? tool)|(?:{verbs}) (?:the )?`?({names})\b", prompt
    ):
        if not context.is_counter_example(*order.span()):
            needed.add(order[1] or order[2])
    if re.search(_LOADS, prompt):
        needed |= {name for name, tool in tools.items() if tool.intent is Intent.SKILL}
    return needed


def is_in_spawn(use: Use) -> bool:
    return use.parent is not None and use.parent.intent is Intent.SPAWN


def lead_in_text(block: Block) -> str:
    """The end of the text that introduces a block."""
    return block.lead_in.text[-200:] if block.lead_in else ""


def _prompts(skill: SkillView) -> Iterator[tuple[Page, Block, int, int]]:
    """The text of spawn calls, and the code blocks that are given as prompts."""
    spawning = set()
    for call in skill.calls(Intent.SPAWN):
        spawning.add(call.use.block)
        assert call.use.arguments is not None
        for start, end in call.use.arguments.texts:
            yield call.page, call.use.block, start, end
    for page in skill.pages:
        for block in _prompt_blocks(page):
            if block not in spawning:
                yield page, block, 0, len(block.text)


@per_page
def _prompt_blocks(page: Page) -> list[Block]:
    """Those that may load a skill. Most pages show that they have none without being parsed."""
    lines = (line for line in page.lines if " skill" in line or "加载" in line)
    may_load = mentions(page, _OF_PROMPTS) and any(re.search(_LOADS, line) for line in lines)
    return list(filter(_is_prompt, page.blocks)) if may_load else []


def _is_prompt(block: Block) -> bool:
    if block.kind != "code":
        return False
    above = " ".join((lead_in_text(block), *block.headings[-1:]))
    return bool(re.search(_OF_PROMPTS, above.lower()))
