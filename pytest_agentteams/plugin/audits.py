"""The audits of one Python test, judged when its body ends."""

import os
from collections.abc import Iterable, Mapping, Sequence

import pytest

from ..audit import Audit, audit_logs
from ..files import start_of
from .context import context_of
from .records import RUNS, leave_out


def audit_for(
    item: pytest.Item,
    paths: Iterable[str | os.PathLike[str]],
    styles: str | Iterable[str],
    rules: Mapping[str, str],
    *,
    show_text: bool = False,
) -> list[Audit]:
    """A relative path starts at the test's folder if it is there, and else at the root."""
    near, root = item.path.parent, item.config.rootpath
    placed = [start_of(path, near, root) / path for path in paths]
    levels = {**context_of(item.config).settings_for(item.path).rules, **rules}
    audits = audit_logs(*placed, styles=styles, rules=levels, show_text=show_text)
    for audit in audits:
        page = {"timelines": [audit.timeline()]} if item.config.option.agentteams_html else {}
        item.stash.setdefault(RUNS, []).append(audit.record() | page)
        leave_out(item, *audit.left_out)
    return audits


def complaints(audits: Sequence[Audit], expected: Sequence[str]) -> list[str]:
    """Each rule that is `expected` has to fire in some team, and no other may give an error."""
    problems, allowed = [], set()
    for rule in dict.fromkeys(expected):
        found = [finding for audit in audits for finding in audit.found(rule)]
        allowed.update(found)
        if not found:
            problems.append(f"unmet: {rule} was expected, and did not occur")
    for audit in audits:
        if not (audit.is_conclusive and allowed.issuperset(audit.errors)):
            problems.append(audit.explain())
    return problems
