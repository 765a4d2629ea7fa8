"""A skill as one host version would take it. This is what a check is given."""

import re
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from ..core.catalogue import Tool
from ..core.events import Intent
from .bundle import Bundle, Kind
from .edits import Edits, replace_value
from .files.markdown import Block, Page, per_page
from .files.repository import placement
from .findings import CounterExample, Place
from .format import Listing, SkillFormat
from .index import SkillIndex, is_miscased
from .prose.calls import NAME, CallFinder, Use, may_have_arguments
from .prose.names import Meaning, Vocabulary
from .skill import Skill

MAX_EXAMPLE = 1000  # calls


@dataclass(frozen=True, eq=False)
class Declared:
    """What the user says that their installation has."""

    tools: Set[str] = frozenset()
    skills: Set[str] = frozenset()
    limits: Mapping[str, int] = field(default_factory=dict)


class ToolCall:
    """A call of one of the host's tools that the skill means to be made."""

    def __init__(self, skill: "SkillView", page: Page, use: Use, tool: Tool) -> None:
        self.skill = skill
        self.page = page
        self.use = use
        self.tool = tool
        # Of some tools we know only a few parameters, so only a misnamed one is a sure mistake.
        self.is_partly_known = tool.name in skill.format.partial
        # A call in an older release's form is one mistake, which a check of the host's reports.
        self.is_in_old_form = skill.format.is_in_old_form(tool, use.args)

    def place(self, key: str = "") -> Place:
        """The line of an argument, or of the tool's name."""
        return Place.at_line(self.page, self.use.line(key), key)

    @property
    def is_cut(self) -> bool:
        """Whether it may have arguments that it does not show by name."""
        arguments = self.use.arguments
        return arguments is None or arguments.is_cut or bool(arguments.unnamed)

    @cached_property
    def right_names(self) -> dict[str, str | None]:
        """For each argument, the parameter that it is or was surely meant to be."""
        return {key: self.skill.format.right_name(self.tool, key) for key in self.use.args}

    def written_key(self, name: str) -> str:
        """The key that gives a parameter: its own, or else the one that was meant for it."""
        meant = (key for key, right in self.right_names.items() if right == name)
        return name if name in self.use.args else next(meant, name)

    def value_edits(self, key: str, old: str, new: str) -> Edits:
        """The edits that change a text which is an argument's value, or an item of it."""
        return replace_value(self.page, self.use, key, old, new)

    @cached_property
    def ignored(self) -> dict[str, tuple[str, str]]:
        """Arguments that count only where another has a value that it lacks here: those two."""
        ignored = {}
        for key in self.use.args:
            param = self.tool.params.get(key)
            if param and param.only_with:
                switch, wanted = param.only_with
                given = self.use.literals.get(switch)
                if given != wanted and given in self.tool.params[switch].choices:
                    ignored[key] = switch, wanted
        return ignored

    @cached_property
    def used_args(self) -> dict[str, Any]:
        """The arguments that the tool looks at, placeholders among them."""
        if self.is_partly_known:
            return {}
        used = self.tool.params.keys() - self.ignored.keys()
        return {key: value for key, value in self.use.args.items() if key in used}

    @cached_property
    def values(self) -> dict[str, Any]:
        """Those of `used_args` that are spelt out, and have their parameter's type."""
        return {
            key: value
            for key, value in self.use.literals.items()
            if key in self.used_args and not self.tool.params[key].problem(value)
        }


class Example(NamedTuple):
    """The calls of a code block that creates its own tasks, or spawns several members."""

    calls: Sequence[ToolCall]
    may_go_on: bool  # from the tasks of an earlier block


