"""Messages about a name that is real, but belongs to a host other than the one in use."""

from collections.abc import Callable, Iterable, Sequence

from ..errors import InputError, canonical, unknown
from ..hosts import find_host, host_names
from ..hosts.profile import Profile
from ..yamlfile import Document, Key

NamesOf = Callable[[Profile], Iterable[str]]  # a host's names of one kind, such as its practices


def tools_of(host: Profile) -> Iterable[str]:
    return host.catalogue.tools


def hosts_that_have(name: str, names_of: NamesOf) -> list[str]:
    wanted = canonical(name)
    return [host for host in host_names() if wanted in map(canonical, names_of(find_host(host)))]


def not_here(
    what: str, name: str, hosts: Sequence[Profile], names_of: NamesOf, usual: Iterable[str] = ()
) -> str:
    """Say which hosts have a name that `hosts` lack, or else that it is unknown.

    `usual` are the names of that kind that every host has.
    """
    owners = hosts_that_have(name, names_of)
    lacking = dict.fromkeys(host.name for host in hosts if host.name not in owners)
    if owners and lacking:
        here, there = in_words(lacking), in_words(owners)
        return f"the {what} {name!r} does not apply on {here}; it belongs to {there}"
    known = [*usual, *(known for host in hosts for known in names_of(host))]
    return unknown(what, name, dict.fromkeys(known))


def pick_practice(name: str, hosts: Sequence[Profile]) -> str:
    """The practice that `name` spells, which at least one of the hosts has to have."""
    if not any(canonical(name) in host.practices for host in hosts):
        raise InputError(not_here("practice", name, hosts, lambda host: host.practices))
    return canonical(name)


def check_keys(
    given: Iterable[str],
    hosts: Sequence[Profile],
    keys_of: NamesOf,
    document: Document,
    where: Sequence[Key],
    usual: Iterable[str] = (),
) -> None:
    """Refuse a key unless every one of the hosts has it."""
    for key in given:
        if not all(canonical(key) in map(canonical, keys_of(host)) for host in hosts):
            raise document.error([*where, key], not_here("key", key, hosts, keys_of, usual))


def in_words(names: Iterable[str]) -> str:
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last
