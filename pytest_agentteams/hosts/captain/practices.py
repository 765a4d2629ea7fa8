"""The practices of the reference Captain and its workers."""

from ...policy import practices as common
from ...policy.practices import Practices

PRACTICES = Practices(
    common.RESPECT_CAPS,
    common.DISJOINT_SCOPES,
    common.CORRECT_DRIFT,
    common.WAKE_ON_UNBLOCK,
    common.REASSIGN_STALLED_OWNER,
    common.VERIFY_BEFORE_ACCEPT,
    common.STAY_IN_SCOPE,
    common.REPORT_BEFORE_IDLE,
)

PRACTICES.require(common.APPROVE_BEFORE_SPAWN)
INHERIT_MODEL = PRACTICES.add(
    "inherit-model",
    "lead",
    "Spawns every member on the model that the user chose.",
    "It picks a cheaper model itself.",
)
PRACTICES.require(common.INDEPENDENT_REVIEW)
REPAIR_FROM_IMPLEMENTATION = PRACTICES.add(
    "repair-from-implementation",
    "lead",
    "Makes a repair depend on the implementation, and hands it the review's findings.",
    "The repair depends on the failed review, and can never start.",
)
REPOINT_AFTER_REVIEW = PRACTICES.add(
    "repoint-after-review",
    "lead",
    "Moves the dependents of a failed review to the review that replaces it.",
    "They wait for the failed review for ever, even once the new one has passed.",
)
PRACTICES.require(common.BOUND_REPAIRS)
RETRY_AS_NEW_ATTEMPT = PRACTICES.add(
    "retry-as-new-attempt",
    "lead",
    "Retries a failed task as a new attempt. Asks the user after 3 failures.",
    "The task stays failed, and its dependents wait for ever.",
)
KILL_BEFORE_REASSIGN = PRACTICES.add(
    "kill-before-reassign",
    "lead",
    "Kills a task's old worker before it hands the task on.",
    "The old worker may go on writing under its old attempt.",
)
PROVE_BEFORE_COMPLETE = PRACTICES.add(
    "prove-before-complete",
    "teammate",
    "Runs the contract's verify commands, and fails the task unless they all pass.",
    "It completes the task on its own word.",
)
