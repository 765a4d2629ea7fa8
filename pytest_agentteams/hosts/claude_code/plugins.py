"""What a plugin or project declares: its skills, commands, agents and hooks, by their real names.

`read_plugin` and `read_project` give the `Declarations` of one folder, and `Layout` finds all such
folders in a repository. Files come through `Files`, so nothing outside the repository is read.
Markdown is only opened once a name is asked for. A JSON file that cannot be used raises nothing: it
declares nothing, and is listed under `problems`.

A path in a manifest adds to the usual folder of its kind. What the host does with a path that is
not there has not been observed, so such a path is only listed, under `absent`.
"""

import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from ...errors import InputError
from ...skills.bundle import LOADED_BY_NAME, Kind
from ...skills.files.frontmatter import Frontmatter
from ...skills.files.repository import MAIN, PLUGIN_FOLDER, Repository
from .definitions import AgentType, agent_type, keys_of

MANIFEST = f"{PLUGIN_FOLDER}/plugin.json"
MARKETPLACE = f"{PLUGIN_FOLDER}/marketplace.json"
_SHARED_MEMORY = "AGENTS.md"  # other hosts read it too
_MEMORY = ("CLAUDE.md", _SHARED_MEMORY)
_NOT_DECLARATIONS = ("readme.md", "changelog.md", "claude.md", "agents.md")


class Files(Protocol):
    """Where declarations are read from. A `Repository` is one."""

    def has_file(self, path: Path) -> bool: ...
    def children(self, folder: Path) -> list[Path]: ...
    def markdown_in(self, folder: Path) -> list[Path]: ...
    def read(self, path: Path) -> str: ...
    def front(self, path: Path) -> Frontmatter: ...


class Agent(NamedTuple):
    """An agent file that the host loads."""

    name: str  # in full, as in `crew:sub:deep`
    path: Path
    type: AgentType


class Hook(NamedTuple):
    """One handler of one event."""

    event: str
    matcher: str
    handler: Mapping[str, Any]  # as written: `type`, `command` or `prompt`, and `timeout`
    path: Path
    line: int  # of its matcher, or else of its event


class Declarations:
    """What one plugin or project gives to the host."""

    def __init__(self, source: Files, root: Path, prefix: str = "") -> None:
        self.root = root
        self.prefix = prefix
        self.is_marked = True  # by a manifest or the host's own folder, and not just its shape
        self.files: dict[Path, Kind] = {}
        self.hooks: list[Hook] = []  # of JSON files; `hooks_in` reads those of a frontmatter
        self.problems: dict[Path, InputError] = {}
        self.absent: list[str] = []  # paths of the manifest with nothing there, as written
        self._source = source
        self._subfolders: dict[Path, tuple[str, ...]] = {}  # which are part of a file's name

    def shows_host(self, path: Path) -> bool:
        return self.is_marked and path.name != _SHARED_MEMORY

    @cached_property
    def skills(self) -> dict[str, Path]:
        """Skills and commands, by every name that loads them."""
        by_place: dict[str, Path] = {}
        by_alias: dict[str, Path] = {}
        for path, kind in self.files.items():
            if kind in LOADED_BY_NAME:
                by_place.setdefault(self.name_of(path), path)
                alias = keys_of(self._source.front(path)).get("name")
                if isinstance(alias, str):
                    by_alias.setdefault(alias, path)
                    by_alias.setdefault(self._full_name(path, alias), path)
        return by_alias | by_place

    @cached_property
    def agents(self) -> dict[str, Agent]:
        """By the `agent_key` of their names."""
        agents = {}
        for path, kind in self.files.items():
            if kind is Kind.AGENT and (name := self.agent_name(path)):
                keys = keys_of(self._source.front(path))
                agents[agent_key(name)] = Agent(name, path, agent_type(keys))
        return agents

    def agent_name(self, path: Path) -> str | None:
        """None if the host drops the file, as it does a project's with no name or description."""
        keys = keys_of(self._source.front(path))
        if self.prefix:
            return self._full_name(path, str(keys.get("name") or path.stem))
        return str(keys["name"]) if keys.get("name") and keys.get("description") else None

    def name_of(self, path: Path) -> str:
        """The full name that a skill or a command has by its place."""
        own = path.parent.name if self.files[path] is Kind.SKILL else path.stem
        return self._full_name(path, own)

    def _full_name(self, path: Path, own: str) -> str:
        return ":".join(filter(None, (self.prefix, *self._subfolders.get(path, ()), own)))

    def add_skills(self, place: Path) -> None:
        """A skill's folder, or a folder of them."""
        for folder in (place, *self._source.children(place)):
            if self._source.has_file(folder / MAIN):
                self.files[folder / MAIN] = Kind.SKILL

    def add_markdown(self, place: Path, kind: Kind) -> None:
        """A file, or all that is under a folder."""
        if place.suffix == ".md" and self._source.has_file(place):
            self.files.setdefault(place, kind)
        for path in self._source.markdown_in(place):
            if path.name == MAIN:
                self.files[path] = Kind.SKILL
            elif path.name.lower() not in _NOT_DECLARATIONS:
                self.files.setdefault(path, kind)
                self._subfolders.setdefault(path, path.parts[len(place.parts) : -1])

    def add_json(self, path: Path) -> dict[str, Any]:
        """Take in a file's hooks, and return all its keys."""
        if path in self.files or not self._source.has_file(path):
            return {}
        self.files[path] = Kind.CONFIG
        try:
            text = self._source.read(path)
            keys = _json_object(text, path)
        except InputError as error:
            self.problems[path] = error
            return {}
        for table in _as_list(keys.get("hooks")):
            self.hooks += hooks_in(table, path, text)
        return keys


