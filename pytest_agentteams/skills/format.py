"""What the checks know about one version of one host.

It is all data. What cannot be said as data is a check in the host's own folder.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from os.path import commonprefix
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any, NamedTuple

from ..core.catalogue import Catalogue, Tool
from ..core.events import Intent
from .files.frontmatter import Frontmatter

if TYPE_CHECKING:
    from ..core.chooser import Chooser
    from ..core.host import Host, Setup
    from .bundle import Layout
    from .files.repository import Repository

Args = Mapping[str, Any]
_WORK = (Intent.READ, Intent.WRITE, Intent.SEARCH, Intent.COMMAND, Intent.SKILL)


def _nothing(*_: object) -> tuple[()]:
    return ()


class Signs(NamedTuple):
    """The words by which a host's skills are known. Tool names collide, so sets decide."""

    own: Set[str] = frozenset()  # one is enough
    likely: Set[str] = frozenset()  # it takes three, or fewer in a text about a team
    common: Set[str] = frozenset()  # other hosts have them too
    rivals: Set[str] = frozenset()  # those of hosts that look like this one
    title: str = ""  # in lower case, how a skill that serves several hosts names this one


class Listing(NamedTuple):
    """A skill as the host lists it."""

    names: tuple[str, ...]  # none if the host drops it
    is_manual: bool = False  # a model may not load it


class Flaw(NamedTuple):
    """Something in a frontmatter that a host's loader cannot take."""

    message: str
    fix: str
    key: str = ""


class Loader(NamedTuple):
    """How a host finds and reads skills."""

    listing: Callable[[Path, Frontmatter], Listing]
    fatal_flaws: Callable[[Path, Frontmatter], Iterable[Flaw]] = _nothing  # it drops the skill
    minor_flaws: Callable[[Frontmatter], Iterable[Flaw]] = _nothing  # it loses part of it
    name_clash: str = ""  # what it does with a skill whose name is not its folder's
    has_aliases: bool = False  # the name loads such a skill too, unless a folder has that name
    max_body: int | None = None  # in bytes; it cuts the middle out of a longer skill
    roots: tuple[str, ...] = ()  # where a project keeps NAME/SKILL.md; the first wins a clash
    flat_roots: tuple[str, ...] = ()  # where NAME.md is a skill
    home: str = ""  # the root that no other host reads
    only_at_top: bool = False  # its roots count only at the top of the Git work tree
    depth: int = 1  # how many folders below a root a skill may lie
    duplicate: str = ""  # what becomes of two skills of one name, if the first does not just win
    bundled: frozenset[str] = frozenset()  # the skills that come with the host
    layout: "Callable[[Repository], Layout] | None" = None  # finds its plugins and projects

    def finds(self, root: str, below: tuple[str, ...]) -> bool:
        """Whether it looks for a skill at the path that has these parts below a root."""
        if len(below) == 1:
            return root in self.flat_roots
        is_hidden = self.depth > 1 and any(part.startswith(".") for part in below)
        return len(below) <= self.depth + 1 and root in self.roots and not is_hidden


def invalid_yaml(front: Frontmatter) -> Flaw:
    key = front.error_key
    is_quotable = front.written.get(key) and "twice" not in front.error
    fix = f"put the value of `{key}` in quotes" if is_quotable else "correct the YAML"
    return Flaw(f"the frontmatter is not valid YAML: {front.error}", fix, key)


def cut_at_comment(front: Frontmatter) -> Iterator[Flaw]:
    written, value = front.written.get("description", ""), front.data.get("description")
    if isinstance(value, str) and written.startswith(f"{value} #") and "agentteams:" not in written:
        message = "an unquoted ` #` starts a comment, which cuts the description short"
        yield Flaw(message, "put it in quotes", "description")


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


class AbsentTool(NamedTuple):
    """A tool that another version of the host has, and this one lacks."""

    advice: str
    tool: Tool | None = None  # its arguments, by which a name of one word is told from prose
    successor: str = ""  # its name on this version, if it was only renamed


class Conversion(NamedTuple):
    """The argument that has taken another's place, and its value for each of the other's."""

    name: str
    values: Mapping[Any, Any]


class AbsentResult(NamedTuple):
    """A field or value that a tool returns on some version, but not on this one."""

    pattern: str  # its last group, if it has one, is the part that a denial would stand beside
    message: str
    fix: str


