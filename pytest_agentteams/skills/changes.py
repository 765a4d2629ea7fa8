"""A host's releases as a table of changes, from which any one release's format is derived.

A host describes its newest release in full, and lists its changes, oldest first. To get another
release, `Releases` goes back from the newest and undoes each change that came later. Then each
change notes what a skill for that release would get wrong if it was written on the other side of
the change: a name that is gone or has not come yet, and what to write in its place. Those notes
are what findings advise, and what `--fix` writes.

Each row names tools and arguments as they were named in its own release.
"""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import cache, partial
from typing import Any

from msgspec import Struct

from ..core.catalogue import Param, Tool
from ..versions import numbers
from .format import AbsentTool, SkillFormat


class Change(Struct, frozen=True, eq=False):
    """One row of the table."""

    since: str  # the first release that is known to have it

    def undo(self, host: SkillFormat) -> SkillFormat:
        """The format of the release before, given that of this one."""
        raise NotImplementedError

    def note(self, host: SkillFormat) -> SkillFormat:
        """The format of this or a later release, with advice for skills that are older."""
        return host


class ToolAdded(Change, frozen=True):
    """A new tool."""

    name: str

    def undo(self, host: SkillFormat) -> SkillFormat:
        absent = AbsentTool(f"it comes in {self.since}", host.catalogue.tools.get(self.name))
        return _without_tool(host, self.name, absent)


class ToolRemoved(Change, frozen=True):
    """A tool that went. One whose arguments we do not know is given by its name."""

    tool: Tool | str
    advice: str

    def undo(self, host: SkillFormat) -> SkillFormat:
        if isinstance(self.tool, Tool):
            return with_tools(host, self.tool)
        others = host.catalogue.others | {self.tool}
        return replace(host, catalogue=replace(host.catalogue, others=others))

    def note(self, host: SkillFormat) -> SkillFormat:
        if isinstance(self.tool, Tool):
            return _noting_absent(host, self.tool.name, AbsentTool(self.advice, self.tool))
        return _noting_absent(host, self.tool, AbsentTool(self.advice))


class ToolRenamed(Change, frozen=True):
    """A tool's new name. If the old one still works, the newest catalogue lists it as an alias."""

    old: str
    new: str

    def undo(self, host: SkillFormat) -> SkillFormat:
        tool = host.catalogue.tools[self.new]
        absent = AbsentTool(f"use `{self.old}`", tool, self.old)
        later_names = [name for name, gone in host.removed.items() if gone.successor == self.new]
        for name in (self.new, *later_names):
            host = _without_tool(host, name, absent)
        return with_tools(host, tool.changed(name=self.old))

    def note(self, host: SkillFormat) -> SkillFormat:
        # It may have been renamed again since.
        later = host.removed.get(self.new)
        name = later.successor if later else self.new
        advice = later.advice if later else f"use `{name}`"
        return _noting_absent(host, self.old, AbsentTool(advice, host.catalogue.find(name), name))


class ToolReshaped(Change, frozen=True):
    """A tool whose arguments changed in a way that the other rows cannot say."""

    before: Tool

    def undo(self, host: SkillFormat) -> SkillFormat:
        return with_tools(host, self.before)


class ArgumentAdded(Change, frozen=True):
    """A new argument."""

    tool: str
    name: str

    def undo(self, host: SkillFormat) -> SkillFormat:
        tool = host.catalogue.tools[self.tool]
        params = [param for param in tool.params.values() if param.name != self.name]
        advice = {**host.advice, f"{self.tool}.{self.name}": f"it comes in {self.since}"}
        return replace(with_tools(host, tool.changed(params=params)), advice=advice)


class ArgumentRemoved(Change, frozen=True):
    """An argument that went, or that the host began to ignore."""

    tool: str
    param: Param
    advice: str
    is_obsolete: bool = False  # there is nothing left for it to say, so `--fix` deletes it

    def undo(self, host: SkillFormat) -> SkillFormat:
        tool = host.catalogue.tools[self.tool]
        return with_tools(host, tool.changed(params=[*tool.params.values(), self.param]))

    def note(self, host: SkillFormat) -> SkillFormat:
        key = f"{self.tool}.{self.param.name}"
        obsolete = {*host.obsolete, key} if self.is_obsolete else host.obsolete
        return replace(host, advice={**host.advice, key: self.advice}, obsolete=obsolete)


