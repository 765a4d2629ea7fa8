"""Checks an installed release of a real runtime against our model of its host."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..core.catalogue import Catalogue, Param, Tool, Type
from ..core.chooser import first
from ..core.host import Setup
from ..hosts import find_host, profiles_of, real_runtime_of
from ..hosts.profile import Profile
from ..hosts.real_runtime import RealHost, RealOptions
from ..wire.chat import Json, ToolSpec
from .runner import FuzzReport, fuzz_board
from .session import REAL, Target

# The types of JSON Schema that each of ours can stand for.
_SCHEMA_TYPES = {
    Type.STRING: {"string"},
    Type.INTEGER: {"integer", "number"},
    Type.NUMBER: {"integer", "number"},
    Type.BOOLEAN: {"boolean"},
    Type.STRINGS: {"array"},
    Type.OBJECT: {"object"},
}


class Change(NamedTuple):
    """One way in which a release's tools differ from our catalogue."""

    tool: str
    what: str
    breaks: bool  # a call that our host takes may now fail, where an addition harms no call
    listing: str = ""  # the argument, if only one side lists it


@dataclass(frozen=True)
class ReleaseReport:
    """How a release compares with the version that we simulate."""

    release: str
    profile: Profile
    tools: int  # how many it offers
    changes: list[Change]
    fuzzed: FuzzReport | None  # None if a tool that fuzzing needs is gone

    @property
    def differs(self) -> bool:
        has_board_changed = self.fuzzed is None or self.fuzzed.failure is not None
        return has_board_changed or any(change.breaks for change in self.changes)


def check_release(host: str, options: RealOptions, *, seed: int, calls: int) -> ReleaseReport:
    """A `host` without a version is compared as the version that stands for the release."""
    runtime = real_runtime_of(find_host(host))
    release = runtime.release(options)
    profile = find_host(host if "@" in host else _label_for(host, release))
    with runtime.runtime(profile, options) as real_profile:
        running = real_profile.build(Setup(), first)
        assert isinstance(running, RealHost)
        offered = running.offered_tools("Say which tools you have.")
    board_tools = Target.of(profile.label).model.tools
    changes = [
        change
        for change in changes_in(offered, profile.catalogue, board_tools)
        if change.listing not in runtime.KNOWN_DIFFERENCES.get(change.tool, ())
    ]
    fuzzed = None
    if offered.keys() >= set(board_tools):
        fuzzed = fuzz_board(
            profile.label,
            seed=seed,
            calls=calls,
            runtime=REAL,
            patches=options.patches,
            program=options.program,
            check=False,
        )
    return ReleaseReport(release, profile, len(offered), changes, fuzzed)


def _label_for(name: str, release: str) -> str:
    """A release that no version stands for is compared with the newest."""
    known = profiles_of(name)
    return next((profile for profile in known if profile.covers(release)), known[0]).label


def changes_in(
    offered: Mapping[str, ToolSpec], catalogue: Catalogue, board_tools: Collection[str] = ()
) -> Iterator[Change]:
    """Whether a board tool needs an argument is left to the fuzzer: a host can be lenient."""
    for name, tool in catalogue.tools.items():
        if name not in offered:
            yield Change(name, "is gone", breaks=True)
        elif offered[name].schema:
            yield from _argument_changes(tool, offered[name].schema, name in board_tools)
    for name in offered:
        if catalogue.find(name) is None and name not in catalogue.others:
            yield Change(name, "is new", breaks=False)


def _argument_changes(tool: Tool, schema: Json, is_fuzzed: bool) -> Iterator[Change]:
    properties, required = schema.get("properties", {}), schema.get("required", ())
    for name, param in tool.params.items():
        if name not in properties:
            yield Change(tool.name, f"no longer takes `{name}`", breaks=True, listing=name)
            continue
        if name in required and not param.required and not is_fuzzed:
            yield Change(tool.name, f"now requires `{name}`", breaks=True)
        yield from _value_changes(tool.name, param, properties[name])
    for name in properties:
        if name not in tool.params:
            verb = "requires" if name in required else "takes"
            yield Change(tool.name, f"also {verb} `{name}`", breaks=name in required, listing=name)


def _value_changes(tool: str, param: Param, schema: Json) -> Iterator[Change]:
    forms = schema.get("anyOf", [schema])
    types = {kind for form in forms for kind in _as_list(form.get("type"))}
    if types and types.isdisjoint(_SCHEMA_TYPES.get(param.type, types)):
        what = f"takes `{param.name}` as {' or '.join(sorted(types))}, not as {param.type.value}"
        yield Change(tool, what, breaks=True)
    choices = [value for form in forms for value in _as_list(form.get("enum", form.get("const")))]
    if choices and param.choices:
        for value in param.choices:
            if value not in choices:
                yield Change(tool, f"no longer takes `{param.name}: {value}`", breaks=True)
        for value in choices:
            if value not in param.choices:
                yield Change(tool, f"also takes `{param.name}: {value}`", breaks=False)


def _as_list(value: Any) -> list[Any]:
    if value is None:
        return []
    return value if isinstance(value, list) else [value]