def read_plugin(source: Files, root: Path, entry: Mapping[str, Any] | None = None) -> Declarations:
    """The plugin in a folder. `entry` is what a marketplace says of it."""
    plugin = Declarations(source, root)
    manifest = plugin.add_json(root / MANIFEST)
    plugin.is_marked = bool(plugin.files or entry)
    names = (manifest.get("name"), (entry or {}).get("name"), root.name)
    plugin.prefix = next((name for name in names if name and isinstance(name, str)), "plugin")

    def places(key: str, usual: str) -> list[Path]:
        for text in _as_list(manifest.get(key)):
            for path in _paths_under(root, [text]):
                if not (source.has_file(path) or source.children(path)):
                    plugin.absent.append(text)
        given = [*_as_list(manifest.get(key)), *_as_list((entry or {}).get(key))]
        return list(_paths_under(root, [usual, *given]))

    for place in places("skills", "skills"):
        plugin.add_skills(place)
    for place in places("commands", "commands"):
        plugin.add_markdown(place, Kind.COMMAND)
    for place in places("agents", "agents"):
        plugin.add_markdown(place, Kind.AGENT)
    if plugin.is_marked:
        for place in places("outputStyles", "output-styles"):
            plugin.add_markdown(place, Kind.MEMORY)
    for place in places("hooks", "hooks/hooks.json"):
        plugin.add_json(place)
    return plugin


def read_project(source: Files, root: Path) -> Declarations:
    """What a folder keeps in `.claude`, and its CLAUDE.md and AGENTS.md."""
    project, home = Declarations(source, root), root / ".claude"
    for folder in source.children(home / "skills"):
        if not source.has_file(folder / MANIFEST) and source.has_file(folder / MAIN):
            project.files[folder / MAIN] = Kind.SKILL
    project.add_markdown(home / "commands", Kind.COMMAND)
    project.add_markdown(home / "agents", Kind.AGENT)
    memory = (home / "rules", home / "output-styles", home / "CLAUDE.md")
    for place in (*memory, *(root / name for name in _MEMORY)):
        project.add_markdown(place, Kind.MEMORY)
    project.add_json(home / "settings.json")
    return project