class ArgumentRenamed(Change, frozen=True):
    """An argument's new name."""

    tool: str
    old: str
    new: str

    def undo(self, host: SkillFormat) -> SkillFormat:
        tool = host.catalogue.tools[self.tool]
        older = copy(tool.params[self.new])
        older.name = self.old
        params = [older if param.name == self.new else param for param in tool.params.values()]
        changed = tool.changed(params=params, renamed={self.new: self.old})
        renamed = {**host.renamed, f"{self.tool}.{self.new}": self.old}
        return replace(with_tools(host, changed), renamed=renamed)

    def note(self, host: SkillFormat) -> SkillFormat:
        later = host.removed.get(self.tool)
        tool = later.successor if later else self.tool
        return replace(host, renamed={**host.renamed, f"{tool}.{self.old}": self.new})


class FeatureAdded(Change, frozen=True):
    """Something new that is no tool or argument. Checks look for it in `SkillFormat.features`."""

    name: str

    def undo(self, host: SkillFormat) -> SkillFormat:
        return replace(host, features=host.features - {self.name})


class FeatureRemoved(Change, frozen=True):
    """The end of something that is no tool or argument."""

    name: str

    def undo(self, host: SkillFormat) -> SkillFormat:
        return replace(host, features=host.features | {self.name})


class FormatChanged(Change, frozen=True):
    """Any other change, as the values that fields of the `SkillFormat` had before it."""

    before: Mapping[str, Any]

    def undo(self, host: SkillFormat) -> SkillFormat:
        return replace(host, **self.before)


class Releases:
    """Every release of a host, from the first that the table describes."""

    def __init__(self, newest: SkillFormat, changes: Sequence[Change], *, basis: str) -> None:
        """`basis` says how the changes are known. The features that they add need no listing."""
        self._newest = newest
        self._changes = changes
        self._basis = basis
        self.at = cache(self._derive)

    def observed(self, version: str, **fields: Any) -> SkillFormat:
        """A release that a host lists, and that leads to those which it `covers`."""
        derive = cache(partial(self._unobserved, fields))
        return replace(self.at(version), basis="observed", derive=derive, **fields)

    def _unobserved(self, fields: Mapping[str, Any], version: str) -> SkillFormat:
        if numbers(version) > numbers(self._newest.version):
            basis = f"not observed: taken to be as {self._newest.version}, the newest that we know"
        else:
            basis = f"not observed: {self._basis}"
        return replace(self.at(version), basis=basis, **fields)

    def _derive(self, version: str) -> SkillFormat:
        added = {change.name for change in self._changes if isinstance(change, FeatureAdded)}
        host = replace(self._newest, version=version, features=self._newest.features | added)
        for change in reversed(self._changes):
            is_later = numbers(change.since) > numbers(version)
            host = change.undo(host) if is_later else change.note(host)
        return host


def with_tools(host: SkillFormat, *tools: Tool) -> SkillFormat:
    """The format with these tools, in place of any that have their names."""
    given = {tool.name: tool for tool in tools}
    aliases = {old: new for old, new in host.catalogue.aliases.items() if old not in given}
    catalogue = replace(host.catalogue, tools={**host.catalogue.tools, **given}, aliases=aliases)
    removed = {name: absent for name, absent in host.removed.items() if name not in given}
    return replace(host, catalogue=catalogue, removed=removed)


def _without_tool(host: SkillFormat, name: str, absent: AbsentTool) -> SkillFormat:
    tools = {key: tool for key, tool in host.catalogue.tools.items() if key != name}
    catalogue = replace(host.catalogue, tools=tools, others=host.catalogue.others - {name})
    return replace(host, catalogue=catalogue, removed={**host.removed, name: absent})


def _noting_absent(host: SkillFormat, name: str, absent: AbsentTool) -> SkillFormat:
    """A name that came back in a later release, or that stayed as an alias, is not absent."""
    if host.catalogue.find(name) or name in host.catalogue.others:
        return host
    return replace(host, removed={name: absent, **host.removed})
