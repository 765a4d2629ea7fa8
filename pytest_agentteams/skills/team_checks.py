"""Whether a lead and its teammates fit together."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ..core.events import Intent
from .files.markdown import Block, Page, per_page
from .findings import ERROR, WARNING, Problem, SkillFinding
from .format import Spawn
from .index import MAX_NAME, SkillIndex
from .prose import wording
from .prose.calls import Use
from .prose.stance import Stance
from .prose.syntax import Arguments
from .view import SkillView

_SKILL_NAME = r"[`'\"\\*]{0,3}(?<![\w:/-])([a-z0-9]++(?:-[a-z0-9]++)++)(?![:/]\w)[`'\"\\*]{0,3}"
_LOADS = re.compile(
    rf"(?i:\b(?:load|invoke|use|follow))(?: the)? (?:skill:? {_SKILL_NAME}|{_SKILL_NAME} skill)"
    rf"|加载 ?(?:技能 ?)?{_SKILL_NAME}"
)
_OF_PROMPTS = re.compile(r"prompt|spawn|提示词|プロンプト|프롬프트", re.IGNORECASE)
_OF_LEADS = re.compile(r"lead|orchestrator|coordinator|captain|队长|负责人|リーダー|리더", re.I)


class Load(NamedTuple):
    name: str
    page: Page
    line: int
    is_for_teammate: bool


def loads(reading: SkillView) -> Iterator[Load]:
    """Every place where the skill has someone load a skill."""
    for page, use in reading.calls(Intent.SKILL):
        if use.subject and re.fullmatch(r"[\w-]+", use.subject):
            yield Load(use.subject, page, use.line(), _in_spawn(use) or _is_prompt(use.block))
    stance_of = cache(Stance)
    for page, block, start, end in _prompts(reading):
        for match in _LOADS.finditer(block.visible, start, end):
            if not stance_of(block).disowns(*match.span()):
                name = next(filter(None, match.groups()))
                yield Load(name, page, block.line_at(match.start()), True)


def _prompts(reading: SkillView) -> Iterator[tuple[Page, Block, int, int]]:
    """The text of spawn calls, and the code blocks that are given as prompts."""
    spawning = set()
    for page, use in reading.calls(Intent.SPAWN):
        spawning.add(use.block)
        yield from ((page, use.block, *text) for text in (use.arguments or Arguments()).texts)
    for page in reading.skill.pages:
        blocks = (block for block in _prompt_blocks(page) if block not in spawning)
        yield from ((page, block, 0, len(block.text)) for block in blocks)


@per_page
def _prompt_blocks(page: Page) -> list[Block]:
    return list(filter(_is_prompt, page.blocks))


def _in_spawn(use: Use) -> bool:
    return use.parent is not None and use.parent.intent is Intent.SPAWN


def _lead_in(block: Block) -> str:
    return block.lead_in.text[-200:] if block.lead_in else ""


def _is_prompt(block: Block) -> bool:
    above = (_lead_in(block), *block.headings[-1:])
    return block.kind == "code" and any(map(_OF_PROMPTS.search, above))


def teammate_skills(reading: SkillView, index: SkillIndex) -> set[Path]:
    """The real paths of the other skills that this one has its teammates load."""
    skill, names = reading.skill, {load.name for load in loads(reading) if load.is_for_teammate}
    found = filter(None, (index.find(name, skill.path) for name in names))
    return set(map(skill.repository.real, found)) - {skill.repository.real(skill.path)}


def acts_as_lead(reading: SkillView) -> bool:
    """Whether it matters if teammates load the skill."""
    return any(_is_lead_only(use, reading) for use in reading.uses[reading.skill.main])


def check_team(
    reading: SkillView, index: SkillIndex, *, is_for_teammates: bool
) -> Iterator[SkillFinding]:
    problems: dict[tuple[str, bool], Problem | None] = {}
    for load in loads(reading):
        if (key := (load.name, load.is_for_teammate)) not in problems:
            problems[key] = _load_problem(load, reading, index)
        if problem := problems[key]:
            yield load.page.finding(problem, load.line)
    yield from _lead_only(reading, is_for_teammates)
    yield from reading.format.team_findings(reading.skill.main, reading.skill.repository)
    for page, use in reading.calls(Intent.SPAWN):
        spawn = Spawn(
            use.literals, _needs(use, reading), reading.skill.repository, reading.skill.path
        )
        for problem in reading.format.role_problems(spawn):
            yield page.finding(problem, use.line(problem.key))


def _load_problem(load: Load, reading: SkillView, index: SkillIndex) -> Problem | None:
    skill, name = reading.skill, load.name
    if name in reading.declared.skills:
        return None
    is_own = name in reading.format.loader.listing(skill.path, skill.main.front).names
    path = skill.path if is_own else index.find(name, skill.path)
    filed = path or index.dropped(name[:MAX_NAME], skill.path)
    if filed and skill.repository.is_empty(filed):
        return Problem("empty-skill", f"the skill `{name}`, which is to be loaded, is empty")
    if filed and not path:
        message = f"the skill `{name}` is there, but the host does not load it"
        fix = "correct that skill's file; checking it says what is wrong"
        return Problem("unknown-skill", message, fix)
    if path is None:
        close = index.nearest(name, skill.path)
        message = f"the repository has no skill that loads as `{name}`"
        severity = ERROR if load.is_for_teammate or close else WARNING
        return Problem("unknown-skill", message, f"write `{close}`" if close else "", "", severity)
    if load.is_for_teammate and index.listing(path).is_manual:
        fix = "remove `disable-model-invocation` from that skill"
        return Problem("unknown-skill", f"a model may not load the skill `{name}`", fix)
    return None


def _is_lead_only(use: Use, reading: SkillView) -> bool:
    return use.tool is not None and reading.format.is_lead_only(use.tool.name, use.literals)


def _lead_only(reading: SkillView, is_for_teammates: bool) -> Iterator[SkillFinding]:
    skill = reading.skill
    name = str(skill.main.front.data.get("name", ""))
    seems_so = is_for_teammates or name.rpartition("-")[2] == "teammate"
    is_teammate = seems_so and not _OF_LEADS.search(name)
    for page, uses in reading.uses.items():
        for use in uses:
            if not _is_lead_only(use, reading):
                continue
            if not (_in_spawn(use) or (is_teammate and page is skill.main)) or not use.is_ordered:
                continue
            above = (_lead_in(use.block), *use.block.sections)
            context = " ".join(
                (*use.stance.sentence(use.start, use.end), *(() if use.parent else above))
            )
            if use.is_meant and not _OF_LEADS.search(context):
                message = f"a teammate is told to call `{use.name}` in a way that only the Lead may"
                yield page.finding(
                    Problem("role-mismatch", message, "have it ask the Lead"), use.line()
                )


def _needs(spawn: Use, reading: SkillView) -> set[str]:
    """The tools that a spawn prompt tells its teammate to use."""
    assert spawn.tool is not None
    prompt, tools = str(spawn.args.get(spawn.tool.text, "")), reading.format.catalogue.tools
    stance = Stance(Block("paragraph", prompt, 1, 1, ()))
    names = "|".join(map(re.escape, tools))
    verbs = f"(?i:{wording.COMMANDS.pattern})|with"
    orders = rf"\b({names})(?:\(|`? tool)|(?:{verbs}) (?:the )?`?({names})\b"
    needs = {
        one[1] or one[2] for one in re.finditer(orders, prompt) if not stance.disowns(*one.span())
    }
    if _LOADS.search(prompt):
        needs |= {name for name, tool in tools.items() if tool.intent is Intent.SKILL}
    return needs
