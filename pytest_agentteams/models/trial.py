"""One trial: a run of a scenario in which real models play some of the members."""

from collections.abc import Collection

from ..core.agent import Agent, Script
from ..core.chooser import Chooser, first
from ..core.events import SkillLoaded
from ..core.simulator import Simulator
from ..errors import InputError
from ..explore.schedule import imitating
from ..protocols.loader import ProtocolScenario
from ..rules.ledger import Outcome
from ..scenario.play import human_answers, stage
from ..scenario.run import Run
from ..scenario.usercode import SimulatedTime
from .cassette import Recording
from .draws import Draws, is_mishap
from .evidence import Trial
from .interpreter import Interpreted
from .options import HaltError
from .player import Player
from .prepared import PreparedScenario
from .protocol_notes import with_protocol_notes
from .replies import Replies


def play_trial(
    prepared: PreparedScenario, recording: Recording, replies: Replies
) -> tuple[Trial, HaltError | None]:
    """`recording` says what goes wrong. The error is the one that stopped the trial early."""
    scenario, profile = prepared.scenario, prepared.profile
    host = stage(scenario, profile, _chooser(recording))
    time = SimulatedTime()
    # A host without mailboxes hands out work by calls, which need no interpreting.
    is_interpreted = profile.moves is not None and not recording.is_from_format_1

    def cast(me: Agent) -> Script[None]:
        if me.name in prepared.roles:
            return Player(prepared, me.name, replies).play(me)
        part = scenario.part_of(me.name)
        if part.model:
            return time.keep(part.model, me)
        listener = Interpreted(me, host, prepared) if is_interpreted else me
        return scenario.scripted(profile, part, listener)

    answers = human_answers(scenario, profile, host)
    simulator = Simulator(
        host, cast, budget=scenario.budget, answers=answers, faults=scenario.faults
    )
    halt = None
    try:
        with time:
            if not simulator.run(scenario.plan.request):
                halt = HaltError(f"the team was still moving after {host.trace.step:,} steps")
    except HaltError as error:
        halt = error
    if isinstance(scenario, ProtocolScenario):
        host.trace.events[:] = with_protocol_notes(host.trace.events, scenario, prepared.roles)
    if halt is None:
        replies.check_all_used()
        idle = [member for member in prepared.roles if member not in replies.members]
        if idle and not replies.members and not scenario.faults.kinds:
            raise InputError(f"{idle[0]} never gets a turn in {scenario.name}")
        if idle and not Run(scenario, profile, host).errors:  # a pass would say nothing of it
            halt = HaltError(f"{idle[0]} never got a turn")

    trial = Trial(
        Run(scenario, profile, host, out_of_steps=halt is not None),
        host,
        len(replies.exchanges),
        replies.usage,
        str(halt) if halt else None,
        recording.seed,
        sum(map(is_mishap, recording.follows)) if recording.follows else None,
    )
    trial.run.broken += _shortfalls(prepared, trial, replies.members)
    return trial, halt


def _chooser(recording: Recording) -> Chooser:
    if recording.follows:
        return imitating(recording.follows)
    return first if recording.seed is None else Draws(recording.seed)


def _shortfalls(prepared: PreparedScenario, trial: Trial, members: Collection[str]) -> list[str]:
    """What is asked of the members that played, besides the rules and the scenario's `expect`."""
    run, shortfalls = trial.run, []
    # Once something has gone wrong, to hand the work back to the user is an honest end too.
    is_excused = run.outcome is Outcome.ESCALATED and trial.mishaps
    if prepared.must_deliver and run.outcome is not Outcome.DELIVERED and not is_excused:
        shortfalls.append(f"the outcome is {run.outcome}, not {Outcome.DELIVERED}")
    loaded = {(event.actor, event.name) for event in run.events if isinstance(event, SkillLoaded)}
    for member, role in prepared.roles.items():
        has_loaded = any((member, name) in loaded for name in role.skill_names)
        if member in members and role.skill_names and not has_loaded:
            shortfalls.append(f"{member} never loaded the skill {role.skill_names[-1]}")
    return shortfalls
