"""What the recordings of Codex leave out, and protocols on it."""

import json
import tarfile
from pathlib import Path

import pytest
from click.testing import CliRunner
from protocol_lab import END, RETRY, WAIT, found, play, the
from row_fuzzer import fuzz_recording

from pytest_agentteams.cli import main
from pytest_agentteams.core.driver import Driver
from pytest_agentteams.core.events import Mail, MailKind, Reason, SkillLoaded, Stop
from pytest_agentteams.core.host import Setup
from pytest_agentteams.hosts import find_host
from pytest_agentteams.hosts.codex.host import Codex
from pytest_agentteams.hosts.codex.prompting import CodexPrompting
from pytest_agentteams.protocols.drafting.templates import templates

ORDER = {"when": "ready", "do": "order owner"}


def team(**setup):
    driver = Driver(Codex(Setup(**setup)))
    driver.prompt("Go.")
    return driver


def patch(driver, *lines):
    text = "\n".join(["*** Begin Patch", *lines, "*** End Patch"])
    return driver.call("lead", "apply_patch", {"patch": text})


def texts(driver):
    return {path: file.text for path, file in driver.host.workspace.files.items()}


@pytest.mark.parametrize(
    ("lines", "after"),
    [
        (["@@ b", "-x", "+y"], {"f": "a\nx\nb\ny\n"}),
        (["@@", "-x", "+1", "@@", "-x", "+2"], {"f": "a\n1\nb\n2\n"}),
        (["@@", "-x", "+y", "*** End of File"], {"f": "a\nx\nb\ny\n"}),
        (["@@", "-  a", "+A"], {"f": "A\nx\nb\nx\n"}),
        (["*** Move to: g", "@@", "+z"], {"g": "a\nx\nb\nx\nz\n"}),
    ],
)
def test_a_patch_changes_the_lines_that_it_names(lines, after):
    driver = team(files={"f": "a\nx\nb\nx\n"})
    assert patch(driver, "*** Update File: f", *lines).ok
    assert texts(driver) == after


@pytest.mark.parametrize("path", ["../outside", "/etc/motd", ".git/config", "a/../.codex/x"])
def test_the_sandbox_rejects_the_whole_patch(path):
    driver = team()
    call = patch(driver, "*** Add File: fine", "+x", f"*** Add File: {path}", "+x")
    assert (call.refusal.reason, texts(driver)) == (Reason.FORBIDDEN, {})


@pytest.mark.parametrize("line", ["make", "echo x > a; make", "cat a | wc", "cat 'a"])
def test_a_command_that_is_not_simulated_does_nothing(line):
    driver = team()
    assert "`commands`" in driver.call("lead", "exec_command", {"cmd": line}).refusal.message
    assert texts(driver) == {}


def test_a_skill_is_loaded_by_reading_it():
    driver = team(skills={"crew": "Report back."})
    call = driver.call("lead", "exec_command", {"cmd": "cat .agents/skills/crew/SKILL.md"})
    assert call.result["output"] == "Report back."
    assert [e.name for e in driver.host.trace.events if isinstance(e, SkillLoaded)] == ["crew"]


@pytest.mark.parametrize("name", ["lead", "user"])
def test_a_child_is_not_taken_for_the_lead_or_the_user(name):
    driver = team()
    assert driver.call("lead", "spawn_agent", {"task_name": name, "message": "Go."}).ok
    driver.say(f"/root/{name}", "Done.")
    driver.call("lead", "wait_agent", {})
    assert driver.host.seats["lead"].context[-1].sender == f"/root/{name}"
    assert driver.call("lead", "followup_task", {"target": name, "message": "More."}).ok


def test_mail_is_read_back_as_it_was_shown():
    prompting = CodexPrompting()
    for mail in (
        Mail(MailKind.MESSAGE, "a/b", "lead", "One\ntwo"),
        Mail(MailKind.NOTICE, "a", "lead", "Agent errored: 400", Stop.ERROR),
    ):
        [read] = prompting.read_mail(prompting.show_mail(mail), "lead", 0)
        assert repr(read) == repr(mail)


@pytest.fixture(scope="module")
def recording():
    with tarfile.open(Path(__file__).parents[2] / "recordings/codex.tar.xz") as tar:
        names = ("d16-interrupt", "d23-batch", "d25-files", "d05-fork")
        return [tar.extractfile(f"{name}.jsonl").read() for name in names]


def test_a_damaged_recording_gives_a_result_or_a_message(recording, tmp_path):
    statuses = [fuzz_recording(data, tmp_path / "a.jsonl", range(40)) for data in recording]
    assert set().union(*statuses) == {0, 1, 2}


def test_a_recording_of_v1_is_refused(recording, tmp_path):
    (tmp_path / "a.jsonl").write_bytes(recording[0].replace(b'"v2"', b'"v1"'))
    result = CliRunner().invoke(main, ["conform", str(tmp_path)])
    assert (result.exit_code, "only v2 is simulated" in result.stderr) == (2, True)


@pytest.mark.parametrize(
    ("config", "words"), [({}, "does not wake it"), ({"exec": True}, "cuts impl off")]
)
def test_a_lead_that_does_not_wait_stalls(tmp_path, config, words):
    run = play(tmp_path, 20, host="codex", config=config, lead=[ORDER, RETRY, END])
    stall = the(run, "team-stalled")
    assert (stall.severity, words in stall.message) == ("error", True)
    assert "do: wait" in stall.fix


@pytest.mark.parametrize(
    ("config", "more"), [({"wake_on_agent_messages": True}, []), ({"exec": True}, [WAIT])]
)
def test_a_lead_that_waits_or_is_woken_delivers(tmp_path, config, more):
    assert found(play(tmp_path, host="codex", config=config, lead=[ORDER, RETRY, END, *more])) == []


def test_an_order_by_send_message_wakes_nobody(tmp_path):
    call = {"call": "send_message", "args": {"target": "$who", "message": "Again."}}
    retry = RETRY | {"do": [call | {"as": "order sender"}]}
    run = play(tmp_path, 60, host="codex", lead=[ORDER, retry, WAIT, END])
    assert "never reads a message" in the(run, "team-stalled").message


@pytest.mark.parametrize("name", templates())
def test_a_template_copes_with_more_members_than_slots(tmp_path, name):
    template = templates()[name]
    members = [f"worker_{number}" for number in range(1, 6)]
    tasks = {f"t{member}": {"by": "worker" if template.has_pool else member} for member in members}
    rules = template.rules_for(find_host("codex").moves)
    run = play(tmp_path, 80, host="codex", team=members, tasks=tasks, **rules)
    assert set(found(run)) <= {"warning never-fires"}, json.dumps(
        [f.message for f in run.all_findings]
    )


def test_init_writes_no_plan_that_nobody_could_play(tmp_path):
    assert CliRunner().invoke(main, ["init", str(tmp_path), "--host", "codex"]).exit_code == 0
    assert [path.name for path in tmp_path.iterdir()] == ["pyproject.toml"]
