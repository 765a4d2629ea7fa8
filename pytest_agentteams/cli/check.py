"""`agentteams check`."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..errors import InputError
from .status import CLEAN, FAILED

if TYPE_CHECKING:
    from ..check.gate import Options
    from ..check.results import SkillResult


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
@click.option("--strict", is_flag=True, help="Treat warnings as errors.")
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

    paths = paths or (Path(),)
    results = gate.check(paths, _options(paths, hosts, catalogues, strict), since)
    _report(results, form)
    if not any(result.evidence for result in results):
        why = "every skill was skipped" if results else "no SKILL.md was found"
        raise InputError(f"nothing could be checked: {why}")
    raise SystemExit(FAILED if any(result.failed for result in results) else CLEAN)


def _options(
    paths: Sequence[Path], hosts: Sequence[str], catalogues: Sequence[Path], strict: bool
) -> "Options":
    from ..check.gate import Options
    from ..pins.required import required_pins
    from ..project.settings import load_settings
    from ..skills.view import Declared

    settings = load_settings(Path(os.path.commonpath([path.resolve() for path in paths])))
    host = [settings.host] if settings.names_host else []
    return Options(
        hosts,
        settings.check_hosts or host,
        (*settings.catalogues, *catalogues),
        Declared(set(settings.tools), set(settings.skills), settings.limits),
        settings.checks,
        strict,
        required_pins(settings, paths),
    )


def _report(results: "Sequence[SkillResult]", form: str) -> None:
    from ..check import report as skills

    if form == "json":
        skills.write_json(results, sys.stdout)
    elif form == "sarif":
        from ..check.sarif import as_sarif

        click.echo(as_sarif(results))
    else:
        lines = skills.github_lines if form == "github" else skills.text_lines
        click.echo("\n".join(lines(results)))
