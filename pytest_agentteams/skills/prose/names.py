"""What a name in a skill stands for: one of the host's tools, a mistake for one, or neither."""

import re
from collections.abc import Iterable, Set
from functools import cached_property, lru_cache
from typing import NamedTuple

from ...core.catalogue import Tool
from ..format import SkillFormat, is_typo

_PART = re.compile(r"[A-Z]?[a-z0-9]+|[A-Z]+(?![a-z])")
_FILLERS = {"for", "to", "all", "new"}


class Meaning(NamedTuple):
    """What one name stands for."""

    tool: Tool | None = None  # the tool that it is, or that was meant
    is_wrong: bool = False  # the host has no tool of this name
    fix: str = ""
    is_removed: bool = False  # another version of the host has it
    other_host: str = ""  # the host whose tool it is
    is_sure: bool = True  # if not, it takes a fitting argument to show that the tool was meant
    needs_call: bool = False  # the name alone proves nothing


class Vocabulary:
    """Looks names up among the tools of one host version."""

    def __init__(
        self, skill_format: SkillFormat, own: Set[str], foreign: Iterable[SkillFormat]
    ) -> None:
        """`own` names the user's tools. Those of the `foreign` hosts count as mistakes."""
        self.format = skill_format
        self._exempt = {*own, *skill_format.words, *skill_format.catalogue.others}
        self._foreign = {
            name: (other, tool) for other in foreign for name, tool in other.team_tools.items()
        }
        self._meanings: dict[str, Meaning | None] = {}
        self._met: set[str] = set()
        self._known: set[str] = set()

    def meaning(self, name: str) -> Meaning | None:
        if name not in self._meanings:
            self._meanings[name] = self._look_up(name)
        return self._meanings[name]

    def known_among(self, words: Set[str]) -> Set[str]:
        """Those that have a meaning. A page has thousands, and most were met before."""
        self._known.update(filter(self.meaning, words - self._met))
        self._met.update(words)
        return words & self._known

    def _look_up(self, name: str) -> Meaning | None:
        skill_format = self.format
        if tool := skill_format.catalogue.find(name):
            return (
                None
                if tool.name in skill_format.unchecked
                else Meaning(tool, is_sure=is_compound(name))
            )
        if name in self._exempt or name.isupper() or len(name) > 40:
            return None
        if absent := skill_format.removed.get(name):
            is_sure = is_compound(name) or absent.tool is None
            return Meaning(absent.tool, True, absent.advice, is_removed=True, is_sure=is_sure)
        if fix := skill_format.invented.get(name):
            return Meaning(is_wrong=True, fix=fix, needs_call=True)
        if name in self._foreign and is_compound(name):
            other, theirs = self._foreign[name]
            ours = [f"`{tool.name}`" for tool in self._tools if tool.intent is theirs.intent]
            fix = f"use {' or '.join(ours)}" if ours else ""
            return Meaning(is_wrong=True, fix=fix, other_host=other.name, needs_call=True)
        is_one_word = name[1:].islower() and "_" not in name  # as nearly every word of prose is
        return self._misspelt(name) or (None if is_one_word else self._near(name))

    def _misspelt(self, name: str) -> Meaning | None:
        letters = name.lower().replace("_", "")
        if self._ends.isdisjoint((letters[:3], letters[-3:], letters[-2:])):
            return None  # a typo leaves one end intact
        for tool in self._tools:
            if is_compound(tool.name) and is_typo(name, tool.name):
                is_alike = _style(name) == _style(tool.name)
                fix = f"use `{tool.name}`"
                return Meaning(tool, True, fix, is_sure=is_alike, needs_call=not is_alike)
        return None

    @cached_property
    def _ends(self) -> set[str]:
        names = (re.sub("[-_]", "", tool.name.lower()) for tool in self._tools)
        # Two swapped letters can touch both halves of a name of six.
        return {end for name in names for end in (name[:3], name[-3 if len(name) > 6 else -2 :])}

    def _near(self, name: str) -> Meaning | None:
        """A tool's name with its words reordered, or a name that begins as several do."""
        parts = _parts(name) - _FILLERS
        for tool in self._tools:
            if len(parts) > 1 and parts <= _parts(tool.name):
                has_all = "_" in name and parts == _parts(tool.name)
                return Meaning(tool, True, f"use `{tool.name}`", is_sure=has_all, needs_call=True)
        stem = name.rpartition("_")[0]
        family = [f"`{tool.name}`" for tool in self._tools if tool.name.rpartition("_")[0] == stem]
        if "_" in stem and len(family) > 2:
            return Meaning(is_wrong=True, fix=f"use one of {', '.join(family)}", needs_call=True)
        return None

    @cached_property
    def _tools(self) -> list[Tool]:
        return list(self.format.team_tools.values())


def _style(name: str) -> tuple[bool, bool]:
    return "_" in name, name[0].isupper()


def is_compound(name: str) -> bool:
    """A name of one word, such as `read` or `Agent`, is as likely to be prose or other code."""
    return len(_parts(name)) > 1


@lru_cache(maxsize=256)
def _parts(name: str) -> frozenset[str]:
    return frozenset(part.lower().removesuffix("s") for part in _PART.findall(name))
