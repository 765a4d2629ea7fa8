"""`agentteams check`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..errors import InputError
from .status import CLEAN, FAILED

if TYPE_CHECKING:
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

    report = gate.check(paths or [Path()], Options(hosts, catalogues, strict), since)
    _show(report, form)
    if not report.checked:
        why = "every skill was skipped" if report.results else "no SKILL.md was found"
        raise InputError(f"nothing could be checked: {why}")
    raise SystemExit(FAILED if report.failed else CLEAN)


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
