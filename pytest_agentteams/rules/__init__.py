"""The rules that fit every host. To add one, define a named `Rule` in any module of this package.

A rule that reads one host's own events goes in that host's `rules.py`.
"""

from collections.abc import Mapping
from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from ..extensions import extensions
from .rule import Rule

STYLES = {
    "protocol": "Only the rules of protocols judge the run, from the `note` steps that say what "
    "was really done. A saved failure of a protocol has this.",
    "end-turn": "The Lead waits by ending its turn, so repeated timeouts are an error.",
    "hub-and-spoke": "Teammates talk only to the Lead, which never searches. A team of up to six "
    "has an Explorer and a Reviewer, who goes last, and each is on a model that fits its role.",
    "discussion": "A panel debates for a few rounds in a log that the Lead made first. Entries are "
    "signed and appended, and nobody changes code.",
    "quality-gates": "The user approves the plan first. Work is reviewed by someone else, and is "
    "repaired at most twice. On Captain, it is done only with passing evidence.",
}


@cache
def rules_in(module: str) -> tuple[type[Rule], ...]:
    """The rules that the named module defines. A class without a name of its own is only a base."""
    return tuple(
        item
        for item in vars(import_module(module)).values()
        if isinstance(item, type) and issubclass(item, Rule) and "name" in vars(item)
    )


@cache
def general_rules() -> Mapping[str, type[Rule]]:
    """The rules of every run, by name: this package's, and those that other packages add."""
    rules: list[type[Rule]] = []
    for module in iter_modules(__path__):
        rules += rules_in(f"{__name__}.{module.name}")
    rules += extensions("rules")
    return {rule.name: rule for rule in sorted(rules, key=lambda rule: rule.name)}
