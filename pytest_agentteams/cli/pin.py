"""`agentteams pin`."""

from pathlib import Path

import click

from ..text import printable


class _PinCommand(click.Command):
    """Takes "- Claim the task", as copied from a list, for a quote and not for an option."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(ctx, [arg.removeprefix("- ") for arg in args])


@click.command(cls=_PinCommand)
@click.argument("skill", metavar="DIR", type=click.Path(exists=True, path_type=Path))
@click.argument("practice", required=False)
@click.argument("quote", required=False)
@click.option("--host", metavar="NAME[@VERSION]", help="The host, for a skill's first pin.")
@click.option("--at", metavar="FILE:LINE", help="The passage at this line, in place of a quote.")
@click.option("--remove", is_flag=True, help="Take the pin of PRACTICE away.")
@click.option(
    "--accept-moved",
    is_flag=True,
    help="Record where each pinned passage now lies. A move alone breaks no pin.",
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
    from ..pins.editor import PinEditor

    ways = [quote is not None, at is not None, remove]
    if accept_moved and (practice is not None or any(ways)):
        raise click.UsageError("give --accept-moved with DIR alone")
    if sum(ways) != (practice is not None):
        raise click.UsageError("give PRACTICE together with one of QUOTE, --at and --remove")
    editor = PinEditor(skill, host)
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
