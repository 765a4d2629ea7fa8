"""What a reader might take a run to have tested, and it did not."""

from collections.abc import Iterator

from ..core.host import Host
from ..errors import unknown
from ..hosts.profile import Profile
from ..rules.ledger import Outcome
from .foreign import hosts_that_have, in_words
from .loader import Scenario


def notes_on(
    scenario: Scenario, profile: Profile, host: Host, outcome: Outcome, *, lacks_something: bool
) -> Iterator[str]:
    """`lacks_something` says that an expected finding or refusal did not occur."""
    spec, expect = scenario.spec, scenario.expect
    limited = {name for known in scenario.hosts for name in known.limits}
    for name in scenario.setup.limits:
        if name not in limited:
            owners = in_words(hosts_that_have(name, lambda host: host.limits))
            yield (
                f"{profile.name} has no limit on {name}, so that one had no effect; "
                f"it belongs to {owners}"
            )
    if scenario.setup.plugins and "plugins" not in profile.config.known_keys():
        yield f"{profile.name} loads no plugins, so --agentteams-plugin had no effect"
    yield from host.notes()
    if spec.plan and outcome is Outcome.ESCALATED and expect.outcome is None:
        yield "the team ended with a question for the human, and `expect.outcome` is not set"
    if not spec.steps:
        return
    for fault, member in sorted(host.armed):
        yield f"{fault} never struck, since {member} made no further call that it could hit"
    known = [*host.catalogue.tools, *host.catalogue.aliases, *host.catalogue.others]
    for step in spec.steps:
        if step.refused is True and step.call not in known:
            yield f"a refusal was only for the name: {unknown('tool', step.call, known)}"
    seems_over = spec.steps[-1].say is not None and not expect.findings
    if outcome is Outcome.RUNNING and (seems_over or lacks_something):
        yield from _still_moving(host)


def _still_moving(host: Host) -> Iterator[str]:
    awake = [seat.name for seat in host.ready.values()]
    awake += [timer.option.actor for timer in host.clock.timers if timer.option.actor]
    if awake:
        yield (
            f"{' and '.join(awake)} can still move, so rules about a team at rest were not judged. "
            "Mail, such as a stop notice, keeps a member going: add a step "
            f"{{by: {awake[0]}, say: Done.}}"
        )
