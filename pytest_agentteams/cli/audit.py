"""`agentteams audit`."""

import json
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING

import click

from ..files import MEGABYTE, shown
from ..text import count, printable
from .status import CLEAN, FAILED, INCONCLUSIVE, UNUSABLE

if TYPE_CHECKING:
    from ..audit import Audit

PROGRESS_INTERVAL = 1.0  # seconds


@click.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--style", "styles", multiple=True, help="Add the rules of a style. Repeatable.")
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option(
    "--show-text",
    is_flag=True,
    help="Show messages, prompts, replies, patterns and commands. Credentials stay masked.",
)
@click.option(
    "--format", "format_", type=click.Choice(["text", "json"], case_sensitive=False), default="text"
)
@click.option(
    "--html",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also write the timelines to this file.",
)
@click.option(
    "--save",
    type=click.Path(file_okay=False, path_type=Path),
    help="Write each kind of finding here as a short scenario, with no text from the log.",
)
@click.option(
    "--protocol",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Say where the runs left this protocol, and which of its rules they used.",
)
def audit(
    paths: tuple[Path, ...],
    styles: tuple[str, ...],
    strict: bool,
    show_text: bool,
    format_: str,
    html: Path | None,
    save: Path | None,
    protocol: Path | None,
) -> None:
    """Run the rules over the logs of real teams: files, log trees or a host's home folder."""
    from ..audit import Summary, each_audit
    from ..omissions import Omission, Weight
    from ..project.settings import load_settings
    from ..report.data import report_of
    from ..report.destination import check_destination, write_report
    from ..scenario.verdict import Verdict

    if html:
        check_destination(html)
    names = [name for style in styles for name in style.split(",")]
    settings = load_settings(Path.cwd())
    played = None
    if protocol:
        from ..protocols.loader import load_protocol

        played = load_protocol(protocol, settings, imports=False).protocol

    totals = Summary()
    left_out: list[Omission] = []  # by the search
    left_out_of_teams: list[Omission] = []
    records, timelines = [], []
    progress = _Progress().advance
    for result in each_audit(
        paths, names, settings.rules, progress, show_text=show_text, protocol=played
    ):
        if isinstance(result, Omission):
            left_out.append(result)
            continue
        totals.add(result)
        left_out_of_teams += result.left_out
        if format_ == "json":
            records.append(result.record())
        else:
            click.echo(f"{result.explain()}\n")
        if save:
            _save(result, save, names, to_stderr=format_ == "json")
        if html:
            timelines.append(result.timeline())

    account = list(dict.fromkeys([*left_out, *left_out_of_teams]))
    verdicts = totals.verdicts
    warnings = totals.warnings + sum(omission.weight is Weight.WARNING for omission in account)
    account_records = [omission.record() for omission in account]
    for omission in left_out:
        if omission.weight is Weight.ERROR or format_ == "text":
            click.echo(omission, err=omission.weight is Weight.ERROR)
    if format_ == "json":
        click.echo(
            json.dumps(
                report_of(records, []) | {"left_out": account_records, "summary": totals.record()},
                indent=2,
            )
        )
    elif verdicts:
        tally = ", ".join(f"{verdicts[kind]} {kind}" for kind in Verdict if verdicts[kind])
        summary = f"{count(verdicts.total(), 'team')}: {tally}."
        if account:
            summary += f" Left out: {len(account)}, named above."
        if strict and warnings:
            summary += f" --strict fails on {count(warnings, 'warning')}."
        click.echo("\n".join([*totals.lines(), summary]))
    if html:
        from ..report.html import render_page

        # Even with no team, so that the page of an earlier audit is not taken for this one's.
        write_report(html, render_page(timelines, account))

    if verdicts[Verdict.FAIL]:
        raise SystemExit(FAILED)
    if any(omission.weight is Weight.ERROR for omission in left_out):
        raise SystemExit(UNUSABLE)
    if strict and warnings:
        raise SystemExit(FAILED)
    raise SystemExit(INCONCLUSIVE if verdicts[Verdict.INCONCLUSIVE] else CLEAN)


def _save(result: "Audit", folder: Path, styles: list[str], *, to_stderr: bool) -> None:
    from ..audit.save import save_findings

    for rule, path in save_findings(result, folder, styles):
        if path:
            click.echo(printable(f"saved {rule} as {shown(path)}"), err=to_stderr)
        else:
            why = "the simulated host did not show it in a short scenario"
            click.echo(f"not saved: {rule}: {why}", err=to_stderr)


class _Progress:
    """Reports progress in whole lines on standard error, which suit a CI log too."""

    def __init__(self) -> None:
        self._read = 0
        self._due = monotonic() + PROGRESS_INTERVAL

    def advance(self, size: int) -> None:
        self._read += size
        if monotonic() >= self._due:
            self._due = monotonic() + PROGRESS_INTERVAL
            done = f"{self._read // MEGABYTE:,} MB read" if self._read else "looking for teams"
            click.echo(f"auditing: {done}", err=True)
