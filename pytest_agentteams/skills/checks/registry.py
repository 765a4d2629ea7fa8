"""Finds the checks: in this package, in a host's folder, and in other packages."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from types import ModuleType

from ...errors import InputError
from ...extensions import extensions
from ..findings import SkillFinding, in_order
from ..format import SkillFormat
from ..view import SkillView
from .base import Check


def run_checks(
    skill: SkillView,
    *,
    only_loading: bool = False,
    keeps: Callable[[SkillFinding], bool] | None = None,
) -> list[SkillFinding]:
    checks = [
        check
        for check in (*own_checks(skill.format), *_added_checks())
        if skill.kind in check.kinds and (check.is_about_loading or not only_loading)
    ]
    return in_order(filter(keeps, (finding for check in checks for finding in check().run(skill))))


def own_checks(host: SkillFormat) -> list[type[Check]]:
    """Those that every host has, and then this host's."""
    modules = [import_module(__package__), *host.checks()]
    return [check for module in modules for check in _checks_in(module)]


def named_checks(hosts: Iterable[SkillFormat]) -> Mapping[str, type[Check]]:
    """By name, the class that declares each check."""
    checks = [check for host in hosts for check in own_checks(host)]
    named: dict[str, type[Check]] = {}
    for check in [*checks, *_added_checks()]:
        if "name" in vars(check) and named.setdefault(check.name, check) is not check:
            raise InputError(f"{check.__module__} adds a second check named {check.name!r}")
    return dict(sorted(named.items()))


@cache
def _checks_in(module: ModuleType) -> list[type[Check]]:
    """Those that a module defines, or the modules of a package."""
    name = module.__name__
    found = [item for item in vars(module).values() if _is_check(item) and item.__module__ == name]
    for inner in iter_modules(getattr(module, "__path__", [])):
        found += _checks_in(import_module(f"{name}.{inner.name}"))
    return found


def _added_checks() -> tuple[type[Check], ...]:
    for added in extensions("checks"):
        if not (_is_check(added) and hasattr(added, "fix")):
            wanted = "a subclass of Check with a `name` and a `fix`"
            raise InputError(f"an entry point of agentteams.checks gives {added!r}, not {wanted}")
    return extensions("checks")


def _is_check(item: object) -> bool:
    return isinstance(item, type) and issubclass(item, Check) and hasattr(item, "name")
