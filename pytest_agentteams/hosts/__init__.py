"""The team runtimes that we model, and the ways to find one.

Each is a folder here whose `__init__.py` exports `HOST`, a `HostParts`. Importing this package
loads no simulator: that happens when a host's profiles are first asked for.
"""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import TYPE_CHECKING

from ..errors import InputError, canonical, pick
from ..extensions import extensions
from ..versions import find_version
from .parts import HostParts, RealRuntime

if TYPE_CHECKING:
    from ..policy.practices import Practice
    from ..rules.rule import Rule
    from ..wire.prompting import Prompting
    from .profile import Profile


@cache
def all_hosts() -> Mapping[str, HostParts]:
    """Ours, and then those that other packages add, by name."""
    folders = [module.name for module in iter_modules(__path__) if module.ispkg]
    ours = [import_module(f".{folder}", __name__).HOST for folder in folders]
    hosts: dict[str, HostParts] = {}
    for host in [*ours, *map(_as_parts, extensions("hosts"))]:
        if host.name in hosts:
            package = host.profiles()[0].package or "an installed package"
            raise InputError(f"{package} adds the host {host.name!r}, but that name is taken")
        hosts[host.name] = host
    return hosts


def _as_parts(added: HostParts | Sequence[Profile]) -> HostParts:
    """A host with no optional part can be registered as just its profiles."""
    if isinstance(added, HostParts):
        return added
    return HostParts(added[0].name, profiles=lambda: added)


def host_names() -> list[str]:
    return list(all_hosts())


def parts_of(name: str) -> HostParts:
    hosts = all_hosts()
    return hosts.get(name) or hosts[pick("host", name, hosts)]


def profiles_of(name: str) -> Sequence[Profile]:
    """A host's profiles, newest first."""
    return parts_of(name).profiles()


@cache
def find_host(label: str) -> Profile:
    """The profile for `name@version`, or the newest one for a bare name."""
    profile, asked = find_version(label, profiles_of(label.partition("@")[0]), "profile")
    return replace(profile, stands_for=asked) if asked else profile


def real_runtime_of(profile: Profile) -> RealRuntime:
    """The driver of the host's real program. Nothing falls back to the simulator."""
    load = parts_of(profile.name).real_runtime
    if load is None:
        remedy = "use the simulated one, or `agentteams audit` the logs of a real session"
        raise InputError(f"{profile.label} has no real runtime that we can drive; {remedy}")
    return load()


def prompting_of(profile: Profile) -> Prompting:
    from ..wire.prompting import Prompting

    load = parts_of(profile.name).prompting or Prompting
    return load()


def rules_of(names: Iterable[str]) -> dict[str, type[Rule]]:
    """The rules that can fire on these hosts, by name: the general ones, and their own."""
    from ..rules import general_rules

    own = {rule.name: rule for name in names for rule in parts_of(name).rules()}
    return dict(sorted({**general_rules(), **own}.items()))


def all_rules() -> dict[str, type[Rule]]:
    return rules_of(host_names())


def rule_name(given: str, at_hand: Collection[str] = ()) -> str:
    """A rule's name as we spell it. Other hosts' rules are loaded only for a name that is new."""
    if given in at_hand or given in rules_of([]):
        return given
    return pick("rule", given, [*at_hand, *all_rules()])


def practices_of(hosts: Iterable[Profile]) -> dict[str, Practice]:
    """Hosts that have a practice of the same name mean the same by it."""
    return {name: practice for host in hosts for name, practice in host.practices.items()}


def limits_of(hosts: Iterable[Profile]) -> list[str]:
    return list(dict.fromkeys(canonical(name) for host in hosts for name in host.limits))


@cache
def all_limits() -> list[str]:
    return limits_of(map(find_host, host_names()))


@cache
def all_practices() -> Mapping[str, Practice]:
    from ..policy.practices import PRACTICES

    return ChainMap(PRACTICES, practices_of(map(find_host, host_names())))


@cache
def all_slips() -> Mapping[str, type]:
    from ..policy.slips import SLIPS

    return ChainMap(dict(SLIPS), *(dict(find_host(host).slips) for host in host_names()))
