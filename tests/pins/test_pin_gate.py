import json
import shutil
import subprocess
from pathlib import Path

import pytest

from pytest_agentteams.check import pins as evidence
from pytest_agentteams.explore.search import explore
from pytest_agentteams.hosts import find_host, host_names, profiles_of
from pytest_agentteams.pins.runs import RunCache, TeamRuns
from pytest_agentteams.pins.scenarios import ProjectScenarios
from pytest_agentteams.pins.skill import PinnedSkill, open_skill
from pytest_agentteams.pins.team import SCHEDULES
from pytest_agentteams.project.settings import Settings
from pytest_agentteams.skills.files.repository import PIN_FILE

EXAMPLES = Path(__file__).parents[2] / "docs/examples"
NAMES = sorted(f"{one.parts[-3]}/{one.parts[-2]}" for one in EXAMPLES.glob("*/*/SKILL.md"))
PINS = [
    (name, practice, found.lines)
    for name in NAMES
    for practice, found in PinnedSkill.of(open_skill(EXAMPLES / name)).held.items()
]
HOSTS = [profile.label for name in host_names() for profile in profiles_of(name)]
SHARED = RunCache()


@pytest.fixture
def runs_once(monkeypatch):
    """These tests share runs, as the skills of one check do."""
    monkeypatch.setattr(evidence, "RunCache", lambda discovery: SHARED)


def rules(skill):
    return [finding["rule"] for finding in skill["findings"]]


def teach(agentteams, folder, practice):
    with (folder / "SKILL.md").open("a") as file:
        file.write(f"\nHere we teach {practice}.\n")
    assert agentteams("pin", folder, practice, f"we teach {practice}").exit_code == 0


@pytest.mark.parametrize("name", NAMES)
def test_an_example_is_fully_pinned_and_clean(example, gate, name):
    status, skill, runs = gate(example(name), "--strict")
    assert (status, skill["findings"], skill["evidence"]) == (0, [], ["text", "policy"])
    assert len(skill["pins"]["pinned"]) == skill["pins"]["practices"] >= 4
    assert len(runs) > 20


def test_the_library_is_searched_once_the_project_changes_a_rule(example, gate, project):
    skill = example("dsh/team-lead")
    assert {run["schedules"] for run in gate(skill)[2]} == {1}
    (project / "pyproject.toml").write_text('[tool.agentteams.rules]\npolling = "error"\n')
    assert max(run["schedules"] for run in gate(skill)[2]) == SCHEDULES


@pytest.mark.parametrize("host", HOSTS)
def test_the_reference_survives_the_search_that_the_gate_leaves_out(host):
    for scenario in ProjectScenarios((), (), Settings()).plans(host).library:
        assert explore(scenario, find_host(host), SCHEDULES).verdict == "pass", scenario.name


@pytest.mark.usefixtures("runs_once")
@pytest.mark.parametrize(("name", "practice", "lines"), PINS, ids=str)
def test_cutting_any_pinned_passage_fails_with_a_scenario(example, gate, name, practice, lines):
    path = example(name) / "SKILL.md"
    kept = (line for n, line in enumerate(path.read_text().split("\n"), 1) if n not in lines)
    path.write_text("\n".join(kept))
    status, skill, (run, *_) = gate(path)
    assert (status, rules(skill)) == (1, ["pin-broken"])
    assert (run["verdict"], run["without"]) == ("fail", [practice])
    error = next(
        one for one in run["findings"] if one["severity"] == "error" and not one["expected"]
    )
    told = f"{practice} was cut; without it the scenario {run['name']} fails: {error['rule']}"
    assert told in skill["findings"][0]["message"]


@pytest.mark.usefixtures("runs_once")
@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("left", ["", "---\nname: idle\ndescription: Nothing.\n---\n"])
def test_an_emptied_skill_is_never_green(example, gate, name, left):
    path = example(name) / "SKILL.md"
    path.write_text(left)
    status, skill, _ = gate(path)
    assert (status, skill["pins"]["pinned"]) == (1, [])


