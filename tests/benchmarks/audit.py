"""How fast `agentteams audit` reads one long-lived team or many short ones, and in how much memory.

Figures are for the whole command, in CPU time, per megabyte once decompressed. The logs are dense:
files and messages are short, so there are more calls per megabyte than in a real log.
The largest cases take minutes each, 2 GB of disk and 4 GB of memory.

`python audit.py ccusage PATH` compares with ccusage 17 on logs whose rows have a real size. PATH is
its `dist/index.js`, from `npm install ccusage@17`. It runs offline, with an empty home.
"""

import json
import os
import resource
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import median
from typing import NamedTuple

sys.path.insert(0, str(Path(__file__).parents[1] / "audit"))

from common import show
from log_writers import START, ClaudeLog, DshLog

MEGABYTE = 1_000_000
NAMES = ("ada", "bob", "cyd", "dee")
SOURCE = "def parse(text):\n    return text.split()\n" * 5


def dsh_round(log, name, path):
    task = log.create(f"Change {path}", [path])
    log.send("lead", name, f"Take {task}.")
    log.update(name, task, "claim")
    log.read(name, path, SOURCE)
    log.write(name, path, SOURCE)
    log.update(name, task, "complete")
    log.send(name, "lead", f"{task} is done.")
    log.stop(name)
    log.read("lead", path, SOURCE)


def claude_round(log, name, path):
    task = log.create(f"Change {path}")
    log.update("lead", task, owner=name)
    log.stop("lead")
    log.wake(name)
    log.update(name, task, status="in_progress")
    log.read(name, path, SOURCE)
    log.write(name, path, SOURCE, before=SOURCE)
    log.update(name, task, status="completed")
    log.send(name, "team-lead", f"Task {task} is done.")
    log.stop(name)
    log.wake("lead")
    log.read("lead", path, SOURCE)


FORMATS = {
    "dsh": (DshLog, dsh_round, {}),
    "dsh zstd": (DshLog, dsh_round, {"zstd": True}),
    "claude-code": (ClaudeLog, claude_round, {}),
}
AT_SCALE = ("dsh zstd", "claude-code")  # as the hosts write them


class Figures(NamedTuple):
    size: float  # in MB, as is `peak`
    peak: float
    seconds: float
    calls: int


def size_of(log):
    return sum(sum(map(len, lines)) for lines in log.lines.values()) / MEGABYTE


def write_logs(form, folder, megabytes, teams):
    writer, play_round, options = FORMATS[form]
    log = writer(folder)
    for name in NAMES:
        log.spawn(name)
        log.stop(name)
    played = 0
    while (size := size_of(log)) < megabytes:
        missing = int(played * (megabytes / size - 1) / 2) + 1
        for number in range(played, played + missing):
            play_round(log, NAMES[number % len(NAMES)], f"src/m{number % 499}.py")
        played += missing
    log.stop("lead")
    original = dict(log.lines)
    for team in range(teams):
        log.root = folder / str(team)
        if team:  # the Lead's session gets an id of its own, for a copy would count once
            ours = log.lead_id.encode()
            new = b"%s-%d" % (ours, team)
            for member, lines in original.items():
                log.lines[member] = b"".join(lines).replace(ours, new).splitlines(keepends=True)
        log.save(**options)
    return size_of(log) * teams


