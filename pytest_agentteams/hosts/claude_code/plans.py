"""Plan mode, and the approval of a teammate's plan.

A teammate has to plan only if the Lead was in plan mode when it was spawned. The runtime approves
its plan by itself: within a second, and before the Lead reads the request. The first answer wins,
so only a Lead that answers blind, in mid-turn, can reject one.
"""

from functools import partial

from ...core import paths
from ...core.chooser import Chooser, Option, first
from ...core.clock import SECOND
from ...core.events import LEAD, Mail, MailKind, Reason, Reported
from ...core.host import Seat, Setup
from ..toolkit import Args, View, error
from .events import APPROVED, REJECTED
from .hooked import HookedTeam
from .team import PLAN_REQUEST

APPROVAL_DELAY = SECOND
PLAN_MODE = "plan_mode"  # the type of the reminder that a teammate has to plan
PLANS = "/tmp/plans"


def plan_file(member: str) -> str:
    return f"{PLANS}/{member}.md"


class PlanningTeam(HookedTeam):
    """A team with the tools EnterPlanMode and ExitPlanMode."""

    def __init__(self, setup: Setup, choose: Chooser = first) -> None:
        super().__init__(setup, choose)
        self.planning = {LEAD} if self.config.permission_mode == "plan" else set()
        self._unanswered: dict[str, str] = {}  # each teammate's latest request
        self._told: set[str] = set()  # of their plan files

    def enter_plan_mode(self, actor: str, args: Args) -> View:
        self.planning.add(actor)
        return {"message": f"You are in plan mode. Write your plan to {plan_file(actor)}."}

    def exit_plan_mode(self, actor: str, args: Args) -> View:
        path = plan_file(actor)
        file = self.workspace.files.get(paths.relative(path))
        result = {"plan": file and file.text, "isAgent": actor != LEAD, "filePath": path}
        if actor == LEAD:
            if LEAD not in self.planning:
                raise error("You are not in plan mode.")
            self.planning.remove(LEAD)  # the user is taken to agree
            return result
        if file is None:
            raise error(f"There is no plan at {path}. Write it there first.", Reason.NOT_FOUND)
        request = self._unanswered[actor] = f"request-{next(self.request_ids)}"
        frame = {"type": PLAN_REQUEST, "from": actor, "requestId": request}
        frame |= {"planFilePath": path, "planContent": file.text}
        self.emit(Reported(actor))
        self.notify(actor, LEAD, "Please approve my plan.", frame)
        approval = Option("approval", f"the approval of {actor}'s plan")
        self.clock.after(APPROVAL_DELAY, approval, partial(self.settle_plan, actor, request))
        return result | {"awaitingLeaderApproval": True, "requestId": request}

    def settle_plan(self, member: str, request: str, feedback: str | None = None) -> None:
        """Approve a plan, or with `feedback` reject it, unless it has had its answer."""
        if self._unanswered.get(member) != request or not self.is_present(member):
            return
        del self._unanswered[member]
        if feedback is None:
            self.planning.discard(member)
        text = f"{APPROVED} Go ahead." if feedback is None else f"{REJECTED} {feedback}"
        self.post(Mail(MailKind.NOTICE, LEAD, member, text))

    def _begin(self, seat: Seat, batch: list[Mail]) -> None:
        request = batch[0].frame
        if request and request["type"] == PLAN_REQUEST:
            self.settle_plan(batch[0].sender, request["requestId"])
        super()._begin(seat, batch)

    def tell_of_plan_file(self, name: str) -> None:
        """A teammate learns that it has to plan only after its first call."""
        if name != LEAD and name in self.planning and name not in self._told:
            self._told.add(name)
            text = f"Write a plan to {plan_file(name)}, and then call ExitPlanMode."
            self.remind(name, "system", PLAN_MODE, text)
