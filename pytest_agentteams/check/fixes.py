"""`check --fix` and `--diff`: applies the edits that findings carry.

One edit can uncover another: once `recipient` is `to`, its value may prove to be wrong. So the
skills are checked again, on drafts in memory, until no edit is left. Only then is anything written,
each file once. That is also why a second run finds nothing to do.

Only reported findings are mended, so a counter-example, a suppressed finding and a check that is
off are left alone. Where a skill is held to several versions, an edit has to be right on them all.
"""

import os
import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import unified_diff
from itertools import islice, pairwise
from pathlib import Path

from ..credentials import masked
from ..errors import InputError
from ..files import as_plain_text, read_exactly, shown, write_text
from ..project.discovery import Discovery
from ..skills.files.repository import MAX_SIZE, real
from ..skills.findings import Edit
from . import gate
from .results import Options, Report, SkillResult

MAX_PASSES = 20
_LINE = re.compile(r"[^\n]*\n|[^\n]+")  # as Git counts them
_LINE_END = re.compile(r"\r\n?|\n")

Fix = tuple[Edit, ...]  # the edits of one finding, which are made together or not at all


@dataclass
class Draft:
    """A file as it is saved, and as the fixes leave it. Both have its own line ends."""

    path: Path  # the real one
    saved: str
    text: str
    fixes: int = 0

    def diff(self) -> tuple[str, int]:
        """A patch for `git apply` or `patch -p1`, and the number of hunks that it leaves out.

        A mask would spoil the patch, so a credential is kept out in other ways: by less context,
        and failing that by leaving out its hunk.
        """
        secret = _lines_with_credentials(self.saved) | _lines_with_credentials(self.text)
        for context in (3, 1):  # Git takes no patch without any
            hunks = _hunks(self.saved, self.text, context)
            safe = [hunk for hunk in hunks if secret.isdisjoint(line[1:] for line in hunk)]
            if safe == hunks:
                break
        name = shown(self.path)
        header = f"--- a/{name}\n+++ b/{name}\n" if safe else ""
        body = "".join(
            line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"
            for hunk in safe
            for line in hunk
        )
        return header + body, len(hunks) - len(safe)


def _hunks(before: str, after: str, context: int) -> list[list[str]]:
    hunks: list[list[str]] = []
    lines = unified_diff(_LINE.findall(before), _LINE.findall(after), n=context)
    for line in islice(lines, 2, None):  # after the files' names
        if line.startswith("@@"):
            hunks.append([])
        hunks[-1].append(line)
    return hunks


def _lines_with_credentials(text: str) -> set[str]:
    """The text is searched whole, since a private key has many lines."""
    hidden = masked(text, lambda credential: re.sub(r"[^\n]", "\0", credential))
    pairs = zip(_LINE.findall(text), _LINE.findall(hidden), strict=True)
    return {line for line, with_masks in pairs if line != with_masks}


@dataclass
class Outcome:
    """The files that fixes would change, and what a check finds once they have."""

    report: Report
    drafts: list[Draft] = field(default_factory=list)

    @property
    def fixes(self) -> int:
        return sum(draft.fixes for draft in self.drafts)

    def write(self) -> None:
        """Nothing is written if any of the files has changed since it was read."""
        for draft in self.drafts:
            if read_exactly(draft.path, MAX_SIZE) != draft.saved:
                raise InputError("the file changed while it was checked; run again", draft.path)
            if not os.access(draft.path, os.W_OK):
                raise InputError("the file is read-only, so nothing was fixed", draft.path)
        for draft in self.drafts:
            write_text(draft.path, draft.text)


def draft_fixes(paths: Sequence[Path], options: Options, since: str | None = None) -> Outcome:
    """Work out every certain fix, and write nothing."""
    drafts: dict[Path, Draft] = {}
    for _ in range(MAX_PASSES):
        texts = {path: as_plain_text(draft.text) for path, draft in drafts.items()}
        report = gate.check(paths, replace(options, drafts=texts), since)
        made = 0
        for path, fixes in fixes_in(report).items():
            if path not in drafts:
                saved = read_exactly(path, MAX_SIZE)
                drafts[path] = Draft(path, saved, saved)
            draft = drafts[path]
            draft.text, count = apply(draft.text, fixes)
            draft.fixes += count
            made += count
        if not made:
            changed = (draft for draft in drafts.values() if draft.text != draft.saved)
            return Outcome(report, sorted(changed, key=lambda draft: draft.path))
    raise InputError("the fixes undo one another, so none was made; fix one project at a time")


def fixes_in(report: Report) -> Mapping[Path, list[Fix]]:
    """By the real path of their file, those that every version of their skill's host calls for.

    A skill can link to a file that the settings exclude, which is read but never changed.
    """
    found: dict[Path, dict[Fix, None]] = defaultdict(dict)
    by_host: dict[tuple[Path, str], list[SkillResult]] = defaultdict(list)
    for result in report.results:
        if "text" in result.evidence:
            by_host[result.path, str(result.host).partition("@")[0]].append(result)
    for versions in by_host.values():
        votes = Counter(fix for result in versions for fix in _fixes_of(result))
        for (path, fix), count in votes.items():
            if count == len(versions):
                found[real(path)][fix] = None
    is_excluded = Discovery().is_excluded
    return {path: list(fixes) for path, fixes in found.items() if not is_excluded(path)}


def _fixes_of(result: SkillResult) -> set[tuple[Path, Fix]]:
    findings = (each for finding in result.findings for each in (finding, *finding.repeats))
    return {(finding.path, finding.edits) for finding in findings if finding.edits}


def apply(saved: str, fixes: Iterable[Fix]) -> tuple[str, int]:
    """The text with the fixes that fit it and do not overlap, and how many those are.

    An edit's place is in the plain text, which has no byte order mark and only `\\n` for line ends.
    """
    plain = as_plain_text(saved)
    edits: list[Edit] = []
    count = 0
    for fix in sorted(map(sorted, fixes)):
        fits = all(plain.startswith(edit.old, edit.start) for edit in fix)
        chain = pairwise([*edits[-1:], *fix])
        if fits and all(first.start + len(first.old) <= then.start for first, then in chain):
            edits += fix
            count += 1
    return "".join(_spliced(saved, edits)), count


def _spliced(saved: str, edits: Sequence[Edit]) -> Iterator[str]:
    """The pieces of the new text. A line that an edit adds ends as the one that it is in."""
    mark = saved.startswith("\ufeff")
    # Where each "\r\n" lies in the plain text, in which it is one character shorter.
    pairs = [found.start() - mark - index for index, found in enumerate(re.finditer("\r\n", saved))]

    def in_saved(offset: int) -> int:
        return offset + mark + bisect_left(pairs, offset)

    at = 0
    for edit in edits:
        start = in_saved(edit.start)
        line_end = _LINE_END.search(saved, start) or _LINE_END.search(saved)
        yield saved[at:start]
        yield edit.new.replace("\n", line_end[0] if line_end else "\n")
        at = in_saved(edit.start + len(edit.old))
    yield saved[at:]
