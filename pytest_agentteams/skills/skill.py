"""A skill: its main file, and the Markdown files that it links to or names.

The files are gathered from the raw text, which is cheap, since most skills of a repository teach no
team and are never parsed. A path that leads nowhere is only a mistake in some places, so dead links
are looked for in the parsed pages, and only when a check asks.
"""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from ..core.paths import MAX_PATH
from ..errors import InputError
from .bundle import Kind
from .files.markdown import COMMENT, Block, Page, per_page
from .files.repository import MAIN, PLUGIN_FOLDER, Repository
from .findings import Place
from .prose.context import TextContext

_LINK = re.compile(r"\]\(\s*+(?:<([^<>\n]++)>|([^\s()]++))(?:\s++\"[^\"\n]*+\")?\s*+\)")
_REFERENCE = re.compile(r" {0,3}\[[^\]]++\]:\s*+<?([^\s<>]++)")
_DEFINITION = re.compile(r"\]:\s*+[^\s]*[./]")  # what may be a `[label]: path`
# `lead` is a variable for a folder, as in `${PLUGIN_ROOT}/` or `{baseDir}/`, or an import's `@`.
_PATH = re.compile(
    r"(?<![\w./~$}>*-])(?P<lead>(?:\$\{\w++(?::-[^}]*+)?\}|\$\w++|\{\w++\})\"?/|@)?"
    r"(?P<name>(?:[\w.-]++/)*+[\w.-]+\.md)(?![\w/-]|\.\w)"
)
_ELSEWHERE = re.compile(r"[A-Za-z][\w+.-]*:|[#/~]|.*[<>{}$*…\0]|.*\.\.\.|[^./]*$")
_RESOURCES = ("references", "reference")
_OWN_FOLDERS = ("${CLAUDE_PLUGIN_ROOT}/", "${CLAUDE_SKILL_DIR}/")  # a run creates no file there
_SHARED = re.compile(r"(?<!\.claude/)\b(?:references?|rules|prompts|_?shared)/")


class DeadLink(NamedTuple):
    """A path in a skill's text that leads to no file of the repository."""

    name: str  # as written
    target: Path
    place: Place
    is_bare: bool = False  # a path in inline code, and not a Markdown link


class _Mention(NamedTuple):
    """A path to a Markdown file, anywhere in a page."""

    name: str
    lead: str  # `]` for a link, or as in `_PATH`


@dataclass
class Skill:
    """A skill's pages, and what could not be read on the way to them."""

    repository: Repository
    pages: list[Page]  # the main file first
    kind: Kind = Kind.SKILL
    unreadable: dict[Path, InputError] = field(default_factory=dict)

    @property
    def main(self) -> Page:
        return self.pages[0]

    @property
    def path(self) -> Path:
        return self.main.path

    @classmethod
    def read(cls, path: Path, repository: Repository, kind: Kind = Kind.SKILL) -> "Skill":
        skill = cls(repository, [Page(path, repository.read(path))], kind)
        skill.main.vet()
        seen = {repository.real(path)}
        for page in skill.pages:  # which grows as links are followed
            for target in skill._targets(page):
                if repository.real(target) not in seen and skill._is_part(target):
                    seen.add(repository.real(target))
                    skill._add(target)
        return skill

    def _add(self, path: Path) -> None:
        repository, is_own = self.repository, self._is_own(path)
        try:
            page = Page(path, repository.read(path)) if is_own else repository.shared_page(path)
            page.vet()
        except InputError as error:
            self.unreadable[path] = error
        else:
            self.pages.append(page)

    def _is_part(self, path: Path) -> bool:
        return _is_prose(path.name) and self.is_near(path) and self.repository.has_file(path)

    def is_near(self, path: Path) -> bool:
        """Whether a path is in what the skill is shipped with."""
        repository = self.repository
        is_whole = repository.is_git or self.kind is not Kind.SKILL or self._is_in_plugin
        if is_whole:
            return repository.holds(path)
        return repository.real(path).is_relative_to(repository.real(self.path.parent))

    @cached_property
    def _is_in_plugin(self) -> bool:
        return any(os.path.lexists(folder + os.sep + PLUGIN_FOLDER) for folder in self._folders)

    @cached_property
    def _folders(self) -> list[str]:
        """From the main file's up to the repository's."""
        depth = len(self.path.parts) - len(self.repository.root.parts)
        parts = str(self.path).split(os.sep)  # noqa: PTH206 (far quicker than `parents`)
        return [os.sep.join(parts[:-up]) for up in range(1, max(depth, 1) + 1)]  # noqa: PTH118

    def _targets(self, page: Page) -> Iterator[Path]:
        if self.kind is Kind.CONFIG:
            return
        for name, lead in _mentions(page):
            if self.kind is Kind.MEMORY and lead != "@":
                continue  # it points to all of a project's documents, and loads only its imports
            # A bare path may as well be an example, or a document that the team is to work on.
            is_meant = lead or (page is self.main and _SHARED.search(name))
            found = (is_meant or self._has_more_files) and self._find(name, page, lead)
            if found and (is_meant or self._is_own(found)):
                yield found

    @cached_property
    def _has_more_files(self) -> bool:
        return self.kind is Kind.SKILL and len(self.repository.names_in(self.path.parent)) != 1

    def _is_own(self, path: Path) -> bool:
        return self.kind is Kind.SKILL and str(path).startswith(self._folders[0] + os.sep)

    def _find(self, name: str, page: Page, lead: str = "") -> Path | None:
        """A model tries a path from the file, the skill's folder, the project, or past a link."""
        repository = self.repository
        # Where a path is not a link, it may start from any folder above, such as a plugin's.
        bases = [self._folders[0], self._folders[-1]] if lead == "]" else self._folders
        here, behind = (os.path.dirname(path) for path in (page.path, repository.real(page.path)))  # noqa: PTH120
        for base in dict.fromkeys((here, *bases, behind)):
            path = os.path.normpath(base + os.sep + name)
            if os.path.exists(path) and repository.holds(Path(path)):  # noqa: PTH110 (it never raises)
                return Path(path)
        return None

    @cached_property
    def dead_links(self) -> list[DeadLink]:
        if self.kind in (Kind.MEMORY, Kind.CONFIG):
            return []
        # A template's links are meant to hold where its copy is written.
        linked = [page for page in self.pages[1:] if not _is_template(page.path)]
        paths = [
            (page, name, line, False)
            for page in filter(self._may_have_dead_link, (self.main, *linked))
            for name, line in _links(page)
            if not self._find(name, page, "]")
        ]
        paths += [(self.main, name, line, True) for name, line in self._dead_resources()]
        return [
            DeadLink(name, page.path.parent / name, Place.at_line(page, line), is_bare)
            for page, name, line, is_bare in paths
        ]

    def _may_have_dead_link(self, page: Page) -> bool:
        """Judged from the raw text, so that a page whose links all hold need not be parsed."""
        if _DEFINITION.search(page.text):
            return True
        names = {_local_path(link[1] or link[2]) for link in _LINK.finditer(page.text)}
        return not all(self._find(name, page, "]") for name in names if name)

    def _dead_resources(self) -> Iterator[tuple[str, int]]:
        for block, path in _resources(self.main, self.kind):
            is_dead = not self._find(path["name"], self.main)
            if is_dead and not TextContext(block).is_counter_example(*path.span()):
                yield path["name"], block.line_at(path.start())


