"""The skills, agent types and hooks of one simulated session: its project's, and its plugins'."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from ...core import paths
from ...core.host import Setup
from ...core.workspace import Workspace
from ...errors import InputError
from ...skills.bundle import Kind
from ...skills.files.frontmatter import Frontmatter, read_frontmatter
from ...skills.files.repository import Repository
from .definitions import BUILT_IN_TYPES, READ_ONLY_TYPES, AgentType, is_manual, keys_of, tool_names
from .plugins import (
    Agent,
    Declarations,
    Files,
    Hook,
    agent_key,
    hooks_in,
    read_plugin,
    read_project,
)
from .substitution import with_arguments, with_folders, with_positions

_ROOT = Path(paths.ROOT)
_BUILT_IN = {  # they have no file, so the workspace stands in for one
    agent_key(name): Agent(name, _ROOT, AgentType()) for name in (*BUILT_IN_TYPES, *READ_ONLY_TYPES)
}
_frontmatter = lru_cache(maxsize=256)(read_frontmatter)


class Skill(NamedTuple):
    """A skill or command that the host has found."""

    name: str  # in full, and by its folder, whichever name it is loaded by
    body: str
    keys: Mapping[str, Any] = {}  # of its frontmatter
    path: Path | None = None
    folder: str | None = None  # a command has none
    plugin: str | None = None  # the folder of that

    def text(self, arguments: str) -> str:
        """What the member that loads it is shown."""
        names = self.keys.get("arguments") or ()
        names = list(map(str, names)) if isinstance(names, list) else str(names or "").split()
        body = with_folders(with_positions(self.body, names), self.folder, self.plugin)
        return with_arguments(body, arguments)

    def tools(self, key: str) -> frozenset[str]:
        return tool_names(self.keys.get(key))


class Source(NamedTuple):
    """A project or a plugin, and where its files are read."""

    declared: Declarations
    files: Files

    def skills(self) -> Iterator[tuple[str, Skill]]:
        """Each with every name that loads it."""
        declared = self.declared
        plugin = declared.root.as_posix() if declared.prefix else None
        for name, path in declared.skills.items():
            front = self.files.front(path)
            folder = path.parent.as_posix() if declared.files[path] is Kind.SKILL else None
            yield (
                name,
                Skill(declared.name_of(path), front.body, keys_of(front), path, folder, plugin),
            )

    def frontmatter_hooks(self) -> Iterator[tuple[Hook, Kind]]:
        """Those of skills, commands and a project's agent files."""
        for path, kind in self.declared.files.items():
            is_plugin_agent = kind is Kind.AGENT and self.declared.prefix
            if kind not in (Kind.CONFIG, Kind.MEMORY) and not is_plugin_agent:
                front = self.files.front(path)
                for hook in hooks_in(keys_of(front).get("hooks"), path, front.source):
                    yield hook, kind


class Installed:
    """Finds skills and agent types by name. The project is read anew, as members may add to it."""

    def __init__(self, workspace: Workspace, setup: Setup, plugins: Sequence[str] = ()) -> None:
        """`plugins` are folders of the workspace, besides the real ones of `setup`."""
        self._workspace = workspace
        self._given = setup.skills
        self._plugins = [*map(_plugin_on_disk, setup.plugins)]
        for folder in plugins:
            self._plugins.append(_plugin(_WorkspaceFiles(workspace), Path(paths.absolute(folder))))

    def sources(self) -> list[Source]:
        if not self._workspace.is_folder(".claude"):
            return self._plugins
        files = _WorkspaceFiles(self._workspace)
        return [*self._plugins, Source(read_project(files, _ROOT), files)]

    def skills(self) -> dict[str, Skill]:
        """By every name that loads them."""
        skills = {name: Skill(name, body) for name, body in self._given.items()}
        for source in self.sources():
            skills.update(source.skills())
        return skills

    def offered_skills(self) -> tuple[str, ...]:
        """Those that a model is told of."""
        skills = self.skills().items()
        return tuple(
            name for name, skill in skills if name == skill.name and not is_manual(skill.keys)
        )

    def agents(self) -> dict[str, Agent]:
        """By the `agent_key` of their names."""
        agents = dict(_BUILT_IN)
        for source in self.sources():
            agents |= source.declared.agents
        return agents

    def has_agent_files(self) -> bool:
        """A session without any says nothing of which types the user has."""
        return any(Kind.AGENT in source.declared.files.values() for source in self.sources())


@lru_cache(maxsize=16)
def _plugin_on_disk(folder: Path) -> Source:
    return _plugin(Repository(folder, folder), folder)


def _plugin(files: Files, folder: Path) -> Source:
    declared = read_plugin(files, folder)
    for problem in declared.problems.values():
        raise InputError(problem.message, problem.path, problem.line)
    if not declared.files:
        raise InputError(
            f"{folder} is no plugin: it has no manifest, skill, command, agent or hook"
        )
    return Source(declared, files)


class _WorkspaceFiles:
    """A simulated workspace, as the `Files` that declarations are read from."""

    def __init__(self, workspace: Workspace) -> None:
        self._files = workspace.files
        self._is_folder = workspace.is_folder

    def has_file(self, path: Path) -> bool:
        return _relative(path) in self._files

    def children(self, folder: Path) -> list[Path]:
        names = {inner.partition("/")[0] for inner in self._under(folder)}
        return [folder / name for name in sorted(names)]

    def markdown_in(self, folder: Path) -> list[Path]:
        return [folder / inner for inner in sorted(self._under(folder)) if inner.endswith(".md")]

    def read(self, path: Path) -> str:
        return self._files[_relative(path)].text

    def front(self, path: Path) -> Frontmatter:
        return _frontmatter(self.read(path))

    def _under(self, folder: Path) -> list[str]:
        top = _relative(folder)
        if not self._is_folder(top):
            return []
        return [path.removeprefix(f"{top}/") for path in self._files if paths.covers(top, path)]


def _relative(path: Path) -> str:
    return paths.relative(path.as_posix())
