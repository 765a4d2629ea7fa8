"""The versions of this host that we simulate, and the reference team that plays on them."""

from ...policy.cast import ReferenceTeam
from ..dsh.moves import DshMoves
from ..dsh.validation import name_problem
from ..profile import Profile
from .catalogue import CATALOGUE, VERSION, covers
from .config import Config, JobKeys
from .doer import Doer
from .host import Synapse
from .lead import SynapseLead
from .practices import PRACTICES
from .slips import SLIPS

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
        reference=ReferenceTeam(DshMoves, SynapseLead, Doer, SLIPS),
        name_problem=name_problem,
        practices=PRACTICES,
        slips=SLIPS,
        config=Config,
        job_keys=JobKeys,
    )
]
