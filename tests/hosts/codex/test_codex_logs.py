"""Rollouts, written here in the form that Codex gives them."""

import base64
import codecs
import gzip
import json
import shutil
from datetime import UTC, datetime, timedelta
from itertools import count

import pytest
from click.testing import CliRunner
from row_fuzzer import fuzz_logs

from pytest_agentteams import run_scenario
from pytest_agentteams.audit import audit_logs
from pytest_agentteams.cli import main

PRIVATE = "the merger closes on Friday"
KEY = "sk-ant-api03-" + "Zx9Qm2Lp" * 6
CAPPED = "collab spawn failed: agent thread limit reached"


class Session:
    """Writes a team's rollouts. It starts just before midnight, so they lie in two folders."""

    def __init__(self, *, encrypts=False):
        self.rows = {}
        self.ticks = count()
        self.encrypts = encrypts
        self.open("/root")
        self.prompt()

    def add(self, agent, kind, **payload):
        time = datetime(2027, 1, 2, 23, 59, 57, tzinfo=UTC) + timedelta(seconds=next(self.ticks))
        rows = self.rows[agent]
        stamp = time.isoformat().replace("+00:00", ".000Z")
        rows.append({"timestamp": stamp, "ordinal": len(rows), "type": kind, "payload": payload})

    def open(self, agent, **more):
        self.rows[agent] = []
        self.add(agent, "session_meta", id=f"id{agent}", session_id="id/root", cwd="/work", **more)

    def item(self, agent, **item):
        self.add(agent, "event_msg", type="item_completed", item=item)

    def prompt(self):
        self.add("/root", "event_msg", type="task_started")
        self.item("/root", type="UserMessage", content=[{"type": "text", "text": PRIVATE}])

    def sealed(self, text):
        nonce = next(self.ticks)
        return base64.b64encode(f"{nonce}{text}".encode()).decode() if self.encrypts else text

    def charge(self, agent):
        usage = {"input_tokens": 100, "cached_input_tokens": 60, "output_tokens": 10}
        self.add(agent, "token_usage_record", model="gpt-6.3-astra", usage=usage)

    def call(self, agent, tool, output="", namespace="collaboration", **args):
        call = {"call_id": f"call_{next(self.ticks)}", "name": tool, "namespace": namespace}
        self.add(agent, "response_item", type="function_call", arguments=json.dumps(args), **call)
        self.charge(agent)
        answer = {"call_id": call["call_id"], "output": output}
        self.add(agent, "response_item", type="function_call_output", **answer)

    def spawn(self, name, parent="/root"):
        child, copied = f"{parent}/{name}", list(self.rows[parent])
        args = {"task_name": name, "message": self.sealed(PRIVATE)}
        self.call(parent, "spawn_agent", json.dumps({"task_name": child}), **args)
        source = {"subagent": {"thread_spawn": {"parent_thread_id": f"id{parent}"}}}
        self.open(
            child, source=source, agent_path=child, subagent_history_start_ordinal=len(copied) + 2
        )
        for row in copied:
            self.add(child, row["type"], **row["payload"])
        self.add(child, "event_msg", type="turn_aborted")
        self.wake(child, parent)
        return child

    def wake(self, child, sender="/root"):
        self.add(child, "event_msg", type="task_started")
        self.read(child, sender, "NEW_TASK")

    def send(self, agent, target, tool="send_message"):
        self.call(agent, tool, target=target, message=self.sealed(f"{PRIVATE} {KEY}"))

    def read(self, agent, sender, kind="FINAL_ANSWER"):
        heading = f"Message Type: {kind}\nTask name: {agent}\nSender: {sender}\nPayload:\n"
        content = [{"text": heading}, {"encrypted_content": self.sealed(PRIVATE)}]
        self.add(agent, "response_item", type="agent_message", author=sender, content=content)

    def script(self, agent, tool, item=None, status="Script completed"):
        call = {"call_id": f"call_{next(self.ticks)}"}
        script = {"name": "exec", "input": f'text(await tools.{tool}("{PRIVATE}"));'}
        self.add(agent, "response_item", type="custom_tool_call", **call, **script)
        self.charge(agent)
        if item:
            self.item(agent, **item)
        output = [{"text": status}, {"text": PRIVATE}]
        self.add(agent, "response_item", type="custom_tool_call_output", output=output, **call)

    def write(self, agent, path):
        changes = {f"/work/{path}": {"type": "add", "content": PRIVATE}}
        self.script(agent, "apply_patch", {"type": "FileChange", "changes": changes})

    def run(self, agent, line):
        item = {"command": ["/bin/bash", "-lc", line], "cwd": "file:///work", "exit_code": 0}
        self.script(agent, "exec_command", {"type": "CommandExecution", **item})

    def end(self, agent, **more):
        self.charge(agent)
        self.add(agent, "event_msg", type="task_complete", last_agent_message=PRIVATE, **more)

    def collect(self, child, parent="/root"):
        self.end(child)
        self.call(parent, "wait_agent", '{"message":"Wait completed.","timed_out":false}')
        self.read(parent, child)

    def save(self, folder):
        for number, rows in enumerate(self.rows.values()):
            day = rows[0]["timestamp"][:10].replace("-", "/")
            path = folder / "sessions" / day / f"rollout-{number}.jsonl"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text("".join(json.dumps(row) + "\n" for row in rows))
        return sorted(folder.rglob("*.jsonl"))


