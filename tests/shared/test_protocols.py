"""Protocols of public skills: each known defect is found, and is gone with its repair."""

from dataclasses import replace

import pytest

from pytest_agentteams.project.settings import Settings
from pytest_agentteams.protocols.gate import verify
from pytest_agentteams.protocols.loader import build_protocol
from pytest_agentteams.yamlfile import Document

RUNS = 400
DEFECTS = {
    "dsh-guide": {("team-stalled", "error"), ("never-fires", "warning")},
    "omc-team": {("team-stalled", "error")},
    "swarm": {("double-work", "error")},
    "pipeline": {("team-stalled", "error")},
    "team-agents": {("blocked-start", "error"), ("refused-call", "warning")},
    "relay": {("endless-loop", "warning")},
}
SOUND = ["breaker", "cc-guide", "lifecycle", "pact"]


def findings(shared, name, *, is_repaired=False, runs=RUNS, seed=0):
    document = Document.read(shared / f"protocols/{name}.protocol.yaml")
    if is_repaired:
        repairs = Document.read(shared / f"protocols/{name}.repair.yaml").data
        document = replace(document, data=repaired(document.data, repairs))
    scenario = build_protocol(name, document, Settings())
    assert not scenario.cited.lost
    return verify(scenario, scenario.hosts[0], runs, seed).all_findings


def kinds(found):
    return {(finding.rule, finding.severity) for finding in found}


def repaired(data, repairs):
    """A repair replaces the rule whose quote it repeats. A new one has to borrow a quote."""
    for role, rules in repairs.items():
        for rule in rules:
            del rule["repair"]
            quotes = [old["says"] for old in data[role]]
            at = quotes.index(rule["says"]) if "says" in rule else len(quotes)
            data[role][at : at + 1] = [{"says": quotes[-1], **rule}]
    return data


@pytest.mark.parametrize("name", DEFECTS)
def test_each_defect_is_found_and_is_gone_with_its_repair(shared, name):
    found = kinds(findings(shared, name))
    assert found >= DEFECTS[name]
    assert {kind for kind in found if kind[1] == "error"} <= DEFECTS[name]
    left = kinds(findings(shared, name, is_repaired=True))
    assert not left & DEFECTS[name]
    assert "error" not in {severity for _, severity in left}


def test_the_watchdog_cannot_be_mended_on_its_host(shared):
    found = findings(shared, "omc-team", is_repaired=True)
    assert any("no wait that times out" in finding.message for finding in found)


@pytest.mark.parametrize("name", SOUND)
def test_the_others_have_only_gaps(shared, name):
    assert "error" not in {severity for _, severity in kinds(findings(shared, name))}


@pytest.mark.parametrize("name", ["phases", "sdd"])
def test_a_second_order_can_lose_the_wake_on_dsh(shared, name):
    """The Lead answers bad news while its sender still runs, and then ends its turn."""
    errors = [found for found in findings(shared, name, runs=1000) if found.severity == "error"]
    assert {error.cause for error in errors} <= {"lost wake"}


@pytest.mark.parametrize("seed", range(20))
def test_the_lost_wake_is_found_for_every_seed(shared, seed):
    assert "lost wake" in [
        found.cause for found in findings(shared, "dsh-guide", runs=70, seed=seed)
    ]
