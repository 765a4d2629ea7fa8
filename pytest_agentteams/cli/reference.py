"""`agentteams list` and `agentteams explain`."""

from pathlib import Path

import click

from ..errors import InputError, canonical, pick, unknown
from ..text import printable


@click.command("list")
@click.argument("kind", required=False)
def list_(kind: str | None) -> None:
    """Show everything that has a name, or one KIND: hosts, rules, fakes, scenarios and so on."""
    from ..reference import topics

    kinds = topics(Path.cwd())
    if kind:
        wanted = canonical(kind)
        wanted = pick("kind", f"{wanted}s" if f"{wanted}s" in kinds else wanted, kinds)
        kinds = {wanted: kinds[wanted]}
    for title, entries in kinds.items():
        listed = list(entries())
        width = max(len(entry.name) for entry in listed)
        click.secho(title, bold=True)
        for entry in listed:
            click.echo(printable(f"  {entry.name:{width}}  {entry.summary}"))


@click.command()
@click.argument("name")
def explain(name: str) -> None:
    """Describe anything that `list` shows, such as a host, a check, a rule or a move."""
    from ..reference import topics

    kinds = topics(Path.cwd())
    everything = [(kind, entry) for kind, entries in kinds.items() for entry in entries()]
    found = [(kind, entry) for kind, entry in everything if canonical(name) in entry.names]
    if not found:
        names = (name for _, entry in everything for name in entry.names)
        raise InputError(unknown("name", name, names))
    for kind, entry in found:
        click.secho(printable(f"{entry.name} ({kind.removesuffix('s')})"), bold=True)
        for line in (entry.summary, "", *entry.details, ""):
            click.echo(printable(f"  {line}").rstrip())
