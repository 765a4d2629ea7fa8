"""`agentteams init`."""

import json
import os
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
_WORKFLOWS = ".github/workflows"
_WORKFLOW = """\
name: skills
on: [push, pull_request]
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install "${SOURCE:?set the repository variable AGENTTEAMS_SOURCE}"
        env:
          SOURCE: ${{ vars.AGENTTEAMS_SOURCE }}  # git+URL; the package is not on an index
      - run: agentteams check --format github
"""


@click.command()
@click.argument("folder", default=".", type=click.Path(file_okay=False, path_type=Path))
@click.option("--host", metavar="NAME[@VERSION]", help="The host, if its skills do not show it.")
@click.option("--github", is_flag=True, help="Also write a GitHub workflow that runs the check.")
def init(folder: Path, host: str | None, github: bool) -> None:
    """Start a project: settings, a first scenario, and what to do next. Nothing is overwritten."""
    from collections import Counter

    from ..check.gate import Options, check
    from ..files import write_text
    from ..hosts import find_host
    from ..pins.commands import pin_command
    from ..project.settings import load_settings
    from ..skills.files.repository import MAIN, real

    settings = load_settings(real(folder))
    found = check([folder], Options()) if folder.is_dir() else []
    skills = {result.path: result.host for result in found if result.host}
    detected = Counter(label.partition("@")[0] for label in skills.values())
    if host:
        why = "as given"
    elif settings.names_host:
        host, why = settings.host, "as in the settings"
    elif detected:
        host, why = detected.most_common(1)[0][0], "as the skills show"
    else:
        host = settings.host
        why = "the default, as no skill shows one. For another, change `host` in the files below"
    profile = find_host(host)
    host = profile.label if "@" in host else profile.name
    click.echo(printable(f"Host: {host}, {why}."))
    _add_settings(folder / "pyproject.toml", host)
    files = {folder / "tests/team.scenario.yaml": _SCENARIO.format(host=host)}
    for path, text in (files | (_workflow(folder) if github else {})).items():
        if path.exists():
            click.echo(printable(f"Kept {path}"))
        else:
            write_text(path, text)
            click.echo(printable(f"Wrote {path}"))
    click.echo("\nNext:\n  pytest\n  agentteams check")
    for path in skills:
        if path.name == MAIN:  # a skill of one file has no folder for its pins
            click.echo(printable(f"  {pin_command(path.parent)}"))


def _workflow(folder: Path) -> dict[Path, str]:
    """GitHub runs only the workflows at the top of a repository."""
    from ..skills.files.repository import real, work_tree

    place = real(folder)
    top = work_tree(place) or place
    if top == place:
        return {folder / _WORKFLOWS / "skills.yml": _WORKFLOW}
    name = f"{'-'.join(['skills', *place.relative_to(top).parts])}.yml"
    below = place.relative_to(top).as_posix().replace("${{", "${{ '${{' }}")  # no expression
    step = f"        working-directory: {json.dumps(below, ensure_ascii=False)}\n"
    return {Path(os.path.relpath(top / _WORKFLOWS / name)): _WORKFLOW + step}


def _add_settings(path: Path, host: str) -> None:
    import tomllib

    from ..files import MEGABYTE, read_exactly, write_text

    try:
        text = read_exactly(path, MEGABYTE) if path.exists() else ""
        if "agentteams" in tomllib.loads(text.removeprefix("\ufeff")).get("tool", {}):
            click.echo(printable(f"Kept [tool.agentteams] in {path}"))
            return
        end = "\r\n" if "\r\n" in text else "\n"
        gap = "" if not text else end if text.endswith("\n") else end * 2
        text += f'{gap}[tool.agentteams]{end}host = "{host}"{end}'
        tomllib.loads(text.removeprefix("\ufeff"))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"cannot add [tool.agentteams]: {error}", path) from None
    write_text(path, text)
    click.echo(printable(f"Wrote [tool.agentteams] in {path}"))
