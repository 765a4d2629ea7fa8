"""The versions of this host that we simulate, and the reference team that plays on them."""

from ...core.agent import Agent, Script
from ...core.events import LEAD
from ...policy.cast import Part, player
from ...policy.plan import Plan
from ..dsh.validation import name_problem
from ..profile import Profile
from .catalogue import CATALOGUE, VERSION, covers
from .config import Config, JobKeys
from .doer import Doer
from .host import Synapse
from .lead import Lead
from .practices import PRACTICES
from .slips import SLIPS


def reference(plan: Plan, part: Part, me: Agent) -> Script[None]:
    return player(Lead if me.name == LEAD else Doer, part, SLIPS, me, plan).play()


PROFILES = [
    Profile(
        name="synapse",
        version=VERSION,
        doc="Synapse on the DSH harness. There is no board and no mail: a member leases a job, "
        "launches a doer with the harness's own tool, and releases the lease with the answer.",
        covers=covers,
        catalogue=CATALOGUE,
        limits={},
        build=Synapse,
        reference=reference,
        name_problem=name_problem,
        practices=PRACTICES,
        slips=SLIPS,
        config=Config,
        job_keys=JobKeys,
    )
]
