"""Evidence `model`: passes out of trials, rules broken and tokens, for a skill and its baseline."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from textwrap import indent

from ..report.data import Record
from ..report.lanes import lanes, rows_of
from ..report.terminal import explain_run
from ..scenario.run import Run
from ..text import count, printable
from .evidence import CONFIDENCE, ModelRun, Series, Trial, difference

MAX_REASON = 300


def trials_record(run: Run) -> Record:
    """The keys that a real model adds to a run's record."""
    if not isinstance(run, ModelRun):
        return {}
    baseline = run.baseline and _series_record(run.baseline)
    model = {"name": run.model, "role": run.role, **_series_record(run.series)}
    return {"evidence": ["model"], "model": model | {"baseline": baseline}}


def explain_trials(run: ModelRun) -> str:
    """The table, and then the story of a trial that went wrong."""
    table = _table(run.scenario.name, run.profile.label, trials_record(run)["model"])
    number = run.series.trials.index(run.trial) + 1
    return "\n".join([*table, "", f"Trial {number}:", explain_trial(run.trial)])


def explain_trial(trial: Trial) -> str:
    run, lines = trial.run, []
    if trial.mishaps:
        lines.append(printable(f"What went wrong by chance: {', '.join(trial.mishaps)}."))
    if trial.halt:
        moves = lanes(rows_of(run.events, run.profile.catalogue), {})
        lines.append(f"inconclusive: {printable(trial.halt, MAX_REASON)}\n")
        lines.append(indent("\n".join(moves), "  "))
    else:
        lines.append(explain_run(run))
    return "\n".join(lines)


def tally_trials(runs: Iterable[Record]) -> Iterator[str]:
    for run in runs:
        if "model" in run:
            yield from _table(run["name"], run["host"], run["model"])


def _series_record(series: Series) -> Record:
    trials = series.trials
    unmet = [text for trial in trials if not trial.halt for text in trial.run.unmet]
    return {
        "skill": series.skill,
        "verdict": str(series.verdict),
        "trials": series.wanted,
        "live": sum(trial.is_live for trial in trials),
        "decided": series.decided,
        "passes": series.passes,
        "needed": series.needed,
        "interval": [round(end, 4) for end in series.interval],
        "rules_broken": series.rules_broken,
        "seeds": [trial.seed for trial in trials],
        "mishaps": dict(Counter(what for trial in trials for what in dict.fromkeys(trial.mishaps))),
        "missed_token": sum(
            len(trial.mishaps) < (trial.mishaps_to_follow or 0) for trial in trials
        ),
        "unmet": dict(Counter(unmet)),
        "inconclusive": dict(Counter(trial.halt for trial in trials if trial.halt)),
        "calls": sum(trial.calls for trial in trials),
        "input_tokens": sum(trial.usage.input for trial in trials),
        "output_tokens": sum(trial.usage.output for trial in trials),
    }


def _table(name: str, host: str, model: Record) -> Iterator[str]:
    skill = f"the skill {model['skill']}" if model["skill"] else "no skill"
    need = f"{model['needed']} of {count(model['trials'], 'trial')} must pass"
    cast = f"{model['name']} as {model['role']}, with {skill}"
    yield printable(f"{name} on {host}: {cast}: {model['verdict']} ({need})")
    old = model["baseline"]
    rows = [["", "skill", "baseline"]] if old else []
    rows += _rows([model, old] if old else [model])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  " + "   ".join(map(str.ljust, row, widths)).rstrip()
    for label, series in (("inconclusive", model), ("baseline inconclusive", old)):
        for reason, times in series["inconclusive"].items() if series else ():
            yield f"  {label} in {count(times, 'trial')}: {printable(reason, MAX_REASON)}"
    if model["missed_token"]:
        missed = count(model["missed_token"], "trial")
        yield f"  In {missed} not all of the token's mishaps struck, so a pass refutes nothing."
    if old and old["decided"] and model["decided"]:
        yield f"  {_comparison(model, old)}"


def _rows(columns: Sequence[Record]) -> Iterator[list[str]]:
    def row(label: str, cell: str) -> list[str]:
        return [label, *(cell.format_map(series) for series in columns)]

    yield row("passed", "{passes} of {decided}")
    yield row(f"{CONFIDENCE:.0%} interval", "{interval[0]:.0%} to {interval[1]:.0%}")
    if any(series["decided"] < series["trials"] for series in columns):
        yield ["undecided", *(str(series["trials"] - series["decided"]) for series in columns)]
    for key in ("mishaps", "rules_broken", "unmet"):
        for what in dict.fromkeys(what for series in columns for what in series[key]):
            cells = (f"in {count(series[key].get(what, 0), 'trial')}" for series in columns)
            yield [printable(what, 60), *cells]
    yield row("model calls", "{calls:,}")
    yield row("tokens in, out", "{input_tokens:,}, {output_tokens:,}")
    yield row("live trials", "{live}")


def _comparison(new: Record, old: Record) -> str:
    low, high = difference(*((series["passes"], series["decided"]) for series in (new, old)))
    span = f"{CONFIDENCE:.0%} interval for the difference: {low:+.0%} to {high:+.0%}"
    if low <= 0 <= high:
        return f"These trials cannot tell the versions apart ({span})."
    return f"The skill passes {'more' if low > 0 else 'less'} often than its baseline ({span})."
