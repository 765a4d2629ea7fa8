"""The figures of many teams together."""

from collections import Counter
from collections.abc import Iterator

from ..core.events import LEAD
from ..logs.costs import Tokens
from ..report.data import Record
from ..scenario.verdict import Verdict
from ..text import count, printable
from .result import Audit
from .text import share, table, token_line

MAX_CAUSES = 10
_UNUSED = ("never due", "cannot be shown")


class Summary:
    """Adds up audits as they come, without keeping them."""

    def __init__(self) -> None:
        self.verdicts: Counter[Verdict] = Counter()
        self.warnings = 0
        self.tokens = Tokens()
        self._output_at_first_row = 0
        self._paid: set[int] = set()  # a fork of a session repeats the replies before it
        self._ended = 0
        self._idle_turns = 0
        self._idle_input = 0
        self._lead_input = 0
        self._teams: Counter[str] = Counter()  # by rule, as are the next two
        self._findings: Counter[str] = Counter()
        self._wasted: Counter[str] = Counter()
        self._uses: dict[str, Counter[str]] = {}  # by a protocol's rule: the teams of each status

    def add(self, audit: Audit) -> None:
        bill = audit.bill
        self.verdicts[audit.verdict] += 1
        self.warnings += len(audit.findings) - len(audit.errors)
        self._ended += audit.has_ended
        new = [reply for reply in bill.replies if reply.key not in self._paid]
        self._paid.update(reply.key for reply in new if reply.key is not None)
        self.tokens = Tokens.sum([self.tokens, *(reply.tokens for reply in new)])
        self._output_at_first_row += sum(reply.output_at_first_row for reply in new)
        self._idle_turns += bill.idle_turns
        self._idle_input += bill.idle_tokens.input
        self._lead_input += bill.of_member(LEAD).input
        for use in audit.protocol.uses if audit.protocol else ():
            self.warnings += len(use.departures)
            teams = self._uses.setdefault(use.title, Counter())
            teams.update({"used": bool(use.followed), "not followed": bool(use.departures)})
            if use.status in _UNUSED:
                teams[use.status] += 1
        for rule, findings in audit.by_rule.items():
            self._teams[rule] += 1
            self._findings[rule] += len(findings)
            self._wasted[rule] += audit.wasted(*findings).total

    def causes(self) -> list[tuple[str, int, int, int]]:
        """Each rule with its teams, findings and wasted tokens, the commonest first."""
        rows = [
            (rule, teams, self._findings[rule], self._wasted[rule])
            for rule, teams in self._teams.items()
        ]
        return sorted(rows, key=lambda row: (row[1], row[3]), reverse=True)

    def lines(self) -> Iterator[str]:
        """Nothing for one team, whose own report has said it all."""
        if self.verdicts.total() < 2:
            return
        yield f"In all, of {count(self.verdicts.total(), 'team')}, {self._ended} were seen to end."
        yield f"  tokens  {token_line(self.tokens)}"
        if self._idle_turns:
            part = share(self._idle_input, self._lead_input)
            turns = count(self._idle_turns, "turn")
            yield f"          {turns} of Leads only answered idle notices: {part} of their input"
        if self._uses:
            yield ""
            yield from (
                f"  {_tally(teams)}: {printable(rule)}" for rule, teams in self._uses.items()
            )
        if self._teams:
            yield ""
            header = ("commonest causes", "teams", "findings", "tokens wasted")
            yield from table(header, self.causes()[:MAX_CAUSES])
        yield ""

    def record(self) -> Record:
        keys = ("rule", "teams", "findings", "wasted_tokens")
        return {
            "teams": self.verdicts.total(),
            "ended": self._ended,
            "tokens": self.tokens.record(),
            "output_at_first_row": self._output_at_first_row,
            "idle_turns": self._idle_turns,
            "causes": [dict(zip(keys, cause, strict=True)) for cause in self.causes()],
            "protocol": [
                {"rule": rule, "teams": dict(+teams)} for rule, teams in self._uses.items()
            ],
        }


def _tally(teams: Counter[str]) -> str:
    others = [f"{status} in {number}" for status, number in (+teams).items()]
    return ", ".join(others if teams["used"] else ["never seen in use", *others])
