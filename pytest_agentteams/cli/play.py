"""`agentteams play`."""

import json
import re
import sys
from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..errors import InputError
from .status import CLEAN, FAILED, INCONCLUSIVE

if TYPE_CHECKING:
    from ..hosts.profile import Profile
    from ..models.evidence import Trial
    from ..scenario.loader import Scenario
    from ..wire.chat import Reply

_MOVES = "a move is `call TOOL 'JSON'`, `say 'TEXT'` or `show`"


@click.command(context_settings={"ignore_unknown_options": True})  # a text may start with a dash
@click.argument("scenario", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("move", nargs=-1)
@click.option(
    "--skill",
    "skills",
    multiple=True,
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="The role's own skill. Any further ones are on offer.",
)
@click.option("--role", default="lead", show_default=True, help="The member that you play.")
@click.option("--host", help="One of the scenario's hosts. [default: its first]")
@click.option("--trial", type=click.IntRange(min=1), default=1, help="Which trial of the cassette.")
@click.option("--seed", type=int, help="Draws the faults and outcomes of trial 1. [default: 0]")
@click.option("--replay", metavar="TOKEN", help="Meet the faults and outcomes of this failure.")
@click.option("--player", metavar="NAME", help="Who plays. It names the model as play:NAME.")
@click.option(
    "--cassettes",
    type=click.Path(file_okay=False, path_type=Path),
    default="cassettes",
    show_default=True,
    help="Where cassettes are kept.",
)
@click.option("--wrapper", metavar="COMMAND", help="Your script that adds these options to a move.")
def play(
    scenario: Path,
    move: tuple[str, ...],
    skills: tuple[Path, ...],
    role: str,
    host: str | None,
    trial: int,
    seed: int | None,
    replay: str | None,
    player: str | None,
    cassettes: Path,
    wrapper: str | None,
) -> None:
    """Take a role in a scenario, a move at a time, and record it as a model's trial.

    MOVE is `call TOOL 'JSON'`, `say 'TEXT'` or `show`. Start with none, in pytest's root folder.
    """
    from ..files import shown
    from ..models.by_hand import Turn, advance
    from ..models.cassette import Cassette, cassette_path
    from ..models.options import PLAY, TrialOptions
    from ..models.screen import news_screen, whole_screen
    from ..models.series import Setting
    from ..yamlfile import Document

    reply = _reply(move)
    loaded, profile = _load(scenario, host)
    model = f"{PLAY}:{player}" if player else PLAY
    keys = {"model": model, "role": role, "skill": list(skills), "seed": seed, "replay": replay}
    options = TrialOptions.parse(Document(keys))
    if len(options.role) > 1:
        raise InputError("one player takes one role, since it would see what the other is shown")
    setting = Setting(loaded, profile, options)
    prepared = setting.prepare(setting.read_skills())
    path = cassette_path(cassettes, shown(scenario), loaded.name, profile.label, options)
    state = advance(prepared, setting, Cassette(path, options, prepared), trial - 1, reply)
    if not isinstance(state, Turn):
        raise SystemExit(_conclude(state))
    if reply:
        click.echo(news_screen(state.request))
    else:
        click.echo(whole_screen(state.request, wrapper or "agentteams play SCENARIO [OPTIONS]"))
    click.echo("\nYour move.")


def _load(path: Path, host: str | None) -> tuple["Scenario", "Profile"]:
    from ..hosts import find_host
    from ..project.settings import load_settings
    from ..protocols.loader import load_protocol
    from ..scenario.library import is_protocol
    from ..scenario.loader import load

    read = load_protocol if is_protocol(path) else load
    scenario = read(path, load_settings(path.resolve().parent))
    hosts = scenario.on_host(find_host(host) if host else None)
    if not hosts:
        raise InputError(f"the scenario is not for the host {host}", path)
    return scenario, hosts[0]


def _reply(move: Sequence[str]) -> "Reply | None":
    from ..wire.chat import Reply, ToolCall

    for word in move:
        if re.fullmatch(r"--[a-z][\w-]*(=\S*)?", word):  # a move cannot be taken back
            raise InputError(f"there is no option {word}; no move was made")
    match [sys.stdin.read() if word == "-" else word for word in move]:
        case [] | ["show"]:
            return None
        case ["say", *words]:
            return Reply(" ".join(words))
        case ["call", *words] if words:
            pairs = zip_longest(words[::2], words[1::2], fillvalue="{}")
            return Reply(calls=[ToolCall(tool, _checked(tool, text)) for tool, text in pairs])
    raise InputError(f"cannot use {move[0]!r}: {_MOVES}")


def _checked(tool: str, arguments: str) -> str:
    """A slip in quoting for the shell says nothing about the skill, so it costs no move."""
    try:
        problem = None if isinstance(json.loads(arguments), dict) else "they are not in braces"
    except (ValueError, RecursionError) as error:
        problem = str(error)
    if problem:
        raise InputError(
            f"the arguments of {tool} are no JSON object ({problem}); no move was made"
        )
    return arguments


def _conclude(trial: "Trial") -> int:
    from ..models.report import explain_trial
    from ..scenario.verdict import Verdict

    verdict = trial.run.verdict
    click.echo(f"The trial is over. Make no more moves.\n\nVerdict: {verdict}")
    click.echo(explain_trial(trial))
    return {Verdict.PASS: CLEAN, Verdict.FAIL: FAILED, Verdict.INCONCLUSIVE: INCONCLUSIVE}[verdict]
