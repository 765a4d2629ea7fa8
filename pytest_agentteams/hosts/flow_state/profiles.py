"""The versions of this host that we simulate, and the reference team that plays on them."""

from ...core.agent import Agent, Script
from ...core.events import LEAD
from ...policy.cast import Part, player
from ...policy.plan import Plan
from ..profile import Profile
from .catalogue import CATALOGUE, LIMITS, VERSION, covers
from .coordinator import Coordinator
from .host import NAME, FlowState
from .practices import PRACTICES
from .roster import Config, name_problem
from .slips import SLIPS
from .worker import Worker


def reference(plan: Plan, part: Part, me: Agent) -> Script[None]:
    return player(Coordinator if me.name == LEAD else Worker, part, SLIPS, me, plan).play()


PROFILES = [
    Profile(
        name=NAME,
        version=VERSION,
        doc="Delegation in @flow-state-dev/orchestration. The coordinator adds tasks to a private "
        "board and drains it, four at a time. There is no mail, no retry and no way to unblock.",
        covers=covers,
        catalogue=CATALOGUE,
        limits=LIMITS,
        build=FlowState,
        reference=reference,
        name_problem=name_problem,
        practices=PRACTICES,
        slips=SLIPS,
        config=Config,
    )
]
