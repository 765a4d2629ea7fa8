"""How long it takes to check skills: one, large ones, awkward ones, and thousands."""

import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from _skill_corpus import reword, write_skills
from common import cold, show

from pytest_agentteams.check.gate import Options, check

LARGEST = 58_000  # characters, in the largest public skill that we know
HEAD = "---\nname: {name}\ndescription: Leads a team.\n---\n# Lead\n"
SECTION = """
## Stage {n}

Write the board before anyone starts, and keep to at most 4 teammates. Never poll `list_agents`:
a teammate's report starts your next turn. Read each diff yourself before you accept the work,
and say in the answer what you ran and what you took on trust.

| State | Move |
|---|---|
| A task is ready | `send_message(target="ada", message="Take task-2.")` |
| An owner is silent | Ask once, and then call `interrupt_agent` |

```js
team_task_create({{subject: "Part {n}", description: "Write it.", write_scopes: ["src/p{n}"]}})
spawn_teammate({{name: "ada", description: "Writes.", prompt: "Claim task-1, and report."}})
team_task_update({{task_id: "task-1", expected_revision: 1, action: "claim"}})
```
"""
FROM_PYTHON = """
from pytest_agentteams import check_skills

print(*check_skills().checked)
"""
AWKWARD = {
    "unclosed calls": 'send_message({target: "a", message: [',
    "unclosed quotes": 'wait_agent(x=" `send_message` ',
    "escaped quotes": 'send_message(a\\"b) ',
    "one long line": "`send_message(to=1)` and 12 TEAM_TASK_X, ",
    "stacked suppressions": "<!-- agentteams: ignore bad-value -- ours -->\n",
    "nested quotes": "> " * 40 + "wait_agent(\n",
}


def write(folder, name, size):
    sections = (SECTION.format(n=n) for n in range(size // len(SECTION)))
    return put(folder, name, "".join(sections))


def put(folder, name, body):
    path = folder / name / "SKILL.md"
    path.parent.mkdir(parents=True)
    path.write_text(HEAD.format(name=name) + body, encoding="utf-8")
    return path


def cpu(path):
    samples = []
    for _ in range(3):
        start = time.process_time()
        assert all(result.evidence for result in check([path], Options(hosts=["dsh"])).results)
        samples.append(time.process_time() - start)
    return min(samples)


def in_bulk(what, number, folder, status, *args):
    """The CPU time of a fresh process, which has to report on every skill."""
    with tempfile.TemporaryFile() as output:
        child = subprocess.Popen([sys.executable, *args], cwd=folder, stdout=output)
        _, ending, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(ending)
        output.seek(0)
        assert child.returncode == status
        assert len(set(re.findall(rb"[\w-]+/SKILL.md", output.read()))) == number
    seconds = usage.ru_utime + usage.ru_stime
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    show(f"{number:,} {what}: CPU, memory", f"{seconds:.1f} s, {megabytes:.0f} MB")
    return what, seconds


def many(scratch, number):
    text, pinned = scratch / f"text-{number}", scratch / f"pinned-{number}"
    write_skills(text, number, pinned=False)
    yield in_bulk("unpinned skills outside Git, from Python", number, text, 0, "-c", FROM_PYTHON)
    skills = write_skills(pinned, number, pinned=True)
    (pinned / ".git").mkdir()
    options = ["-q", "--agentteams-scenario", *(f"--agentteams-skill={one}" for one in skills)]
    (pinned / "options").write_text("\n".join(options), encoding="utf-8")
    yield in_bulk("pinned skills in Git, by pytest", number, pinned, 0, "-m", "pytest", "@options")
    reword(skills[::20])
    command = ("-m", "pytest_agentteams", "check")
    yield in_bulk("pinned skills in Git, some broken, by check", number, pinned, 1, *command)


def main():
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        # These come first, as a child's peak memory counts what its parent had.
        few, lots = dict(many(folder, 500)), dict(many(folder, 5000))
        for what in few:
            show(f"5,000 against 500 {what}", f"{lots[what] / few[what]:.1f}x", "at most 10x")
        for number in range(100):
            path = write(folder / "bulk", f"lead-{number}", 9_000)
        _, seconds = cold("-m", "pytest_agentteams", "check", str(path))
        show("check: one 9 KB skill from cold, CPU", f"{seconds:.2f} s", "under 0.5 s")
        show(
            "check: each of 100 such skills, CPU",
            f"{cpu(folder / 'bulk') * 10:.1f} ms",
            "under 25 ms",
        )
        small, large = (cpu(write(folder, f"lead-{n}", n * LARGEST)) for n in (1, 10))
        show(f"check: 580 KB ({large:.2f} s) against 58 KB", f"{large / small:.1f}x", "about 10x")
        for index, (what, piece) in enumerate(AWKWARD.items()):
            bodies = ("Each teammate:\n\n" + piece * (n * 15_000 // len(piece)) for n in (1, 10))
            small, large = (cpu(put(folder, f"odd-{index}-{len(body)}", body)) for body in bodies)
            show(
                f"check: 150 KB ({large:.2f} s) against 15 KB of {what}",
                f"{large / small:.1f}x",
                "about 10x",
            )


if __name__ == "__main__":
    main()
