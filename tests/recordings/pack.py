"""Packs recordings of the real runtimes for the tests: `python tests/recordings/pack.py FOLDER`.

FOLDER has a subfolder of `*.jsonl` recordings for each set, and each becomes `SET.tar.xz` here.
The runtimes' own sentences are taken out, since `conform` does not compare them. Of a sentence that
holds facts, such as the tasks that it cites, only those facts stay.
"""

import io
import json
import re
import sys
import tarfile
from pathlib import Path

from pytest_agentteams.hosts.claude_code import recorded_facts
from pytest_agentteams.hosts.codex.catalogue import refusal_in
from pytest_agentteams.hosts.codex.conform import gist
from pytest_agentteams.hosts.codex.mail import ERRORED

SETS = {
    "claude-code": "*",
    "claude-code-plugins": "*",
    "codex": "[!v]*",  # not its v1
    "dsh": "*",
    "flow-state": "*",
}
SENT = {"args", "tool_input"}  # by the recorder, so they stay whole
PROSE = {"title", "message", "display", "summary", "structuredPatch", "blurb", "workers"}


def without_prose(row, header):
    """A line of a recording."""
    kept = stripped({key: value for key, value in row.items() if key not in PROSE})
    if "shown" in row:
        answers = [hook.get("answers") for hook in header["config"].get("hooks", [])]
        kept["shown"] = recorded_facts.of_shown(row["shown"], recorded_facts.words_of(answers))
    return kept


def stripped(value):
    if isinstance(value, list):
        return [stripped(item) for item in value]
    if not isinstance(value, dict):
        return value
    kept = {
        key: item if key in SENT else stripped(item)
        for key, item in value.items()
        if key not in PROSE
    }
    if value.get("status") == "forked":
        kept["result"] = ""
    if str(value.get("text")).startswith(recorded_facts.APPROVED):
        kept["text"] = recorded_facts.APPROVED
    if "error" in value and "hook_event_name" in value:
        kept["error"] = ""
    if "message" in value:  # that there is one is compared
        kept["message"] = ""
    if value.get("type") == "teammate_terminated":
        member = value["message"].split()[0]
        kept["message"] = f"{member} {tasks_cited(value['message'])}".strip()
    if "error" in value and "success" in value:
        kept["error"] = tasks_cited(value["error"])
    if "diagnostics" in value:
        kept["diagnostics"] = [""] * len(value["diagnostics"])
    return kept


def tasks_cited(sentence):
    unquoted = re.sub(r'"[^"]*"', "", sentence)
    return " ".join(re.findall(r"#\d+", unquoted))


def codex_without_prose(row, header):
    """Codex has no codes, so the few words that tell one refusal from another stay."""
    kept = {key: value if key == "args" else codex_stripped(value) for key, value in row.items()}
    kept.pop("title", None)
    if "message" in row:
        kept["message"] = refusal_in(row["message"]).words
    if isinstance(row.get("result"), str):
        kept["result"] = gist(row["result"])
    return kept


def codex_stripped(value):
    if isinstance(value, list):
        return [codex_stripped(item) for item in value]
    if isinstance(value, dict):
        return {
            key: gist(item) if key == "message" else codex_stripped(item)
            for key, item in value.items()
        }
    return ERRORED if str(value).startswith(ERRORED) else value


def pack(folder, archive):
    strip = codex_without_prose if folder.name == "codex" else without_prose
    with tarfile.open(archive, "w:xz") as tar:
        for path in sorted(folder.rglob(f"{SETS[folder.name]}.jsonl")):
            rows = [json.loads(line) for line in path.read_bytes().splitlines()]
            rows = [strip(row, rows[0]) for row in rows]
            data = "".join(f"{json.dumps(row)}\n" for row in rows).encode()
            member = tarfile.TarInfo(path.relative_to(folder).as_posix())
            member.size = len(data)
            tar.addfile(member, io.BytesIO(data))


if __name__ == "__main__":
    for name in SETS:
        pack(Path(sys.argv[1], name), Path(__file__).with_name(f"{name}.tar.xz"))
