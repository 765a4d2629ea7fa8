"""`agentteams init`."""

import os
import re
import shlex
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import click

from ..errors import InputError
from ..text import printable

_SCENARIO = """\
# Your team's usual job. `pytest` plays it, and so does `agentteams check` for each pinned skill.
# The reference team does the work here. To play a skill's own team, see `agentteams protocol`.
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
@click.option(
    "--protocol-skill",
    is_flag=True,
    help="Also install the skill with which your coding agent writes protocols.",
)
def init(
    folder: Path, host: str | None, github: bool, source: str | None, protocol_skill: bool
) -> None:
    """Start a project: settings, a first scenario, and what to do next. Nothing is overwritten.

    Skills with a protocol or pins are listed under `require-pins`, so that losing those fails the
    check.
    """
    from ..check.starting import add_table, cited_files, is_pinned, team_skills
    from ..hosts import find_host
    from ..project.settings import SETTINGS_FILE
    from ..protocols.drafting import SHIPPED_SKILL
    from ..skills.files.repository import real

    if source and not github:
        raise InputError("--source goes with --github")
    if source and re.match(r"[\w+]*https?://[^/]*@", source):
        raise InputError("--source goes into a file that is committed; leave out its credentials")
    skills = team_skills(real(folder)) if folder.is_dir() else {}
    ours = SHIPPED_SKILL.parent.name
    skills = {path: its_host for path, its_host in skills.items() if path.parent.name != ours}
    host, why = _choose_host(host, real(folder), skills.values())
    _say(f"Host: {host}, {why}.")
    settings = folder / SETTINGS_FILE
    _say(f"{'Wrote' if add_table(settings, host) else 'Kept'} [tool.agentteams] in {settings}")
    cited = cited_files(folder)
    led = {names[0] for names in cited}
    _protect([skill for skill in skills if is_pinned(skill) or real(skill) in led], folder)
    if find_host(host).has_reference:  # which is what plays the sample's plan
        _write_new(folder / "tests/team.scenario.yaml", _SCENARIO.format(host=host))
    if github:
        _write_workflow(folder, source)
    if protocol_skill:
        _install_skill(folder, host)
    played = {file for names in cited for file in names}
    untested = [path for path in skills if not is_pinned(path) and real(path) not in played]
    _say_what_is_next(untested, folder, offers_skill=not protocol_skill)


def _say_what_is_next(untested: Iterable[Path], folder: Path, *, offers_skill: bool) -> None:
    from ..files import shown
    from ..skills.files.repository import MAIN

    click.echo("\nNext:")
    for path in untested:
        place = shown(path.parent if path.name == MAIN else path)
        _say(f"  agentteams protocol {_argument(place)}")
    click.echo("  pytest\n  agentteams check")
    if offers_skill:
        click.echo("\nTo have your coding agent write the protocols, install a skill for it:")
        _say(f"  agentteams init {_argument(folder.as_posix())} --protocol-skill")


def _argument(path: str) -> str:
    return shlex.quote(f"./{path}" if path.startswith("-") else path)


def _install_skill(folder: Path, host: str) -> None:
    """It goes where the host looks for skills, or else where most coding agents do."""
    from ..hosts.skill_formats import modelled_hosts
    from ..protocols.drafting import SHIPPED_SKILL

    formats = modelled_hosts().get(host.partition("@")[0])
    roots = formats[0].loader.roots if formats else ()
    home = folder / (roots[0] if roots else ".agents/skills") / SHIPPED_SKILL.parent.name
    _write_new(home / SHIPPED_SKILL.name, SHIPPED_SKILL.read_text(encoding="utf-8"))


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
    from ..check.starting import require_pins
    from ..project.settings import SETTINGS_FILE, load_settings
    from ..skills.files.repository import MAIN, real

    root = real(folder)
    required = load_settings(root).require_pins
    unprotected = [
        (skill.parent if skill.name == MAIN else skill).relative_to(root).as_posix()
        for skill in pinned
        if not any(map(skill.is_relative_to, required))
    ]
    if unprotected:
        is_done = require_pins(folder / SETTINGS_FILE, unprotected)
        _say(f"{'Added' if is_done else 'Please add'} to require-pins: {', '.join(unprotected)}")


def _write_workflow(folder: Path, given: str | None) -> None:
    from ..project.workflow import installed_source, workflow

    source = given or installed_source()
    path, text = workflow(folder, source)
    is_new = _write_new(Path(os.path.relpath(path)), text)
    if is_new and not source:
        _say("Set SOURCE in it to the git+URL of pytest-agentteams; until then it will fail.")
    elif given and not is_new:
        _say("--source changed nothing: set SOURCE in that file yourself.")


def _write_new(path: Path, text: str) -> bool:
    from ..files import write_text

    is_new = not os.path.lexists(path)
    if is_new:
        write_text(path, text)
    _say(f"{'Wrote' if is_new else 'Kept'} {path}")
    return is_new


def _say(line: str) -> None:
    click.echo(printable(line))