def _is_prose(name: str) -> bool:
    """Another skill is checked on its own, and a change log teaches nothing."""
    return name.lower().endswith(".md") and name.rpartition("/")[2] not in (MAIN, "CHANGELOG.md")


def _is_template(path: Path) -> bool:
    return any("template" in part.lower() for part in path.parts[-2:])


def _local_path(written: str) -> str | None:
    """The path that a link's target is, unless it is a URL or holds a placeholder."""
    name = unquote(re.split("[#?]", written)[0])[:MAX_PATH]
    return None if _ELSEWHERE.match(written) or _ELSEWHERE.match(name) else name


@per_page
def _mentions(page: Page) -> list[_Mention]:
    """Links first. Only the lines that name a Markdown file are searched."""
    if ".md" not in page.text and ".MD" not in page.text:
        return []
    text = COMMENT.sub("", page.text) if "<!--" in page.text else page.text
    lines = [line for line in text.split("\n") if ".md" in line or ".MD" in line]
    links, paths = [], []
    for line in lines:
        targets = [link[1] or link[2] for link in _LINK.finditer(line)]
        if reference := _REFERENCE.match(line):
            targets.append(reference[1])
        links += [_Mention(name, "]") for name in map(_local_path, targets) if name]
        for word in line.split():
            if ".md" in word and len(word) <= MAX_PATH:
                paths += [
                    _Mention(path["name"], path["lead"] or "") for path in _PATH.finditer(word)
                ]
    return [mention for mention in dict.fromkeys((*links, *paths)) if _is_prose(mention.name)]


@per_page
def _links(page: Page) -> list[tuple[str, int]]:
    """The path and line of each Markdown link to a local file."""
    targets = list(page.references)
    for block in (block for block in page.blocks if block.kind != "code" and "](" in block.text):
        for link in _LINK.finditer(block.visible):
            if not block.span_at(link.start() + 1):
                targets.append((link[1] or link[2], block.line_at(link.start())))
    paths = ((_local_path(written), line) for written, line in targets)
    return [(name, line) for name, line in paths if name]


def _resources(page: Page, kind: Kind) -> Iterator[tuple[Block, re.Match[str]]]:
    """The bare paths that are surely meant as files of the skill or its plugin."""
    for block in (block for block in page.blocks if ".md" in block.text):
        for path in _PATH.finditer(block.visible):
            is_resource = (
                kind is Kind.SKILL
                and not path["lead"]
                and path["name"].removeprefix("./").partition("/")[0] in _RESOURCES
                and block.span_at(path.start()) == path.span()
            )
            is_own = path["lead"] in _OWN_FOLDERS and block.kind != "code"
            if is_resource or is_own:
                yield block, path
