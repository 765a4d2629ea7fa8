"""The `discussion` style: a panel debates in a shared log, and changes nothing else."""

import re
from collections import Counter
from collections.abc import Iterator

from ..core import events as ev
from ..core import paths
from ..core.events import LEAD
from .base import on
from .ledger import Ledger
from .roles import Role, role_named
from .rule import Rule
from .scope import SHELL_WRITES

STYLE = "discussion"
DEFAULT_ROUNDS = 3
_DASH = r" [-\u2013\u2014] "
_SIGNATURE = re.compile(rf"### \[([^\]]+)\]{_DASH}Round (\d{{1,9}}){_DASH}\d\d?:\d\d")
_ROUND_LIMIT = re.compile(
    r"\bround limit\D{1,6}(\d{1,9})"
    r"|\b(?:at most|up to|max(?:imum)?(?: of)?|limit(?:ed to)?:?) (\d{1,9}) (?:\w+ )?rounds?\b",
    re.IGNORECASE,
)
_CONSENSUS = re.compile(r"^#+ .*consensus|^\(.*synthesis.*\)", re.IGNORECASE | re.MULTILINE)
_FURNITURE = re.compile(r"-{3,}|##? .*|\(.*\)")  # rules, section headings and placeholders
_WHAT_A_LOG_IS = 'The log is any Markdown file with "discussion" in its path.'


def is_log(path: str) -> bool:
    return path.lower().endswith(".md") and "discussion" in path.lower()


def _only_in(text: str | None, other: str | None) -> Iterator[str]:
    """The lines of an entry that one version of a passage has and the other lacks."""
    shared = Counter(map(str.strip, (other or "").splitlines()))
    for line in map(str.strip, (text or "").splitlines()):
        shared[line] -= 1
        if shared[line] < 0 and line and not _FURNITURE.fullmatch(line):
            yield line


class PanelRule(Rule):
    """A rule that follows the panel, until the Lead writes the consensus below an entry."""

    needs_text = True
    blind_spots = f"{_WHAT_A_LOG_IS} {SHELL_WRITES}"

    def __init__(self, team: Ledger) -> None:
        super().__init__(team)
        self.panel: dict[str, ev.Spawned] = {}
        self.has_entries = False
        self.is_over = False

    @on(ev.Spawned)
    def joined(self, event: ev.Spawned) -> None:
        if not self.is_over and role_named(event.member) is not Role.EXPLORER:
            self.panel[event.member] = event

    @on(ev.FileWritten)
    def follow(self, event: ev.FileWritten) -> None:
        if is_log(event.path) and event.actor != LEAD:
            self.has_entries = True
            self.entered(event)
        elif is_log(event.path) and self.has_entries:
            self.is_over |= _is_consensus(event)

    def entered(self, write: ev.FileWritten) -> None:
        """Called with each teammate's write to the log."""


def _is_consensus(write: ev.FileWritten) -> bool:
    """Whether a write adds text under the consensus heading, or in place of its placeholder."""
    old, new = (_CONSENSUS.split(text or "", maxsplit=1) for text in (write.old, write.new))
    is_in_section = len(new) > 1 or (len(old) > 1 and not write.whole)
    return is_in_section and any(_only_in(new[-1], write.old))


class NoDiscussionLog(PanelRule):
    """A panelist is spawned before the discussion log exists."""

    name = "no-discussion-log"
    style = STYLE
    fix = "create the log first, and give its path in every panelist's prompt"

    _is_settled = False

    @on(ev.FileRead, ev.FileWritten)
    def touched(self, event: ev.FileRead | ev.FileWritten) -> None:
        if is_log(event.path) and not self._is_settled:
            self.exercised = self._is_settled = True
            if self.panel and isinstance(event, ev.FileWritten) and event.created:
                spawn = next(iter(self.panel.values()))
                message = f"{event.path} was created after the panelist {spawn.member} was spawned"
                self.fire(event, message, because=[(spawn, "the panel starts")])

    def at_rest(self) -> None:
        if not self.panel or self._is_settled:
            return
        spawn = next(iter(self.panel.values()))
        if command := self.team.members[LEAD].opaque_command:
            self.cannot_judge(command, "only a shell command may have made the discussion log")
        else:
            self.fire(spawn, f"the panelist {spawn.member} was spawned, and there never was a log")


class UnsignedEntry(PanelRule):
    """A teammate adds to the log without a `### [name] - Round N - HH:MM:SS` line of its own."""

    name = "unsigned-entry"
    style = STYLE
    fix = "put the signature line, with the panelist's own name, in each spawn prompt"

    def entered(self, write: ev.FileWritten) -> None:
        if first := next(_only_in(write.new, write.old), None):
            self.exercised = True
            signature = _SIGNATURE.match(first)
            if signature is None:
                self.fire(write, f"{write.actor} added to {write.path} without a signature")
            elif _spelling(signature[1]) != _spelling(write.actor):
                self.fire(write, f"{write.actor} signed an entry in {write.path} with another name")


def _spelling(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()


class LogOverwritten(PanelRule):
    """A teammate replaces the whole log, or edits away what is in it, instead of appending."""

    name = "log-overwritten"
    style = STYLE
    fix = "append with the edit tool, keeping the text that it is anchored on"

    def entered(self, write: ev.FileWritten) -> None:
        self.exercised = True
        if write.whole and not write.created:
            self.fire(
                write, f"{write.actor} replaced all of {write.path}, and should have appended"
            )
        elif write.new is not None and any(_only_in(write.old, write.new)):
            self.fire(write, f"{write.actor} changed earlier text in {write.path}")


class UnboundedRounds(PanelRule):
    """An entry is signed for a round past the limit.

    That is 3, unless the Lead's mail gives one, as in "round limit: 2" or "at most 2 rounds".
    """

    name = "unbounded-rounds"
    style = STYLE
    fix = "state the round limit in every prompt, and call for conclusions after the last round"
    blind_spots = f"{PanelRule.blind_spots} Debate that is never entered in the log."

    _limit = DEFAULT_ROUNDS

    @on(ev.MailSent)
    def sent(self, event: ev.MailSent) -> None:
        stated = _ROUND_LIMIT.search(event.mail.text) if event.actor == LEAD else None
        if stated:
            self._limit = int(stated[1] or stated[2])

    def entered(self, write: ev.FileWritten) -> None:
        signatures = filter(None, map(_SIGNATURE.match, _only_in(write.new, write.old)))
        if rounds := [int(signature[2]) for signature in signatures]:
            self.exercised = True
            if max(rounds) > self._limit:
                self.fire(write, f"{write.actor} went on to round {max(rounds)} of {self._limit}")


class CodeChange(PanelRule):
    """A panelist changes a file other than the log, or anyone does before the consensus is in."""

    name = "discussion-code-change"
    style = STYLE
    fix = "record the consensus first, and then give the change to a team that implements"

    @on(ev.FileWritten, ev.FileDeleted)
    def changed(self, event: ev.FileWritten | ev.FileDeleted) -> None:
        if event.actor in self.panel or (self.panel and not self.is_over):
            self.exercised = True
            if not is_log(event.path) and not paths.is_temporary(event.path):
                self.fire(event, f"{event.actor} changed {event.path} during a discussion")
