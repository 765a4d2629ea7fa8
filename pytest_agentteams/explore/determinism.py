"""Catches users' Python that does not do the same twice, which would make any replay worthless."""

from itertools import zip_longest

from .schedule import Runner, Schedule

RECHECK_EVERY = 10  # schedules, after that many at the start


def is_due(number: int) -> bool:
    """Whether the schedule with this number is one of those that are played twice."""
    return number <= RECHECK_EVERY or number % RECHECK_EVERY == 0


def nondeterminism(runner: Runner, schedule: Schedule) -> str | None:
    """Play a schedule again, and say who is to blame if it goes another way."""
    again = runner.repeat(schedule.choices)
    for before, now in zip_longest(schedule.story, again.story):
        if before == now:
            continue
        if before and now and before[:2] == now[:2]:
            step, actor, _ = before
            return (
                f"the Python that plays {actor} is not deterministic: "
                f"with the same choices, step {step} was {before[2]:.80} and then {now[2]:.80}"
            )
        players = [name for name, part in runner.scenario.parts.items() if part.model]
        return f"the Python that plays {' or '.join(players)} is not deterministic"
    differing = set(schedule.run.findings) ^ set(again.run.findings)
    rules = sorted({finding.rule for finding in differing})
    return f"the rule {rules[0]} is not deterministic" if rules else None
