"""A skill as one host version reads it."""

from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass, field
from functools import cached_property

from ..core.events import Intent
from .files.markdown import Page, per_page
from .findings import CounterExample
from .format import SkillFormat
from .prose.calls import Finder, Use
from .prose.names import Vocabulary
from .skill import Skill


@dataclass(frozen=True, eq=False)
class Declared:
    """What the user says that their installation has."""

    tools: Set[str] = frozenset()
    skills: Set[str] = frozenset()
    limits: Mapping[str, int] = field(default_factory=dict)


class SkillView:
    def __init__(self, skill: Skill, vocabulary: Vocabulary, declared: Declared) -> None:
        self.skill = skill
        self.vocabulary = vocabulary
        self.format: SkillFormat = vocabulary.format
        self.declared = declared
        self.uses = {page: _uses(page, vocabulary) for page in skill.pages}

    def calls(self, intent: Intent | None = None) -> Iterator[tuple[Page, Use]]:
        """The calls of the host's tools that the skill means."""
        for page, uses in self.uses.items():
            for use in uses:
                if use.tool and use.arguments and intent in (None, use.intent) and use.is_meant:
                    yield page, use

    def counter_examples(self) -> Iterator[CounterExample]:
        """The calls that no check looks at, since the text disowns them."""
        for page, uses in self.uses.items():
            for use in uses:
                if (use.arguments or (use.meaning.problem and use.is_ordered)) and not use.is_meant:
                    yield CounterExample(page.path, use.line(), use.name)

    @cached_property
    def spawned(self) -> set[str]:
        return {use.subject for _, use in self.calls(Intent.SPAWN) if use.subject}


@per_page
def _uses(page: Page, vocabulary: Vocabulary) -> list[Use]:
    return [use for block in page.blocks for use in Finder(block, vocabulary).uses()]
