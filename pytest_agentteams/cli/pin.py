"""`agentteams pin`."""

from pathlib import Path

import click

from ..text import printable


@click.command(context_settings={"ignore_unknown_options": True})  # a quote may start with "- "
@click.argument("skill", metavar="DIR", type=click.Path(exists=True, path_type=Path))
@click.argument("practice", required=False)
@click.argument("quote", required=False)
@click.option("--host", metavar="NAME[@VERSION]", help="The skill's host, if it is not detected.")
@click.option("--at", metavar="FILE:LINE", help="The passage at this line, in place of a quote.")
@click.option("--remove", is_flag=True, help="Take the pin of PRACTICE away.")
@click.option(
    "--accept-moved",
    is_flag=True,
    help="Accept every pinned passage that has moved with its words unchanged.",
)
def pin(
    skill: Path,
    practice: str | None,
    quote: str | None,
    host: str | None,
    at: str | None,
    remove: bool,
    accept_moved: bool,
) -> None:
    """Tie a practice to the passage of a skill that teaches it, or list guesses.

    QUOTE is any part of one paragraph, list item, table row or code block, and the pin holds the
    whole of it. With DIR alone, nothing is written.
    """
    from ..pins.editor import Editor

    ways = [quote is not None, at is not None, remove]
    if accept_moved and (practice is not None or any(ways)):
        raise click.UsageError("give --accept-moved with DIR alone")
    if sum(ways) != (practice is not None):
        raise click.UsageError("give PRACTICE together with one of QUOTE, --at and --remove")
    editor = Editor(skill, host)
    if accept_moved:
        lines = editor.accept_moves()
    elif practice is None:
        lines = editor.overview()
    elif remove:
        lines = editor.remove(practice)
    else:
        lines = editor.pin(practice, quote or "", at)
    for line in lines:
        click.echo(printable(line))
