import json
import re
import runpy
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from jsonschema import Draft202012Validator

from pytest_agentteams.cli import main
from pytest_agentteams.hosts import find_host
from pytest_agentteams.project.settings import Settings
from pytest_agentteams.protocols.drafting import SHIPPED_SKILL
from pytest_agentteams.protocols.drafting.templates import templates
from pytest_agentteams.protocols.gate import verify
from pytest_agentteams.protocols.loader import load_protocol
from pytest_agentteams.yamlfile import Document, parse_yaml

DOCS = Path(__file__).parents[2] / "docs"
HOSTS = ["dsh", "claude-code", "claude-code@2.1.177", "codex"]
DRAFT = Path("skills/lead/lead.protocol.yaml")
HEAD = "skill: SKILL.md\nhost: dsh\ntasks: {a: {by: dev}}\n"
REWORDED = "Then wake the sleeping owner with a short note."
QUOTE = "wake the idle owner with a short"


def agentteams(*args):
    return CliRunner().invoke(main, list(map(str, args)), catch_exceptions=False)


def drafted(*options):
    assert agentteams("protocol", "skills/lead", *options).exit_code == 0
    return Document.read(DRAFT).data


@pytest.fixture(scope="module")
def schema():
    made = runpy.run_path(DOCS / "generate.py")["protocol_schema"]()
    Draft202012Validator.check_schema(made)
    return Draft202012Validator(made)


@pytest.mark.parametrize("host", HOSTS)
@pytest.mark.parametrize("name", templates())
def test_a_draft_is_sound_once_its_skill_says_it_all(repo, schema, name, host):
    rules = templates()[name].rules_for(find_host(host).moves)
    repo.skill("\n\n".join(rule["says"] for entries in rules.values() for rule in entries))
    data = drafted("--template", name, "--host", host) | rules
    schema.validate(data)
    DRAFT.write_text(json.dumps(data))
    run = verify(load_protocol(DRAFT, Settings()), find_host(host), budget=60)
    assert {finding.rule for finding in run.all_findings} <= {"never-fires"}


def test_a_draft_cannot_pass_and_marks_its_guesses(repo):
    repo.skill("TODO\n\nWhen a task is unblocked, wake its \x1b[1m owner\ufffe.")
    assert {rule["says"] for rule in drafted()["lead"]} == {""}
    assert "#   guess, SKILL.md:9: When a task is unblocked" in DRAFT.read_text()
    result = repo.run()
    assert result.exit_code == 2
    assert "`says` has no words" in result.stderr


def test_a_draft_has_the_version_members_and_files_of_its_skill(repo):
    spawns = "\n".join(
        f'Agent({{name: "{name}", subagent_type: "coder", prompt: "Load the helper skill."}})'
        for name in ("api", "team-lead", "owner", "<name>", "ui", "code-checker")
    )
    body = f'```js\nTeamCreate({{team_name: "a"}})\n{spawns}\n```\nSee [more](<a, b.md>).'
    repo.skill(body, host="claude-code")
    repo.skill(name="helper", host="claude-code")
    repo.write("skills/lead/a, b.md", "Claim a task.")
    repo.write("agents/coder.md", "Report to the lead.")
    data = drafted("--template=hub")
    assert data["host"] == "claude-code@2.1.177"
    assert data["skill"] == ["SKILL.md", "a, b.md", "../../agents/coder.md", "../helper/SKILL.md"]
    assert [task["by"] for task in data["tasks"].values()] == ["api", "ui"]
    assert data["lead"][1]["do"] == "order code-checker"
    assert "code-checker" in data


def test_a_tool_that_the_skill_calls_removed_does_not_choose_the_version(repo):
    repo.skill("Some still try the removed `TeamCreate`/`TeamDelete`.", host="claude-code")
    assert drafted()["host"] == "claude-code"


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["skills/lead"], "exists already"),
        (["skills/plain"], "shows no host"),
        (["skills/plain", "--host=synapse"], "protocols play on"),
        (["skills/plain", "--template=swram"], "swarm"),
        (["skills"], "no SKILL.md"),
        ([DRAFT], "a skill's folder"),
        (["skills/plain", "--diagram"], "*.protocol.yaml"),
        ([DRAFT, "--diagram", "--template=hub"], "PATH alone"),
    ],
)
def test_what_cannot_be_done_is_refused_and_nothing_is_written(repo, args, message):
    repo.skill()
    repo.write(DRAFT, "mine")
    repo.write("skills/plain/SKILL.md", "Bake bread.")
    result = agentteams("protocol", *args)
    assert (result.exit_code, message in result.stderr) == (2, True), result.stderr
    assert list(Path().rglob("*.yaml")) == [DRAFT]
    assert DRAFT.read_text() == "mine"


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "spelt", [QUOTE, f"'{QUOTE}'", ">-\n      wake the idle owner\n      with a short"]
)
def test_accepting_changes_only_the_quote(repo, spelt, end):
    repo.skill(REWORDED)
    text = (
        f"\ufeff# 队 🙂\n{HEAD}Lead:\n  - when: start\n    Says: @\n\n    do: order dev  # mine\n"
    )
    repo.write(DRAFT, text.replace("@", spelt).replace("\n", end))
    assert "[-idle-] {+sleeping+}" in agentteams("protocol", DRAFT, "--accept=lead.1").stdout
    expected = text.replace("@", '"wake the sleeping owner with a short"').replace("\n", end)
    assert DRAFT.read_bytes().decode() == expected
    assert "holds already" in agentteams("protocol", DRAFT, "--accept=lead.1").stdout


