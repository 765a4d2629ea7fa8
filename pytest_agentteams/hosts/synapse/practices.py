"""The practices of Synapse's reference team."""

from ...policy import practices as common
from ...policy.practices import Practices

PRACTICES = Practices(common.VERIFY_BEFORE_ACCEPT, common.STAY_IN_SCOPE)

CLAIM_BEFORE_LAUNCH = PRACTICES.add(
    "claim-before-launch",
    "lead",
    "Leases each job, under a key made of stable facts, before it launches a doer.",
    "It launches doers with no lease and no briefing.",
)
LAUNCH_AFTER_CLAIM = PRACTICES.add(
    "launch-after-claim",
    "lead",
    "Launches the doer itself after a claim, with the briefing and the task.",
    "It takes the claim for a launch, and ends its turn to wait.",
)
LAUNCH_IN_FOREGROUND = PRACTICES.add(
    "launch-in-foreground",
    "lead",
    "Launches each doer in the foreground, so that the answer comes back.",
    "It gets an id, looks for it among the shell jobs, and gives the job up.",
)
REUSE_OWN_LEASE = PRACTICES.add(
    "reuse-own-lease",
    "lead",
    "When a claim is refused because of its own lease, launches under that lease.",
    "It takes any `held` for the end of the job.",
)
RELEASE_LEASE = PRACTICES.add(
    "release-lease",
    "lead",
    "Releases each lease, with the doer's answer as the summary.",
    "The job stays locked for an hour, and its result is never recorded.",
)
RELEASE_UNANSWERED = PRACTICES.add(
    "release-unanswered",
    "lead",
    "When no answer comes, releases the job saying so, and delegates it again.",
    "It does the doer's work itself.",
)
