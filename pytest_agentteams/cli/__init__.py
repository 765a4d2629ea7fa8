"""The `agentteams` command. Every command in a module of this package is a subcommand.

Each imports what it needs only when it runs, so that `--help` is quick.
"""

import atexit
import gc
import sys
from collections import Counter
from collections.abc import Iterator
from importlib import import_module
from io import TextIOWrapper
from pkgutil import iter_modules
from typing import Any

import click

from ..errors import InputError
from ..files import usable_paths
from ..text import printable
from .status import INTERRUPTED, UNUSABLE

_GARBAGE_INTERVAL = 200_000  # new objects between collections; Python's default is 700


class _Commands(click.Group):
    """What all subcommands share: how they take options, write output and end."""

    def __call__(self, *args: Any, **options: Any) -> Any:
        """Run as the whole process, which makes few cycles and need not collect them as it ends."""
        gc.set_threshold(_GARBAGE_INTERVAL)
        atexit.register(gc.freeze)
        return super().__call__(*args, **options)

    def main(self, *args: Any, **options: Any) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, TextIOWrapper):
                # Redirected output on Windows is in a code page, which lacks most characters.
                stream.reconfigure(errors="backslashreplace")
        return super().main(*args, **options)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, rest = super().resolve_command(ctx, args)
        if command and not ctx.resilient_parsing:
            _refuse_repeats(click.Context(command, ctx, name, resilient_parsing=True), rest)
        return name, command, rest

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with usable_paths():
                return super().invoke(ctx)
        except InputError as error:
            click.echo(f"error: {printable(error)}", err=True)
            ctx.exit(UNUSABLE)
        except (KeyboardInterrupt, click.Abort):
            click.echo("Interrupted.", err=True)
            ctx.exit(INTERRUPTED)


def _refuse_repeats(ctx: click.Context, args: list[str]) -> None:
    """Of an option that takes one value, click would keep the last and drop the others."""
    _, _, given = ctx.command.make_parser(ctx).parse_args(list(args))
    for option, times in Counter(given).items():
        if times > 1 and isinstance(option, click.Option):
            is_repeatable = option.multiple or option.count or option.is_flag
            if not is_repeatable:
                raise click.UsageError(f"{option.opts[-1]} can be given only once", ctx)


def _commands() -> Iterator[click.Command]:
    for module in iter_modules(__path__):
        found = vars(import_module(f".{module.name}", __name__)).values()
        yield from (item for item in found if isinstance(item, click.Command))


@click.group(cls=_Commands, commands=list(_commands()))
@click.version_option(package_name="pytest-agentteams")
def main() -> None:
    """Test agent-team skills without running a model.

    Exit status: 0 clean, 1 an error finding or a difference, 2 unusable input, 3 inconclusive,
    130 interrupted.
    """
