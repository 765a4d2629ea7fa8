"""Protocols for tests, each with a skill that is made to say what its rules quote."""

import copy
import json
from pathlib import Path

from pytest_agentteams import run_scenario

HOSTS = ["dsh", "claude-code", "claude-code@2.1.177"]
CHAIN = {"parser": {"by": "impl"}, "docs": {"by": "writer", "after": "parser"}}
REVIEWED = {"parser": {"by": "impl"}, "audit": {"by": "checker", "after": "parser"}}

START = {"when": "start", "do": ["file", "spawn all"]}
WAKE = {"when": "ready", "if": "idle", "do": "order owner", "max": 5, "then": "give-up"}
RETRY = {
    "when": ["error", "FAILED"],
    "if": "owed",
    "do": "order sender",
    "max": 2,
    "then": "give-up",
}
WAIT = {"when": "waiting", "do": "wait"}
END = {"when": "all done", "do": ["finish", "dismiss all"]}
SOUND_LEAD = [START, WAKE, RETRY, WAIT, END]


def write_protocol(folder: Path, **keys) -> Path:
    """A rule without `says` gets a paragraph of its own, such as "Rule lead 2 applies."."""
    data = {"skill": "SKILL.md", "host": "dsh", "tasks": CHAIN, **copy.deepcopy(keys)}
    paragraphs = []
    for role, rules in data.items():
        if isinstance(rules, list) and all(isinstance(rule, dict) for rule in rules):
            for number, rule in enumerate(rules, 1):
                rule.setdefault("says", f"Rule {role} {number} applies")
                paragraphs.append(f"{rule['says']}.")
    skill = folder / "SKILL.md"
    if not skill.exists():
        skill.write_text("\n\n".join(["---\nname: team\ndescription: Leads.\n---", *paragraphs]))
    path = folder / "team.protocol.yaml"
    path.write_text(json.dumps(data, indent=1))
    return path


def play(folder: Path, runs=150, seed=0, **keys):
    return run_scenario(write_protocol(folder, **keys), explore=runs, seed=seed)


def found(run):
    """Each finding as "severity rule", in the order of the report."""
    return [f"{finding.severity} {finding.rule}" for finding in run.all_findings]


def the(run, rule):
    [finding] = run.found(rule)
    return finding