def test_a_deleted_skill_fails_while_its_pins_remain(example, agentteams):
    folder = example("dsh/team-lead")
    (folder / "SKILL.md").unlink()
    folder.with_name("team-worker").joinpath(PIN_FILE).unlink()
    result = agentteams("check")
    assert result.exit_code == 1
    assert f"{folder.as_posix()}/{PIN_FILE}:1: error [pin-broken]" in result.stdout
    assert "; no protocol or pins\n" in result.stdout


@pytest.mark.parametrize("required", ["skills", "skills/team-lead", "skills/team-lead/SKILL.md"])
@pytest.mark.usefixtures("runs_once")
def test_a_skill_that_must_have_pins_fails_without_them(example, gate, required):
    folder = example("dsh/team-lead")
    Path("pyproject.toml").write_text(f"[tool.agentteams]\nrequire-pins = '{required}'")
    assert gate(folder, "--host=dsh@0.1.5,dsh")[0] == 0  # the older one is not simulated
    (folder / PIN_FILE).unlink()
    for text in (
        (folder / "SKILL.md").read_text(),
        "Be kind. <!-- agentteams: ignore pins-missing -- a -->",
    ):
        (folder / "SKILL.md").write_text(text)
        status, skill, _ = gate(folder)
        assert (bool(status), rules(skill)) == (True, ["pins-missing"])


@pytest.mark.parametrize(("folder", "listed"), [(".", "links"), ("sub", "../skills/team-lead")])
def test_pins_are_required_through_links_and_by_inner_projects(example, gate, folder, listed):
    lead = example("dsh/team-lead")
    (lead / PIN_FILE).unlink()
    shutil.rmtree("skills/team-worker")
    for name in (".git", "links", "sub", "template"):
        Path(name).mkdir(exist_ok=True)
    Path("links/team-lead").symlink_to("../skills/team-lead")
    Path("template/pyproject.toml").write_text("{% if not_toml %}")
    Path(folder, "pyproject.toml").write_text(f"[tool.agentteams]\nrequire-pins = '{listed}'")
    status, skill, _ = gate(".")
    assert (status, "pins-missing" in rules(skill)) == (1, True)


def test_saving_pins_keeps_their_comments(example, agentteams):
    path = example("dsh/team-lead") / PIN_FILE
    text = path.read_text().replace("host: dsh", "host: dsh # for now")
    text = text.replace("  respect-caps:", "  # see the outage\n  respect-caps: # don't cut")
    path.write_text(text.replace("  correct-drift:", "  correct-drift: # going"))
    for practice in ("correct-drift", "delegate-search"):
        assert agentteams("pin", path.parent, practice, "--remove").exit_code == 0
        assert "\n  # see the outage\n  # don't cut\n  respect-caps:\n" in path.read_text()
        assert path.read_text().split("\n")[1:4] == ["# for now", "# going", "version: 1"]


def test_required_pins_spare_other_skills_and_outlast_a_rename(example, agentteams):
    folder = example("dsh/team-lead")
    Path("pyproject.toml").write_text("[tool.agentteams]\nrequire-pins = 'skills/team-worker'")
    (folder / PIN_FILE).unlink()
    assert agentteams("check", folder).exit_code == 0
    Path("skills/team-worker").rename("skills/worker")
    assert "`require-pins` names this path" in agentteams("check", folder).stderr


@pytest.mark.parametrize("name", ["Agentteams.Pins.yaml", "agentteams.pins.yml"])
def test_pins_under_a_near_name_are_not_passed_over(example, agentteams, name):
    folder = example("dsh/team-lead")
    (folder / PIN_FILE).rename(folder / name)
    result = agentteams("check", folder)
    assert "policy" in result.stdout or f"name the file {PIN_FILE}" in result.stderr


