"""`agentteams check`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..errors import InputError
from ..files import shown
from ..text import count, printable
from .status import CLEAN, FAILED

if TYPE_CHECKING:
    from ..check.fixes import Outcome
    from ..check.results import Report


@click.command()
@click.argument("paths", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option(
    "--host",
    "hosts",
    multiple=True,
    metavar="NAME[@VERSION]",
    help="Check against this host, in place of the detected one. Two versions show what an "
    "upgrade would break.",
)
@click.option(
    "--catalogue",
    "catalogues",
    multiple=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A YAML file of the tools of a host that is not built in.",
)
@click.option("--fix", is_flag=True, help="Apply the fixes that are certain, and report the rest.")
@click.option(
    "--diff",
    is_flag=True,
    help="Print those fixes as a diff, and change nothing. "
    "The status is 1 if there are any, or an error that they leave.",
)
@click.option("--since", metavar="REF", help="Report only what is new since this Git revision.")
@click.option(
    "--strict", is_flag=True, help="Treat warnings as errors, also those about what was left out."
)
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json", "sarif", "github"], case_sensitive=False),
    default="text",
    show_default=True,
)
def check(
    paths: tuple[Path, ...],
    hosts: tuple[str, ...],
    catalogues: tuple[Path, ...],
    fix: bool,
    diff: bool,
    since: str | None,
    strict: bool,
    form: str,
) -> None:
    """Check that skills load, and that their calls, limits and examples fit the host.

    A skill with pins also plays the scenarios: see `agentteams pin`.

    Each of PATHS is a skill, a folder or a repository. The default is the current folder.
    """
    from ..check import gate
    from ..check.results import Options

    if diff and form != "text":
        raise InputError(f"--diff prints a diff, so it cannot go with --format {form}")
    places, options = paths or [Path()], Options(hosts, catalogues, strict)
    if fix or diff:
        from ..check.fixes import draft_fixes

        outcome = draft_fixes(places, options, since)
        report = outcome.report
        if diff:
            report.require_a_verdict()
            _show_diff(outcome)
            raise SystemExit(FAILED if outcome.drafts or report.failed else CLEAN)
        outcome.write()
        if outcome.drafts:  # protocols read the saved files, and not the drafts
            report = gate.check(places, options, since)
        _show(report, form)
        click.echo(f"Made {_tally(outcome)}.", err=True)
    else:
        report = gate.check(places, options, since)
        _show(report, form)
        if form == "text":
            _offer_fixes(report)
    report.require_a_verdict()
    raise SystemExit(FAILED if report.failed else CLEAN)


def _tally(outcome: "Outcome") -> str:
    fixes = f"{outcome.fixes:,} {'fix' if outcome.fixes == 1 else 'fixes'}"
    return f"{fixes} in {count(len(outcome.drafts), 'file')}"


def _show_diff(outcome: "Outcome") -> None:
    """A patch needs the file's very bytes, but a terminal must not obey them."""
    for draft in outcome.drafts:
        patch, left_out = draft.diff()
        if sys.stdout.isatty():
            for line in patch.expandtabs().splitlines():
                click.echo(printable(line))
        else:
            click.echo(patch.encode(errors="surrogateescape"), nl=False)
        if left_out:
            why = "which would show what looks like a credential; --fix makes every change"
            note = f"{shown(draft.path)}: the diff leaves out {count(left_out, 'change')}, {why}."
            click.echo(printable(note), err=True)
    click.echo(f"Would make {_tally(outcome)}.", err=True)
    if outcome.report.failed:
        click.echo("The check would still fail; run it without --diff to see why.", err=True)


def _offer_fixes(report: "Report") -> None:
    if any(finding.edits for result in report.results for finding in result.findings):
        from ..check.fixes import fixes_in

        if number := sum(map(len, fixes_in(report).values())):
            click.echo(f"--fix can mend {count(number, 'mistake')}; --diff shows how.", err=True)


def _show(report: "Report", form: str) -> None:
    from ..check.report import github_lines, text_lines, write_json

    if form == "json":
        write_json(report, sys.stdout)
    elif form == "sarif":
        from ..check.sarif import as_sarif

        click.echo(as_sarif(report))
    else:
        lines = github_lines(report) if form == "github" else text_lines(report)
        click.echo("\n".join(lines))
