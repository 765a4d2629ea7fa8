"""The audits of one Python test, judged when its body ends."""

import os
from collections.abc import Iterable, Mapping, Sequence

import pytest

from ..audit import Audit, audit_logs
from ..audit.report import audit_timeline
from ..files import start_of
from .project import RECORDS, project_of


def audit_for(
    item: pytest.Item,
    paths: Iterable[str | os.PathLike[str]],
    styles: str | Iterable[str],
    rules: Mapping[str, str],
) -> list[Audit]:
    """A relative path starts at the test's folder if it is there, and else at the root."""
    near, root = item.path.parent, item.config.rootpath
    placed = [start_of(path, near, root) / path for path in paths]
    levels = {**project_of(item.config).settings.rules, **rules}
    audits = audit_logs(*placed, styles=styles, rules=levels)
    for audit in audits:
        page = {"timeline": audit_timeline(audit)} if item.config.option.agentteams_html else {}
        item.stash.setdefault(RECORDS, []).append(audit.record() | page)
    return audits


def complaints(audits: Sequence[Audit], expected: Sequence[str]) -> list[str]:
    """Each rule that is `expected` has to fire in some team, and no other may give an error."""
    found = {rule: [one for audit in audits for one in audit.found(rule)] for rule in expected}
    allowed = {finding for findings in found.values() for finding in findings}
    unmet = [rule for rule, findings in found.items() if not findings]
    return [f"unmet: {rule} was expected, and did not occur" for rule in unmet] + [
        audit.explain()
        for audit in audits
        if not (audit.is_conclusive and allowed.issuperset(audit.errors))
    ]