def test_skills_share_runs_only_if_they_teach_alike(example, agentteams, monkeypatch):
    folder = example("dsh/team-lead")
    shutil.rmtree(folder.with_name("team-worker"))
    broken, gap, idle = (shutil.copytree(folder, folder.with_name(name)) for name in "abc")
    text = (broken / "SKILL.md").read_text()
    (broken / "SKILL.md").write_text(text.replace("share a path", "share nothing"))
    agentteams("pin", gap, "correct-drift", "--remove")
    teach(agentteams, idle, "end-turn")
    teach(agentteams, idle, "greet-after-spawn")
    of_pins = {"pin-broken", "practice-unpinned", "scenario-lost"}
    searches, search = [], TeamRuns._search
    monkeypatch.setattr(TeamRuns, "_search", lambda *args: searches.append(1) or search(*args))
    report = json.loads(agentteams("check", "--format=json").stdout)
    assert [set(rules(skill)) & of_pins for skill in report["skills"]] == [
        {"pin-broken"},
        {"practice-unpinned"},
        {"scenario-lost"},
        set(),
    ]
    failed = {Path(run["skill"]).parent for run in report["runs"] if run["verdict"] == "fail"}
    assert (failed, len(searches)) == ({broken, idle}, 2)


def test_a_rewording_shows_both_texts_and_the_command(example, agentteams):
    path = example("dsh/team-lead") / "SKILL.md"
    path.write_text(path.read_text().replace("Leave searching", "Give searching"))
    said = agentteams("check", path).stdout
    assert "SKILL.md:15: error [pin-broken]" in said
    assert "old: Leave searching" in said
    assert "new: Give searching" in said
    assert "diff: [-Leave-] {+Give+} searching the code" in said
    assert "agentteams pin skills/team-lead delegate-search 'Give searching" in said
    assert "11 of 12 lead practices pinned" in said


def test_a_gap_is_a_warning_that_names_its_scenario(example, agentteams, gate):
    folder = example("dsh/team-lead")
    agentteams("pin", folder, "disjoint-scopes", "--remove")
    status, skill, runs = gate(folder)
    assert (status, rules(skill)) == (0, ["practice-unpinned"])
    assert "shared-path-serialised" in skill["findings"][0]["message"]
    assert {run["verdict"] for run in runs} == {"pass"}
    helpers = skill["pins"]["helped_by"]
    assert {"disjoint-scopes", "claim-before-work"} <= set(helpers)
    said = agentteams("check", folder).stdout
    assert f"the reference team passed {len(runs)} of {len(runs)} runs" in said
    assert f"helped by {len(helpers)} unpinned practices" in said
    assert gate(folder, "--strict")[0] == 1


def test_a_host_without_a_wait_tool_asks_for_end_turn(example, agentteams, gate):
    folder = example("claude-code/team-lead")
    agentteams("pin", folder, "end-turn", "--remove")
    assert gate(folder)[1]["pins"]["unpinned"] == ["end-turn"]


def test_a_lead_that_ends_its_turn_passes_on_dsh_with_word_of_the_fault_that_stalls_it(
    example, agentteams, gate
):
    folder = example("dsh/team-lead")
    teach(agentteams, folder, "end-turn")
    status, skill, runs = gate(folder, "--strict")
    assert (status, skill["findings"]) == (0, [])
    assert "backup-requested" in {run["name"] for run in runs if run["lost_to_fault"]}


def test_alternatives_that_lose_a_scenario_fail(example, agentteams, gate):
    folder = example("dsh/team-lead")
    teach(agentteams, folder, "end-turn")
    teach(agentteams, folder, "greet-after-spawn")
    status, skill, runs = gate(folder)
    assert (status, set(rules(skill))) == (1, {"scenario-lost"})
    assert "lost-wake-survived" in {run["name"] for run in runs if run["verdict"] == "fail"}


def test_the_projects_scenarios_are_played_but_its_python_is_not_run(example, gate):
    plan = "plan: {docs: {by: ada, writes: [docs]}}\n"
    Path("ours.scenario.yaml").write_text(plan + "expect: {outcome: escalated}")
    Path("coded.scenario.yaml").write_text(plan + "team: {ada: 'fake.py:ada'}")
    Path("fake.py").write_text("raise SystemExit('it ran')")
    status, _, runs = gate(example("dsh/team-lead"))
    assert (status, [run["name"] for run in runs if run["verdict"] == "fail"]) == (1, ["ours"])