def clean(team):
    ada = team.spawn("ada")
    team.write(ada, "a.py")
    kid = team.spawn("kid", ada)
    team.send(kid, ada)
    team.read(ada, kid, "MESSAGE")
    team.collect(kid, ada)
    team.collect(ada)
    team.send("/root", "id/root/ada", "followup_task")
    team.wake(ada)
    team.script(ada, "apply_patch", status="Script failed")
    team.collect(ada)
    team.run("/root", "cat a.py")


def unread(team):
    team.end(team.spawn("ada"))


def read_after_a_prompt(team):
    ada = team.spawn("ada")
    team.end("/root")
    team.end(ada)
    team.prompt()
    team.read("/root", ada)


def interrupted(team):
    ada = team.spawn("ada")
    team.run(ada, "ls")
    team.call("/root", "interrupt_agent", '{"previous_status":"running"}', target="ada")
    team.add(ada, "event_msg", type="turn_aborted")


def read_before_it_is_logged(team):
    ada = team.spawn("ada")
    team.read("/root", ada)
    team.end(ada)


def message_to_the_stopped(team):
    team.collect(team.spawn("ada"))
    team.send("/root", "ada")


def capped(team):
    ada = team.spawn("ada")
    for _ in range(2):
        team.call("/root", "spawn_agent", CAPPED, task_name="bo", message=team.sealed(PRIVATE))
    team.collect(ada)


def spare_waits(team):
    team.collect(team.spawn("ada"))
    for _ in range(3):
        team.call("/root", "wait_agent", '{"message":"Wait timed out.","timed_out":true}')


def unchecked(team):
    ada = team.spawn("ada")
    team.write(ada, "a.py")
    team.run(ada, f"curl -H {KEY} '{PRIVATE}'")
    mistyped = f'failed to parse function arguments: invalid type: string "{PRIVATE}"'
    team.call("/root", "wait_agent", mistyped, timeout_ms=PRIVATE)
    team.collect(ada)


def cut_off(team):
    ada = team.spawn("ada")
    team.run(ada, "ls")
    team.add(ada, "event_msg", type="turn_aborted")


def chat_server(team):
    team.collect(team.spawn("ada"))
    team.call("/root", "send_message", "Sent.", "mcp__chat", target="general", message=PRIVATE)


STORIES = {
    cut_off: ["never-waited"],
    chat_server: [],
    clean: [],
    unread: ["never-waited"],
    read_after_a_prompt: [],
    interrupted: [],
    read_before_it_is_logged: [],
    message_to_the_stopped: ["undelivered-message"],
    capped: ["cap-retry"],
    spare_waits: ["polling"],
    unchecked: ["unverified-done"],
}


def saved(story, folder, **options):
    team = Session(**options)
    story(team)
    team.end("/root")
    return team.save(folder)


def summary(path):
    [audit] = audit_logs(path)
    return audit.is_conclusive, [finding.rule for finding in audit.findings], audit.members


@pytest.mark.parametrize("encrypts", [False, True])
@pytest.mark.parametrize("story", STORIES)
def test_a_story_gives_its_findings_whatever_its_text(tmp_path, story, encrypts):
    saved(story, tmp_path, encrypts=encrypts)
    assert summary(tmp_path)[:2] == (True, STORIES[story])


