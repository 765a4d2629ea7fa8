"""Whether the host finds a skill, and loads it whole."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from .files.markdown import is_blank
from .files.repository import MAIN, placement, real
from .findings import WARNING, Problem, SkillFinding
from .format import Loader
from .index import SkillIndex
from .skill import Skill


def check_body(skill: Skill) -> list[SkillFinding]:
    """It needs no host, since an emptied skill no longer shows one."""
    problem = Problem("empty-skill", "the skill is empty, so it teaches nothing")
    line = skill.main.blocks[-1].first if skill.main.blocks else None  # where a comment excuses it
    return [skill.main.finding(problem, line)] if is_blank(skill.main.front.body) else []


def check_loading(
    skill: Skill, loader: Loader, index: SkillIndex, roots: Iterable[str]
) -> Iterator[SkillFinding]:
    """`roots` are those of every host."""
    page = skill.main
    yield from map(page.finding, loader.problems(page.path, page.front))
    if page.path.name != MAIN and page.path.name.lower() == MAIN.lower():
        message = f"the host looks for `{MAIN}`, and not for `{page.path.name}`"
        yield page.finding(Problem("misplaced-skill", message, f"rename it to {MAIN}"))
        return
    for root in roots:
        if placed := placement(page.path, root):
            yield from map(page.finding, _placement_problems(skill, loader, index, root, *placed))


def _placement_problems(
    skill: Skill,
    loader: Loader,
    index: SkillIndex,
    root: str,
    project: Path,
    below: tuple[str, ...],
) -> Iterator[Problem]:
    names = loader.listing(skill.path, skill.main.front).names
    if not loader.roots or not names:
        return
    winner = index.installed(project, names[0])
    is_found = (
        root in loader.flat_roots if len(below) == 1 else root in loader.roots and len(below) == 2
    )
    if is_found and winner and winner != skill.path and real(winner) != real(skill.path):
        other = winner.relative_to(project).as_posix()
        message = f"the host loads `{other}` as `{names[0]}`, and not this file"
        shadowed = Problem("shadowed-skill", message, key="name")
        is_copy = skill.repository.front(winner).body == skill.main.front.body
        yield shadowed._replace(severity=WARNING) if is_copy else shadowed
    is_resource = len(below) > 2 and skill.repository.has_file(project / root / below[0] / MAIN)
    if not (is_found or winner or is_resource):
        is_read = root in loader.roots + loader.flat_roots
        where = (
            f"finds no skill at `{root}/{'/'.join(below)}`"
            if is_read
            else f"does not read `{root}`"
        )
        yield Problem(
            "misplaced-skill",
            f"the host {where}",
            f"move it to {loader.roots[0]}/{names[0]}/{MAIN}",
        )