def test_a_scenario_of_the_project_that_was_lost_already_is_not_new(example, gate):
    folder = example("claude-code/team-lead")
    Path("pyproject.toml").write_text("[tool.agentteams]\nhost = 'claude-code'")
    Path("ours.scenario.yaml").write_text("plan: {docs: {by: ada}}\nexpect: {outcome: escalated}")
    for command in ("init", "add .", "-c user.name=a -c user.email=a@example.com commit -m a"):
        subprocess.run(["git", *command.split()], check=True, capture_output=True)
    status, skill, _ = gate(folder, "--since=HEAD")
    assert (status, skill["older_findings"]) == (0, 1)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("version: 1", "version: 2", ":2:"),
        ("host: dsh", "host: dhs", ":3:"),
        ("board-before-spawn", "board-first", ":5:"),
    ],
)
def test_a_bad_pin_file_is_refused_at_its_line(example, agentteams, old, new, said):
    path = example("dsh/team-lead") / PIN_FILE
    path.write_text(path.read_text().replace(old, new))
    result = agentteams("check", path.parent)
    assert result.exit_code == 2
    assert PIN_FILE + said in result.stderr


def test_the_result_says_which_of_the_projects_scenarios_were_not_played(example, gate, agentteams):
    folder, plan = example("claude-code/team-worker"), "plan: {a: {by: i, writes: s}}\n"
    ours = f"host: claude-code\n{plan}"
    files = {
        "bare": plan + "expect: {outcome: stalled}",
        "bare-too": plan,
        "coded": ours + "team: {i: 'fake.py:i'}",
        "older": f"host: claude-code@2.1.177\n{plan}",
        "partless": ours + "team: {i: {without: [stay-in-scope]}}",
        "played": ours,
    }
    for name, text in files.items():
        Path(f"{name}.scenario.yaml").write_text(text)
    _, skill, runs = gate(folder)
    assert {
        one["path"].partition(".")[0]: one["reason"] for one in skill["unplayed_scenarios"]
    } == {
        "coded": "it has a Python fake, which only pytest runs",
        "older": "it is for claude-code@2.1.177",
        "partless": "it leaves the skill no part",
    }
    assert files.keys() & {run["name"] for run in runs} == {"bare", "bare-too", "played"}
    said = agentteams("check", folder).stdout
    assert "; 3 of the project's scenarios not played\n" in said
    assert "coded.scenario.yaml: warning: left out: the scenario was not played" in said


@pytest.mark.parametrize("host", ["dsh", "claude-code"])
@pytest.mark.parametrize(
    "left",
    ["", "\ufeff\r\n", "---\nname: team-worker\ndescription: Works.\n---\n# Work\n<!-- a -->"],
)
def test_an_emptied_skill_without_pins_fails_and_so_does_its_lead(example, gate, host, left):
    lead = example(f"{host}/team-lead")
    for pins in Path("skills").rglob(PIN_FILE):
        pins.unlink()
    lead.with_name("team-worker").joinpath("SKILL.md").write_bytes(left.encode())
    for place in ("skills", lead):  # the last result of the first is the worker's
        status, skill, _ = gate(place)
        assert (status, rules(skill)) == (1, ["empty-skill"])


def test_a_skill_that_the_host_drops_is_not_taken_for_a_wrong_name(example, gate):
    lead = example("dsh/team-lead")
    (lead / PIN_FILE).unlink()
    lead.with_name("team-worker").joinpath("SKILL.md").write_text("Do your task.")
    [finding] = gate(lead)[1]["findings"]
    assert finding["message"] == "the skill `team-worker` is there, but the host does not load it"


@pytest.mark.usefixtures("runs_once")
def test_one_command_accepts_every_move_and_no_rewording(example, agentteams, gate):
    path = example("dsh/team-lead") / "SKILL.md"
    text = path.read_text().replace("# Lead a team", "# Run a team")
    path.write_text(text.replace("Leave searching", "Give searching"))
    command = "agentteams pin skills/team-lead --accept-moved"
    assert gate(path)[1]["pins"]["broken"] == ["delegate-search"]
    said = agentteams(*command.split()[1:]).stdout
    assert said.startswith("Accepted 11 moves on dsh.\n")
    assert said.endswith("Still broken: delegate-search, whose passage was reworded.\n")
    assert gate(path)[1]["pins"]["broken"] == ["delegate-search"]
    assert agentteams("pin", path, "delegate-search", "--accept-moved").exit_code == 2
