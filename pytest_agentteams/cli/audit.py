"""`agentteams audit`."""

import gc
from collections import Counter
from functools import partial
from pathlib import Path
from time import monotonic

import click

from ..errors import InputError
from ..files import MEGABYTE, write_text
from ..text import count, printable
from .status import CLEAN, FAILED, INCONCLUSIVE, UNUSABLE

PROGRESS_INTERVAL = 1.0  # seconds
GARBAGE_INTERVAL = 200_000  # new objects


@click.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--style", "styles", multiple=True, help="Add the rules of a style. Repeatable.")
@click.option(
    "--format", "format_", type=click.Choice(["text", "json"], case_sensitive=False), default="text"
)
@click.option(
    "--html",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also write the timelines to this file.",
)
def audit(
    paths: tuple[Path, ...], styles: tuple[str, ...], format_: str, html: Path | None
) -> None:
    """Run the rules over the logs of real teams: files, log trees or a host's home folder."""
    from ..audit import each_audit
    from ..audit.report import audit_timeline
    from ..project.settings import load_settings
    from ..report.data import as_json
    from ..scenario.run import Verdict

    if html and ".jsonl" in html.name.lower():
        raise InputError("this is named like a log; give --html a name that ends in .html", html)
    # A team's events are kept to its end, so searching them often for garbage is wasted time.
    click.get_current_context().call_on_close(partial(gc.set_threshold, *gc.get_threshold()))
    gc.set_threshold(GARBAGE_INTERVAL)
    names = [name for style in styles for name in style.split(",")]
    levels = load_settings(Path.cwd()).rules
    problems: list[InputError] = []
    verdicts: Counter[Verdict] = Counter()
    records, timelines = [], []
    for one in each_audit(paths, names, levels, _Progress().advance, problems.append):
        verdicts[one.verdict] += 1
        if format_ == "json":
            records.append(one.record())
        else:
            click.echo(f"{one.explain()}\n")
        if html:
            timelines.append(audit_timeline(one))
    if format_ == "json":
        click.echo(as_json(records), nl=False)
    elif verdicts:
        tally = ", ".join(f"{verdicts[one]} {one}" for one in Verdict if verdicts[one])
        click.echo(f"{count(verdicts.total(), 'team')}: {tally}.")
    for problem in problems:
        click.echo(f"error: {printable(problem)}", err=True)
    if html and timelines:
        from ..report.html import render_page

        write_text(html, render_page(timelines))
    if verdicts[Verdict.FAIL]:
        raise SystemExit(FAILED)
    if problems:
        raise SystemExit(UNUSABLE)
    raise SystemExit(INCONCLUSIVE if verdicts[Verdict.INCONCLUSIVE] else CLEAN)


class _Progress:
    """Whole lines on standard error, which suit a CI log as well as a terminal."""

    def __init__(self) -> None:
        self._read = 0
        self._due = monotonic() + PROGRESS_INTERVAL

    def advance(self, size: int) -> None:
        self._read += size
        if monotonic() >= self._due:
            self._due = monotonic() + PROGRESS_INTERVAL
            done = f"{self._read // MEGABYTE:,} MB read" if self._read else "looking for teams"
            click.echo(f"auditing: {done}", err=True)
