"""Protocols of three sizes through each command that reads one, and `check --fix`."""

import json
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "audit"))

from audit import write_logs
from common import cold, show

HEAD = "---\nname: lead\ndescription: Leads a team.\n---\n# Lead\n\nUse `spawn_teammate`.\n\n"
RULES = {
    "lead": [
        {"when": "start", "do": "file"},
        {"when": "ready", "do": "order owner"},
        {"when": "waiting", "do": "wait"},
        {"when": "FAILED", "do": "give-up"},
        {"when": "quiet", "if": "owed", "do": "order owner", "max": 2, "then": "give-up"},
        {"when": "quiet", "if": "not owed", "do": "finish"},
    ],
    "teammate": [
        {"when": "ready", "do": ["claim", "work"]},
        {"when": "done", "do": ["complete", "tell lead DONE"]},
        {"when": "failed", "do": "tell lead FAILED"},
    ],
}
PROTOCOL = "lead/team.protocol.yaml"
COMMAND = ("-m", "pytest_agentteams")
WAYS = {
    "check": (*COMMAND, "check"),
    "pytest, 100 schedules": ("-m", "pytest", PROTOCOL, "--agentteams-explore=100"),
    "protocol --diagram": (*COMMAND, "protocol", "--diagram", PROTOCOL),
    "play": (*COMMAND, "play", PROTOCOL, "--skill=lead"),
    "audit --protocol, of 2 MB": (*COMMAND, "audit", "logs", f"--protocol={PROTOCOL}"),
}


def write_skill(folder, body):
    (folder / ".git").mkdir()
    (folder / "lead").mkdir()
    (folder / "lead/SKILL.md").write_text(HEAD + body)


def write_protocol(folder, tasks, rules):
    """A chain of tasks. The rules beyond the usual ones all fire, on the reports that it makes."""
    extra = [{"when": "DONE", "do": "nothing"}] * (rules - sum(map(len, RULES.values())))
    roles = RULES | {"lead": RULES["lead"] + extra}
    data, lines = {"skill": "SKILL.md", "host": "dsh"}, []
    for role, entries in roles.items():
        data[role] = [rule | {"says": f"{role} step n{n}"} for n, rule in enumerate(entries)]
        lines += [f"- Follow {rule['says']} with care." for rule in data[role]]
    data["tasks"] = {
        f"t{n}": {"by": f"dev-{n % 3}", "writes": f"src/t{n}", "after": [f"t{n - 1}"][:n]}
        for n in range(tasks)
    }
    write_skill(folder, "\n".join(lines))
    (folder / PROTOCOL).write_text(json.dumps(data, indent=1))


def timed(what, folder, *args):
    _, seconds = cold(*args, cwd=folder, rounds=1, statuses=(0, 1))
    show(what, f"{seconds:.2f} s")


def main():
    for tasks, rules in ((3, 20), (10, 20), (100, 20), (3, 500)):
        with tempfile.TemporaryDirectory() as folder:
            write_protocol(Path(folder), tasks, rules)
            write_logs("dsh", Path(folder, "logs"), 2, 1)
            for way, args in WAYS.items():
                timed(f"{tasks} tasks, {rules} rules: {way}", folder, *args)
    for calls in (200, 2000):
        with tempfile.TemporaryDirectory() as folder:
            write_skill(Path(folder), '- Call `send_message(to="ada", message="Go.")`.\n' * calls)
            timed(f"{calls:,} wrong calls: protocol", folder, *COMMAND, "protocol", "lead")
            next(Path(folder).glob("lead/*.protocol.yaml")).unlink()
            timed(f"{calls:,} wrong calls: check --fix", folder, *COMMAND, "check", "--fix")


if __name__ == "__main__":
    main()
