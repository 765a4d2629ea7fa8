"""The versions of this host that we simulate, and the reference team that plays on them."""

from ...core.agent import Agent, Script
from ...core.events import LEAD
from ...policy.cast import Part, player
from ...policy.plan import Plan
from ..profile import Profile
from .captain import Captain
from .catalogue import CATALOGUE, LIMITS, VERSION, covers
from .host import Antigravity
from .keys import Config, JobKeys
from .practices import PRACTICES
from .roster import name_problem
from .slips import SLIPS
from .worker import Worker


def reference(plan: Plan, part: Part, me: Agent) -> Script[None]:
    role: type[Captain | Worker] = Captain if me.name == LEAD else Worker
    return player(role, part, SLIPS, me, plan).play()


PROFILES = [
    Profile(
        name="captain",
        version=VERSION,
        doc="The Captain protocol on Antigravity's subagents, with a board borrowed from "
        "dsh-agent-teams. The board holds states and attempts. It checks no evidence, dispatches "
        "nothing and repairs nothing.",
        covers=covers,
        catalogue=CATALOGUE,
        limits=LIMITS,
        build=Antigravity,
        reference=reference,
        name_problem=name_problem,
        practices=PRACTICES,
        slips=SLIPS,
        config=Config,
        job_keys=JobKeys,
    )
]