def measure(form, megabytes, teams=1):
    with tempfile.TemporaryDirectory() as folder:
        # A child's peak memory starts from its parent's, so this process must stay small.
        with ProcessPoolExecutor(1) as pool:
            size = pool.submit(write_logs, form, Path(folder), megabytes, teams).result()
        command = [sys.executable, "-m", "pytest_agentteams", "audit", folder, "--format=json"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as child:
            runs = json.load(child.stdout, object_hook=gist)["runs"]
            usage = os.wait4(child.pid, 0)[2]
    assert [verdict for verdict, _ in runs] == ["pass"] * teams
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / MEGABYTE
    return Figures(size, peak, usage.ru_utime + usage.ru_stime, sum(calls for _, calls in runs))


def gist(record):
    return (record["verdict"], record["calls"]) if "verdict" in record else record


def show_growth(what, start_up, small, large, peak_target):
    """`large` is ten times `small`."""
    costs = [(one.seconds - start_up) / one.size for one in (small, large)]
    rate = large.size / large.seconds
    show(f"{what}, {large.calls:,} calls", f"{rate:.1f} MB/s", "at least 20")
    show(f"{what}, time per MB over that of a tenth", f"{costs[1] / costs[0]:.2f}", "about 1")
    show(f"{what}, peak memory", f"{large.peak:,.0f} MB", peak_target)


def real_sized_round(log, name, number):
    """Eight reads, three edits and two test runs, with about 4 kB in an average row."""
    paths = [f"src/part{number % 97}/m{index}.py" for index in range(8)]
    source, output = SOURCE * 50, "tests/test_parser.py::test_case PASSED\n" * 60
    task = log.create(f"Change {paths[0]}", description="Keep the interface as it is. " * 20)
    log.update("lead", task, owner=name)
    log.stop("lead")
    log.wake(name)
    log.update(name, task, status="in_progress")
    for path in paths:
        log.read(name, path, source)
    for path in paths[:3]:
        edit = {"file_path": f"{log.cwd}/{path}", "old_string": SOURCE, "new_string": SOURCE * 2}
        log.call(name, "Edit", {"originalFile": source}, **edit)
    log.call(name, "Bash", {"stdout": output}, shown=output, command="pytest -q 2>&1 | tail -60")
    log.update(name, task, status="completed")
    log.send(name, "team-lead", f"Task {task} is done. " + "The parser is faster now. " * 40)
    log.stop(name)
    log.wake("lead")
    for path in paths[:3]:
        log.read("lead", path, source)


def write_real_sized(folder, teams, rounds):
    size = 0
    for team in range(teams):
        log = ClaudeLog(folder, session=f"team{team:04}", at=START + team * 10**8)
        for name in NAMES:
            log.spawn(name)
            log.stop(name)
        for number in range(rounds):
            real_sized_round(log, NAMES[number % len(NAMES)], number)
        log.dismiss(*NAMES)
        log.stop("lead")
        log.save()
        size += size_of(log)
    return size


def timed_json(command, env):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(command, env=env, capture_output=True, check=False)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return sum(after[:2]) - sum(before[:2]), json.loads(done.stdout)


def beside_ccusage(script, teams=20, rounds=20):
    with tempfile.TemporaryDirectory() as logs, tempfile.TemporaryDirectory() as home:
        size = write_real_sized(Path(logs), int(teams), int(rounds))
        env = {"HOME": home, "CLAUDE_CONFIG_DIR": logs}
        ours = [sys.executable, "-m", "pytest_agentteams", "audit", logs, "--format=json"]
        theirs = [shutil.which("node"), script, "daily", "--offline", "--json"]
        pairs = [(timed_json(ours, env), timed_json(theirs, env)) for _ in range(3)]
    (_, report), (_, usage) = pairs[0]
    assert report["summary"]["tokens"]["total"] == usage["totals"]["totalTokens"]
    our_time, their_time = (median(pair[side][0] for pair in pairs) for side in (0, 1))
    show(f"audit, {size:.0f} MB of real-sized rows", f"{our_time:.2f} s")
    show("ccusage, the same files and the same total", f"{their_time:.2f} s")
    show("audit's CPU time over ccusage's", f"{our_time / their_time:.2f}", "at most 0.5")


def main(forms=FORMATS):
    for form in forms:
        name = f"audit, {form}"
        start_up = min(measure(form, 0).seconds for _ in range(3))
        show(f"{name}, start-up", f"{start_up:.2f} s")
        small, large = measure(form, 20), measure(form, 200)
        show(f"{name}, 20 MB", f"{small.size / small.seconds:.1f} MB/s")
        rate = small.size / (small.seconds - start_up)
        show(f"{name}, 20 MB, without start-up", f"{rate:.1f} MB/s", "at least 20")
        show_growth(f"{name}, 200 MB", start_up, small, large, "under 300")
        if form in AT_SCALE:
            show_growth(f"{name}, 2 GB, one team", start_up, large, measure(form, 2000), "")
            few, many = measure(form, 1, teams=200), measure(form, 1, teams=2000)
            show(f"{name}, 200 teams, peak memory", f"{few.peak:,.0f} MB")
            show_growth(f"{name}, 2 GB, 2,000 teams", start_up, few, many, "under 300")


if __name__ == "__main__":
    if sys.argv[1:2] == ["ccusage"]:
        beside_ccusage(*sys.argv[2:])
    else:
        main(sys.argv[1:] or FORMATS)
