"""The session's summary in the terminal: what its runs tested, and what they did not."""

from collections import Counter
from collections.abc import Iterator, Sequence

from ..models.report import tally_trials
from ..omissions import Omission
from ..text import count, printable
from .outcomes import Outcome, shown_verdict
from .records import Record
from .reports import skills_played

MAX_LINES = 10  # of one kind
MAX_WIDTH = 300
_WHERE = {"simulated": "on simulated", "real": "on the real", "log": "from logs of"}


def tally(
    tests: Sequence[Outcome], left_out: Sequence[Omission], *, in_full: bool = False
) -> Iterator[str]:
    runs = [run for test in tests for run in test.runs]
    skills = skills_played(tests)
    yield from _verdicts(runs)
    yield from tally_trials(runs)
    if scripted := [run for run in runs if run["source"] != "log" and "model" not in run]:
        protocols = [run for run in scripted if run.get("evidence") == "protocol"]
        untested = "" if skills or protocols else " No skill's text was tested."
        yield f"Scripted models played {_schedules(scripted)}.{untested}"
        yield from _cut(list(map(_protocol, protocols)), in_full)
    for skill in skills:
        yield from _skill(skill, in_full)
    yield from _idle_rules(runs)
    for lines in (list(_reasons(tests)), list(_warnings(runs)), list(map(str, left_out))):
        yield from _cut(lines, in_full)


def _cut(lines: Sequence[str], in_full: bool) -> Iterator[str]:
    if in_full:
        yield from lines
        return
    for line in lines[:MAX_LINES]:
        yield printable(line, MAX_WIDTH)
    if len(lines) > MAX_LINES:
        yield f"and {len(lines) - MAX_LINES:,} more, which -v lists"


def _verdicts(all_runs: Sequence[Record]) -> Iterator[str]:
    for source, where in _WHERE.items():
        if runs := [run for run in all_runs if run["source"] == source]:
            verdicts = sorted(Counter(map(shown_verdict, runs)).items())
            hosts = ", ".join(sorted({run["host"] for run in runs}))
            calls = count(sum(run["calls"] for run in runs), "call")
            results = ", ".join(f"{number} {verdict}" for verdict, number in verdicts)
            yield f"{count(len(runs), 'run')} {where} {hosts}, {calls}: {results}"


def _schedules(runs: Sequence[Record]) -> str:
    total, distinct, capped, exhaustive = (
        sum(run[key] for run in runs) for key in ("schedules", "distinct", "capped", "exhaustive")
    )
    if total == len(runs) and not exhaustive:
        return "one schedule each"
    complete = f"; exhaustive in {count(exhaustive, 'run')}" if exhaustive else ""
    return f"{count(total, 'schedule')} ({distinct:,} distinct, {capped:,} capped{complete})"


def _protocol(run: Record) -> str:
    rules = f"{run['rules_played']} of {count(run['rules'], 'rule')} played"
    passages = f"{run['cited_passages']} of {count(run['team_passages'], 'passage')} cited"
    return printable(f"{run['name']} on {run['host']}: {rules}, {passages}. Evidence: protocol.")


def _skill(skill: Record, in_full: bool) -> Iterator[str]:
    played = f"played in {count(skill['runs'], 'run')}" if skill["runs"] else "played in no run"
    whose = "The runs are the reference team's"
    if pins := skill["pins"]:
        played = f"{pins['summary']}, {played}"
        whose += f", helped by {count(len(pins['helped_by']), 'unpinned practice')}"
    yield printable(f"{skill['path']} on {skill['host']}: {played}.")
    yield f"  Evidence: policy. {whose}; no model read the skill."
    findings = sorted(skill["findings"], key=lambda finding: finding["severity"] != "error")
    lines = [f"{found['severity']}: {skill['path']}: {found['message']}" for found in findings]
    yield from _cut(list(map(printable, lines)), in_full)


def _idle_rules(runs: Sequence[Record]) -> Iterator[str]:
    exercised = {rule for run in runs for rule in run["exercised"]}
    idle = {rule for run in runs for rule in run["unexercised"]} - exercised
    if idle:
        yield f"Rules whose situation never arose: {', '.join(sorted(idle))}"


def _reasons(tests: Sequence[Outcome]) -> Iterator[str]:
    """Why runs are not passes, where no finding says so."""
    for test in tests:
        is_explained = test.status == "failed" and test.is_explained_by_runs
        if test.played and test.status != "passed" and not is_explained:
            first_line = test.reason.partition("\n")[0]
            yield printable(f"{test.status}: {test.test}: {first_line}".removesuffix(": "))
        for run in test.played:
            if why := run.get("why_inconclusive"):
                yield printable(f"inconclusive: {run['name']}: {why}")


def _warnings(runs: Sequence[Record]) -> Iterator[str]:
    for run in runs:
        for finding in run["findings"]:
            if finding["severity"] == "warning" and not finding.get("expected"):
                where = f"{finding['path']}:{finding['line']}" if "path" in finding else run["name"]
                yield printable(f"warning: {where}: {finding['rule']}: {finding['message']}")
