"""Packs recordings of the real runtimes for the tests: `python tests/recordings/pack.py FOLDER`.

FOLDER has a subfolder of `*.jsonl` recordings for each host, and each becomes `HOST.tar.xz` here.
The runtimes' own sentences are taken out, since `conform` does not compare them. Of a sentence that
holds facts, such as the tasks that it cites, only those facts stay.
"""

import io
import json
import re
import sys
import tarfile
from pathlib import Path

from pytest_agentteams.hosts.codex.catalogue import refusal_in
from pytest_agentteams.hosts.codex.conform import gist
from pytest_agentteams.hosts.codex.mail import ERRORED

HOSTS = {"claude-code": "*", "codex": "[!v]*", "dsh": "*", "flow-state": "*"}  # not Codex's v1
PROSE = {"title", "message", "display", "summary", "structuredPatch", "blurb", "workers"}


def without_prose(row):
    """A line of a recording. Its `args` are what the recorder sent, and stay whole."""
    return {
        key: value if key == "args" else stripped(value)
        for key, value in row.items()
        if key not in PROSE
    }


def stripped(value):
    if isinstance(value, list):
        return [stripped(item) for item in value]
    if not isinstance(value, dict):
        return value
    kept = {key: stripped(item) for key, item in value.items() if key not in PROSE}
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


def codex_without_prose(row):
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
        for path in sorted(folder.rglob(f"{HOSTS[folder.name]}.jsonl")):
            rows = [strip(json.loads(line)) for line in path.read_bytes().splitlines()]
            data = "".join(f"{json.dumps(row)}\n" for row in rows).encode()
            member = tarfile.TarInfo(path.relative_to(folder).as_posix())
            member.size = len(data)
            tar.addfile(member, io.BytesIO(data))


if __name__ == "__main__":
    for host in HOSTS:
        pack(Path(sys.argv[1], host), Path(__file__).with_name(f"{host}.tar.xz"))
