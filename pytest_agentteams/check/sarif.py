"""Skills' findings as SARIF 2.1.0, for code scanning."""

import json
import os
from collections.abc import Sequence
from importlib.metadata import version
from typing import Any
from urllib.parse import quote

from ..skills.checks import CHECKS
from ..skills.findings import SkillFinding
from .report import in_repository, merged, sentence
from .results import SkillResult


def as_sarif(results: Sequence[SkillResult]) -> str:
    rules = [
        {
            "id": check.name,
            "shortDescription": {"text": check.description},
            "fullDescription": {"text": check.description},
            "help": {"text": f"Fix: {check.fix}."},
        }
        for check in CHECKS.values()
    ]
    findings = merged(results) | merged(results, suppressed=True)
    run = {
        "tool": {
            "driver": {
                "name": "agentteams",
                "version": version("pytest-agentteams"),
                "rules": rules,
            }
        },
        "invocations": [{"executionSuccessful": any(result.evidence for result in results)}],
        "results": [_result(finding, hosts) for finding, hosts in findings.items()],
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=2)


def _result(finding: SkillFinding, hosts: Sequence[str]) -> dict[str, Any]:
    place = {
        "artifactLocation": {"uri": quote(os.fsencode(in_repository(finding.path)))},
        "region": {"startLine": finding.line},
    }
    # In a SARIF message, square brackets make a link.
    text = sentence(finding, hosts).replace("[", r"\[").replace("]", r"\]")
    result: dict[str, Any] = {
        "ruleId": finding.rule,
        "ruleIndex": list(CHECKS).index(finding.rule),
        "level": str(finding.severity),
        "message": {"text": text},
        "locations": [{"physicalLocation": place}],
    }
    if finding.reason:
        result["suppressions"] = [{"kind": "inSource", "justification": finding.reason}]
    return result