def test_the_rows_that_a_fork_copies_count_once(tmp_path):
    saved(clean, tmp_path)
    assert summary(tmp_path)[2] == {
        "lead": (5, 0, 1, 600, 60),
        "ada": (4, 1, 2, 600, 60),
        "ada/kid": (1, 0, 1, 200, 20),
    }


def test_a_wasted_reply_is_the_one_that_was_billed(tmp_path):
    saved(capped, tmp_path)
    [audit] = audit_logs(tmp_path)
    assert audit.wasted(*audit.findings) == (40, 0, 60, 10)
    assert audit.findings[0].step in [reply.step for reply in audit.replies]


def test_one_file_stands_for_its_team_across_midnight(tmp_path):
    files = saved(clean, tmp_path)
    assert len({file.parent for file in files}) == 2
    assert all(summary(file) == summary(tmp_path) for file in files)


@pytest.mark.parametrize(
    "resave",
    [
        lambda data: codecs.BOM_UTF8 + data.replace(b"\n", b"\r\n"),
        lambda data: b"\n" + data.replace(b"\n", b"\n\n").rstrip(),
        gzip.compress,
    ],
)
def test_logs_as_people_save_them_give_the_clean_result(tmp_path, resave):
    (tmp_path / "flat").mkdir()
    for number, file in enumerate(reversed(saved(clean, tmp_path / "home"))):
        (tmp_path / "flat" / f"log {number}.jsonl").write_bytes(resave(file.read_bytes()))
    assert summary(tmp_path / "flat") == summary(tmp_path / "home")


def test_a_copy_is_no_second_team(tmp_path):
    saved(clean, tmp_path / "a")
    shutil.copytree(tmp_path / "a", tmp_path / "b")
    assert summary(tmp_path) == summary(tmp_path / "a")


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:-30],
        lambda data: data[10:],  # the parent's header, which follows, is not taken for its own
    ],
)
def test_a_damaged_child_is_inconclusive(tmp_path, damage):
    child = saved(clean, tmp_path)[1]
    child.write_bytes(damage(child.read_bytes()))
    assert summary(tmp_path)[:2] == (False, [])


def audit(*args):
    return CliRunner().invoke(main, ["audit", *map(str, args)], catch_exceptions=False)


def test_what_cannot_be_audited_is_refused_with_its_cause(tmp_path):
    saved(clean, tmp_path / "orphans")[0].unlink()
    team = Session()
    team.save(tmp_path / "solo")
    team.call("/root", "spawn_agent", "{}", namespace="multi_agent_v1", message="Go.")
    team.save(tmp_path / "old")
    for folder, cause in {"orphans": "its Lead", "solo": "had none", "old": "v1 tools"}.items():
        result = audit(tmp_path / folder)
        assert (result.exit_code, cause in result.output) == (2, True)


@pytest.mark.parametrize("story", [clean, unchecked, message_to_the_stopped])
def test_no_report_holds_a_secret_or_a_message(tmp_path, story):
    saved(story, tmp_path / "logs")
    page = tmp_path / "page.html"
    [result] = audit_logs(tmp_path / "logs")
    shown = audit(tmp_path / "logs", "--html", page).output + page.read_text()
    shown += json.dumps(result.record()) + repr(result.events)
    assert "merger" not in shown
    assert KEY not in shown + audit(tmp_path / "logs", "--show-text").output


@pytest.mark.parametrize("story", [clean, unchecked])
def test_damaged_rows_give_a_result_or_a_message(tmp_path, story):
    saved(story, tmp_path)
    assert "inconclusive" in fuzz_logs(tmp_path, range(40))


@pytest.mark.parametrize("story", [unread, cut_off, message_to_the_stopped, spare_waits, unchecked])
def test_a_finding_is_saved_as_a_scenario(tmp_path, story):
    saved(story, tmp_path / "logs")
    audit(tmp_path / "logs", "--save", tmp_path / "saved")
    [path] = (tmp_path / "saved").iterdir()
    assert run_scenario(path).found(*STORIES[story])
    assert "ada" not in path.read_text()


@pytest.mark.parametrize(
    ("logged", "shown"), [("0.150.0", "0.150.0"), ("a-build", "0.177.4"), (None, "0.177.4")]
)
def test_the_host_has_the_logs_own_version_if_we_know_it(tmp_path, logged, shown):
    team = Session()
    team.rows["/root"][0]["payload"]["cli_version"] = logged
    unread(team)
    team.save(tmp_path)
    [audit] = audit_logs(tmp_path)
    assert audit.host.label == f"codex@{shown}"
