"""`agentteams generate`."""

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
@click.option("--check", is_flag=True, help="Fail if the skills have drifted from the vault.")
def generate(vault: Path, write: bool, force: bool, out: Path | None, check: bool) -> None:
    """Make a skill, with its pins, for each agents/agent-*.md of a Synapse vault."""
    from ..hosts.synapse.generator import Generation

    if check and write:
        raise click.UsageError("--check only looks, so it cannot go with --write")
    generation = Generation(vault, out and expand_home(out), force=force)
    for warning in generation.warnings:
        click.echo(f"warning: {printable(warning)}", err=True)
    if write:
        generation.write()
    for entry in generation.entries:
        why = f"  ({entry.why})" if entry.why else ""
        click.echo(printable(f"{entry.status:<12}{entry.name}{why}"))

    place = printable(generation.out)
    changes = count(sum(bool(entry.files) for entry in generation.entries), "skill")
    if not any(entry.is_drift for entry in generation.entries):
        click.echo(f"Nothing to change in {place}.")
    elif write:
        click.echo(f"Wrote {changes} to {place}. Start a new session to use them.")
    else:
        click.echo(f"{'Drift' if check else 'Dry run'}: --write would write {changes} to {place}.")
        if check:
            raise SystemExit(FAILED)
