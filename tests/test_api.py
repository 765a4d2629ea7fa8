import re
from pathlib import Path

import pytest

import pytest_agentteams
from pytest_agentteams import InputError, Rule, run_scenario

PLAN = {"editor": {"by": "impl", "writes": "src"}}


class Named(Rule):
    name = "named"


class Nameless(Rule):
    pass


def test_type_checkers_see_the_names_that_python_does():
    source = Path(pytest_agentteams.__file__).read_text()
    assert sorted(re.findall(r"import (\w+) as \1", source)) == pytest_agentteams.__all__
    assert all(getattr(pytest_agentteams, name) for name in pytest_agentteams.__all__)


def test_a_lone_rule_stands_for_a_list():
    assert "named" in run_scenario(plan=PLAN, add_rules=Named).unexercised


@pytest.mark.parametrize("rules", [Nameless, [Named(None)], "named", [len]])
def test_anything_but_a_named_rule_is_refused(rules):
    with pytest.raises(InputError, match="subclasses of Rule that have a `name`"):
        run_scenario(plan=PLAN, add_rules=rules)


def test_a_misspelt_choice_cannot_make_an_absence_pass():
    run = run_scenario(plan=PLAN)
    with pytest.raises(InputError, match="did you mean 'complete'"):
        run.calls("impl team_task_update completed")
    for absent in ("release", "editor", "task-9"):
        assert run.calls(f"impl team_task_update {absent}") == []
