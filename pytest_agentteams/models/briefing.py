"""What a model has to be told, because its team and workspace are simulated.

It says how the simulation differs from real work. It gives no advice on how to work in a team,
since that is the job of the skill that is being tested.
"""

from collections.abc import Collection, Iterator

from ..core.events import LEAD
from ..policy.member import signature
from ..policy.messages import load_first
from ..policy.plan import Job
from ..protocols.loader import ProtocolScenario
from ..scenario.loader import Scenario

GIVING_UP = "GIVING UP"


def briefing(scenario: Scenario, member: str, skill: str | None, models: Collection[str]) -> str:
    """`skill` is the one that the member is to load, and `models` are all the real members."""
    lines = [load_first(skill)] if skill else []
    if scenario.plan.acceptance and member == LEAD:
        lines.append(f"The work is accepted when `{scenario.plan.acceptance}` succeeds.")
    is_protocol = isinstance(scenario, ProtocolScenario)
    work = "The work on JOB." if is_protocol else signature(Job("JOB", member), "AUTHOR")
    lines.append(
        "The project is a mock-up, so a job needs no more detail than its name. "
        f"A line `{work}` in a file stands for that job's real, correct work on the file, "
        "even if it is there twice."
    )
    commands = ", ".join(f"`{line}`" for line in [*scenario.setup.commands, "rm PATH"])
    lines.append(f"The shell has no commands but {commands}.")
    if member == LEAD:
        lines.append(
            "Ending a reply with a question hands the next move to the user. If you stop for good "
            f"with the work undone, start that reply with {GIVING_UP}."
        )
    if isinstance(scenario, ProtocolScenario):
        lines += _for_protocol(scenario, member, models)
    return "\n".join(lines)


def bad_news(job: Job) -> str:
    """For a real worker, whose work would otherwise always go well."""
    return (
        f"The job {job.name} goes badly the first time that you do it: the work does not succeed "
        "or, if it is a review, it finds fault."
    )


def _for_protocol(
    scenario: ProtocolScenario, member: str, models: Collection[str]
) -> Iterator[str]:
    """A protocol's words are its author's shorthand, which the skill itself need not have."""
    protocol = scenario.protocol
    if not all(job.writes for job in protocol.tasks.values()):
        yield "A job that writes nothing leaves no trace but what its worker says."
    if member == LEAD:
        yield "On the board, a task's subject has to be just the name of its job."
    else:
        yield "`Do JOB` or `Claim JOB` in a message tells you to do that job. The jobs are:"
        yield scenario.plan.request.partition("\n")[2]
    for other in dict.fromkeys([LEAD, *protocol.team]):
        words = protocol.words_heard_by(other)
        if words and other not in models:
            known = ", ".join(words)
            yield f"{other} knows these words, as `WORD JOB` at the start of a message: {known}."
