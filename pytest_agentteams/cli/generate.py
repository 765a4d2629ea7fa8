"""`agentteams generate`."""

from collections.abc import Mapping
from pathlib import Path

import click

from ..files import expand_home
from ..text import count, printable
from .status import FAILED


@click.command()
@click.argument("vault", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--write", is_flag=True, help="Write the skills. Without it, nothing changes.")
@click.option("--force", is_flag=True, help="Also replace skills that we did not generate.")
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Where the skills go. By default, .dsh/skills at the root of the vault's repository.",
)
@click.option("--check", is_flag=True, help="Fail if a skill has drifted or an agent is left out.")
def generate(vault: Path, write: bool, force: bool, out: Path | None, check: bool) -> None:
    """Make a skill, with its pins, for each agents/agent-*.md of a Synapse vault."""
    from ..hosts.synapse.generator import Generation
    from ..pins.pinfile import make_pins
    from ..skills.files.repository import PIN_FILE

    def pin_file(text: str, quotes: Mapping[str, str]) -> dict[str, str]:
        return {PIN_FILE: make_pins(text, "synapse", quotes).render()}

    if check and write:
        raise click.UsageError("--check only looks, so it cannot go with --write")
    generation = Generation(vault, pin_file, out and expand_home(out), force=force)
    for warning in generation.warnings:
        click.echo(f"warning: {printable(warning)}", err=True)
    for omission in generation.left_out:
        click.echo(omission, err=True)
    if write:
        generation.write()
    for entry in generation.entries:
        why = f"  ({entry.why})" if entry.why else ""
        click.echo(printable(f"{entry.status:<12}{entry.name}{why}"))

    place = printable(generation.out)
    changes = count(sum(bool(entry.files) for entry in generation.entries), "skill")
    has_drifted = any(entry.is_drift for entry in generation.entries)
    if not has_drifted:
        click.echo(f"Nothing to change in {place}.")
    elif write:
        click.echo(f"Wrote {changes} to {place}. Start a new session to use them.")
    else:
        click.echo(f"{'Drift' if check else 'Dry run'}: --write would write {changes} to {place}.")
    if generation.left_out:
        click.echo(f"Left out: {count(len(generation.left_out), 'file')}, named above.")
    if check and (has_drifted or generation.left_out):
        raise SystemExit(FAILED)
