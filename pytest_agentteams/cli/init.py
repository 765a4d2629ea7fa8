"""`agentteams init`."""

import os
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import click

from ..errors import InputError
from ..text import printable

_SCENARIO = """\
# Your team's usual job. `pytest` plays it, and so does `agentteams check` for each pinned skill.
version: 1
title: Two parts are written side by side, and then reviewed
host: {host}
plan:
  parser: {{by: impl-parser, writes: [src/parser]}}
  api: {{by: impl-api, writes: [src/api]}}
  review: {{by: checker, after: [parser, api]}}
expect:
  outcome: delivered
"""


@click.command()
@click.argument("folder", default=".", type=click.Path(file_okay=False, path_type=Path))
@click.option("--host", metavar="NAME[@VERSION]", help="The host, if its skills do not show it.")
@click.option(
    "--github", is_flag=True, help="Also write a GitHub workflow that runs the check and pytest."
)
@click.option(
    "--source",
    metavar="git+URL",
    help="Where the workflow installs this package from. The default is where you did.",
)
def init(folder: Path, host: str | None, github: bool, source: str | None) -> None:
    """Start a project: settings, a first scenario, and what to do next. Nothing is overwritten.

    Skills that have pins are listed under `require-pins`, so that losing the pins fails the check.
    """
    from ..pins.commands import pin_command
    from ..project.settings import SETTINGS_FILE
    from ..project.starting import add_table, is_pinned, team_skills
    from ..skills.files.repository import MAIN, real

    if source and not github:
        raise InputError("--source goes with --github")
    skills = team_skills(real(folder)) if folder.is_dir() else {}
    host, why = _choose_host(host, real(folder), skills.values())
    _say(f"Host: {host}, {why}.")
    settings = folder / SETTINGS_FILE
    _say(f"{'Wrote' if add_table(settings, host) else 'Kept'} [tool.agentteams] in {settings}")
    _protect(filter(is_pinned, skills), folder)
    _write_new(folder / "tests/team.scenario.yaml", _SCENARIO.format(host=host))
    if github:
        _write_workflow(folder, source)
    click.echo("\nNext:\n  pytest\n  agentteams check")
    for path in skills:
        if path.name == MAIN and not is_pinned(path):  # a skill of one file has no folder for pins
            _say(f"  {pin_command(path.parent)}")


def _choose_host(given: str | None, folder: Path, shown: Iterable[str]) -> tuple[str, str]:
    """The host, and the reason for it."""
    from ..hosts import find_host, host_names
    from ..project.settings import load_settings

    settings = load_settings(folder)
    detected = Counter(name for name in shown if name in host_names())
    if given:
        host, why = given, "as given"
    elif settings.names_host:
        host, why = settings.host, "as in the settings"
    elif detected:
        host, why = detected.most_common(1)[0][0], "as the skills show"
    else:
        host = settings.host
        why = "the default, as no skill shows one. For another, change `host` in the files below"
    profile = find_host(host)
    return profile.label if "@" in host else profile.name, why


def _protect(pinned: Iterable[Path], folder: Path) -> None:
    from ..project.settings import SETTINGS_FILE, load_settings
    from ..project.starting import require_pins
    from ..skills.files.repository import real

    root = real(folder)
    required = load_settings(root).require_pins
    unprotected = [
        skill.parent.relative_to(root).as_posix()
        for skill in pinned
        if not any(map(skill.is_relative_to, required))
    ]
    if unprotected:
        is_done = require_pins(folder / SETTINGS_FILE, unprotected)
        _say(f"{'Added' if is_done else 'Please add'} to require-pins: {', '.join(unprotected)}")


def _write_workflow(folder: Path, source: str | None) -> None:
    from ..project.workflow import installed_source, workflow

    source = source or installed_source()
    path, text = workflow(folder, source)
    if _write_new(Path(os.path.relpath(path)), text) and not source:
        _say("Set SOURCE in it to the git+URL of pytest-agentteams; until then it will fail.")


def _write_new(path: Path, text: str) -> bool:
    from ..files import write_text

    is_new = not os.path.lexists(path)
    if is_new:
        write_text(path, text)
    _say(f"{'Wrote' if is_new else 'Kept'} {path}")
    return is_new


def _say(line: str) -> None:
    click.echo(printable(line))
