"""`agentteams fuzz`."""

import sys
from typing import TYPE_CHECKING, Any

import click

from .status import CLEAN, FAILED

if TYPE_CHECKING:
    from ..fuzz.runner import FuzzReport


@click.command()
@click.option("--host", help="The host whose board to fuzz. [default: the project's]")
@click.option("--board", metavar="MODULE:FACTORY", help="Your board, to be compared with ours.")
@click.option(
    "--runtime",
    type=click.Choice(["simulated", "real"], case_sensitive=False),
    default="simulated",
    help="`real` compares the real host's board with ours.",
)
@click.option("--program", metavar="FILE", help="The real Claude Code's program.")
@click.option("--patch", multiple=True, metavar="FILE", help="A patch for the real runtime.")
@click.option("--seed", type=int, help="Another seed makes other calls.")
@click.option("--calls", type=click.IntRange(min=1), help="How many calls to make.")
@click.option("--shrinks", type=click.IntRange(min=0), help="How many boards shrinking may start.")
@click.option("--invariants-only", is_flag=True, help="Do not compare the board with ours.")
@click.option(
    "--format", "form", type=click.Choice(["text", "json"], case_sensitive=False), default="text"
)
def fuzz(
    host: str | None,
    board: str | None,
    runtime: str,
    program: str | None,
    patch: tuple[str, ...],
    invariants_only: bool,
    form: str,
    **budget: int | None,
) -> None:
    """Fuzz our board against the host's invariants, or yours or the real one against ours."""
    from contextlib import redirect_stdout
    from pathlib import Path

    from ..fuzz.runner import fuzz_board
    from ..project.settings import load_settings
    from ..report.data import as_json

    sys.dont_write_bytecode = True  # importing the board leaves nothing beside it
    given = {name: value for name, value in budget.items() if value is not None}
    host = host or load_settings(Path.cwd()).host
    with redirect_stdout(sys.stderr):  # whatever the board prints stays out of the report
        report = fuzz_board(
            host,
            board,
            check=False,
            compare=not invariants_only,
            runtime=runtime,
            patches=patch,
            program=program,
            **given,
        )
    if form == "json":
        click.echo(as_json([_record(report, board)]), nl=False)
    elif report.failure:
        click.echo(report.failure)
    else:
        is_compared = (board or runtime == "real") and not invariants_only
        compared = "No difference, and no" if is_compared else "No"
        click.echo(f"{report}\n{compared} invariant was broken.")
    raise SystemExit(FAILED if report.failure else CLEAN)


def _record(report: "FuzzReport", board: str | None) -> dict[str, Any]:
    findings = []
    if failure := report.failure:
        findings.append(
            {
                "rule": failure.kind,
                "severity": "error",
                "actor": failure.calls[-1].actor if failure.calls else None,
                "step": len(failure.calls),
                "message": failure.message,
                "members": failure.members,
                "limits": failure.limits,
                "calls": [call._asdict() for call in failure.calls],
                "answers": failure.answers,
            }
        )
    return {
        "name": board or ("the real board" if report.runtime == "real" else "our board"),
        "host": report.host,
        "source": report.runtime,
        "verdict": "fail" if findings else "pass",
        "schedules": report.runs,
        "calls": report.calls,
        "unmet": [],
        "findings": findings,
        "seed": report.seed,
        "reached": report.reached,
    }
