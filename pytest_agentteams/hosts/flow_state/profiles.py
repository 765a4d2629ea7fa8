"""The versions of this host that we simulate, and the reference team that plays on them."""

from ...policy.cast import ReferenceTeam
from ..profile import Profile
from .catalogue import CATALOGUE, LIMITS, VERSION, covers
from .coordinator import Coordinator
from .host import NAME, FlowState
from .moves import AppMoves
from .practices import PRACTICES
from .roster import Config, name_problem
from .slips import SLIPS
from .worker import Worker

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
        reference=ReferenceTeam(AppMoves, Coordinator, Worker, SLIPS),
        name_problem=name_problem,
        practices=PRACTICES,
        slips=SLIPS,
        config=Config,
    )
]
