"""A check's report as SARIF 2.1.0, for code scanning.

What was left out goes under the invocation's notifications. That includes suppressed findings:
code scanning does not reliably honour `suppressions`, and would raise them as alerts.
"""

import json
import os
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ..hosts.skill_formats import all_checks
from ..omissions import Omission
from ..skills.findings import SkillFinding
from ..text import printable
from .report import in_repository, merged, sentence
from .results import Report

# In a message, braces mark a placeholder and square brackets a link.
_ESCAPES = str.maketrans({"{": "{{", "}": "}}", "[": r"\[", "]": r"\]"})


def as_sarif(report: Report) -> str:
    rules = [
        {
            "id": check.name,
            "shortDescription": _message(check.paragraphs()[0]),
            "fullDescription": _message(" ".join(check.paragraphs())),
            "defaultConfiguration": {"level": str(check.severity)},
            "help": _message(f"Fix: {check.fix}."),
        }
        for check in all_checks().values()
    ]
    findings = merged(report.results)
    # A protocol's findings come from rules, which the report describes by what it has at hand.
    of_rules = {found.rule: found for found in findings if found.rule not in all_checks()}
    for name in of_rules:
        summary = f"The skill's protocol breaks the rule {name}."
        help_text = f"Run `agentteams explain {name}`."
        rules.append(
            {"id": name, "shortDescription": _message(summary), "help": _message(help_text)}
        )
    names = [*all_checks(), *of_rules]
    driver = {"name": "agentteams", "version": version("pytest-agentteams"), "rules": rules}
    invocation = {
        "executionSuccessful": bool(report.checked),
        "toolExecutionNotifications": list(map(_notification, report.left_out)),
    }
    run = {
        "tool": {"driver": driver},
        "invocations": [invocation],
        "results": [_result(finding, hosts, names) for finding, hosts in findings.items()],
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=2)


def _result(finding: SkillFinding, hosts: Sequence[str], rules: list[str]) -> dict[str, Any]:
    return {
        "ruleId": finding.rule,
        "ruleIndex": rules.index(finding.rule),
        "level": str(finding.severity),
        "message": _message(sentence(finding, hosts)),
        "locations": [_location(finding.path, finding.line)],
    }


def _notification(omission: Omission) -> dict[str, Any]:
    return {
        "level": str(omission.weight),
        "message": _message(f"left out: {printable(omission.message)}"),
        "locations": [_location(omission.path, omission.line)] if omission.path else [],
        "properties": {"kind": omission.kind},
    }


def _message(text: str) -> dict[str, str]:
    return {"text": text.translate(_ESCAPES)}


def _location(path: Path, line: int | None) -> dict[str, Any]:
    place: dict[str, Any] = {"artifactLocation": {"uri": quote(os.fsencode(in_repository(path)))}}
    if line:
        place["region"] = {"startLine": line}
    return {"physicalLocation": place}