@pytest.mark.parametrize(
    ("body", "rule", "message"),
    [
        ("Bake bread.", "lead.2", "was cut"),
        (f"Never {QUOTE} note.", "lead.2", "ruled out"),
        ("Never wake the sleeping owner with a short note.", "lead.2", "ruled out"),
        ("Then wake no idle owner with a short note.", "lead.2", "negation"),
        (f"<!-- {QUOTE} -->", "lead.2", "commented out"),
        (REWORDED, "lead.3", "anchor"),
        (REWORDED, "lead.9", "unknown rule"),
    ],
)
def test_accepting_is_all_or_nothing(repo, body, rule, message):
    repo.skill(f"File all of these jobs early.\n\n{body}")
    quotes = ["File all of those jobs early", QUOTE, f"&shared {QUOTE}"]
    rules = "".join(f"  - {{when: start, do: file, says: {says}}}\n" for says in quotes)
    repo.write(DRAFT, f"{HEAD}lead:\n{rules}")
    result = agentteams("protocol", DRAFT, "--accept=lead.1", "--accept", rule)
    assert (result.exit_code, message in result.stderr) == (2, True), result.stderr
    assert DRAFT.read_text() == f"{HEAD}lead:\n{rules}"


def test_a_diagram_joins_causes_to_rules_and_keeps_text_as_text(repo):
    says = json.dumps('a"] --> b <img src=x> %%{init}%% `c` #35;\nend')
    repo.skill()
    rules = (
        f"lead: [{{when: BUILT, do: order qa, says: {says}}},\n"
        "  {when: start, do: order owner, says: x}]\n"
        "dev: [{when: done, do: tell lead BUILT, says: x}]\n"
        "qa: [{when: ready, do: review, says: x}]\n"
    )
    repo.write(DRAFT, HEAD + rules)
    lines = agentteams("protocol", DRAFT.parent, "--diagram").stdout.splitlines()
    arrows = [line.strip() for line in lines if "-->" in line]
    assert arrows == ['rule0 -->|"ready"| rule3', 'rule2 -->|"BUILT"| rule0']
    [label] = re.findall(r'rule0\["(.*)"\]', "\n".join(lines))
    assert re.fullmatch(r"(?:[\w ,“”-]|#\d+;|<br>)+", label)


@pytest.mark.parametrize(
    "path", sorted(DOCS.glob("examples/*/*/*.protocol.yaml")), ids=lambda p: p.parts[-3]
)
def test_the_schema_accepts_the_examples(schema, path):
    schema.validate(Document.read(path).data)


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("tasks", "taks"),
        ("by:", "bye:"),
        ("says", "say"),
        ("all done from", "all don from"),
        ("idle", "idel"),
        ("not owed", "not owd"),
        ("claim", "clame"),
        ("lead DONE", "lead done"),
        ("order dev", "order"),
        ("args", "arg"),
        ("order:", "ordre:"),
    ],
)
def test_the_schema_rejects_a_misspelling(schema, right, wrong):
    text = HEAD + (
        "expect: {order: yes before work}\n"
        "lead: [{when: [idle, all done from dev], if: not owed, do: order dev, says: x}]\n"
        "dev: [{when: GO, do: [{call: a, args: {}, as: claim}, tell lead DONE], says: x}]\n"
    )
    schema.validate(parse_yaml(text))
    assert not schema.is_valid(parse_yaml(text.replace(right, wrong)))


@pytest.mark.parametrize("host", HOSTS)
def test_init_offers_the_shipped_skill_which_passes_the_check(repo, host):
    assert "--protocol-skill" in agentteams("init", "--host", host).stdout
    assert not list(Path().rglob("SKILL.md"))
    agentteams("init", "--protocol-skill")
    [installed] = Path().rglob("SKILL.md")
    assert installed.read_text() == SHIPPED_SKILL.read_text()
    assert repo.run("--strict").exit_code == 0
    installed.write_text(installed.read_text() + "Mine.\n")
    assert "agentteams protocol" not in agentteams("init", "--protocol-skill").stdout
    assert installed.read_text().endswith("Mine.\n")


def test_the_shipped_skill_has_a_valid_example(schema):
    [example] = re.findall(r"(?s)```yaml\n(.*?)```", SHIPPED_SKILL.read_text())
    schema.validate(parse_yaml(example))


def test_init_protects_a_protocol_and_asks_for_no_other(repo):
    shutil.copytree(DOCS / "examples/dsh", "skills", ignore=shutil.ignore_patterns("*.pins.yaml"))
    output = agentteams("init").stdout
    assert "Added to require-pins: skills/team-lead\n" in output
    assert "agentteams protocol skills" not in output
    Path("skills/team-lead/team.protocol.yaml").unlink()
    assert "[pins-missing]" in repo.run().stdout


@pytest.mark.parametrize("host", ["dsh", "claude-code"])
@pytest.mark.parametrize(
    ("old", "new", "is_harmful"),
    [
        ("Read the task's files before you accept it.", "", True),
        ("Put the tasks on the board", "Never put the tasks on the board", True),
        ("Put the tasks on the board", "Place every task on the **board**", False),
    ],
)
def test_the_example_protocols_tell_harm_from_rewording(repo, host, old, new, is_harmful):
    shutil.copytree(DOCS / "examples" / host, "skills")
    skill = Path("skills/team-lead/SKILL.md")
    assert old in skill.read_text()
    skill.write_text(skill.read_text().replace(old, new))
    scenario = load_protocol(skill.with_name("team.protocol.yaml"), Settings())
    findings = verify(scenario, find_host(host), budget=60).all_findings
    assert any(finding.severity == "error" for finding in findings) == is_harmful
