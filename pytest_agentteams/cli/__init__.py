"""The `agentteams` command. Every command in a module of this package is a subcommand.

Each imports what it needs only when it runs, so that `--help` is quick.
"""

from collections.abc import Iterator
from importlib import import_module
from pkgutil import iter_modules
from typing import Any

import click

from ..errors import InputError
from ..files import usable_paths
from ..text import printable
from .status import UNUSABLE


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            with usable_paths():
                return super().invoke(ctx)
        except InputError as error:
            click.echo(f"error: {printable(error)}", err=True)
            ctx.exit(UNUSABLE)


def _commands() -> Iterator[click.Command]:
    for module in iter_modules(__path__):
        found = vars(import_module(f".{module.name}", __name__)).values()
        yield from (item for item in found if isinstance(item, click.Command))


@click.group(cls=_Commands, commands=list(_commands()))
@click.version_option(package_name="pytest-agentteams")
def main() -> None:
    """Test agent-team skills without running a model.

    Exit status: 0 clean, 1 an error finding or a difference, 2 unusable input, 3 inconclusive.
    """
