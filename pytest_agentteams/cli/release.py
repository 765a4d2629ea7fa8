"""`agentteams release`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from ..text import count, printable
from .status import CLEAN, FAILED

if TYPE_CHECKING:
    from ..fuzz.release import ReleaseReport


@click.command()
@click.argument("host")
@click.option("--program", metavar="FILE", help="The real Claude Code's program.")
@click.option("--patch", multiple=True, metavar="FILE", help="A patch for the real DSH.")
@click.option("--seed", type=int, default=0, help="Another seed makes other calls.")
@click.option(
    "--calls",
    type=click.IntRange(min=1),
    default=1000,
    show_default=True,
    help="How many calls to fuzz the board with.",
)
def release(host: str, program: str | None, patch: tuple[str, ...], seed: int, calls: int) -> None:
    """Say how the installed release of HOST differs from ours: its tools, arguments and board."""
    from ..fuzz.release import check_release
    from ..hosts.real_runtime import RealOptions

    report = check_release(host, RealOptions.of(program, patch), seed=seed, calls=calls)
    click.echo("\n".join(_lines(report)))
    raise SystemExit(FAILED if report.differs else CLEAN)


def _lines(report: "ReleaseReport") -> Iterator[str]:
    profile, fuzzed = report.profile, report.fuzzed
    yield printable(f"The real {profile.name} {report.release}, against our {profile.label}.")
    differences = count(len(report.changes), "difference")
    yield f"\nIt offers {count(report.tools, 'tool')}, with {differences} from our catalogue."
    for change in sorted(report.changes, key=lambda change: not change.breaks):
        yield printable(f"  {'changed' if change.breaks else 'added'}: {change.tool} {change.what}")
    if fuzzed is None:
        yield "\nThe board was not fuzzed, as one of its tools is gone."
    elif fuzzed.failure:
        yield f"\nThe board has changed.\n\n{fuzzed.failure}"
    else:
        yield f"\nThe board gave our answers to {count(fuzzed.calls, 'call')}, seed {fuzzed.seed}."
