"""What the checks know about one version of one host.

A host's `skill_format` facet lists these as `FORMATS`, newest first.
"""

from collections.abc import Callable, Iterable, Mapping, Set
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile
from operator import eq
from pathlib import Path
from typing import Any, NamedTuple

from ..core.catalogue import Catalogue, Tool
from ..core.chooser import Chooser
from ..core.events import Intent
from ..core.host import Host, Setup
from .files.frontmatter import Frontmatter
from .files.markdown import Page
from .files.repository import Repository
from .findings import Problem, SkillFinding

Args = Mapping[str, Any]
_WORK = (Intent.READ, Intent.WRITE, Intent.SEARCH, Intent.COMMAND, Intent.SKILL)


def _nothing(*_: object) -> tuple[()]:
    return ()


@dataclass(frozen=True)
class Signs:
    """The words by which a host's skills are known. Tool names collide, so sets decide."""

    own: Set[str] = frozenset()  # one is enough
    likely: Set[str] = frozenset()  # it takes three, or fewer in a text about a team
    common: Set[str] = frozenset()  # other hosts have them too
    rivals: Set[str] = frozenset()  # those of hosts that look like this one


class Listing(NamedTuple):
    """A skill as the host lists it."""

    names: tuple[str, ...]  # none if the host drops it
    is_manual: bool = False  # a model may not load it


@dataclass(frozen=True)
class Loader:
    """How a host finds and reads skills."""

    listing: Callable[[Path, Frontmatter], Listing]
    problems: Callable[[Path, Frontmatter], Iterable[Problem]] = _nothing
    roots: tuple[str, ...] = ()  # where a project keeps NAME/SKILL.md; the first wins a clash
    flat_roots: tuple[str, ...] = ()  # where NAME.md is a skill
    home: str = ""  # the root that no other host reads


class Limit(NamedTuple):
    """A number that skills state. Each of the patterns can be left out."""

    what: str
    most: int
    least: int = 0
    counted: str = ""  # a pattern for the noun in "up to 12 teammates"
    field: str = ""  # a pattern for the name in "`subject` is at most 500 characters"
    unit: str = ""  # what has to follow the number of a `field` or `setting`
    setting: str = ""  # the host's name for it, as in "`maxMembers` is 12"
    key: str = ""  # its name under `limits` in our settings
    unset: int | None = None  # its value where the host's settings leave it out


class Claim(NamedTuple):
    """Words that are untrue of this version, wherever they are not denied."""

    pattern: str  # its last group, if it has one, is the part that a denial would stand beside
    problem: Problem


@dataclass(frozen=True)
class Codes:
    known: Set[str]
    pattern: str  # what else looks like a code
    wrong: Mapping[str, str] = field(default_factory=dict)  # with what to write instead
    are_hidden: bool = False  # from the model


@dataclass(frozen=True)
class Board:
    """What it takes to run a worked example."""

    build: Callable[[Setup, Chooser], Host]
    task_id: str  # a format for the id of the nth task
    links: tuple[str, ...]  # the arguments that list other tasks
    opening: tuple[tuple[str, Args], ...] = ()  # calls that have to come first


class Spawn(NamedTuple):
    args: Args
    needs: Set[str]  # the tools that its prompt says to use
    repository: Repository
    skill: Path


@dataclass(frozen=True, eq=False)
class SkillFormat:
    name: str
    version: str
    basis: str  # how its facts are known
    covers: Callable[[str], bool]
    catalogue: Catalogue
    signs: Signs
    loader: Loader
    removed: Mapping[str, str] = field(default_factory=dict)  # tools, each with what to do now
    invented: Mapping[str, str] = field(default_factory=dict)  # tools that authors expect
    words: Set[str] = frozenset()  # real names that look like misspelt tools
    unchecked: Set[str] = frozenset()  # tools whose calls are not read
    partial: Set[str] = frozenset()  # tools of which only a misnamed argument is a sure mistake
    strict: Set[str] = frozenset()  # tools that refuse an unknown argument, where others drop it
    renamed: Mapping[str, str] = field(default_factory=dict)  # `tool.wrong` or `wrong`, to right
    advice: Mapping[str, str] = field(default_factory=dict)  # for `tool.argument` or a value
    harmless: Set[str] = frozenset()  # each `tool.argument` that is dropped at no cost
    shapes: Mapping[frozenset[str], str] = field(default_factory=dict)  # keys that imply a tool
    result_keys: Set[str] = frozenset()  # keys that show an object to be no call
    # The problems in a call's literal arguments, given the names that the skill spawns.
    values: Callable[[str, Args, Set[str]], Iterable[Problem]] = _nothing
    also_required: Callable[[str, Args], Iterable[str]] = _nothing  # given the other arguments
    is_lead_only: Callable[[str, Args], bool] = lambda tool, args: False
    role_problems: Callable[[Spawn], Iterable[Problem]] = _nothing
    # What else is wrong with the team that a skill's main page declares, in whichever file.
    team_findings: Callable[[Page, Repository], Iterable[SkillFinding]] = _nothing
    codes: Codes | None = None
    limits: tuple[Limit, ...] = ()
    claims: tuple[Claim, ...] = ()
    board: Board | None = None

    @property
    def label(self) -> str:
        return f"{self.name}@{self.version}" if self.version else self.name

    @cached_property
    def team_tools(self) -> dict[str, Tool]:
        return {
            name: tool for name, tool in self.catalogue.tools.items() if tool.intent not in _WORK
        }

    def right_name(self, tool: Tool, key: str) -> str | None:
        """The parameter that an argument is, or was surely meant to be."""
        if key in tool.params:
            return key
        right = self.renamed.get(f"{tool.name}.{key}") or self.renamed.get(key)
        if right in tool.params:
            return right
        return next((name for name in tool.params if is_typo(key, name)), None)


def is_typo(written: str, right: str) -> bool:
    """Whether two names differ only in case and separators, and by at most one slip."""
    one, other = _letters(written), _letters(right)
    if len(other) < 6 or abs(len(one) - len(other)) > 1:
        return one == other
    at = sum(1 for _ in takewhile(bool, map(eq, one, other)))
    one, other = one[at:], other[at:]
    is_swap = one[:2] == other[1::-1] and one[2:] == other[2:]
    return one[1:] in (other, other[1:]) or one == other[1:] or is_swap


def _letters(name: str) -> str:
    return name.lower().replace("_", "").replace("-", "")
