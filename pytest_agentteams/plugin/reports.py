"""A session as JSON and as a page."""

import json
from collections.abc import Iterator, Sequence

from ..core.catalogue import Catalogue
from ..omissions import Omission
from ..report.data import report_of
from .outcomes import Outcome, shown_verdict
from .records import Record


def as_json(tests: Sequence[Outcome], left_out: Sequence[Omission]) -> str:
    runs = [run for test in tests for run in test.runs]
    for run in runs:
        run.pop("timelines", None)
    report = report_of(runs, skills_played(tests))
    report["tests"] = [test.record() for test in tests]
    report["left_out"] = [omission.record() for omission in left_out]
    return json.dumps(report, indent=2) + "\n"


def as_html(tests: Sequence[Outcome], left_out: Sequence[Omission]) -> str:
    from ..report.html import render_page

    return render_page([timeline for test in tests for timeline in _timelines(test)], left_out)


def skills_played(tests: Sequence[Outcome]) -> list[Record]:
    """One record for each skill and host, with the number of runs that it played in."""
    skills: dict[tuple[str, str], Record] = {}
    for test in tests:
        for skill in test.skills:
            total = skills.setdefault((skill["path"], skill["host"]), _unchecked())
            total |= skill | {"runs": total["runs"] + skill["runs"]}
    return [skill for _, skill in sorted(skills.items())]


def _unchecked() -> Record:
    """A skill's record until its own test has run, which -k can prevent."""
    return {"runs": 0, "evidence": ["text", "policy"], "pins": None, "findings": []}


def _timelines(test: Outcome) -> Iterator[Record]:
    """One for each run. A test that made none, and did not pass, gets an empty one."""
    from ..report.html import timeline_data

    for run in test.runs:
        for timeline in run["timelines"]:
            yield timeline | {"verdict": shown_verdict(run), "test": test.record()}
    if not test.played and test.status != "passed":
        verdict = "fail" if test.status == "failed" else test.status
        empty = timeline_data(test.test, "no run", verdict, (), Catalogue.of(), ())
        yield empty | {"test": test.record()}