@dataclass(frozen=True)
class Codes:
    """The error codes that the host's tools answer with."""

    known: Set[str]
    pattern: str  # what else looks like a code
    wrong: Mapping[str, str] = field(default_factory=dict)  # with what to write instead
    are_hidden: bool = False  # from the model


class Behaviour(NamedTuple):
    """How the host's teams work, as far as checks of prose need to know. Defaults check nothing."""

    lead_address: str = ""
    wakes_only_on_mail: bool = False  # a change on the board starts nobody
    only_lead_spawns: bool = False
    timers: tuple[str, ...] = ()  # the tools without which a Lead has no clock


class ExampleHost(NamedTuple):
    """What it takes to run a worked example."""

    build: "Callable[[Setup, Chooser], Host]"
    task_id: str  # a format for the id of the nth task
    links: tuple[str, ...]  # the arguments that list other tasks
    opening: tuple[tuple[str, Args], ...] = ()  # calls that have to come first


@dataclass(frozen=True, eq=False)
class SkillFormat:
    """The tools, loader, codes and limits of one host version, and how skills get them wrong."""

    name: str
    version: str
    basis: str  # how its facts are known
    covers: Callable[[str], bool]
    catalogue: Catalogue
    signs: Signs
    loader: Loader
    removed: Mapping[str, AbsentTool] = field(default_factory=dict)
    invented: Mapping[str, str] = field(default_factory=dict)  # tools that authors expect
    words: Set[str] = frozenset()  # real names that look like misspelt tools
    unchecked: Set[str] = frozenset()  # tools whose calls are not read
    partial: Set[str] = frozenset()  # tools of which only a misnamed argument is a sure mistake
    strict: Set[str] = frozenset()  # tools that refuse an unknown argument, where others drop it
    renamed: Mapping[str, str] = field(default_factory=dict)  # `tool.wrong` or `wrong`, to right
    converted: Mapping[str, Conversion] = field(default_factory=dict)  # by `tool.argument`
    not_for: str = ""  # a pattern, in lower case, that marks a passage as for another tool set
    advice: Mapping[str, str] = field(default_factory=dict)  # for `tool.argument` or a value
    harmless: Set[str] = frozenset()  # each `tool.argument` that is dropped or left out at no cost
    obsolete: Set[str] = frozenset()  # each `tool.argument` that `--fix` deletes
    features: frozenset[str] = frozenset()  # what it can do that some releases cannot
    shapes: Mapping[frozenset[str], str] = field(default_factory=dict)  # keys that imply a tool
    result_keys: Set[str] = frozenset()  # keys that show an object to be no call
    also_required: Callable[[str, Args], Iterable[str]] = _nothing  # given the other arguments
    is_in_old_form: Callable[[Tool, Args], bool] = lambda tool, args: False  # see `ToolCall`
    is_lead_only: Callable[[str, Args], bool] = lambda tool, args: False
    codes: Codes | None = None
    limits: tuple[Limit, ...] = ()
    absent_results: tuple[AbsentResult, ...] = ()
    example_host: ExampleHost | None = None
    behaviour: Behaviour = field(default_factory=Behaviour)
    checks: Callable[[], Iterable[ModuleType]] = _nothing  # imports its own, in modules or packages
    derive: "Callable[[str], SkillFormat] | None" = None  # the format of a version that it covers

    @property
    def label(self) -> str:
        return f"{self.name}@{self.version}" if self.version else self.name

    def as_of(self, version: str) -> "SkillFormat":
        """The format of another version that this one covers. Its `basis` says that it is so."""
        if self.derive:
            return self.derive(version)
        if not self.basis.startswith("observed"):
            return self
        return replace(self, basis=f"{version} was not observed: taken to be as {self.version}")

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
    """Whether two names differ only in case and separators, and by at most one wrong letter."""
    written, right = _letters(written), _letters(right)
    if len(right) < 6 or abs(len(written) - len(right)) > 1:
        return written == right
    if written[:2] != right[:2] and written[-2:] != right[-2:]:
        return False
    same = len(commonprefix([written, right]))  # noqa: RUF071 (these are not paths)
    written, right = written[same:], right[same:]
    is_added_or_changed = written[1:] in (right, right[1:])
    is_left_out = written == right[1:]
    is_swapped = written[:2] == right[1::-1] and written[2:] == right[2:]
    return is_added_or_changed or is_left_out or is_swapped


@lru_cache(maxsize=256)
def _letters(name: str) -> str:
    return name.lower().replace("_", "").replace("-", "")
