"""The host in docs/adding-a-host.md, installed as another package would install it."""

import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

PAGE = (Path(__file__).parents[2] / "docs/adding-a-host.md").read_text(encoding="utf-8")
BLOCKS = dict(re.findall(r"^```(\w+)\n(.*?)^```$", PAGE, re.DOTALL | re.MULTILINE))
UNCHECKED = """
host: relay
steps:
  - {by: lead, call: hand_off, args: {worker: ada, job: parser}, result: Done.}
  - {by: ada, call: hand_off, args: {worker: bo, job: api}, refused: LEAD_ONLY}
  - {by: ada, call: save, args: {path: parser.py}}
  - {by: ada, say: Done.}
  - {by: lead, say: All done.}
expect: {findings: [unverified-done]}
"""


@pytest.fixture
def run(tmp_path):
    site, project = tmp_path / "site", tmp_path / "project"
    info = site / "relay_host-1.0.dist-info"
    info.mkdir(parents=True)
    (site / "relay_host").mkdir()
    (site / "relay_host/__init__.py").write_text(BLOCKS["python"])
    (site / "relay_host/parts.py").write_text(BLOCKS["py"])
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: relay-host\nVersion: 1.0\n")
    [(group, points)] = tomllib.loads(BLOCKS["toml"])["project"]["entry-points"].items()
    lines = [f"[{group}]", *(f"{name} = {target}" for name, target in points.items())]
    (info / "entry_points.txt").write_text("\n".join(lines))
    project.mkdir()
    (project / "relay.scenario.yaml").write_text(BLOCKS["yaml"])
    (project / "unchecked.scenario.yaml").write_text(UNCHECKED)

    def run(*args):
        done = subprocess.run(
            [sys.executable, "-m", *args],
            cwd=project,
            env={**os.environ, "PYTHONPATH": str(site)},
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


def test_its_scenarios_are_explored_and_judged_by_our_rules(run):
    output = run("pytest", "--agentteams-explore=20")
    assert "relay@1.0" in output
    assert "2 passed" in output


def test_the_command_line_knows_it(run):
    assert "hand_off(worker, job)" in run("pytest_agentteams", "explain", "relay")


def test_skills_of_other_hosts_are_still_checked(run, tmp_path):
    skill = tmp_path / "project/.dsh/skills/lead/SKILL.md"
    skill.parent.mkdir(parents=True)
    skill.write_text("---\nname: lead\ndescription: Leads.\n---\nUse `spawn_teammate`.\n")
    assert "dsh@" in run("pytest_agentteams", "check", ".")


def register(tmp_path, target):
    points = tmp_path / "site/relay_host-1.0.dist-info/entry_points.txt"
    points.write_text(f"[agentteams.hosts]\nrelay = {target}\n")


def test_it_can_declare_optional_parts(run, tmp_path):
    register(tmp_path, "relay_host.parts:HOST")
    (tmp_path / "project/show.py").write_text(
        "from pytest_agentteams.hosts import find_host, prompting_of\n"
        "print(prompting_of(find_host('relay')).introduce('ada'))"
    )
    assert "handed off" in run("show")


def test_a_part_that_it_lacks_is_named(run):
    with pytest.raises(AssertionError, match=r"relay@1\.0 has no board to fuzz"):
        run("pytest_agentteams", "fuzz", "--host=relay")


def test_it_cannot_take_the_name_of_another_host(run, tmp_path):
    (tmp_path / "site/relay_host/__init__.py").write_text(
        BLOCKS["python"].replace('name="relay"', 'name="dsh"')
    )
    with pytest.raises(AssertionError, match="relay_host adds the host 'dsh'"):
        run("pytest_agentteams", "fuzz", "--host=dsh")


def test_it_needs_no_reference_team_until_a_plan_is_played(run, tmp_path):
    (tmp_path / "site/relay_host/__init__.py").write_text(
        BLOCKS["python"].replace("reference=reference,", "")
    )
    assert "1 passed" in run("pytest", "unchecked.scenario.yaml")
    with pytest.raises(AssertionError, match="no reference team, so nobody plays lead"):
        run("pytest", "relay.scenario.yaml")
