"""The one account of what a session left out.

Collection and each test note what they passed over. Other omissions show only at the end, when
it is known that a skill, a model or a host that the user asked for had a part in no run.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import pytest

from ..omissions import Omission, Weight
from ..scenario.library import in_library, name_of
from ..skills.files.repository import real
from ..text import count
from . import options
from .context import context_of
from .outcomes import FAILURES, Outcome
from .records import Record
from .selection import selection_of
from .skills import skills_of


def account(
    config: pytest.Config, tests: Sequence[Outcome], collection: Iterable[Record], is_whole: bool
) -> list[Omission]:
    """The gravest first. `is_whole` says that the session was not cut short."""
    records = [*collection, *(record for test in tests for record in test.left_out)]
    noted = list(dict.fromkeys(map(_omission, records)))
    omissions = _library_folded(noted)
    # A test that failed before it could play is already red, and says why.
    is_broken = any(test.status in FAILURES and not (test.played or test.skills) for test in tests)
    if is_whole and not is_broken and options.given(config):
        unmet = [
            *_unplayed_requests(config, tests, noted),
            *_unplayed_skills(config, tests),
            *_idle_options(config, tests, noted),
        ]
        if config.getoption("lf", False) or config.getoption("stepwise", False):
            # The user meant to run only a part.
            unmet = [replace(omission, weight=Weight.NOTE) for omission in unmet]
        omissions += unmet
    return sorted(omissions, key=_place_in_account)


def _omission(record: Record) -> Omission:
    path = Path(record["path"]) if record["path"] else None
    weight = Weight(record["severity"])
    return Omission(record["kind"], record["message"], weight, path, record["line"])


def _place_in_account(omission: Omission) -> tuple[int, str, int, str]:
    gravity = list(Weight).index(omission.weight)
    return -gravity, str(omission.path or ""), omission.line or 0, omission.message


def _library_folded(omissions: Iterable[Omission]) -> list[Omission]:
    """One note for all the library's scenarios that left out the same thing."""
    kept = []
    names: dict[tuple[str, str], list[str]] = defaultdict(list)
    for omission in omissions:
        if omission.path and in_library(omission.path):
            names[omission.kind, omission.message].append(name_of(omission.path))
        else:
            kept.append(omission)
    for (kind, message), scenarios in names.items():
        which = f"{count(len(scenarios), 'scenario')} of the library"
        listed = ", ".join(sorted(scenarios))
        kept.append(Omission(kind, f"{which}: {message} ({listed})", Weight.NOTE))
    return kept


def _unplayed_requests(
    config: pytest.Config, tests: Sequence[Outcome], noted: Iterable[Omission]
) -> Iterator[Omission]:
    """Names and paths of which we played no scenario. Those that -k deselects are not ours."""
    if config.option.agentteams_replay:  # the token picks one run from among them
        return
    played = {real(test.path) for test in tests if test.path and test.played}
    reasons = {
        real(omission.path): omission.message
        for omission in noted
        if omission.kind == "scenario" and omission.path
    }
    for name, paths in selection_of(config).requests.items():
        if all(path in reasons and path not in played for path in paths):
            message = f"{name} was asked for, and {reasons[paths[0]]}"
            yield Omission("scenario", message, Weight.ERROR)


def _unplayed_skills(config: pytest.Config, tests: Sequence[Outcome]) -> Iterator[Omission]:
    skills = skills_of(config)
    if not skills or config.option.agentteams_replay:
        return
    records = (record for test in tests for record in test.skills)
    played = {(record["path"], record["host"]) for record in records if record["runs"]}
    for skill in skills.on_hosts:
        if (skill.name, skill.profile.label) not in played:
            message = (
                f"the skill played in no run on {skill.profile.label}; select a scenario with a "
                "`plan` for that host, or add the library with --agentteams-scenario"
            )
            yield Omission("skill", message, Weight.ERROR, skill.path)


def _idle_options(
    config: pytest.Config, tests: Sequence[Outcome], noted: Sequence[Omission]
) -> Iterator[Omission]:
    """Markers can put any option to use, so that is known only at the end."""
    given = options.given(config)
    runs = [run for test in tests for run in test.played if run["source"] != "log"]

    def idle(names: Iterable[str], why: str, weight: Weight) -> Iterator[Omission]:
        if spelt := [options.spelt(name) for name in names if name in given]:
            yield Omission("option", f"{' and '.join(spelt)} had no effect: {why}", weight)

    has_trials = any("model" in run for run in runs)
    if not any(run.get("explored") for run in runs):
        # Trials draw from the seed too.
        names = [name for name in options.SEARCH if not (name == "seed" and has_trials)]
        yield from idle(names, "nothing was explored", Weight.WARNING)
    if "model" in given and not has_trials:
        role = given.get("role", "lead")
        why = f"no selected scenario leaves the role {role!r} for a model to play"
        yield from idle(["model", "role"], why, Weight.ERROR)
    elif not has_trials:
        yield from idle(options.MODEL, "no real model played", Weight.WARNING)
    if given.get("runtime") == "real" and not any(run["source"] == "real" for run in runs):
        yield from idle(["runtime"], "nothing ran on a real runtime", Weight.ERROR)
    # With `addopts`, a host is also given to sessions that have nothing to do with teams.
    could_play = runs or any(omission.kind == "scenario" for omission in noted)
    weight = Weight.ERROR if could_play else Weight.WARNING
    for host in context_of(config).hosts:
        if "replay" not in given and not any(run["host"] == host.label for run in runs):
            yield Omission("host", f"{host.label} was asked for, and nothing ran on it", weight)
