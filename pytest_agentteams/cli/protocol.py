"""`agentteams protocol`."""

from pathlib import Path

import click

from ..errors import InputError, pick
from ..text import printable


@click.command()
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--template",
    metavar="pipeline|swarm|hub|relay",
    help="The shape of team to start from. The default is `pipeline`.",
)
@click.option("--host", metavar="NAME[@VERSION]", help="The host, if the skill does not show it.")
@click.option("--diagram", is_flag=True, help="Print the protocol as a Mermaid flowchart.")
@click.option(
    "--accept",
    "accepted",
    metavar="RULE",
    multiple=True,
    help="Have a rule, such as lead.3, quote its passage as it is now worded.",
)
def protocol(
    path: Path, template: str | None, host: str | None, diagram: bool, accepted: tuple[str, ...]
) -> None:
    """Start a protocol beside a skill, draw one, or accept a rewording.

    PATH is a skill's folder or Markdown file. With --diagram or --accept, it is a protocol, or a
    folder that has just one. A draft is never written over a file.
    """
    if sum([diagram, bool(accepted), template is not None or host is not None]) > 1:
        raise click.UsageError("--diagram and --accept each go with PATH alone")
    if diagram or accepted:
        lines = _draw_or_accept(_protocol_at(path), accepted)
    else:
        lines = _start(path, template or "pipeline", host)
    for line in lines:
        click.echo(printable(line))


def _start(path: Path, template: str, host: str | None) -> list[str]:
    from ..files import shown
    from ..protocols.drafting.draft import write_draft
    from ..protocols.drafting.templates import templates

    written = write_draft(path, templates()[pick("template", template, templates())], host)
    return [
        f"Wrote {shown(written)}",
        "Quote the skill in each `says`, or delete the rule. Then run `agentteams check`.",
    ]


def _protocol_at(path: Path) -> Path:
    from ..scenario.library import is_protocol

    found = list(filter(is_protocol, sorted(path.iterdir()) if path.is_dir() else [path]))
    if len(found) != 1:
        raise InputError("give a *.protocol.yaml file, or a folder that has just one", path)
    return found[0]


def _draw_or_accept(path: Path, accepted: tuple[str, ...]) -> list[str]:
    from ..project.discovery import Discovery
    from ..protocols.drafting.accept import accept
    from ..protocols.drafting.diagram import diagram
    from ..protocols.loader import load_protocol

    scenario = load_protocol(path, Discovery().project(path).settings, imports=False)
    if accepted:
        return accept(path, scenario.cited, accepted)
    return list(diagram(scenario.as_written().protocol))
