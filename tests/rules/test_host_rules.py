"""A host's own rules belong to its runs alone, and their names work everywhere."""

import subprocess
import sys

import pytest

from pytest_agentteams import run_scenario
from pytest_agentteams.errors import InputError
from pytest_agentteams.hosts import all_hosts, all_rules
from pytest_agentteams.rules import general_rules

PLAN = {"api": {"by": "ada", "writes": "a.py"}}


def own_rules(host):
    return {rule.name for rule in all_hosts()[host].rules()}


@pytest.mark.parametrize("host", ["captain", "claude-code", "dsh", "flow-state", "synapse"])
def test_a_run_lists_no_rule_of_another_host(host):
    run = run_scenario(host=host, plan=PLAN, styles=["quality-gates"])
    assert {*run.exercised, *run.unexercised} - general_rules().keys() == own_rules(host)


def test_each_rule_has_a_name_of_its_own_and_an_explanation():
    assert len(all_rules()) == len(general_rules()) + sum(map(len, map(own_rules, all_hosts())))
    assert all(rule.__doc__ and rule.fix for rule in all_rules().values())


def test_a_run_imports_no_rule_of_another_host():
    code = (
        "import sys; from pytest_agentteams import run_scenario\n"
        f"run_scenario(host='flow-state', plan={PLAN}, rules={{'futile-drain': 'off'}})\n"
        "print(*(name for name in sys.modules if '.hosts.' in name and name.endswith('.rules')))"
    )
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert loaded.stdout.split() == ["pytest_agentteams.hosts.flow_state.rules"]


def test_a_level_applies_on_the_rules_host_and_does_no_harm_elsewhere():
    levels = {"never-drained": "off"}
    assert run_scenario(host="flow-state", plan=PLAN, rules=levels).rules_off == ["never-drained"]
    assert run_scenario(host="dsh", plan=PLAN, rules=levels).rules_off == []


def test_expecting_a_rule_of_another_host_is_refused():
    with pytest.raises(InputError, match="never-drained is a rule of another host"):
        run_scenario(host="dsh", plan=PLAN, expect={"findings": ["never-drained"]})
