"""A skill: its main file, and the Markdown files that it links to."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from ..core.paths import MAX_PATH
from ..errors import InputError
from .files.markdown import Page, per_page
from .files.repository import MAIN, Repository
from .findings import Place
from .prose.context import TextContext

_LINK = re.compile(r"(?<=\])\(\s*+(?:<([^<>\n]++)>|([^\s()]++))(?:\s++\"[^\"\n]*+\")?\s*+\)")
_PATH = re.compile(r"(?<![\w./~$}>*-])(?:\./)?[\w.-]++(?:/[\w.-]++)*+(?<=\.md)")
_ELSEWHERE = re.compile(r"[A-Za-z][\w+.-]*:|[#/~]|.*[<>{}$*…\0]|.*\.\.\.|[^./]*$")
_RESOURCES = ("references", "reference")


class DeadLink(NamedTuple):
    """A path in a skill's text that leads to no file of the repository."""

    name: str  # as written
    target: Path
    place: Place
    is_bare: bool = False  # a path in inline code, and not a Markdown link


@dataclass
class Skill:
    """A skill's pages, and what could not be read on the way to them."""

    repository: Repository
    pages: list[Page]  # the main file first
    dead_links: list[DeadLink] = field(default_factory=list)
    unreadable: dict[Path, InputError] = field(default_factory=dict)

    @property
    def main(self) -> Page:
        return self.pages[0]

    @property
    def path(self) -> Path:
        return self.main.path

    @classmethod
    def read(cls, path: Path, repository: Repository) -> "Skill":
        skill = cls(repository, [Page(path, repository.read(path))])
        seen = {repository.real(path)}
        for page in skill.pages:  # which grows as links are followed
            for target in dict.fromkeys((*skill._linked(page), *skill._named(page))):
                if repository.real(target) not in seen and skill._is_part(target):
                    seen.add(repository.real(target))
                    skill._add(target)
        return skill

    def _add(self, path: Path) -> None:
        repository, is_own = self.repository, path.is_relative_to(self.path.parent)
        try:
            page = Page(path, repository.read(path)) if is_own else repository.shared_page(path)
        except InputError as error:
            self.unreadable[path] = error
        else:
            self.pages.append(page)

    def _is_part(self, path: Path) -> bool:
        return _is_prose(path) and self.is_near(path) and self.repository.has_file(path)

    def is_near(self, path: Path) -> bool:
        repository = self.repository
        home = repository.root if repository.is_git else repository.real(self.path.parent)
        return repository.real(path).is_relative_to(home)

    def _linked(self, page: Page) -> Iterator[Path]:
        for name, line in _links(page, self.repository):
            if found := self._find(name, page):
                yield found
            else:
                place = Place.at_line(page, line)
                self.dead_links.append(DeadLink(name, page.path.parent / name, place))

    def _named(self, page: Page) -> Iterator[Path]:
        """Skills also point to their files by a bare path, which may as well be an example."""
        for name, line, is_resource in _bare_paths(page):
            found = self._find(name, page)
            if found and found.is_relative_to(self.path.parent):
                yield found
            elif not found and is_resource and page is self.main:
                place = Place.at_line(page, line)
                self.dead_links.append(DeadLink(name, page.path.parent / name, place, is_bare=True))

    def _find(self, name: str, page: Page) -> Path | None:
        """A model tries a path from the file, the skill's folder, the project, or past a link."""
        behind = self.repository.real(page.path).parent
        bases = dict.fromkeys((page.path.parent, self.path.parent, self.repository.root, behind))
        return next(filter(None, (_existing(base / name, self.repository) for base in bases)), None)


def _is_prose(path: Path) -> bool:
    """Another skill is checked on its own, and a change log teaches nothing."""
    return path.suffix.lower() == ".md" and path.name not in (MAIN, "CHANGELOG.md")


def _existing(path: Path, repository: Repository) -> Path | None:
    path = Path(os.path.normpath(path))
    is_there = os.path.exists(path)  # noqa: PTH110 (it never raises)
    return path if is_there and repository.holds(path) else None


@per_page
def _links(page: Page, repository: Repository) -> list[tuple[str, int]]:
    """The paths and lines of the links that lead to more prose, or that may be dead."""
    targets = list(page.references)
    for block in page.blocks:
        for link in _LINK.finditer(block.visible) if block.kind != "code" else ():
            if not block.span_at(link.start()):
                targets.append((link[1] or link[2], block.line_at(link.start())))
    links = []
    for written, line in targets:
        name = unquote(re.split("[#?]", written)[0])[:MAX_PATH]
        if not _ELSEWHERE.match(written) and not _ELSEWHERE.match(name):
            found = _existing(page.path.parent / name, repository)
            if found is None or _is_prose(found):
                links.append((name, line))
    return links


@per_page
def _bare_paths(page: Page) -> list[tuple[str, int, bool]]:
    """Each with its line, and whether it is surely meant as a file of the skill."""
    paths = []
    for block in (block for block in page.blocks if ".md" in block.visible):
        context = TextContext(block)
        for match in _PATH.finditer(block.visible):
            path = Path(match[0])
            is_resource = (
                path.parts[0] in _RESOURCES
                and block.span_at(match.start()) == match.span()
                and not context.is_counter_example(*match.span())
            )
            if is_resource or _is_prose(path):
                paths.append((match[0], block.line_at(match.start()), is_resource))
    return paths