class SkillView:
    """A skill's pages and calls, with the host's facts and the repository's other skills.

    A command, an agent file, a memory file or a file of hooks is viewed in the same way.
    """

    def __init__(
        self,
        skill: Skill,
        vocabulary: Vocabulary,
        declared: Declared,
        index: SkillIndex,
        roots: Sequence[str],
    ) -> None:
        self.files = skill
        self.main = skill.main
        self.pages = skill.pages
        self.repository = skill.repository
        self.format: SkillFormat = vocabulary.format
        self.vocabulary = vocabulary
        self.declared = declared
        self.index = index
        self.roots = roots  # where any host looks for skills
        self.is_for_teammates = False  # another skill has its teammates load this one
        self.kind = skill.kind

    @cached_property
    def uses(self) -> dict[Page, list[Use]]:
        """Every call and mention of a tool, right or wrong, meant or not."""
        return {page: _uses(page, self.vocabulary) for page in self.pages}

    @cached_property
    def bundle(self) -> Bundle | None:
        """The plugin or project that declares the file, if the host has such things."""
        return self.index.owner(self.main.path)

    @cached_property
    def listing(self) -> Listing:
        return self.format.loader.listing(self.main.path, self.main.front)

    def placements(self) -> Iterator[tuple[str, Path, tuple[str, ...]]]:
        """If the host could load the skill: each root above it, with the project and the rest."""
        bundle, path = self.bundle, self.main.path
        is_nested = self.kind is Kind.COMMAND and path.parent.name != "commands"
        if bundle and bundle.shows_host(path) and (bundle.prefix or is_nested):
            return  # it loads under a longer name, whatever roots lie above it
        if self.format.loader.roots and self.listing.names and not is_miscased(self.main.path):
            for root in self.roots:
                if placed := placement(self.main.path, root):
                    yield root, *placed

    def allowed_tools(self) -> Iterator[tuple[str, Meaning]]:
        """The names under `allowed-tools` that are the host's tools, or mistakes for them."""
        front = self.main.front
        listed = front.data.get("allowed-tools") or front.written.get("allowed-tools", "")
        for name in NAME.findall(re.sub(r"\([^()]*\)", "", str(listed))):
            if meaning := self.vocabulary.meaning(name):
                yield name, meaning

    def wrong_names(self) -> Iterator[tuple[Page, Use]]:
        """Uses of tools that the host lacks, if they are meant."""
        for page, uses in self.uses.items():
            yield from ((page, use) for use in uses if use.meaning.is_wrong and use.is_meant)

    def doubts(self, page: Page, use: Use) -> bool:
        """Whether a name's own sentence is negative, or its page says that the name is no more."""
        is_negative = use.context.is_near_negative(use.start, use.end)
        return is_negative or use.name in _said_to_be_gone(page, self.vocabulary)

    def calls(self, intent: Intent | None = None) -> list[ToolCall]:
        return [call for call in self._calls if intent in (None, call.tool.intent)]

    @cached_property
    def _calls(self) -> list[ToolCall]:
        return [
            ToolCall(self, page, use, use.tool)
            for page, uses in self.uses.items()
            for use in uses
            if use.tool and use.arguments and use.is_meant
        ]

    def counter_examples(self) -> Iterator[CounterExample]:
        """The calls that no check looks at, since the text disowns them."""
        for page, uses in self.uses.items():
            for use in uses:
                is_call = use.arguments or (use.meaning.is_wrong and use.is_ordered)
                if is_call and not use.is_meant:
                    yield CounterExample(page.path, use.line(), use.name)

    @cached_property
    def spawned(self) -> set[str]:
        """The names that the skill gives to teammates."""
        return {call.use.subject for call in self.calls(Intent.SPAWN) if call.use.subject}

    @cached_property
    def examples(self) -> list[Example]:
        """Those that the host can run."""
        if not self.format.example_host:
            return []
        steps = [
            call
            for call in self._calls
            if call.use.block.kind == "code" and not call.use.parent and not call.is_partly_known
        ]
        examples = []
        pages_with_tasks = set()
        for (page, _), group in groupby(steps, key=lambda call: (call.page, call.use.block)):
            calls = list(group)[:MAX_EXAMPLE]
            may_go_on = page in pages_with_tasks
            if any(call.tool.intent is Intent.CREATE_TASK for call in calls):
                pages_with_tasks.add(page)
            elif not self.format.limits:
                continue
            else:  # a roster alone can still be too large
                spawns = (call for call in calls if call.tool.intent is Intent.SPAWN)
                calls = list({call.use.subject: call for call in spawns}.values())
            if len(calls) > 1:
                examples.append(Example(calls, may_go_on))
        return examples

    def is_lead_only(self, use: Use) -> bool:
        return use.tool is not None and self.format.is_lead_only(use.tool.name, use.literals)

    @property
    def acts_as_lead(self) -> bool:
        """Whether it matters if teammates load the skill."""
        return any(map(self.is_lead_only, self.uses[self.main]))


@per_page
def _uses(page: Page, vocabulary: Vocabulary) -> list[Use]:
    """Most blocks name no tool, and are not read. Code may still hold bare arguments."""
    known = vocabulary.known_among(page.words)
    names = [name for name in known if _may_use(page.front.body, name, vocabulary)]
    if not names and not any(shape <= page.words for shape in vocabulary.format.shapes):
        return []  # and the page need not be parsed
    uses = []
    for block in page.blocks:
        text = block.text
        has_names = any(name in text and _may_use(text, name, vocabulary) for name in names)
        if has_names or _may_be_arguments(block):
            uses += CallFinder(block, vocabulary).uses(has_names=has_names)
    return uses


@per_page
def _said_to_be_gone(page: Page, vocabulary: Vocabulary) -> set[str]:
    wrong = (use for use in _uses(page, vocabulary) if use.meaning.is_wrong)
    return {use.name for use in wrong if use.is_said_to_be_gone}


def _may_use(text: str, name: str, vocabulary: Vocabulary) -> bool:
    """A name that is also an ordinary word, such as `Read`, needs arguments that fit its tool."""
    meaning = vocabulary.meaning(name)
    assert meaning is not None
    return name in text if meaning.is_sure else may_have_arguments(name, text)


def _may_be_arguments(block: Block) -> bool:
    return block.kind == "code" and ("{" in block.text or block.language in ("yaml", "yml"))
