"""Public skills, and their authors' own fixes."""

import csv
import json
import shutil
import subprocess
from collections import Counter

import pytest
from skill_repo import Project

from pytest_agentteams.check.fixes import draft_fixes
from pytest_agentteams.check.gate import Options, check

FIXED = {
    "sendmessage-params-lead": ["`recipient`", "`content`"],
    "sendmessage-params-teammate": ["`recipient`", "`content`"],
    "removed-teamcreate": ["`TeamCreate`", "`TeamDelete`"],
    "codex-renamed-tool": ["`assign_task`", "`fork_context`", "`targets`"],
    "colon-in-description": ["not valid YAML"],
    "name-folder-mismatch": ["in the folder"],
}


def index(folder):
    with (folder / "INDEX.tsv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def test_every_visible_fix_is_tried(shared):
    rows = index(shared / "skills/fixes")
    assert {row["name"] for row in rows if row["static_check_sees_it"] != "no"} == FIXED.keys()


@pytest.mark.parametrize("name", FIXED)
def test_a_fix_removes_its_finding(shared, name):
    for side, expected in (("before", FIXED[name]), ("after", [])):
        [result] = check([shared / "skills/fixes" / name / side], Options()).results
        messages = " ".join(finding.message for finding in result.findings)
        assert result.evidence == ["text"]
        assert [words for words in FIXED[name] if words in messages] == expected


@pytest.fixture(scope="module")
def real(shared):
    return check([shared / "skills/real"], Options()).results


def test_no_real_skill_is_taken_for_another_hosts(shared, real):
    folder = shared / "skills/real"
    hosts = {row["folder"]: row["host"] for row in index(folder)}
    assert len(real) == len(hosts)
    taken = {
        hosts[result.path.parent.relative_to(folder).as_posix()]
        for result in real
        if str(result.host).startswith(("dsh", "claude-code"))
    }
    assert taken == {"claude-code", "cli-tmux"}  # the second is a skill of a Claude Code plugin


def test_the_small_cases(shared, tmp_path, monkeypatch):
    """Each has files, a command, and an exit status or a finding that it wants."""
    for case in json.loads((shared / "cases/check.json").read_text(encoding="utf-8")):
        project = Project(tmp_path / case["name"])
        for path, text in case["files"].items():
            project.write(path, text)
        monkeypatch.chdir(project.root)
        done, want = project.run(*case["run"].split()[2:], "--format=json"), case["want"]
        skills = json.loads(done.stdout or "{}").get("skills", [])
        found = [finding for skill in skills for finding in skill["findings"]]
        assert done.exit_code in want.get("exit", [done.exit_code]), case["name"]
        assert not {finding["rule"] for finding in found} & {*want.get("none_of", ())}, case["name"]
        if wanted := want.get("finding"):
            assert any(fits(finding, wanted) for finding in found), case["name"]


def fits(finding, wanted):
    """It may be graver than is wanted, and lie up to two lines away."""
    return (
        finding["severity"] in ("error", wanted["severity"])
        and finding["path"].endswith(wanted.get("path", ""))
        and abs(finding["line"] - wanted.get("line", finding["line"])) <= 2
    )


def test_every_repository_is_checked_on_its_hosts(shared, tmp_path):
    folder = shared / "skills/plugins"
    for row in index(folder):
        name = row["repo"].replace("/", "__")
        subprocess.run(["tar", "-xf", folder / f"{name}.tar.xz"], cwd=tmp_path, check=True)
        results = check([tmp_path / name], Options()).results
        hosts = {result.host.partition("@")[0] for result in results if result.evidence}
        assert hosts == {"claude-code", "codex"} & set(row["host"].split("+")), name


def test_fixes_on_real_skills_leave_nothing_new_and_nothing_to_do(shared, tmp_path, real):
    def said(results, top):
        return Counter(
            (each.path.relative_to(top), each.rule, each.message)
            for result in results
            for finding in result.findings
            for each in (finding, *finding.repeats)
        )

    copy = shutil.copytree(shared / "skills/real", tmp_path / "real", copy_function=shutil.copyfile)
    for folder in (copy, *copy.rglob("*/")):
        folder.chmod(0o755)
    first = draft_fixes([copy], Options())
    first.write()
    second = draft_fixes([copy], Options())
    assert first.fixes > 50
    assert second.drafts == []
    assert said(second.report.results, copy) < said(real, (shared / "skills/real").resolve())
