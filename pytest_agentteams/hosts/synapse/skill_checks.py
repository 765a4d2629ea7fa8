"""The checks that only a skill for Synapse is held to."""

from collections.abc import Iterator

from ...skills.checks.bad_value import BadValue
from ...skills.findings import SkillFinding
from ...skills.view import ToolCall


class LostAnswerOrLease(BadValue):
    """A value by which a doer's answer is lost, or a lease is refused."""

    def judge(self, call: ToolCall) -> Iterator[SkillFinding]:
        if call.tool.name == "subagent" and call.values.get("run_in_background") is True:
            message = "a doer in the background returns an id, and never its answer"
            yield self.finding(call.place("run_in_background"), message, "pass false")
        if call.values.get("ttlMs", 0) < 0:
            message = "a negative `ttlMs` is refused, as `held`"
            yield self.finding(call.place("ttlMs"), message, "leave it out for one hour")
