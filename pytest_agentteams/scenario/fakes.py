"""Finds the fake that a scenario names, and turns a `team` entry into a part."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from ..errors import InputError, canonical, pick, unknown
from ..files import read_text, shipped, usable_paths
from ..hosts import all_practices, all_slips, practices_of
from ..hosts.profile import Profile
from ..policy.cast import Part
from ..policy.practices import PRACTICES, switch
from ..policy.slips import SLIPS, settings_of
from ..pyfile import import_source
from ..yamlfile import MAX_SIZE, Document, Key, parse_yaml
from .foreign import not_here, pick_practice
from .format import FakeFile, FilePath, MemberEntry, Seconds, Switches


def _is_yaml(name: str) -> bool:
    return name.lower().endswith((".yaml", ".yml"))


def fake_files(folders: Sequence[Path] = ()) -> dict[str, Path]:
    """Every fake by name. Earlier folders win, and ours come last."""
    found: dict[str, Path] = {}
    for path in chain(*map(_fakes_in, folders), _shipped_fakes()):
        found.setdefault(canonical(path.stem).removesuffix(".fake"), path)
    return found


def _fakes_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("*") if _is_yaml(path.name))


@cache
def _shipped_fakes() -> list[Path]:
    return _fakes_in(shipped("fakes"))


def load_fake(path: Path) -> FakeFile:
    return _checked_fake(path, read_text(path, MAX_SIZE))


@cache
def _checked_fake(path: Path, text: str) -> FakeFile:
    document = Document(parse_yaml(text, path), path, text)
    fake = FakeFile.parse(document)
    _check_roles(fake, fake.role, document, [])
    slips = [SLIPS.get(name) or all_slips()[name] for name in fake.slips]
    for index, slip in enumerate(slips):
        if getattr(slip, "role", None) != fake.role:
            message = f"{fake.slips[index]} is not a slip that a {fake.role} makes"
            raise document.error(["slips", index], message)
    _checked_settings(fake.settings, slips, (), document, ["settings"])
    return fake


def default_part(hosts: Sequence[Profile]) -> Part:
    """The reference behaviour on these hosts, with nothing switched."""
    practices = practices_of(hosts).values()
    return Part(frozenset(practice.name for practice in practices if practice.default))


def part_for(
    role: str,
    entry: MemberEntry,
    hosts: Sequence[Profile],
    document: Document,
    where: list[Key],
    folders: Sequence[Path],
) -> Part:
    """The part that a member's entry in `team` describes. `where` is the entry's place."""
    _check_roles(entry, role, document, where)
    given, fake = entry.model_extra or {}, FakeFile(role=role)
    with document.at(*where, "fake"), usable_paths():
        base = document.path.parent if document.path else Path.cwd()
        if model := python_model(entry.fake, base):
            if entry.on or entry.off:
                raise InputError("a Python fake has no practices to switch")
            return Part(model=_bound(model, given))
        if entry.fake is not None:
            fake = load_fake(_find(str(entry.fake), base, folders))
            if fake.role != role:
                raise InputError(f"{entry.fake} plays a {fake.role}, not a {role}")
        for name in (*fake.on, *fake.off, *entry.on, *entry.off):
            pick_practice(name, hosts)
        for name in fake.slips:
            if not all(name in host.slips for host in hosts):
                raise InputError(not_here("slip", name, hosts, lambda host: host.slips))
    slips = [hosts[0].slips[name] for name in fake.slips]
    settings = _checked_settings(fake.settings | given, slips, entry.known_keys(), document, where)
    known = practices_of(hosts)
    practices = switch(default_part(hosts).practices, fake.on, fake.off, known)
    practices = switch(practices, entry.on, entry.off, known)
    return Part(practices, tuple(dict.fromkeys(fake.slips)), settings)


def _find(name: str, base: Path, folders: Sequence[Path]) -> Path:
    if _is_yaml(name):
        if not (base / name).is_file():
            raise InputError(f"there is no fake at {base / name}")
        return base / name
    files = fake_files(folders)
    return files[pick("fake", name, files)]


def _check_roles(entry: Switches, role: str, document: Document, where: list[Key]) -> None:
    for key, names in (("with", entry.on), ("without", entry.off)):
        for name in names:
            practice = PRACTICES.get(name) or all_practices()[name]  # the first loads no host
            if practice.role != role:
                message = f"{name} is a {practice.role}'s practice, not a {role}'s"
                raise document.error([*where, key], message)


def _checked_settings(
    given: Mapping[str, Any],
    slips: Sequence[type],
    other_keys: Sequence[str],
    document: Document,
    where: list[Key],
) -> dict[str, object]:
    types = {name: kind for slip in slips for name, kind in settings_of(slip).items()}
    settings = {}
    for name, value in given.items():
        key = name.lower().replace("-", "_")
        if key not in types:
            raise document.error([*where, name], unknown("key", name, [*types, *other_keys]))
        try:
            settings[key] = _adapter(types[key]).validate_python(value)
        except ValidationError as error:
            problem = error.errors()[0]["msg"].removeprefix("Value error, ")
            raise document.error([*where, name], f"{name}: {problem}") from None
    return settings


@cache
def _adapter(kind: type) -> TypeAdapter[Any]:
    """Text settings are paths, and fractions are seconds."""
    return TypeAdapter({str: FilePath, float: Seconds}.get(kind, kind))


def python_model(fake: object, base: Path) -> Callable[..., Any] | None:
    """A function, or the one that `file.py:name` or `package.module:name` stands for."""
    if callable(fake):
        return fake
    if not isinstance(fake, str) or ":" not in fake or _is_yaml(fake):
        return None
    source, _, name = fake.rpartition(":")
    if not source.isprintable():
        raise InputError(f"{source!r} names no file or module")
    module = import_source(source, base)
    model: object = getattr(module, name, None)
    if not callable(model):
        functions = [key for key, item in vars(module).items() if inspect.isfunction(item)]
        raise InputError(unknown("function", name, functions))
    return model


def _bound(model: Callable[..., Any], settings: Mapping[str, Any]) -> Callable[..., Any]:
    try:
        inspect.signature(model).bind("me", **settings)
    except TypeError as error:
        raise InputError(
            f"the fake cannot be called with `me` and these settings: {error}"
        ) from None
    return partial(model, **settings)
