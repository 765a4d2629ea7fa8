"""What a set of runs tested, and what it did not."""

from collections import Counter
from collections.abc import Iterator, Sequence

from ..models.report import tally_trials
from ..report.data import Record
from ..text import count, printable

MAX_WARNINGS = 10
_WHERE = {"simulated": "on simulated", "real": "on the real", "log": "from logs of"}


def tally(records: Sequence[Record], skills: Sequence[Record] = ()) -> Iterator[str]:
    for source, where in _WHERE.items():
        if runs := [run for run in records if run["source"] == source]:
            verdicts = sorted(Counter(run["verdict"] for run in runs).items())
            hosts = ", ".join(sorted({run["host"] for run in runs}))
            calls = count(sum(run["calls"] for run in runs), "call")
            results = ", ".join(f"{number} {verdict}" for verdict, number in verdicts)
            yield f"{count(len(runs), 'run')} {where} {hosts}, {calls}: {results}"
    yield from tally_trials(records)
    if scripted := [run for run in records if run["source"] != "log" and "model" not in run]:
        untested = "" if skills else " No skill's text was tested."
        yield f"Scripted models played {_schedules(scripted)}.{untested}"
        yield from _idle_faults(scripted)
    for skill in skills:
        yield from _skill(skill)
    exercised = {rule for run in records for rule in run["exercised"]}
    unexercised = {rule for run in records for rule in run["unexercised"]} - exercised
    if unexercised:
        yield f"Rules whose situation never arose: {', '.join(sorted(unexercised))}"
    yield from _warnings(records)


def _skill(skill: Record) -> Iterator[str]:
    played = f"played in {count(skill['runs'], 'run')}" if skill["runs"] else "played in no run"
    yield printable(
        f"{skill['path']} on {skill['host']}: {skill['pins']['summary']}, {played}. "
        "Evidence: policy; no model read the skill."
    )
    for finding in skill["findings"]:
        yield printable(f"{finding['severity']}: {skill['path']}: {finding['message']}", 300)


def _idle_faults(runs: Sequence[Record]) -> Iterator[str]:
    explored = (run for run in runs if run["explored"])
    idle = (f"{one} in {run['name']}" for run in explored for one in run["idle_faults"])
    if faults := ", ".join(dict.fromkeys(idle)):
        yield printable(f"Faults that never struck: {faults}", 300)
    if calm := sum(bool(run["idle_faults"]) for run in runs if not run["explored"]):
        yield f"The faults of {count(calm, 'run')} were left out: only exploring injects them."


def _schedules(runs: Sequence[Record]) -> str:
    total, distinct, capped, exhaustive = (
        sum(run[key] for run in runs) for key in ("schedules", "distinct", "capped", "exhaustive")
    )
    if total == len(runs) and not exhaustive:
        return "one schedule each"
    complete = f"; exhaustive in {count(exhaustive, 'run')}" if exhaustive else ""
    return f"{count(total, 'schedule')} ({distinct:,} distinct, {capped:,} capped{complete})"


def _warnings(runs: Sequence[Record]) -> list[str]:
    lines = [
        printable(f"warning: {run['name']}: {finding['rule']}: {finding['message']}")
        for run in runs
        for finding in run["findings"]
        if finding["severity"] == "warning" and not finding.get("expected")
    ]
    passed = (run for run in runs if run["verdict"] == "pass")
    lines += [printable(f"note: {run['name']}: {note}") for run in passed for note in run["notes"]]
    if len(lines) > MAX_WARNINGS:
        lines[MAX_WARNINGS:] = [f"and {count(len(lines) - MAX_WARNINGS, 'more warning')}"]
    return lines
