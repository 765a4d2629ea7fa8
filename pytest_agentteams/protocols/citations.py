"""Ties each rule to the passage that it quotes, so that an edit to the skill changes the play."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain, combinations
from pathlib import Path

from ..errors import InputError
from ..files import read_text
from ..rules.base import CitedLine
from ..skills.files.markdown import Page
from ..skills.files.repository import MAIN, MAX_SIZE, real, work_tree
from ..skills.findings import Place
from ..skills.quotes import steps
from ..skills.quotes.finder import Citation, QuoteFinder
from ..skills.quotes.words import words_of
from ..yamlfile import Document
from .model import Move, Reaction
from .player import defaults


def read_cited_files(names: Sequence[str], document: Document) -> dict[str, Page]:
    """The files that `skill` names from the protocol's folder, by their whole paths."""
    folder = document.path.resolve().parent if document.path else Path.cwd()
    top = work_tree(folder)
    pages = {}
    for index, name in enumerate(names):
        path = Path(os.path.normpath(folder / name.replace("\\", "/")))
        path = path / MAIN if os.path.isdir(path) else path  # noqa: PTH112 (it never raises)
        try:
            if "\0" in name:
                raise InputError("a path cannot hold a null character")
            # Reports quote what they read, so a pull request must not reach other files this way.
            if top and not real(path).is_relative_to(real(top)):
                raise InputError("it lies outside the repository")
            pages[str(path)] = Page(path, read_text(path, MAX_SIZE))
        except InputError as error:
            raise document.error(["skill", index], f"{name}: {error.message}") from None
    return pages


class CitedRules:
    """A protocol's rules, held against what the skill says now."""

    def __init__(
        self, rules: Sequence[Reaction], pages: Mapping[str, Page], document: Document
    ) -> None:
        self.pages = pages
        self.files = [page.path for page in pages.values()]
        self.finder = QuoteFinder(pages)
        self.citations: dict[Reaction, Citation] = {}
        for number, rule in enumerate(rules):
            if not words_of(rule.says):
                advice = "quote the passage of the skill that says this, or delete the rule"
                where = rule.role, rule.index, "says"
                raise document.error(where, f"`says` has no words; {advice}")
            citation = self.finder.find(rule.says)
            file = Path(citation.file) if citation.file else self.files[0]
            self.citations[replace(rule, place=CitedLine(file, citation.line, number))] = citation
        self.written = list(self.citations)
        self.lost = [rule for rule in self.written if not self.citations[rule].holds]
        self.swapped: list[tuple[Reaction, Reaction]] = []  # as the file has them
        self.played = self._in_order_of_steps(list(self._in_force()))

    @cached_property
    def cited_passages(self) -> set[tuple[str, int]]:
        """The file and first line of each passage that a rule quotes, or quoted."""
        passages = chain.from_iterable(map(self.finder.passages_at, self.citations.values()))
        return {(passage.file, passage.lines.start) for passage in passages}

    def record(self) -> dict[str, int]:
        """How much of the skill is played, for reports."""
        of_team = {(p.file, p.lines.start) for p in self.finder.passages if p.speaks_of_team}
        return {
            "rules": len(self.written),
            "rules_played": len(self.written) - len(self.lost),
            "team_passages": len(of_team | self.cited_passages),
            "cited_passages": len(self.cited_passages),
        }

    def covered_lines(self) -> dict[Path, set[int]]:
        """For skill coverage: the lines of the passages whose quotes hold."""
        held = [citation for citation in self.citations.values() if citation.holds]
        lines = self.finder.lines_of(held)
        return {page.path: set(lines.get(name, ())) for name, page in self.pages.items()}

    def place_of(self, cited: CitedLine) -> Place:
        return Place.at_line(self.pages[str(cited.path)], cited.line)

    def _in_force(self) -> Iterator[Reaction]:
        """What the skill now forbids is not done by habit either."""
        for rule, citation in self.citations.items():
            if citation.holds:
                yield rule
            elif citation.status == "forbidden" and _repeats_a_default(rule):
                nothing = (Move("nothing"),)
                yield replace(rule, do=nothing, alternative=(), limit=None, past_limit=())

    def _in_order_of_steps(self, rules: list[Reaction]) -> list[Reaction]:
        """Rules for one event that cite steps of one sequence take the order of those steps."""
        for first, second in combinations(range(len(rules)), 2):
            if self._is_backwards(rules[first], rules[second]):
                self.swapped.append((rules[first], rules[second]))
                rules[first], rules[second] = rules[second], rules[first]
        return rules

    def _is_backwards(self, first: Reaction, second: Reaction) -> bool:
        is_same_event = first.role == second.role and not set(first.when).isdisjoint(second.when)
        return is_same_event and self.compare(first, second) > 0

    def compare(self, first: Reaction, second: Reaction) -> int:
        """Negative if the first cites an earlier step, positive if a later, and otherwise 0."""
        this, that = self.citations.get(first), self.citations.get(second)
        if this is None or that is None or this.file != that.file:
            return 0
        return steps.compare(this.steps, that.steps)


def _repeats_a_default(rule: Reaction) -> bool:
    events = {when.name for when in rule.when}
    for default in (*defaults.HABITS, defaults.FINISH, *defaults.SENSE):
        is_same_event = any(when.name in events for when in default.when)
        if is_same_event and rule.can(*(move.verb for move in default.do)):
            return True
    return False
