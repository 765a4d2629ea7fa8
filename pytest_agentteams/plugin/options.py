"""The plugin's options and markers."""

import os
import shlex
from argparse import ArgumentTypeError
from typing import Any

import pytest


def _schedules(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError("give a number of schedules, 1 or more")
    return int(text)


def _option(metavar: str, help: str, **more: Any) -> dict[str, Any]:
    return {"metavar": metavar, "help": help, **more}


def _flag(help: str) -> dict[str, Any]:
    return {"action": "store_true", "help": help}


SEARCH = {
    "explore": _option(
        "N", "search up to N schedules of each scenario, with faults", type=_schedules
    ),
    "seed": _option(
        "S", "the seed of the search, or of a model's first trial (default 0)", type=int
    ),
    "save": _option("DIR", "write each failure that a search finds as a `steps` scenario"),
}
TRIALS = {  # the model's marker takes these too
    "model": _option(
        "M",
        "give a role to openai:NAME, anthropic:NAME, claude-code[:MODEL] or play[:NAME], "
        "replayed from its cassettes",
    ),
    "role": _option(
        "NAME", "the member that the model plays, or several with commas (default lead)"
    ),
    "baseline": _option(
        "DIR", "another version of the first --agentteams-skill, to compare it with"
    ),
    "trials": _option("N", "play each scenario N times with the model (default 1)"),
    "threshold": _option("SHARE", "the share of trials that must pass, such as 0.8 (default 1)"),
    "base_url": _option("URL", "the server of the model, if it is not the provider's own"),
    "max_calls": _option("N", "the budget of model calls for a trial (default 100)"),
    "max_tokens": _option("N", "the budget of tokens for a trial (default 500000)"),
    "reply_tokens": _option(
        "N", "the most tokens in one reply, with its reasoning (default 32000)"
    ),
}
MODEL = TRIALS | {
    "record": _flag("call the model for trials that are missing from cassettes or out of date"),
    "cassettes": _option(
        "DIR", "where cassettes are kept (default: cassettes, in the root directory)"
    ),
}
OPTIONS = {
    "scenario": _option(
        "X",
        "run the library and this project's scenarios, or only those that a name, family, file "
        "or folder selects; repeatable",
        action="append",
        nargs="?",
        const="",
    ),
    "host": _option("H", "only this host, as name or name@version; repeatable", action="append"),
    "skill": _option(
        "DIR",
        "drive the team from this skill's pins, or give it to --agentteams-model; repeatable",
        action="append",
    ),
    "plugin": _option(
        "DIR",
        "load this Claude Code plugin's skills, agents and hooks; repeatable",
        action="append",
    ),
    "strict": _flag(
        "fail on a skill's warnings, and on anything left out that should have been judged"
    ),
    **SEARCH,
    "replay": _option(
        "TOKEN", "play the one schedule that a failure printed, or have a model meet its faults"
    ),
    "json": _option("FILE", "write every run and finding as JSON"),
    "html": _option("FILE", "write every run's timeline as one self-contained page"),
    **MODEL,
    "runtime": _option(
        "R",
        "`real` runs on the host's own runtime in place of our model of it",
        choices=("simulated", "real"),
    ),
    "program": _option(
        "PATH", "Claude Code's executable: a real run needs it, a model looks on PATH"
    ),
    "patch": _option("FILE", "a patch file for the real runtime; repeatable", action="append"),
    "logs": _option("DIR", "keep the real runtime's session logs here"),
}

MODEL_MARKER = "agentteams_model"
TEAM_MARKERS = {
    "agentteams": "(scenario=None, **keys): what `team_run` and `team` start from. "
    "Keywords are scenario keys, `lead`, `skill`, `add_rules`, `explore` and `seed`. "
    "A list of hosts gives a test for each.",
    "agentteams_finding": "(*rules): each rule must fire in this test's run.",
}
MARKERS = TEAM_MARKERS | {
    MODEL_MARKER: "(model, **keys): give a role in this test's runs to a real model. "
    f"Keywords are skill, seed, {', '.join(list(TRIALS)[1:])}."
}


def spelt(name: str) -> str:
    return f"--agentteams-{name.replace('_', '-')}"


def given(config: pytest.Config) -> dict[str, Any]:
    """The options that the user set."""
    values = {name: getattr(config.option, f"agentteams_{name}") for name in OPTIONS}
    return {
        name: value for name, value in values.items() if value is not None and value is not False
    }


def refuse_repeats(config: pytest.Config) -> None:
    """Of an option that takes one value, argparse would keep the last and drop the others.

    As with any option of pytest, the command line may still override `addopts`.
    """
    environment = shlex.split(os.environ.get("PYTEST_ADDOPTS", ""))
    for arguments in (config.getini("addopts"), environment, config.invocation_params.args):
        words = [str(argument).partition("=")[0] for argument in arguments]
        for name, declaration in OPTIONS.items():
            if "action" not in declaration and words.count(spelt(name)) > 1:
                raise pytest.UsageError(f"{spelt(name)} can be given only once")


def is_our_file(name: str) -> bool:
    """Whether a file is a test of ours. Every pytest run asks, so this imports nothing."""
    stem, _, extension = name.lower().rpartition(".")
    return extension in ("yaml", "yml") and stem.endswith((".scenario", ".protocol"))