class Layout:
    """The plugins and projects of a repository. Each folder is read once, when it is first met."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._around: dict[Path, list[Declarations]] = {}
        self._entries: dict[Path, Mapping[str, Any]] = {}  # of marketplaces, by a plugin's folder

    def around(self, folder: Path) -> Sequence[Declarations]:
        root = self._repository.root
        unread = []
        while folder not in self._around and folder.is_relative_to(root):
            unread.append(folder)
            if folder == root:
                break
            folder = folder.parent
        found = self._around.get(folder, [])
        for inner in reversed(unread):  # from the top, as a marketplace names the plugins below it
            found = self._around[inner] = [*self._rooted_at(inner), *found]
        return found

    @cached_property
    def bundles(self) -> list[Declarations]:
        """All that were searched for, and those around them."""
        folders = dict.fromkeys(path.parent for path in self._repository.files)
        return list(dict.fromkeys(bundle for folder in folders for bundle in self.around(folder)))

    @cached_property
    def plugins(self) -> dict[str, list[Declarations]]:
        plugins: dict[str, list[Declarations]] = {}
        for bundle in self.bundles:
            if bundle.prefix and bundle.is_marked:
                plugins.setdefault(bundle.prefix, []).append(bundle)
        return plugins

    def _rooted_at(self, folder: Path) -> Iterator[Declarations]:
        repository = self._repository
        names = repository.names_in(folder)
        is_marked = False
        if PLUGIN_FOLDER in names:
            yield self._marketplace(folder)
            is_marked = repository.has_file(folder / MANIFEST)
        if ".claude" in names or not names.isdisjoint(_MEMORY):
            yield read_project(repository, folder)
        # Without a manifest, such folders are installed by hand, for whichever host the text shows.
        parts = len(names & {"skills", "commands", "agents"})
        enough = 1 if folder == repository.root else 2
        has_the_shape = parts >= enough and not folder.name.startswith(".")
        if is_marked or has_the_shape or folder in self._entries:
            yield read_plugin(repository, folder, self._entries.get(folder))

    def _marketplace(self, folder: Path) -> Declarations:
        """It declares only where plugins are. One that is fetched from elsewhere is not read."""
        marketplace = Declarations(self._repository, folder)
        keys = marketplace.add_json(folder / MARKETPLACE)
        metadata = keys.get("metadata")
        shared = metadata.get("pluginRoot") if isinstance(metadata, dict) else None
        for entry in _as_list(keys.get("plugins")):
            if isinstance(entry, dict):
                for base in _paths_under(folder, [".", shared]):
                    for place in _paths_under(base, [entry.get("source")]):
                        self._entries.setdefault(place, entry)
        return marketplace


def agent_key(name: str) -> str:
    """The host ignores case and separators in an agent type."""
    return re.sub(r"[-_\s]", "", name.lower())


def hooks_in(table: object, path: Path, text: str) -> Iterator[Hook]:
    """The hooks under a `hooks` key. Parsers keep no positions, so lines are found in `text`."""
    if isinstance(table, dict) and isinstance(table.get("hooks"), dict):
        table = table["hooks"]
    if not isinstance(table, dict):
        return
    at, line = 0, 1

    def go_to(key: str) -> int:
        nonlocal at, line
        if found := re.compile(rf"\b{re.escape(key)}[\"']?\s*+:").search(text, at):
            line += text.count("\n", at, found.end())
            at = found.end()
        return line

    for event, groups in table.items():
        event_line = go_to(event)
        for group in _mappings(groups):
            group_line = go_to("matcher") if "matcher" in group else event_line
            for handler in _mappings(group.get("hooks")):
                yield Hook(event, str(group.get("matcher") or ""), handler, path, group_line)


def _json_object(text: str, path: Path) -> dict[str, Any]:
    try:
        keys = json.loads(text)
    except json.JSONDecodeError as error:
        message = f"the file is not valid JSON: {_cause(error)}"
        raise InputError(message, path, error.lineno) from None
    except (ValueError, RecursionError):
        raise InputError("the JSON is nested too deeply, or has an endless number", path) from None
    if not isinstance(keys, dict):
        raise InputError("the file should hold one JSON object", path)
    return keys


def _cause(error: json.JSONDecodeError) -> str:
    """The usual slips by name, since the parser only says what it expected."""
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if not error.doc.strip():
        return "it is empty"
    if after.startswith(("//", "/*", "#")):
        return "it has a comment"
    if after.startswith(("<<<<<<<", "=======")):
        return "it has the marks of a merge conflict"
    if "trailing comma" in error.msg or (before.endswith(",") and after.startswith(("}", "]"))):
        return "it has a trailing comma"
    return error.msg[0].lower() + error.msg[1:].removesuffix(" at")


def _paths_under(root: Path, given: Iterable[object]) -> Iterator[Path]:
    for text in given:
        if isinstance(text, str) and "\0" not in text:
            relative = text.replace("\\", "/").removeprefix("${CLAUDE_PLUGIN_ROOT}/")
            path = Path(os.path.normpath(root / relative))
            if path.is_relative_to(root):
                yield path


def _as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _mappings(value: object) -> list[dict[str, Any]]:
    return [item for item in _as_list(value) if isinstance(item, dict)]
